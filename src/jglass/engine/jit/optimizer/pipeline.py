"""One compilation, from the request to the unit."""

import os
from collections.abc import Mapping
from pathlib import Path
from time import process_time

from jglass.codegen.llvm import compile_module, compile_quickly
from jglass.engine.bytecodes import Instruction
from jglass.engine.jit.messages import METHOD_ENTRY, Request, Settings, Statistics, Unit
from jglass.engine.jit.optimizer import folding, reductions
from jglass.engine.jit.optimizer.builder import GraphBuilder
from jglass.engine.jit.optimizer.calls import Calls
from jglass.engine.jit.optimizer.escape import drop_spare_handlers, eliminate_allocations
from jglass.engine.jit.optimizer.loops import optimize_loops
from jglass.engine.jit.optimizer.lowering import UnitCode
from jglass.engine.jit.optimizer.remote import RemoteVm
from jglass.engine.jit.optimizer.snapshot import Snapshot

_RULES = folding.RULES | reductions.RULES


def compile_unit(
    vm: RemoteVm, instructions: Mapping[int, Instruction | str], settings: Settings, request: Request
) -> Unit:
    started = process_time()
    snapshot = Snapshot(vm, instructions, settings.through_handles)
    method = snapshot.method(request.method)
    builder = GraphBuilder(snapshot, _RULES)
    calls, graph = Calls(builder, request.quick, request.cautious), builder.graph
    calls.parse_root(method, request.bci)
    graph.sort()
    graph.tidy()
    allocations = locks = 0
    if builder.allocates and settings.eliminate_allocations and not request.quick:
        allocations, locks = eliminate_allocations(builder, settings.eliminate_locks)
    drop_spare_handlers(graph.blocks)
    if allocations:
        graph.tidy()
    hoisted = optimize_loops(builder, request.quick)
    graph.tidy()
    if request.bci == METHOD_ENTRY and not request.quick:
        method.compiled_size = sum(len(block.nodes) for block in graph.blocks)

    code = UnitCode(graph, method, request, settings)
    text = code.module.text()
    image = compile_quickly(text) if request.quick else compile_module(text)
    if folder := os.environ.get("JGLASS_DUMP_UNITS"):
        stem = f"{method.owner.name}.{method.name}@{request.bci}".replace("/", ".")
        for suffix, content in (("graph", str(graph).encode()), ("ll", text.encode()), ("o", image)):
            Path(folder, f"{stem}.{suffix}").write_bytes(content)
    return Unit(
        image=image,
        is_quick=request.quick,
        takes_slots=method.takes_slots,
        readings=snapshot.readings,
        identities=snapshot.identities,
        roots=list(code.roots),
        classes=[klass.address for klass in snapshot.mentioned if klass.record.first_root],
        exits=code.exits,
        plans=code.plans,
        site_word=code.site_word,
        variables=code.variables,
        statistics=Statistics(
            calls.inlined_methods, calls.bytecode_size, allocations, locks, hoisted, process_time() - started
        ),
    )
