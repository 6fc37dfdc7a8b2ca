"""Products of `BigInteger`'s magnitudes. Their 32-bit digits run from the most significant, so they are first
reversed into scratch space, where they can be multiplied 64 bits at a time."""

from jglass.codegen.ir import Code
from jglass.codegen.values import DOUBLE_WORD, INT, LONG, Value

MOST_DIGITS = 256
"""In a factor. The scratch space must fit the stack's margin."""


def _reverse(code: Code, source: Value, target: Value, digits: Value) -> None:
    with code.each(digits.like(0), digits) as index:
        code.store(code.load(INT, source, (digits - 1 - index) * 4), target, index * 4)


def _words_of(code: Code, magnitude: Value, digits: Value) -> tuple[Value, Value]:
    """Their address, and their size in bytes."""
    words = code.scratch(4 * MOST_DIGITS + 16)
    code.store(code.constant(INT, 0), words, digits * 4)
    _reverse(code, magnitude, words, digits)
    return words, (digits + 1 >> 1) * 8


def _wide(code: Code, words: Value, offset: Value) -> Value:
    return code.load(LONG, words, offset).unsigned(DOUBLE_WORD)


def _add_multiple(code: Code, sums: Value, words: Value, size: Value, factor: Value) -> Value:
    """Gives the word that is carried out."""
    carry = code.variable(code.constant(LONG, 0))
    with code.each(size.like(0), size, 8) as at:
        total = factor.unsigned(DOUBLE_WORD) * _wide(code, words, at) + _wide(code, sums, at)
        total += carry.unsigned(DOUBLE_WORD)
        code.store(total.unsigned(LONG), sums, at)
        carry.set(total.shift_right_unsigned(64).unsigned(LONG))
    return carry.get()


def _product(code: Code, x: Value, x_digits: Value, y: Value, y_digits: Value) -> Value:
    (left, left_size), (right, right_size) = _words_of(code, x, x_digits), _words_of(code, y, y_digits)
    sums = code.scratch(8 * MOST_DIGITS + 16)
    code.fill(sums, 0, right_size)
    with code.each(left_size.like(0), left_size, 8) as at:
        code.store(_add_multiple(code, sums + at, right, right_size, code.load(LONG, left, at)), sums, at + right_size)
    return sums


def multiply_digits(code: Code, x: Value, x_digits: Value, y: Value, y_digits: Value, result: Value) -> Value:
    _reverse(code, _product(code, x, x_digits, y, y_digits), result, x_digits + y_digits)
    return result


def montgomery_multiply(
    code: Code, x: Value, y: Value, modulus: Value, digits: Value, inverse: Value, result: Value
) -> Value:
    """`x * y / 2**(32 * digits)` modulo an odd number above both. `inverse` is `-1 / modulus` modulo `2**64`."""
    low, (words, size) = _product(code, x, digits, y, digits), _words_of(code, modulus, digits)
    high, carry = low + size, code.variable(code.constant(DOUBLE_WORD, 0))
    with code.each(size.like(0), size, 8) as at:
        carried = _add_multiple(code, low + at, words, size, code.load(LONG, low, at) * inverse)
        total = _wide(code, high, at) + carried.unsigned(DOUBLE_WORD) + carry
        code.store(total.unsigned(LONG), high, at)
        carry.set(total.shift_right_unsigned(64))
    # The low half is now 0, so it has room for the high half less the modulus.
    borrow = code.variable(carry.like(0))
    with code.each(size.like(0), size, 8) as at:
        difference = _wide(code, high, at) - _wide(code, words, at) - borrow
        code.store(difference.unsigned(LONG), low, at)
        borrow.set(difference.shift_right_unsigned(127))
    _reverse(code, (carry < borrow).select(high, low), result, digits)
    return result
