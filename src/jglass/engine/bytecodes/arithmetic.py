"""Arithmetic, conversions and comparisons."""

import operator
from collections.abc import Callable

from jglass.codegen.values import BYTE, DOUBLE, FLOAT, INT, LONG, SHORT, Kind, Value
from jglass.engine.bytecodes import define, instruction
from jglass.engine.exits import Exit
from jglass.engine.frame import Frame

Binary = Callable[[Value, Value], Value]


def binary(kind: Kind, compute: Binary, frame: Frame) -> None:
    right = frame.pop(kind)
    frame.push(compute(frame.pop(kind), right))


def negate(kind: Kind, frame: Frame) -> None:
    frame.push(-frame.pop(kind))


def divide(kind: Kind, remainder: bool, frame: Frame) -> None:
    divisor, dividend = frame.pop(kind), frame.pop(kind)
    frame.check(divisor.differs(0), Exit.DIVISION_BY_ZERO)
    # The smallest number over -1 wraps in Java, and traps on the processor.
    negates = divisor.equals(-1)
    safe = negates.select(divisor.like(1), divisor)
    frame.push(dividend % safe if remainder else negates.select(-dividend, dividend / safe))


def shift(kind: Kind, compute: Binary, frame: Frame) -> None:
    distance = frame.pop(INT) & (kind.bits - 1)
    frame.push(compute(frame.pop(kind), distance.unsigned(kind)))


def convert(source: Kind, target: Kind, frame: Frame) -> None:
    frame.push(frame.pop(source).to(target))


def narrow(kind: Kind, frame: Frame) -> None:
    frame.push(frame.pop(INT).to(kind).to(INT))


@instruction("i2c")
def i2c(frame: Frame) -> None:
    frame.push(frame.pop(INT) & 0xFFFF)


def compare(kind: Kind, unordered: int, frame: Frame) -> None:
    right, left = frame.pop(kind), frame.pop(kind)
    other = left < right if unordered > 0 else left > right
    differing = other.select(frame.constant(-unordered), unordered)
    frame.push(left.equals(right).select(frame.constant(0), differing))


NUMBERS = {"i": INT, "l": LONG, "f": FLOAT, "d": DOUBLE}
for prefix, kind in NUMBERS.items():
    define(f"{prefix}add", 1, binary, kind, operator.add)
    define(f"{prefix}sub", 1, binary, kind, operator.sub)
    define(f"{prefix}mul", 1, binary, kind, operator.mul)
    define(f"{prefix}neg", 1, negate, kind)
    if kind.is_float:
        define(f"{prefix}div", 1, binary, kind, operator.truediv)
        define(f"{prefix}rem", 1, binary, kind, operator.mod)
        define(f"{prefix}cmpl", 1, compare, kind, -1)
        define(f"{prefix}cmpg", 1, compare, kind, 1)
    else:
        define(f"{prefix}div", 1, divide, kind, False)
        define(f"{prefix}rem", 1, divide, kind, True)
        define(f"{prefix}and", 1, binary, kind, operator.and_)
        define(f"{prefix}or", 1, binary, kind, operator.or_)
        define(f"{prefix}xor", 1, binary, kind, operator.xor)
        define(f"{prefix}shl", 1, shift, kind, operator.lshift)
        define(f"{prefix}shr", 1, shift, kind, operator.rshift)
        define(f"{prefix}ushr", 1, shift, kind, Value.shift_right_unsigned)
    for suffix, target in NUMBERS.items():
        if target is not kind:
            define(f"{prefix}2{suffix}", 1, convert, kind, target)
define("lcmp", 1, compare, LONG, 1)
define("i2b", 1, narrow, BYTE)
define("i2s", 1, narrow, SHORT)
