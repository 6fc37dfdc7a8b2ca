"""How the analyser's loops are compiled, and the loads with which they read a dump."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compiled once and cached. A kernel allocates nothing and releases the GIL, so threads run kernels at once."""
    return numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function)


def inlined(function: Function) -> Function:
    """A part of a kernel."""
    return numba.njit(error_model="numpy", _nrt=False, forceinline=True, no_cpython_wrapper=True)(function)


def _big_endian_load(bits: int) -> Callable[[Any, int], int]:
    @intrinsic
    def load(typing_context: Any, data: Any, position: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            start = context.make_array(signature.args[0])(context, builder, arguments[0]).data
            pointer = builder.bitcast(builder.gep(start, [arguments[1]]), ir.IntType(bits).as_pointer())
            value = builder.bswap(builder.load(pointer, align=1))
            return value if bits == 64 else builder.zext(value, ir.IntType(64))

        return numba.int64(data, numba.int64), generate

    return load


# These check no bounds: a caller first makes sure that the whole record lies inside the dump.
u2 = _big_endian_load(16)
u4 = _big_endian_load(32)
i8 = _big_endian_load(64)


@intrinsic
def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(start, [arguments[1]]), ir.IntType(8).as_pointer())
        hints = [ir.IntType(32)(value) for value in (0, 3, 1)]  # for reading, into every level, of the data cache
        declared = ir.FunctionType(ir.VoidType(), [address.type, *(hint.type for hint in hints)])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", [address.type], declared), [address, *hints])

    return numba.void(array, numba.int64), generate


prefetch: Callable[[Any, int], None] = _prefetch
"""Asks for an array's element, counted through all its rows, to be cached. Any index is harmless."""

wide: Callable[[Any], int] = numba.int64
"""Kernels count in 64 bits, since Numba makes a float of a variable that is now signed and now unsigned."""


@inlined
def lower_bound(sorted_values: Any, value: int) -> int:
    """How many are less than `value`."""
    low, high = 0, len(sorted_values)
    while low < high:
        middle = (low + high) >> 1
        if sorted_values[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def search(sorted_values: Any, value: int) -> int:
    """The position of `value`, or -1."""
    position = lower_bound(sorted_values, value)
    return position if position < len(sorted_values) and sorted_values[position] == value else -1


@inlined
def read_id(data: Any, position: int, id_size: int) -> int:
    return i8(data, position) if id_size == 8 else u4(data, position)
