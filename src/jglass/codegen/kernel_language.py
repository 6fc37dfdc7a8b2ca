"""What a kernel is written in: Numba's Python, with 64-bit integers, doubles, raw memory and the VM's records.

A kernel's annotations are its signature. It may take another kernel as an argument, and it never
raises. Importing this loads Numba, which a warm run never does.
"""

from __future__ import annotations

import collections.abc
import ctypes
import operator
import typing
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_builtin, lower_constant, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import intrinsic, models, register_model

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R", bound=ctypes.Structure)

LONG = ir.IntType(64)
_WORD, _BYTE = ir.IntType(32), ir.IntType(8)


class _KernelType(types.ExternalFunctionPointer):
    def __init__(self, arguments: list[Any], result: Any) -> None:
        signature = (types.none if result in (None, type(None)) else _numba_type(result))(*map(_numba_type, arguments))
        super().__init__(signature, get_pointer=id)


def _numba_type(annotation: Any) -> Any:
    if typing.get_origin(annotation) is collections.abc.Callable:
        return _KernelType(*typing.get_args(annotation))
    return types.float64 if annotation is float else types.int64


class Kernel:
    """Calls between kernels are plain symbols, so each is typed alone and LLVM optimises them all together."""

    def __init__(self, function: Callable[..., Any], attribute: str = "", exported: bool = False) -> None:
        self.function = function
        self.attribute = attribute
        self.exported = exported
        self.symbol = function.__name__ if exported else f"{function.__module__}.{function.__name__}"
        hints = typing.get_type_hints(function)
        result = hints.pop("return")
        self._numba_type_ = _KernelType(list(hints.values()), result)

    def declare(self, context: Any, module: Any) -> Any:
        vars(module).setdefault("kernels_used", []).append(self)
        function_type = context.get_function_pointer_type(self._numba_type_).pointee
        return cgutils.get_or_insert_function(module, function_type, self.symbol)


class BuildOption(Kernel):
    pass


def kernel(function: F) -> F:
    return typing.cast(F, Kernel(function))


def inline(function: F) -> F:
    """A kernel that is copied into each caller, and so is specialised for the kernels that it is passed."""
    return typing.cast(F, Kernel(function, "alwaysinline"))


def rare(function: F) -> F:
    """A kernel that is kept out of its callers' loops."""
    return typing.cast(F, Kernel(function, "noinline"))


def entry(function: F) -> F:
    """A kernel that Python may call."""
    return typing.cast(F, Kernel(function, exported=True))


def build_option(function: F) -> F:
    """A function with no body, whose result is the option of its name that the build was given."""
    return typing.cast(F, BuildOption(function, "alwaysinline"))


@register_model(_KernelType)
class _KernelModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        result, *arguments = (manager.lookup(part).get_value_type() for part in (kind.sig.return_type, *kind.sig.args))
        super().__init__(manager, kind, ir.FunctionType(result, arguments).as_pointer())


@lower_constant(_KernelType)
def _kernel_constant(context: Any, builder: Any, kind: Any, value: Kernel) -> Any:
    return value.declare(context, builder.module)


# Memory. At run time each of these three types is just an address.


class _Place(types.Type):
    def __init__(self, content: Any) -> None:
        self.content = content
        super().__init__(f"{type(self).__name__}({content.__module__}.{content.__name__})")


class _CellsType(_Place):
    pass


class _RecordsType(_Place):
    pass


class _RecordType(_Place):
    pass


class _View:
    _numba_type_: _Place
    address = 0


class Cells(_View):
    """Memory as integers of one width, indexed by byte address."""

    def __init__(self, cell: type) -> None:
        self._numba_type_ = _CellsType(cell)

    if typing.TYPE_CHECKING:

        def __getitem__(self, address: int) -> int: ...

        def __setitem__(self, address: int, value: int) -> None: ...


class Records(_View, Generic[R]):
    """Memory as records of one kind, indexed by byte address.

    LLVM is told that a field overlaps nothing else, so a kernel must not also write it through `Cells`.
    """

    def __init__(self, structure: type[R]) -> None:
        self._numba_type_ = _RecordsType(structure)

    if typing.TYPE_CHECKING:

        def __getitem__(self, address: int) -> R: ...


def record_at(structure: type[R], address: int) -> R:
    view = _View()
    view._numba_type_, view.address = _RecordType(structure), address
    return typing.cast(R, view)


byte_at, word_at, long_at = Cells(ctypes.c_uint8), Cells(ctypes.c_uint32), Cells(ctypes.c_int64)

for _place in (_CellsType, _RecordsType, _RecordType):
    register_model(_place)(lambda manager, kind: models.PrimitiveModel(manager, kind, LONG))
    lower_constant(_place)(lambda context, builder, kind, view: LONG(view.address))


