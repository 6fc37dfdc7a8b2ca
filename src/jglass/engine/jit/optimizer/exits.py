"""Describes a side exit to the runtime: where each value of the interpreter's frames is to be found."""

from collections.abc import Callable

from jglass.codegen.values import REF
from jglass.engine.jit import messages
from jglass.engine.jit.messages import ExitPlan, InterpreterFrame, Source, VirtualObject
from jglass.engine.jit.optimizer.graph import Node, SideExit
from jglass.engine.operations.allocation import new_array

Locate = Callable[[Node], tuple[int, int]]
"""Gives the place and the number of a `Source`."""


def plan_exit(side_exit: SideExit, locate: Locate) -> ExitPlan:
    virtual = {key: index for index, key in enumerate(side_exit.objects)}

    def source(value: Node | None) -> Source | None:
        if value is None:
            return None
        letter = "L" if value.kind is REF else "J" if value.kind.bits == 64 else "I"
        if value in virtual:
            return Source(letter, messages.VIRTUAL, virtual[value])
        return Source(letter, *((messages.CONSTANT, value.number) if value.number is not None else locate(value)))

    frames, sources = [], [source(value) for value in side_exit.values]
    for (scope, bci), size, result in side_exit.frames:
        frames.append(
            InterpreterFrame(scope.method.address, bci, scope.caller_site, result, sources[0], sources[1:size])
        )
        del sources[:size]
    objects = []
    for allocation, fields, locks in side_exit.objects.values():
        klass, site = allocation.arguments[0], allocation.arguments[-1]
        length = allocation.arguments[2].number if allocation.operation is new_array else -1
        contents = [(offset, letter, source(value)) for (offset, letter), value in fields.items()]
        objects.append(VirtualObject(klass.number, site.number or 0, length, locks, contents))  # type: ignore[arg-type]
    return ExitPlan(frames, objects, side_exit.throws)
