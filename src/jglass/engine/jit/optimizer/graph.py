"""The graph of one unit: basic blocks of operations in SSA form, and the side exits to the interpreter."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

from jglass.codegen.values import Builder, Kind, Value
from jglass.engine.jit.messages import Guess
from jglass.engine.operations import Effect, Operation

if TYPE_CHECKING:
    from jglass.engine.jit.optimizer.remote import RemoteClass, RemoteMethod
    from jglass.engine.jit.optimizer.snapshot import RemoteObject

VOID = Kind("void", "i0", 0)
_serials = count()


class RefusedError(Exception):
    """The method is left to the interpreter."""


class Node(Value):
    """An operation and its result. A constant has no operation, and lies in no block."""

    __slots__ = (
        *("arguments", "bound", "declared", "exact", "exit", "guess", "is_volatile", "never_null", "number"),
        *("object", "operation", "point", "replacement", "serial"),
    )

    def __init__(self, builder: Builder, operation: Operation | None, kind: Kind, arguments: Any = ()) -> None:
        self.builder, self.operation, self.kind = builder, operation, kind
        self.arguments = arguments
        """Nodes, and details fixed at generation time. Those of a phi follow its block's predecessors."""
        self.serial = next(_serials)
        self.number: Any = None
        self.object: RemoteObject | None = None
        self.exact: RemoteClass | None = None
        self.bound: RemoteClass | None = None
        """A class, never an interface, of which the object is an instance. Neither says that it is not null."""
        self.declared: tuple[int, str] | None = None
        """A loader and a descriptor, which are looked up only if the type is ever asked for."""
        self.never_null = False
        self.is_volatile = False
        """A load that must see other threads' stores, and that no other load may pass."""
        self.exit: SideExit | None = None
        """Where a guard leaves when it fails, and anything else when it throws. With none, the unit throws."""
        self.guess: Guess | None = None
        self.point: Point | None = None
        self.replacement: Node | None = None

    def __repr__(self) -> str:
        if self.operation:
            return f"v{self.serial}"
        return str(self.object or self.number)

    def inputs(self) -> Iterator[Node]:
        for argument in self.arguments:
            if argument.__class__ is Node:
                yield argument

    def uses(self) -> list[Node]:
        return [*self.inputs(), *self.exit.uses()] if self.exit else list(self.inputs())


def resolved(value: Any) -> Any:
    while value.__class__ is Node and value.replacement is not None:
        value = value.replacement
    return value


@dataclass(eq=False, slots=True)
class Scope:
    """One activation of a method in the unit: the root, or an inlined call."""

    method: RemoteMethod
    caller: Point | None
    caller_site: int
    """0 is the site at which the unit was entered."""
    depth: int = 0


class Point(NamedTuple):
    scope: Scope
    bci: int


class FrameShape(NamedTuple):
    point: Point
    size: int
    """How many of an exit's values it has: the locked object, the locals and the operand stack."""
    result: str = "V"


class Virtual(NamedTuple):
    """The state of an object that has not been allocated. Its fields are by offset and letter."""

    allocation: Node
    fields: dict[tuple[int, str], Node]
    locks: int = 0


@dataclass(eq=False, slots=True)
class SideExit:
    """The interpreter's frames, from which it carries on. Guards with no side effect between them share one."""

    frames: tuple[FrameShape, ...]
    values: list[Node | None]
    throws: bool = False
    objects: dict[Node, Virtual] = field(default_factory=dict)
    _uses: list[Node] | None = None

    def uses(self) -> list[Node]:
        """The values that the code must still have."""
        if self._uses is None:
            values = dict.fromkeys(self.values)
            for virtual in self.objects.values():
                values.update(dict.fromkeys(virtual.fields.values()))
            self._uses = [v for v in values if v is not None and v.operation and v not in self.objects]
        return self._uses

    def apply_replacements(self) -> None:
        if any(value.replacement is not None for value in self.uses()):
            self.values = [resolved(value) for value in self.values]
            for key, virtual in self.objects.items():
                self.objects[key] = virtual._replace(fields={at: resolved(v) for at, v in virtual.fields.items()})
            self._uses = None


