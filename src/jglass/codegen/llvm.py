"""From LLVM IR to an object file for this processor. Importing this loads LLVM, which a warm run never does."""

from functools import cache

from llvmlite import binding


@cache
def target_machine(level: int) -> binding.TargetMachine:
    # Without this, level 0 spills every value at every branch.
    binding.set_option("jglass", "-optimize-regalloc")
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.initialize_native_asmparser()
    return binding.Target.from_triple(binding.get_process_triple()).create_target_machine(
        cpu=binding.get_host_cpu_name(),
        features=binding.get_host_cpu_features().flatten(),
        opt=level,
        reloc="static",
        codemodel="small",
    )


def compile_module(text: str, level: int = 2) -> bytes:
    module = binding.parse_assembly(text, binding.create_context())
    optimize(module, level)
    return target_machine(level).emit_object(module)


def compile_plainly(text: str) -> bytes:
    """For code that has been optimised already and has no loop to vectorise, in a third of the time."""
    return _compile_with(text, 1, "sroa", "instruction_combine", "dead_store_elimination", "simplify_cfg")


def compile_quickly(text: str) -> bytes:
    """Only variables are put into registers. The code is some times slower, and made ten times as fast."""
    return _compile_with(text, 0, "sroa", "simplify_cfg")


def _compile_with(text: str, level: int, *pass_names: str) -> bytes:
    machine, module = target_machine(level), binding.parse_assembly(text, binding.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    passes = binding.create_new_module_pass_manager()
    for name in pass_names:
        getattr(passes, f"add_{name}_pass")()
    passes.run(module, binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=0)))
    return machine.emit_object(module)


def optimize(module: binding.ModuleRef, level: int) -> None:
    machine = target_machine(level)
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    module.verify()
    builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=level))
    builder.getModulePassManager().run(module, builder)
