"""The order in which a method's blocks are parsed, and its loops."""

from dataclasses import dataclass

from jglass.classfile.blocks import Block
from jglass.classfile.effects import LOAD, local_access
from jglass.classfile.flow import Flow
from jglass.engine.jit.optimizer.graph import RefusedError

Place = tuple[int, int]
"""A block's start, and which copy of it is meant."""


@dataclass(slots=True)
class Loop:
    body: set[Place]
    writes: int
    """Bit n is set if it may write local n."""


class Plan:
    """On-stack replacement enters a nest of loops in the middle. The rest of the current turn of each enclosing
    loop is then a copy of its own, so that every later turn runs the nest as it was written."""

    def __init__(self, flow: Flow, bytecode: bytes, start: int = 0, whole: "Plan | None" = None) -> None:
        if flow.has_subroutines:
            raise RefusedError("it has subroutines")
        self.blocks, self._bytecode = flow.blocks, bytecode
        self.start = (start, 0)
        around = [(header, loop) for header, loop in whole.loops.items() if self.start in loop.body] if whole else []
        self._enclosing = sorted((entry for entry in around if entry[0] != self.start), key=lambda e: len(e[1].body))
        self.order: list[Place] = []
        self.loops: dict[Place, Loop] = {}
        self._search()

    def follow(self, source: Place, target: int) -> Place:
        for copy, (header, loop) in enumerate(self._enclosing):
            if (target, 0) in loop.body:
                return target, max(source[1], copy + (header[0] == target))
        return target, len(self._enclosing)

    def _edges(self, place: Place) -> list[Place]:
        block: Block = self.blocks[place[0]]
        return [self.follow(place, target) for target in (*block.successors, *(h for h, _ in block.handlers))]

    def _writes(self, place: Place) -> int:
        """A block's own `writes` leaves out `iinc`, which also reads."""
        block = self.blocks[place[0]]
        accesses = filter(None, (local_access(self._bytecode, bci) for bci in block.bcis))
        return block.writes | sum({1 << slot for action, _, slot in accesses if action != LOAD})

    def _search(self) -> None:
        predecessors: dict[Place, list[Place]] = {self.start: []}
        latches: dict[Place, list[Place]] = {}
        path, is_open = [(self.start, self._edges(self.start))], {self.start}
        while path:
            place, remaining = path[-1]
            if not remaining:
                is_open.remove(place)
                self.order.append(path.pop()[0])
                continue
            target = remaining.pop()
            if target in is_open:
                latches.setdefault(target, []).append(place)
            elif target not in predecessors:
                is_open.add(target)
                path.append((target, self._edges(target)))
            predecessors.setdefault(target, []).append(place)
        self.order.reverse()
        for header, pending in latches.items():
            loop = self.loops[header] = Loop({header}, self._writes(header))
            while pending:
                if (place := pending.pop()) not in loop.body:
                    if place == self.start:
                        raise RefusedError("one of its loops has two entries")
                    loop.body.add(place)
                    loop.writes |= self._writes(place)
                    pending += predecessors[place]