def _pointer(builder: Any, address: Any, cell: Any) -> Any:
    return builder.inttoptr(address, ir.IntType(8 * ctypes.sizeof(cell)).as_pointer())


def _tag(access: Any, alias_class: str) -> Any:
    module = access.module
    kind = module.add_metadata([alias_class, module.add_metadata(["kernel memory"]), LONG(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, LONG(0)]))
    return access


def _load(builder: Any, address: Any, cell: Any, alias_class: str = "cells") -> Any:
    value = _tag(builder.load(_pointer(builder, address, cell), align=1), alias_class)
    return (builder.sext if cell(-1).value < 0 else builder.zext)(value, LONG)


def _store(builder: Any, address: Any, cell: Any, value: Any, alias_class: str = "cells") -> None:
    narrow = builder.trunc(value, ir.IntType(8 * ctypes.sizeof(cell)))
    _tag(builder.store(narrow, _pointer(builder, address, cell), align=1), alias_class)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        place = arguments[0]
        if isinstance(place, _CellsType):
            return types.int64(place, types.int64)
        return _RecordType(place.content)(place, types.int64) if isinstance(place, _RecordsType) else None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return types.none(arguments[0], types.int64, types.int64) if isinstance(arguments[0], _CellsType) else None


@infer_getattr
class _Fields(AttributeTemplate):
    key = _RecordType

    def generic_resolve(self, place: _RecordType, name: str) -> Any:
        return types.int64 if name in dict(place.content._fields_) else None


@lower_builtin(operator.getitem, _CellsType, types.int64)
def _get_cell(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _load(builder, arguments[1], signature.args[0].content)


@lower_builtin(operator.setitem, _CellsType, types.int64, types.int64)
def _set_cell(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    _store(builder, arguments[1], signature.args[0].content, arguments[2])


@lower_builtin(operator.getitem, _RecordsType, types.int64)
def _get_record(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return arguments[1]


def _field(builder: Any, place: _RecordType, record: Any, name: str) -> tuple[Any, Any]:
    return builder.add(record, LONG(getattr(place.content, name).offset)), dict(place.content._fields_)[name]


@lower_getattr_generic(_RecordType)
def _get_field(context: Any, builder: Any, place: _RecordType, record: Any, name: str) -> Any:
    return _load(builder, *_field(builder, place, record, name), f"{place}.{name}")


@lower_setattr_generic(_RecordType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    place, value = signature.args[0], context.cast(builder, arguments[1], signature.args[1], types.int64)
    _store(builder, *_field(builder, place, arguments[0], name), value, f"{place}.{name}")


# The processor's instructions that Python has no operator for.


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    function_type = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, name), arguments)


def _bytes(builder: Any, address: Any) -> Any:
    return _pointer(builder, address, ctypes.c_uint8)


def _unary(emit: Callable[[Any, Any], Any], result: Any = types.int64, operand: Any = types.int64) -> Any:
    def typer(typing_context: Any, value: Any) -> Any:
        return result(operand), lambda context, builder, signature, values: emit(builder, *values)

    return intrinsic(typer)


def _ternary(emit: Callable[[Any, Any, Any, Any], Any]) -> Any:
    def typer(typing_context: Any, first: Any, second: Any, third: Any) -> Any:
        return types.none(*[types.int64] * 3), lambda context, builder, signature, values: emit(builder, *values)

    return intrinsic(typer)


def _prefetch(builder: Any, address: Any) -> None:
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), _bytes(builder, address), _WORD(1), _WORD(3), _WORD(1))


def _move(builder: Any, target: Any, source: Any, size: Any) -> None:
    pointers = _bytes(builder, target), _bytes(builder, source)
    _call(builder, "llvm.memmove.p0.p0.i64", ir.VoidType(), *pointers, size, cgutils.false_bit)


def _fill(builder: Any, target: Any, value: Any, size: Any) -> None:
    byte = builder.trunc(value, _BYTE)
    _call(builder, "llvm.memset.p0.i64", ir.VoidType(), _bytes(builder, target), byte, size, cgutils.false_bit)


count_ones: Callable[[int], int] = _unary(lambda builder, bits: builder.ctpop(bits))
trailing_zeros: Callable[[int], int] = _unary(lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
byte_swap: Callable[[int], int] = _unary(lambda builder, bits: builder.bswap(bits))
bits_of: Callable[[float], int] = _unary(lambda builder, number: builder.bitcast(number, LONG), operand=types.float64)
double_of: Callable[[int], float] = _unary(lambda builder, bits: builder.bitcast(bits, ir.DoubleType()), types.float64)
prefetch: Callable[[int], None] = _unary(_prefetch, types.none)
"""Starts to fetch an address, which need not be mapped, into the cache."""
move_bytes: Callable[[int, int, int], None] = _ternary(_move)
"""`memmove(target, source, size)`."""
fill_bytes: Callable[[int, int, int], None] = _ternary(_fill)
"""`memset(target, value, size)`."""
