"""Loads kernels: Python functions over raw memory, which `kernel_compiler` compiles once and the cache keeps."""

import ctypes
from collections.abc import Callable, Iterable, Mapping

from jglass.codegen.linker import Linker
from jglass.codegen.objectcache import cached_object

_COMPILER_SOURCES = ("codegen/kernel_*.py", "codegen/llvm.py", "codegen/records.py")


class Kernels:
    """The entry points of `modules`, linked. `sources` are the patterns, within the package, of all that shapes them.

    Each set of values for the modules' `build_option`s is a build of its own.
    """

    def __init__(
        self,
        linker: Linker,
        name: str,
        modules: Iterable[str],
        sources: Iterable[str],
        options: Mapping[str, bool] | None = None,
    ) -> None:
        def build() -> bytes:
            from jglass.codegen.kernel_compiler import compile_kernels

            return compile_kernels(modules, options or {})

        variant = "-".join([name, *(option for option, chosen in (options or {}).items() if chosen)])
        self._symbols = linker.link(cached_object(variant, (*_COMPILER_SOURCES, *sources), build)).symbols

    def address(self, name: str) -> int:
        return self._symbols[name]

    def function(self, name: str, arity: int = 0) -> Callable[..., int]:
        """An entry point, whose arguments and result are 64-bit integers."""
        return ctypes.PYFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arity)(self._symbols[name])
