"""Constants, local variables and the operand stack."""

from jglass.codegen.values import DOUBLE, FLOAT, INT, LONG, REF, Kind
from jglass.engine import cells
from jglass.engine.bytecodes import define, instruction
from jglass.engine.frame import SLOT, Frame
from jglass.engine.operations.objects import constant_object


@instruction("nop")
def nop(frame: Frame) -> None:
    pass


@instruction("aconst_null")
def aconst_null(frame: Frame) -> None:
    frame.push(frame.constant(0, REF))


def constant(word: int, kind: Kind, frame: Frame) -> None:
    frame.push(frame.operand(word, kind))


def small_wide_constant(kind: Kind, frame: Frame) -> None:
    frame.push(frame.operand(cells.OPERAND).to(kind))


def object_constant(frame: Frame) -> None:
    frame.push(constant_object(frame.operand(cells.OPERAND)))


def load(slots: int, frame: Frame) -> None:
    for slot in range(slots):
        frame.push(frame.local(frame.operand(cells.OPERAND) + slot, SLOT))


def store(slots: int, frame: Frame) -> None:
    for slot in reversed(range(slots)):
        frame.set_local(frame.operand(cells.OPERAND) + slot, frame.pop(SLOT))


def iinc(frame: Frame) -> None:
    index = frame.operand(cells.OPERAND)
    frame.set_local(index, frame.local(index, INT) + frame.operand(cells.INCREMENT))


def shuffle(before: str, after: str, frame: Frame) -> None:
    slots = {name: frame.pop(SLOT) for name in reversed(before)}
    for name in after:
        frame.push(slots[name])


for length in (1, 2, 3):
    define(f"const.I.{length}", length, constant, cells.OPERAND, INT)
    define(f"const.F.{length}", length, constant, cells.OPERAND, FLOAT)
for length in (2, 3):
    define(f"const.L.{length}", length, object_constant)
for letter, kind in (("J", LONG), ("D", DOUBLE)):
    define(f"const.{letter}.1", 1, small_wide_constant, kind)
    define(f"const.{letter}.3", 3, constant, cells.WIDE_OPERAND, kind)

for length in (1, 2, 4):
    for slots in (1, 2):
        define(f"load{slots}.{length}", length, load, slots)
        define(f"store{slots}.{length}", length, store, slots)
for length in (3, 6):
    define(f"iinc.{length}", length, iinc)

for name, (before, after) in {
    "pop": ("a", ""),
    "pop2": ("ab", ""),
    "dup": ("a", "aa"),
    "dup_x1": ("ba", "aba"),
    "dup_x2": ("cba", "acba"),
    "dup2": ("ab", "abab"),
    "dup2_x1": ("cab", "abcab"),
    "dup2_x2": ("dcab", "abdcab"),
    "swap": ("ab", "ba"),
}.items():
    define(name, 1, shuffle, before, after)
