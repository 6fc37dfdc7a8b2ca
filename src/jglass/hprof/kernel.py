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


@inlined
def read_id(data: Any, position: int, id_size: int) -> int:
    return i8(data, position) if id_size == 8 else u4(data, position)
