"""The data-flow analysis of JVMS 4.10.2, subroutines included, over any notion of a slot's type."""

from heapq import heappop, heappush
from typing import NamedTuple, Protocol

from jglass.classfile.blocks import Block
from jglass.classfile.effects import JSRS, RETURN_TO, local_access


class Frame(NamedTuple):
    """The types on entry to a block. A long or double takes two entries."""

    locals: list[str]
    stack: list[str]
    subroutines: dict[int, int]
    """The subroutines that every path here is inside, each with the bit set of locals written since it was called."""


class Types(Protocol):
    """What the analysis needs to know of the types that it infers."""

    def step(self, bci: int, locals_: list[str], stack: list[str]) -> None:
        """Applies one instruction to both lists."""

    def caught(self, catch_type_index: int) -> str: ...

    def merge_locals(self, known: list[str], arriving: list[str]) -> list[str]: ...

    def merge_stacks(self, known: list[str], arriving: list[str]) -> list[str]: ...


class FlowError(Exception):
    """Control flows in a way that verified code rules out."""


def return_address(subroutine: int) -> str:
    return f"R{subroutine}"


class Inference:
    def __init__(self, bytecode: bytes, blocks: dict[int, Block], types: Types) -> None:
        self._bytecode = bytecode
        self._blocks = blocks
        self._types = types
        self._frames: dict[int, Frame] = {}
        self._pending: list[int] = []
        self._is_pending: set[int] = set()
        # By return address: the frame after each `jsr` that makes it, and after each `ret` that uses it.
        self._calls: dict[str, dict[Block, Frame]] = {}
        self._returns: dict[str, dict[Block, Frame]] = {}

    def run(self, arguments: list[str]) -> dict[int, Frame]:
        """The frame on entry to each reachable block, given the locals on entry to the method."""
        self._arrive(0, Frame(arguments, [], {}))
        while self._pending:
            start = heappop(self._pending)
            self._is_pending.remove(start)
            self._visit(self._blocks[start])
        return self._frames

    def _visit(self, block: Block) -> None:
        entry = self._frames[block.start]
        locals_, stack = entry.locals[:], entry.stack[:]
        subroutines = {start: written | block.writes for start, written in entry.subroutines.items()}
        step, thrown_with = self._types.step, None
        for bci in block.bcis:
            if block.handlers and locals_ != thrown_with:
                thrown_with = locals_[:]
                for handler, catch_type in block.handlers:
                    self._arrive(handler, Frame(thrown_with, [self._types.caught(catch_type)], subroutines))
            step(bci, locals_, stack)
        frame = Frame(locals_, stack, subroutines)
        if self._bytecode[bci] in JSRS:
            self._call(block, frame)
        elif (access := local_access(self._bytecode, bci)) and access[0] == RETURN_TO:
            address = locals_[access[2]]
            self._returns.setdefault(address, {})[block] = frame
            for caller in self._calls[address]:
                self._return(address, block, caller)
        else:
            for successor in block.successors:
                self._arrive(successor, frame)

    def _call(self, block: Block, frame: Frame) -> None:
        (subroutine,) = block.successors
        if subroutine in frame.subroutines:
            raise FlowError("Recursive call to jsr entry")
        address = return_address(subroutine)
        self._calls.setdefault(address, {})[block] = frame
        self._arrive(subroutine, Frame(frame.locals, frame.stack, {**frame.subroutines, subroutine: 0}))
        for returner in self._returns.get(address, ()):
            self._return(address, returner, block)

    def _return(self, address: str, returner: Block, caller: Block) -> None:
        """Locals that the subroutine left alone keep the types that they had in this caller (JVMS 4.10.2.5)."""
        inside, outside = self._returns[address][returner], self._calls[address][caller]
        written = inside.subroutines.get(caller.successors[0])
        if written is None:
            raise FlowError("Illegal return from subroutine")
        locals_ = [(inside if written >> slot & 1 else outside).locals[slot] for slot in range(len(inside.locals))]
        if caller.end not in returner.successors:
            returner.successors.append(caller.end)
        subroutines = {start: before | written for start, before in outside.subroutines.items()}
        self._arrive(caller.end, Frame(locals_, inside.stack, subroutines))

    def _arrive(self, start: int, frame: Frame) -> None:
        known = self._frames.get(start)
        if known is not None:
            if frame == known:
                return
            if len(frame.stack) != len(known.stack):
                raise FlowError(f"Inconsistent stack height {len(frame.stack)} != {len(known.stack)}")
            arriving = frame.subroutines
            frame = Frame(
                self._types.merge_locals(known.locals, frame.locals),
                self._types.merge_stacks(known.stack, frame.stack),
                {s: written | frame.subroutines[s] for s, written in known.subroutines.items() if s in arriving},
            )
            if frame == known:
                return
        elif start not in self._blocks:
            raise FlowError("Falling off the end of the code")
        self._frames[start] = frame
        if start not in self._is_pending:
            self._is_pending.add(start)
            heappush(self._pending, start)
