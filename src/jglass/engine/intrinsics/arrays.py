"""The library's loops over strings, arrays and big numbers. Each leaves arguments out of bounds to the bytecode."""

from functools import partial
from typing import NamedTuple

from jglass.areas.layout import ELEMENTS_OFFSET
from jglass.codegen.values import INT, LONG, Value
from jglass.engine.frame import Call
from jglass.engine.intrinsics import intrinsic
from jglass.engine.intrinsics.unsafe import OBJECT, UNSAFE, base_of
from jglass.engine.operations import Effect, JavaCode, operation
from jglass.engine.operations.big_numbers import MOST_DIGITS
from jglass.engine.operations.objects import array_length, load_element

LATIN1, UTF16, CODING = "java/lang/StringLatin1", "java/lang/StringUTF16", "java/lang/StringCoding"
BIG_INTEGER = "java/math/BigInteger"


class At(NamedTuple):
    """An address within an object, which only the routine's own call may compute: objects move."""

    holder: Value
    offset: Value


def _call(code: JavaCode, name: str, shape: str, *values: Value) -> Value:
    rest = iter(values)
    words = [base_of(code, next(rest)) + next(rest) if letter == "@" else next(rest).to(LONG) for letter in shape]
    result = code.call(name, LONG, *words)
    # The C library's searches answer with an address, or 0.
    return result.equals(0).select(result.like(-1), result - words[0]) if name in ("memchr", "memmem") else result


@operation(Effect.READS, LONG)
def read_memory(code: JavaCode, name: str, shape: str, *values: Value) -> Value:
    return _call(code, name, shape, *values)


@operation(Effect.WRITES, LONG)
def write_memory(code: JavaCode, name: str, shape: str, *values: Value) -> Value:
    return _call(code, name, shape, *values)


def routine(name: str, *arguments: At | Value, writes: bool = False) -> Value:
    shape = "".join("@" if isinstance(argument, At) else "n" for argument in arguments)
    values = [value for argument in arguments for value in (argument if isinstance(argument, At) else [argument])]
    return (write_memory if writes else read_memory)(name, shape, *values).to(INT)


def elements(call: Call, array: Value, start: Value | int, count: Value, width: int = 1, stored: int = 1) -> At:
    """`count` elements of `width` bytes, in an array whose own elements have `stored` bytes."""
    first = count.like(start).to(LONG)
    call.assume(array.differs(0) & (first >= 0) & (count >= 0))
    call.assume((first + count.to(LONG)) * width <= array_length(array).to(LONG) * stored)
    return At(array, first * width + ELEMENTS_OFFSET)


def whole(call: Call, array: Value) -> tuple[At, Value]:
    call.assume(array.differs(0))
    return At(array, call.constant(ELEMENTS_OFFSET, LONG)), array_length(array)


def smaller(first: Value, second: Value) -> Value:
    return (first < second).select(first, second)


@intrinsic(LATIN1, "equals([B[B)Z", static=True)
def equals(call: Call, first: Value, second: Value) -> Value:
    (left, length), (right, other_length) = whole(call, first), whole(call, second)
    same_length = length.equals(other_length)
    compared = same_length.select(length, 0)
    return (same_length & routine("first_difference", left, right, compared).equals(compared)).unsigned(INT)


@intrinsic(LATIN1, "compareTo([B[B)I", static=True)
def compare_to(call: Call, first: Value, second: Value) -> Value:
    (left, length), (right, other_length) = whole(call, first), whole(call, second)
    shared = smaller(length, other_length)
    return difference_at(first, second, routine("first_difference", left, right, shared), shared, length - other_length)


@operation(Effect.READS, INT)
def difference_at(code: JavaCode, first: Value, second: Value, index: Value, end: Value, at_end: Value) -> Value:
    result = code.variable(at_end)
    with code.when(index < end):
        result.set((load_element("B", first, index) & 0xFF) - (load_element("B", second, index) & 0xFF))
    return result.get()


@intrinsic(LATIN1, "hashCode([B)I", static=True)
def hash_code(call: Call, value: Value) -> Value:
    return routine("polynomial_hash", *whole(call, value), call.constant(0))


def _found(offset: Value, start: Value) -> Value:
    return (offset < 0).select(offset, offset + start)


@intrinsic(LATIN1, "indexOfChar([BIII)I", static=True)
def index_of_char(call: Call, value: Value, char: Value, start: Value, end: Value) -> Value:
    count = (char.below(256) & (start < end)).select(end - start, 0)
    return _found(routine("memchr", elements(call, value, smaller(start, end), count), char, count), start)


@intrinsic(LATIN1, "indexOf([BI[BII)I", static=True)
def index_of(call: Call, value: Value, end: Value, wanted: Value, length: Value, start: Value) -> Value:
    haystack, needle = elements(call, value, start, end - start), elements(call, wanted, 0, length)
    return _found(routine("memmem", haystack, end - start, needle, length), start)


def inflate(stored: int, call: Call, source: Value, start: Value, target: Value, at: Value, count: Value) -> None:
    ranges = elements(call, source, start, count), elements(call, target, at, count, 2, stored)
    routine("bytes_to_chars", *ranges, count, writes=True)


