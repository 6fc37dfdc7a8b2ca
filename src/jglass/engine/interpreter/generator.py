"""Generates the whole interpreter as one LLVM module."""

from collections.abc import Callable
from functools import partial

from jglass.areas import layout
from jglass.codegen.ir import Module
from jglass.codegen.records import offsets
from jglass.codegen.switch import switch_assembly
from jglass.engine.bytecodes import instruction_set
from jglass.engine.interpreter import entries
from jglass.engine.interpreter.handlers import Handler, InterpreterFrame
from jglass.engine.interpreter.support import SUPPORT
from jglass.engine.intrinsics import intrinsic_table
from jglass.engine.intrinsics.linkers import LINKERS
from jglass.engine.operations import SUBROUTINES
from jglass.engine.operations.allocation import define_nested_arrays
from jglass.engine.operations.routines import define_routines


def generate(through_handles: bool) -> Module:
    module = Module()
    state, thread = offsets(layout.StateRecord), offsets(layout.ThreadRecord)
    module.assembly = switch_assembly(
        python_sp=layout.STATE_ADDRESS + state.python_sp,
        machine_sp=layout.THREAD_ADDRESS + thread.machine_sp,
        frame=layout.THREAD_ADDRESS + thread.frame,
        details=layout.STATE_ADDRESS + state.exit_a,
        first_call="from_python",
    )
    define_routines(module)
    define_nested_arrays(module, through_handles)
    entries.define_call_from_python(module)
    entries.define_register_adapter(module)
    for name, instruction in instruction_set().items():
        InterpreterFrame(Handler(module, name, through_handles)).run(instruction)
    for name, define in SUPPORT.items():
        define(Handler(module, name, through_handles))
    slot_entries: dict[str, Callable[[entries.Entry], None]] = {
        "interpret": partial(entries.interpret, False),
        "interpret.synchronized": partial(entries.interpret, True),
        "stack_overflow": entries.stack_overflow,
        "link_method": entries.link,
        "entry_trap": entries.entry_trap,
        **{name: partial(entries.intrinsic_entry, intrinsic) for name, intrinsic in intrinsic_table().items()},
        **{name: partial(entries.linker_entry, linker) for name, linker in LINKERS.items()},
    }
    for name, define_entry in slot_entries.items():
        define_entry(entries.Entry(module, name, through_handles))
    for define_subroutine in SUBROUTINES:
        define_subroutine(module, through_handles)
    return module
