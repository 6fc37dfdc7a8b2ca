"""Branches, switches, subroutines, returns and `athrow`."""

from jglass.codegen.values import INT, REF, Kind
from jglass.engine import cells
from jglass.engine.bytecodes import define, instruction
from jglass.engine.frame import Frame
from jglass.engine.operations import STACK_KINDS
from jglass.engine.operations.monitors import monitor_exit

_MASKS = {"Z": 1, "C": 0xFFFF}


def if_zero(kind: Kind, relation: str, frame: Frame) -> None:
    value = frame.pop(kind)
    frame.branch(frame.builder.compare(relation, value, value.like(0)))


def if_compare(kind: Kind, relation: str, frame: Frame) -> None:
    right = frame.pop(kind)
    frame.branch(frame.builder.compare(relation, frame.pop(kind), right))


def goto(frame: Frame) -> None:
    frame.jump(frame.operand(cells.OPERAND))


def switch(dense: bool, frame: Frame) -> None:
    frame.switch(frame.pop(INT), dense)


def jsr(frame: Frame) -> None:
    frame.push(frame.operand(cells.RETURN_ADDRESS))
    frame.jump(frame.operand(cells.OPERAND))


def ret(frame: Frame) -> None:
    frame.jump(frame.local(frame.operand(cells.OPERAND), INT))


def return_from_method(kind: Kind | None, synchronized: bool, frame: Frame) -> None:
    value = None if kind is None else frame.pop(kind)
    if synchronized:
        monitor_exit(frame.locked_object())
    frame.return_value(value)


def return_narrowed(letter: str, synchronized: bool, frame: Frame) -> None:
    """`ireturn` cuts its int down to the method's type (JVMS 6.5)."""
    value = frame.pop(INT)
    unused_bits = 24 if letter == "B" else 16
    frame.push(value & _MASKS[letter] if letter in _MASKS else value << unused_bits >> unused_bits)
    return_from_method(INT, synchronized, frame)


@instruction("athrow")
def athrow(frame: Frame) -> None:
    frame.throw(frame.not_null(frame.pop(REF)))


for suffix, backward in (("", False), (".back", True)):
    for relation in ("eq", "ne", "lt", "ge", "gt", "le"):
        define(f"if{relation}{suffix}", 3, if_zero, INT, relation, backward=backward)
        define(f"if_icmp{relation}{suffix}", 3, if_compare, INT, relation, backward=backward)
    for relation, name in (("eq", "ifnull"), ("ne", "ifnonnull")):
        define(f"{name}{suffix}", 3, if_zero, REF, relation, backward=backward)
        define(f"if_acmp{relation}{suffix}", 3, if_compare, REF, relation, backward=backward)
    # None of these falls through, so their lengths do not matter.
    define(f"goto{suffix}", 0, goto, backward=backward)
    define(f"tableswitch{suffix}", 0, switch, True, backward=backward)
    define(f"lookupswitch{suffix}", 0, switch, False, backward=backward)
define("jsr", 0, jsr)
define("ret", 0, ret, backward=True)

for letter in "VIJFDL":
    define(f"return.{letter}", 1, return_from_method, STACK_KINDS.get(letter), False)
    define(f"return.{letter}.synchronized", 1, return_from_method, STACK_KINDS.get(letter), True)
for letter in "ZBCS":
    define(f"return.{letter}", 1, return_narrowed, letter, False)
    define(f"return.{letter}.synchronized", 1, return_narrowed, letter, True)
