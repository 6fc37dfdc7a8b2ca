"""Compiles kernels into one object file. Numba types and lowers each, and LLVM then optimises them together, once."""

import importlib
from collections.abc import Iterable, Mapping
from typing import Any

from llvmlite import binding, ir
from numba.core import compiler, registry, types
from numba.core.codegen import JITCodeLibrary

from jglass.codegen.kernel_language import LONG, BuildOption, Kernel
from jglass.codegen.llvm import optimize, target_machine

_C_LIBRARY = {"memcpy", "memmove", "memset", "sqrt"}
"""All that a kernel may call. Anything else is Numba's run time, which is not there when kernels run."""


class KernelBuildError(Exception):
    pass


class _Lowered(JITCodeLibrary):
    """Keeps the IR that Numba would otherwise optimise and compile, a function at a time."""

    def __init__(self, codegen: Any) -> None:
        super().__init__(codegen, "kernel")
        self.modules: list[Any] = []
        self.helpers: list[Any] = []

    def add_ir_module(self, module: Any) -> None:
        self.modules.append(module)

    def add_linking_library(self, library: Any) -> None:
        self.helpers.append(library)

    def finalize(self) -> None:
        pass


def compile_kernels(modules: Iterable[str], options: Mapping[str, bool]) -> bytes:
    """The object code of the modules' entry points, and of all that they reach."""
    members = [member for name in modules for member in vars(importlib.import_module(name)).values()]
    entries = [member for member in members if isinstance(member, Kernel) and member.exported]
    program = binding.parse_assembly("")
    waiting, done = list(entries), set()
    while waiting:
        kernel = waiting.pop()
        if kernel not in done:
            done.add(kernel)
            lowered = _lower(kernel, options)
            for module in lowered.modules:
                waiting += vars(module).get("kernels_used", ())
                program.link_in(binding.parse_assembly(str(module)))
            for helper in lowered.helpers:
                program.link_in(helper._get_module_for_linking(), preserve=True)

    exported = {kernel.symbol for kernel in entries}
    for value in (*program.functions, *program.global_variables):
        if not value.is_declaration and value.name not in exported:
            value.linkage = "internal"
    optimize(program, 2)
    undefined = {
        value.name
        for value in (*program.functions, *program.global_variables)
        if value.is_declaration and not value.name.startswith("llvm.")
    }
    if undefined - _C_LIBRARY:
        raise KernelBuildError(f"kernels may not use {', '.join(sorted(undefined - _C_LIBRARY))}")
    return target_machine(2).emit_object(program)


def _lower(kernel: Kernel, options: Mapping[str, bool]) -> _Lowered:
    context = registry.cpu_target.target_context
    context.refresh()
    lowered = _Lowered(context.codegen())
    module = lowered.create_ir_module(kernel.symbol)
    function = kernel.declare(context, module)
    if kernel.attribute:
        function.attributes.add(kernel.attribute)
    builder = ir.IRBuilder(function.append_basic_block())
    if isinstance(kernel, BuildOption):
        builder.ret(LONG(int(options[kernel.function.__name__])))
    else:
        _call_body(kernel, context, builder, lowered)
    lowered.add_ir_module(module)
    return lowered


def _call_body(kernel: Kernel, context: Any, builder: Any, lowered: _Lowered) -> None:
    """Lowers the Python function, and wraps Numba's calling convention in C's. A kernel that raises traps."""
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = flags.forceinline = True
    flags.nrt = False
    flags.error_model = "numpy"
    signature = kernel._numba_type_.sig
    result = compiler.compile_extra(
        context.typing_context, context, kernel.function, signature.args, signature.return_type, flags, {}, lowered
    )
    body = context.declare_function(builder.module, result.fndesc)
    status, value = context.call_conv.call_function(
        builder, body, signature.return_type, signature.args, builder.function.args
    )
    with builder.if_then(status.is_error, likely=False):
        builder.call(builder.module.declare_intrinsic("llvm.trap", fnty=ir.FunctionType(ir.VoidType(), [])), [])
        builder.unreachable()
    builder.ret(context.get_dummy_value() if signature.return_type == types.none else value)
