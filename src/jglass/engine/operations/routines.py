"""Loops over raw memory. Each is compiled once, with the interpreter, and both tiers call it."""

import os
from collections.abc import Callable
from functools import partial

from jglass.codegen.ir import Code, Module
from jglass.codegen.objectcache import processor_flags
from jglass.codegen.values import BOOL, BYTE, INT, LONG, SHORT, Kind, Value
from jglass.engine.operations.big_numbers import montgomery_multiply, multiply_digits
from jglass.engine.operations.checksums import CRC32, CRC32C, cyclic_check

_BLOCK = 32


def first_difference(code: Code, first: Value, second: Value, size: Value) -> Value:
    """The offset of the first byte that differs, or `size`."""
    offset = code.variable(size.like(0))
    with code.loop() as done:
        code.jump_if(offset + 8 > size, done)
        difference = code.load(LONG, first, offset) ^ code.load(LONG, second, offset)
        with code.when(difference.differs(0)):
            code.finish(offset + (code.call("llvm.cttz.i64", LONG, difference, code.constant(BOOL, 1)) >> 3))
        offset.set(offset + 8)
    with code.each(offset, size) as at, code.when(code.load(BYTE, first, at).differs(code.load(BYTE, second, at))):
        code.finish(at)
    return size


def count_below(kind: Kind, code: Code, start: Value, count: Value, limit: Value) -> Value:
    """How many elements come before the first that is not below `limit`, a power of two."""
    width, index = kind.bits // 8, code.variable(count.like(0))
    with code.loop() as done:
        code.jump_if(index + _BLOCK > count, done)
        vector = code.load(Kind("block", f"<{_BLOCK} x {kind.llvm}>", _BLOCK * kind.bits), start, index * width)
        bits = code.call(f"llvm.vector.reduce.or.v{_BLOCK}{kind.llvm}", kind, vector)
        code.jump_if(bits.unsigned(LONG) >= limit, done)
        index.set(index + _BLOCK)
    with code.each(index, count) as at, code.when(code.load(kind, start, at * width).unsigned(LONG) >= limit):
        code.finish(at)
    return count


def convert(source_kind: Kind, target_kind: Kind, code: Code, source: Value, target: Value, count: Value) -> Value:
    with code.each(count.like(0), count) as index:
        element = code.load(source_kind, source, index * (source_kind.bits // 8), "source")
        code.store(element.unsigned(target_kind), target, index * (target_kind.bits // 8), "target")
    return count


def polynomial_hash(code: Code, start: Value, count: Value, initial: Value) -> Value:
    """`h = 31 * h + byte` over unsigned bytes, four at a step so that the multiplications overlap."""
    result, whole = code.variable(initial.to(INT)), count & -4
    with code.each(count.like(0), whole, 4) as index:
        a, b, c, d = (code.load(BYTE, start + index, lane).unsigned(INT) for lane in range(4))
        result.set(result * 31**4 + (a * 31**3 + b * 31**2 + c * 31 + d))
    with code.each(whole, count) as index:
        result.set(result * 31 + code.load(BYTE, start, index).unsigned(INT))
    return result.unsigned(LONG)


def write_whole(code: Code, fd: Value, start: Value, size: Value) -> Value:
    """If only a part is written, the file's position is put back, so that the write can be made again."""
    written = code.call("write", LONG, fd, start, size)
    with code.when((written > 0) & (written < size), likely=False):
        code.call("lseek", LONG, fd, -written, fd.like(os.SEEK_CUR))
    return written


_ROUTINES: dict[str, tuple[Callable[..., Value], int]] = {
    "first_difference": (first_difference, 3),
    "count_bytes_below": (partial(count_below, BYTE), 3),
    "count_chars_below": (partial(count_below, SHORT), 3),
    "bytes_to_chars": (partial(convert, BYTE, SHORT), 3),
    "chars_to_bytes": (partial(convert, SHORT, BYTE), 3),
    "polynomial_hash": (polynomial_hash, 3),
    "multiply_digits": (multiply_digits, 5),
    "montgomery_multiply": (montgomery_multiply, 6),
    "write_whole": (write_whole, 3),
}
if b"pclmulqdq" in processor_flags():
    _ROUTINES |= {"crc32": (partial(cyclic_check, CRC32), 3), "crc32c": (partial(cyclic_check, CRC32C), 3)}


def define_routines(module: Module) -> None:
    """All arguments and results are 64 bits."""
    for name, (define, arity) in _ROUTINES.items():
        code = Code(module, name, LONG, (LONG,) * arity)
        code.attributes += " noinline"
        code.finish(define(code, *code.parameters))
