"""A double's upper 32 bits, by which fdlibm tells ranges apart, and polynomials."""

from collections.abc import Callable

from jglass.codegen.kernel_language import bits_of, double_of, inline

ONE, INFINITE = 0x3FF00000, 0x7FF00000


@inline
def magnitude(x: float) -> int:
    """The upper word without the sign."""
    return bits_of(x) >> 32 & 0x7FFFFFFF


@inline
def from_upper_word(word: int) -> float:
    return double_of(word << 32)


@inline
def with_upper_word(x: float, word: int) -> float:
    return double_of(word << 32 | bits_of(x) & 0xFFFFFFFF)


@inline
def head(x: float) -> float:
    """The leading 21 bits, whose products are exact."""
    return double_of(bits_of(x) & ~0xFFFFFFFF)


@inline
def scaled(x: float, power: int) -> float:
    """Times a power of two, where the result is a normal number."""
    return double_of(bits_of(x) + (power << 52))


@inline
def signed_as(x: float, sign: float) -> float:
    return -x if bits_of(sign) < 0 else x


def polynomial(name: str, coefficients: str) -> Callable[[float], float]:
    """By Horner's rule. The coefficients are hexadecimal, the constant one first."""
    highest, *rest = map(float.fromhex, reversed(coefficients.split()))
    lower = tuple(rest)

    def evaluate(x: float) -> float:
        total = highest
        for coefficient in lower:
            total = coefficient + x * total
        return total

    evaluate.__name__ = evaluate.__qualname__ = name
    return inline(evaluate)
