"""`LibFallback`: the `java.lang.foreign` linker that the JDK builds on libffi, for VMs with no linker of their own."""

import ctypes
from dataclasses import dataclass, field
from functools import cache, partial

from jglass.areas.handles import Handle
from jglass.areas.layout import ELEMENTS_OFFSET
from jglass.areas.throwing import Throw
from jglass.codegen.memory import i32, u64
from jglass.loading.java import Java
from jglass.natives.jdk_internal_foreign_abi_fallback._partners import Partners
from jglass.natives.registry import native

LIB = "jdk/internal/foreign/abi/fallback/LibFallback"
_TYPES = ("void", "float", "double", "pointer", *(f"{sign}int{bits}" for sign in "su" for bits in (8, 16, 32, 64)))
_CONSTANTS = {
    # From `ffi.h`, for x86-64.
    "sizeofCif()J": 32,
    "ffi_default_abi()I": 2,
    "ffi_type_struct()S": 13,
    "ffi_sizeof_short()I": 2,
    "ffi_sizeof_int()I": 4,
    "ffi_sizeof_long()I": 8,
    "ffi_sizeof_wchar()I": 4,
    "alignof_long_long()I": 8,
    "alignof_double()I": 8,
}
_CLOSURE_SIZE = 56
_Entry = ctypes.CFUNCTYPE(None, *[ctypes.c_size_t] * 4)


@cache
def _libffi() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL("libffi.so.8", use_errno=True)
    except OSError as error:
        raise Throw("UnsupportedOperationException", f"the foreign linker needs libffi: {error}") from None
    library.ffi_closure_alloc.restype = ctypes.c_size_t
    return library


def _ffi(name: str, *words: int) -> int:
    return getattr(_libffi(), f"ffi_{name}")(*map(ctypes.c_size_t, words))


@dataclass(frozen=True)
class FallbackNatives:
    java: Java
    partners: Partners
    _closures: dict[int, tuple[Handle, object]] = field(init=False, default_factory=dict)
    """The method handle of each, and its entry, which lives only while Python holds it."""

    for _signature, _value in _CONSTANTS.items():

        @native(LIB, _signature)
        def constant(self, value: int = _value) -> int:
            return value

    for _name in _TYPES:

        @native(LIB, f"ffi_type_{_name}()J")
        def type_address(self, name: str = _name) -> int:
            return ctypes.addressof(ctypes.c_char.in_dll(_libffi(), f"ffi_type_{name}"))

    @native(LIB, "init()Z")
    def start(self) -> bool:
        return bool(_libffi())

    @native(LIB, "ffi_prep_cif(JIIJJ)I")
    def prepare(self, cif: int, abi: int, count: int, result: int, types: int) -> int:
        return _ffi("prep_cif", cif, abi, count, result, types)

    @native(LIB, "ffi_prep_cif_var(JIIIJJ)I")
    def prepare_variadic(self, cif: int, abi: int, fixed: int, count: int, result: int, types: int) -> int:
        return _ffi("prep_cif_var", cif, abi, fixed, count, result, types)

    @native(LIB, "ffi_get_struct_offsets(IJJ)I")
    def struct_offsets(self, abi: int, struct: int, offsets: int) -> int:
        return _ffi("get_struct_offsets", abi, struct, offsets)

    @native(LIB, "doDowncall(JJJJJI)V")
    def call_with_no_arrays(self, cif: int, function: int, result: int, values: int, state: int, wanted: int) -> None:
        self.call(cif, function, result, values, None, state, wanted, None)

    @native(LIB, "doDowncall(JJJJLjava/lang/Object;JI[Ljava/lang/Object;I)V")
    def call(
        self,
        cif: int,
        function: int,
        result: int,
        values: int,
        state_array: Handle | None,
        state: int,
        wants_errno: int,
        arrays: Handle | None,
    ) -> None:
        """An argument that points into one of `arrays` comes as an offset. Such a call is promised to be brief."""

        def run(errno_at: int) -> None:
            _ffi("call", cif, function, result, values)
            if wants_errno:
                i32[errno_at >> 2] = ctypes.get_errno()

        if arrays is None:
            self.partners.in_c(partial(run, state))
            return
        for index, array in enumerate(arrays.to_list()):
            if array:
                u64[u64[(values >> 3) + index] >> 3] += array.address + ELEMENTS_OFFSET
        run(state + (state_array.address + ELEMENTS_OFFSET if state_array else 0))

    @native(LIB, "createClosure(JLjava/lang/Object;[J)I")
    def create_closure(self, cif: int, target: Handle, addresses: Handle) -> int:
        code = ctypes.c_size_t()
        if not (closure := _ffi("closure_alloc", _CLOSURE_SIZE, ctypes.addressof(code))):
            raise Throw("OutOfMemoryError", "Failed to allocate upcall stub")

        def upcall(result: int, values: int) -> None:
            signature = "doUpcall(JJLjava/lang/invoke/MethodHandle;)V"
            self.java.call_static(LIB, signature, result, values, self._closures[closure][0])

        entry = _Entry(lambda _cif, result, values, _data: self.partners.in_java(partial(upcall, result, values)))
        self._closures[closure] = target, entry
        addresses[0], addresses[1] = closure, code.value
        return _ffi("prep_closure_loc", closure, cif, ctypes.cast(entry, ctypes.c_void_p).value or 0, 0, code.value)

    @native(LIB, "freeClosure(JJ)V")
    def free_closure(self, closure: int) -> None:
        del self._closures[closure]
        _ffi("closure_free", closure)
