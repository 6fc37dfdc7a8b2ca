"""The values of staged code. Using one computes nothing: it asks its builder to generate the computation."""

from __future__ import annotations

from operator import add, and_, mul, or_, sub, xor
from typing import Any, NamedTuple, Protocol


class Kind(NamedTuple):
    name: str
    llvm: str
    bits: int

    @property
    def is_float(self) -> bool:
        return self.llvm in ("float", "double")

    @property
    def is_integer(self) -> bool:
        return self.llvm[0] == "i"

    def wrap(self, number: int) -> int:
        """The number as an integer of this kind holds it: signed, unless it is one bit."""
        half = 1 << self.bits - 1
        return number & 1 if half == 1 else (number + half) % (2 * half) - half


BOOL = Kind("bool", "i1", 1)
BYTE = Kind("byte", "i8", 8)
SHORT = Kind("short", "i16", 16)
INT = Kind("int", "i32", 32)
LONG = Kind("long", "i64", 64)
DOUBLE_WORD = Kind("double word", "i128", 128)
FLOAT = Kind("float", "float", 32)
DOUBLE = Kind("double", "double", 64)
REF = Kind("reference", "i32", 32)


_OPERATORS = {"add": add, "sub": sub, "mul": mul, "and": and_, "or": or_, "xor": xor}
IDENTITIES = {"mul": 1, "div": 1, "and": -1, **dict.fromkeys(("add", "sub", "or", "xor", "shl", "ashr", "lshr"), 0)}
"""The right operand with which an operator leaves an integer as it is."""


def evaluate(name: str, kind: Kind, a: int, b: int) -> int | None:
    """An operator of `Builder.binary` on two integer constants, or None where it is not defined."""
    if name in _OPERATORS:
        return _OPERATORS[name](a, b)
    if name in ("div", "rem"):
        quotient = b and abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)
        return None if not b else quotient if name == "div" else a - quotient * b
    if not 0 <= b < kind.bits:
        return None
    return a << b if name == "shl" else (a if name == "ashr" else a % (1 << kind.bits)) >> b


def extend(how: str, source: Kind, number: int) -> int:
    """An integer constant as `Builder.convert` reads it."""
    if how != "signed":
        return number % (1 << source.bits)
    return -number if source is BOOL else number


class Builder(Protocol):
    def constant(self, kind: Kind, number: int | float) -> Value: ...

    def binary(self, operator: str, left: Value, right: Value) -> Value:
        """`add sub mul div rem and or xor shl ashr lshr`. Integers wrap, and division is signed."""

    def compare(self, relation: str, left: Value, right: Value) -> Value:
        """`eq ne lt le gt ge`, or the unsigned `below`. Only `ne` holds for a NaN."""

    def convert(self, how: str, value: Value, kind: Kind) -> Value:
        """`signed` converts as a Java cast does, `unsigned` extends with zeroes, `bits` reinterprets."""

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value: ...

    def apply(self, operation: Any, *arguments: Any) -> Value:
        """An operation of a higher layer. Its arguments are values, or details fixed at generation time."""


class Value:
    __slots__ = ("builder", "kind")

    builder: Builder
    kind: Kind

    def like(self, other: Value | float) -> Value:
        return other if isinstance(other, Value) else self.builder.constant(self.kind, other)

    def __add__(self, other: Value | float) -> Value:
        return self.builder.binary("add", self, self.like(other))

    def __sub__(self, other: Value | float) -> Value:
        return self.builder.binary("sub", self, self.like(other))

    def __mul__(self, other: Value | float) -> Value:
        return self.builder.binary("mul", self, self.like(other))

    def __truediv__(self, other: Value | float) -> Value:
        return self.builder.binary("div", self, self.like(other))

    def __mod__(self, other: Value | float) -> Value:
        return self.builder.binary("rem", self, self.like(other))

    def __and__(self, other: Value | int) -> Value:
        return self.builder.binary("and", self, self.like(other))

    def __or__(self, other: Value | int) -> Value:
        return self.builder.binary("or", self, self.like(other))

    def __xor__(self, other: Value | int) -> Value:
        return self.builder.binary("xor", self, self.like(other))

    def __lshift__(self, other: Value | int) -> Value:
        return self.builder.binary("shl", self, self.like(other))

    def __rshift__(self, other: Value | int) -> Value:
        return self.builder.binary("ashr", self, self.like(other))

    def shift_right_unsigned(self, other: Value | int) -> Value:
        return self.builder.binary("lshr", self, self.like(other))

    def __neg__(self) -> Value:
        return self.like(-0.0 if self.kind.is_float else 0) - self

    def __invert__(self) -> Value:
        return self ^ (1 if self.kind is BOOL else -1)

    def equals(self, other: Value | float) -> Value:
        return self.builder.compare("eq", self, self.like(other))

    def differs(self, other: Value | float) -> Value:
        return self.builder.compare("ne", self, self.like(other))

    def __lt__(self, other: Value | float) -> Value:
        return self.builder.compare("lt", self, self.like(other))

    def __le__(self, other: Value | float) -> Value:
        return self.builder.compare("le", self, self.like(other))

    def __gt__(self, other: Value | float) -> Value:
        return self.builder.compare("gt", self, self.like(other))

    def __ge__(self, other: Value | float) -> Value:
        return self.builder.compare("ge", self, self.like(other))

    def below(self, other: Value | int) -> Value:
        return self.builder.compare("below", self, self.like(other))

    def to(self, kind: Kind) -> Value:
        return self if kind is self.kind else self.builder.convert("signed", self, kind)

    def unsigned(self, kind: Kind) -> Value:
        return self if kind is self.kind else self.builder.convert("unsigned", self, kind)

    def bits_as(self, kind: Kind) -> Value:
        return self if kind is self.kind else self.builder.convert("bits", self, kind)

    def select(self, if_true: Value, if_false: Value | float) -> Value:
        return self.builder.select(self, if_true, if_true.like(if_false))

    def __bool__(self) -> bool:
        raise TypeError("a staged value is not known until the generated code runs")