class Block:
    """Its last node ends it. A block with several successors is their only predecessor."""

    __slots__ = ("dominator", "frequency", "header", "index", "nodes", "phis", "predecessors", "successors")

    def __init__(self, frequency: float) -> None:
        self.phis: list[Node] = []
        self.nodes: list[Node] = []
        self.predecessors: list[Block] = []
        self.successors: list[Block] = []
        self.frequency = frequency
        """How often it runs for each entry into the unit."""
        self.header: LoopHeader | None = None
        self.index = 0
        self.dominator = self

    def __repr__(self) -> str:
        return f"b{self.index}"

    def link(self, successor: Block) -> None:
        self.successors.append(successor)
        successor.predecessors.append(self)

    def dominates(self, other: Block) -> bool:
        while other.index > self.index:
            other = other.dominator
        return other is self


@dataclass(slots=True)
class LoopHeader:
    """Marks a loop's first block. Its first predecessor is the way in, and the others are back edges."""

    point: Point
    entry: SideExit | None
    """The state before the first turn, for the checks that are hoisted."""
    handler: SideExit | None
    """Where an exception goes from the start of a turn."""


class Graph:
    def __init__(self) -> None:
        self.entry = Block(1.0)
        self.blocks = [self.entry]
        """After `sort`, in reverse postorder."""

    def __str__(self) -> str:
        lines = []
        for block in self.blocks:
            lines.append(f"{block} from {block.predecessors} to {block.successors}, {block.frequency:.3g} times")
            lines += [
                f"  {node} = {node.operation}{tuple(node.arguments)} {node.guess or ''}"
                for node in block.phis + block.nodes
            ]
        return "\n".join(lines)

    def sort(self) -> None:
        """Orders the blocks, and finds their dominators. Loops have one entry, so one pass is enough."""
        postorder, seen = [], {self.entry}
        path = [(self.entry, self.entry.successors[:])]
        while path:
            block, remaining = path[-1]
            if not remaining:
                postorder.append(path.pop()[0])
            elif (successor := remaining.pop()) not in seen:
                seen.add(successor)
                path.append((successor, successor.successors[:]))
        self.blocks = postorder[::-1]
        for index, block in enumerate(self.blocks):
            block.index = index
        for block in self.blocks[1:]:
            dominator = block.predecessors[0]
            if not block.header:
                for other in block.predecessors[1:]:
                    while not dominator.dominates(other):
                        dominator = dominator.dominator
            elif len(block.predecessors) == 1:
                block.header = None
            block.dominator = dominator

    def loop_body(self, header: Block) -> list[Block]:
        body, pending = {header}, header.predecessors[1:]
        while pending:
            if (block := pending.pop()) not in body:
                body.add(block)
                pending += block.predecessors
        return sorted(body, key=lambda block: block.index)

    def tidy(self) -> None:
        """Drops the phis that choose nothing, puts replacements in place, and drops what is not used."""
        phis = [phi for block in self.blocks for phi in block.phis]
        while sum(map(_replace_if_redundant, phis)):
            pass
        exits = set()
        for block in self.blocks:
            for node in block.phis + block.nodes:
                for argument in node.arguments:
                    if argument.__class__ is Node and argument.replacement is not None:
                        node.arguments = [resolved(argument) for argument in node.arguments]
                        break
                exits.add(node.exit)
            if block.header:
                exits.update((block.header.entry, block.header.handler))
        for side_exit in exits:
            if side_exit:
                side_exit.apply_replacements()
        self._drop_unused(exits)

    def _drop_unused(self, exits: set[SideExit | None]) -> None:
        pending = [node for block in self.blocks for node in block.nodes if has_effect(node)]
        pending += [value for side_exit in exits if side_exit for value in side_exit.uses()]
        used = set()
        while pending:
            if (node := pending.pop()) not in used:
                used.add(node)
                pending += [argument for argument in node.arguments if argument.__class__ is Node]
        for block in self.blocks:
            block.phis = [phi for phi in block.phis if phi in used]
            block.nodes = [node for node in block.nodes if node in used]


def has_effect(node: Node) -> bool:
    effect = node.operation.effect  # type: ignore[union-attr]
    return effect is Effect.WRITES or (effect is Effect.LEAVES and not node.operation.name.startswith("failure_"))  # type: ignore[union-attr]


def _replace_if_redundant(phi: Node) -> bool:
    if phi.replacement is not None:
        return False
    inputs = {resolved(argument) for argument in phi.arguments} - {phi}
    if len(inputs) == 1:
        phi.replacement = inputs.pop()
    return phi.replacement is not None