def narrow(
    limit: int, stored: int, call: Call, source: Value, start: Value, target: Value, at: Value, count: Value
) -> Value:
    """Copies up to the first character that is not below the limit, and gives their number."""
    chars, target_bytes = elements(call, source, start, count, 2, stored), elements(call, target, at, count)
    fitting = routine("count_chars_below", chars, count, call.constant(limit))
    return routine("chars_to_bytes", chars, target_bytes, fitting, writes=True)


def count_positives(call: Call, array: Value, start: Value, count: Value) -> Value:
    return routine("count_bytes_below", elements(call, array, start, count), count, call.constant(0x80))


@intrinsic(CODING, "hasNegatives([BII)Z", static=True)
def has_negatives(call: Call, array: Value, start: Value, count: Value) -> Value:
    return count_positives(call, array, start, count).differs(count).unsigned(INT)


def compress(stored: int, call: Call, source: Value, start: Value, target: Value, at: Value, count: Value) -> Value:
    """The JDKs differ in their answer for a character that does not fit, so that is left to them."""
    chars, target_bytes = elements(call, source, start, count, 2, stored), elements(call, target, at, count)
    call.assume(routine("count_chars_below", chars, count, call.constant(0x100)).equals(count))
    return routine("chars_to_bytes", chars, target_bytes, count, writes=True)


intrinsic(LATIN1, "inflate([BI[CII)V", static=True)(partial(inflate, 2))
intrinsic(LATIN1, "inflate([BI[BII)V", static=True)(partial(inflate, 1))
intrinsic(UTF16, "compress([CI[BII)I", static=True)(partial(compress, 2))
intrinsic(UTF16, "compress([BI[BII)I", static=True)(partial(compress, 1))
intrinsic(CODING, "implEncodeAsciiArray([CI[BII)I", static=True)(partial(narrow, 0x80, 2))
intrinsic(CODING, "implEncodeISOArray([BI[BII)I", static=True)(partial(narrow, 0x100, 1))
intrinsic(CODING, "countPositives([BII)I", static=True)(count_positives)


@intrinsic("jdk/internal/util/ArraysSupport", f"vectorizedMismatch({OBJECT}J{OBJECT}JII)I", static=True)
def mismatch(call: Call, first: Value, start: Value, second: Value, at: Value, count: Value, shift: Value) -> Value:
    """The answer -1 says that no element is left to compare."""
    call.assume(count.below(1 << 27))
    index = routine("first_difference", At(first, start), At(second, at), count << shift) >> shift
    return (index < count).select(index, -1)


@intrinsic(UNSAFE, f"copyMemory0({OBJECT}J{OBJECT}JJ)V")
def copy_memory(call: Call, unsafe: Value, source: Value, start: Value, target: Value, at: Value, size: Value) -> None:
    move_memory(source, start, target, at, size)


@intrinsic(UNSAFE, f"setMemory0({OBJECT}JJB)V")
def set_memory(call: Call, unsafe: Value, holder: Value, start: Value, size: Value, byte: Value) -> None:
    fill_memory(holder, start, size, byte)


@operation(Effect.WRITES)
def fill_memory(code: JavaCode, holder: Value, start: Value, size: Value, byte: Value) -> None:
    code.fill(base_of(code, holder) + start, byte, size)


@operation(Effect.WRITES)
def move_memory(code: JavaCode, source: Value, start: Value, target: Value, at: Value, size: Value) -> None:
    code.move(base_of(code, target) + at, base_of(code, source) + start, size)


@intrinsic(BIG_INTEGER, "implMultiplyToLen([II[II[I)[I", static=True)
def multiply(call: Call, x: Value, x_length: Value, y: Value, y_length: Value, product: Value) -> Value:
    call.assume((x_length - 1).below(MOST_DIGITS) & (y_length - 1).below(MOST_DIGITS))
    left, right = elements(call, x, 0, x_length, 4, 4), elements(call, y, 0, y_length, 4, 4)
    routine(
        "multiply_digits",
        left,
        x_length,
        right,
        y_length,
        elements(call, product, 0, x_length + y_length, 4, 4),
        writes=True,
    )
    return product


@intrinsic(BIG_INTEGER, "implSquareToLen([II[II)[I", static=True)
def square(call: Call, x: Value, length: Value, product: Value, product_length: Value) -> Value:
    call.assume(product_length.equals(length * 2))
    return multiply(call, x, length, x, length, product)


@intrinsic(BIG_INTEGER, "implMontgomeryMultiply([I[I[IIJ[I)[I", static=True)
def montgomery_multiply(
    call: Call, x: Value, y: Value, modulus: Value, length: Value, inverse: Value, product: Value
) -> Value:
    call.assume((length - 1).below(MOST_DIGITS) & (length & 1).equals(0))
    *operands, result = (elements(call, array, 0, length, 4, 4) for array in (x, y, modulus, product))
    routine("montgomery_multiply", *operands, length, inverse, result, writes=True)
    return product


@intrinsic(BIG_INTEGER, "implMontgomerySquare([I[IIJ[I)[I", static=True)
def montgomery_square(call: Call, x: Value, modulus: Value, length: Value, inverse: Value, product: Value) -> Value:
    return montgomery_multiply(call, x, x, modulus, length, inverse, product)
