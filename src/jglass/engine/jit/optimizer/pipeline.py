"""One compilation, from the request to the unit."""

import os
from collections.abc import Mapping
from pathlib import Path
from time import process_time

from jglass.codegen.llvm import compile_module, compile_plainly, compile_quickly
from jglass.engine.bytecodes import Instruction
from jglass.engine.jit.messages import METHOD_ENTRY, Request, Settings, Statistics, Unit
from jglass.engine.jit.optimizer import folding, reductions
from jglass.engine.jit.optimizer.builder import GraphBuilder
from jglass.engine.jit.optimizer.calls import Calls
from jglass.engine.jit.optimizer.escape import drop_spare_handlers, eliminate_allocations
from jglass.engine.jit.optimizer.loops import Loops, optimize_loops
from jglass.engine.jit.optimizer.lowering import UnitCode
from jglass.engine.jit.optimizer.remote import RemoteVm
from jglass.engine.jit.optimizer.snapshot import Snapshot

_RULES = folding.RULES | reductions.RULES
_DUMPS = os.environ.get("JGLASS_DUMP_UNITS")
_TRIVIAL_UNIT = 14
"""So few nodes gain nothing by being optimised, if they call nothing."""
_LARGEST_THOROUGH_UNIT = 900
_WORTH_THOROUGHNESS = 0.3


def compile_unit(
    vm: RemoteVm, instructions: Mapping[int, Instruction | str], settings: Settings, request: Request
) -> Unit:
    started = process_time()
    snapshot = Snapshot(vm, instructions, settings.through_handles)
    method = snapshot.method(request.method)
    builder = GraphBuilder(snapshot, _RULES)
    calls, graph = Calls(builder, request.quick, request.attempts), builder.graph
    calls.parse_root(method, request.bci)
    graph.sort()
    graph.tidy()
    allocations = locks = 0
    if builder.allocates and settings.eliminate_allocations and not request.quick:
        allocations, locks = eliminate_allocations(builder, settings.eliminate_locks)
    drop_spare_handlers(graph.blocks)
    if allocations:
        graph.tidy()
    loops = Loops()
    if not request.quick:
        loops = optimize_loops(builder)
        graph.tidy()
    size = sum(len(block.nodes) for block in graph.blocks)
    if request.bci == METHOD_ENTRY and not request.quick:
        method.compiled_size = size

    is_trivial = size <= _TRIVIAL_UNIT and not any(node.point for block in graph.blocks for node in block.nodes)
    is_quick = request.quick and not is_trivial
    code = UnitCode(graph, method, request._replace(quick=is_quick), settings)
    text = code.module.text()
    is_thorough = loops.tight_share >= _WORTH_THOROUGHNESS and size <= _LARGEST_THOROUGH_UNIT
    stem = f"{method.owner.name}.{method.name}@{request.bci}".replace("/", ".")
    if _DUMPS:
        Path(_DUMPS, f"{stem}.graph").write_text(str(graph))
        Path(_DUMPS, f"{stem}.ll").write_text(text)
    image = (compile_quickly if request.quick else compile_module if is_thorough else compile_plainly)(text)
    if _DUMPS:
        Path(_DUMPS, f"{stem}.o").write_bytes(image)
    return Unit(
        image=image,
        is_quick=is_quick,
        takes_slots=method.takes_slots,
        readings=snapshot.readings,
        identities=snapshot.identities,
        roots=list(code.roots),
        classes=[klass.address for klass in snapshot.mentioned if klass.record.first_root],
        exits=code.exits,
        plans=code.plans,
        site_word=code.site_word,
        statistics=Statistics(
            calls.inlined_methods,
            calls.bytecode_size,
            allocations,
            locks,
            loops.hoisted_checks,
            process_time() - started,
        ),
    )
