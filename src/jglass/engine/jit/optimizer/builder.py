"""The `Builder` that makes the graph. It knows what holds on the current path, so it emits nothing twice."""

from __future__ import annotations

import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol

from jglass.codegen.values import BOOL, FLOAT, INT, LONG, REF, Kind
from jglass.engine.jit.messages import Guess
from jglass.engine.jit.optimizer import nodes
from jglass.engine.jit.optimizer.graph import VOID, Block, Graph, Node, Point, SideExit
from jglass.engine.jit.optimizer.remote import RemoteClass, RemoteField
from jglass.engine.jit.optimizer.snapshot import RemoteObject, Snapshot
from jglass.engine.operations import Effect, Operation
from jglass.engine.operations.allocation import new_array, new_instance
from jglass.engine.operations.objects import class_of, load_field
from jglass.engine.operations.types import is_instance, is_subtype

Rule = Callable[..., Node | None]
"""Takes the builder and an operation's arguments. Gives what stands for it, or None to have it emitted as it is."""

ALLOCATIONS = (new_instance, new_array)
_NEVER_ESCAPES_THROUGH = {nodes.compare, nodes.guard, nodes.is_null_or, class_of, is_instance, load_field}


class DeadEnd(Exception):
    """Nothing runs after this point of the current path."""


class Position(Protocol):
    """The instruction that is being parsed."""

    def point(self) -> Point: ...

    def restart(self) -> SideExit:
        """An exit that runs it again in the interpreter."""

    def handler(self) -> SideExit | None:
        """An exit that unwinds from it, or None if nothing in the unit could catch an exception."""

    def field(self) -> RemoteField | None: ...


@dataclass(eq=False, slots=True)
class Path:
    """The open end of a block, and what is known there."""

    block: Block
    facts: dict[Any, Any]
    """Pure operations by their arguments, constants by the nodes that equal them, and types. They stay true."""
    memory: dict[Any, dict[Any, Node]]
    """The contents of fields and elements, by alias class and place. The inner dictionaries are never changed."""
    exit: SideExit | None = None
    """One that was made since the last side effect."""
    handler: SideExit | None = None


class GraphBuilder:
    position: Position

    def __init__(self, snapshot: Snapshot, rules: Mapping[Operation, Rule]) -> None:
        self.snapshot, self._rules = snapshot, rules
        self.graph = Graph()
        self.path = Path(self.graph.entry, {}, {})
        self.size = 0
        self.allocates = False
        self.follows_linkage = False
        """The loads that are being made lead from a method handle to its method."""
        self._constants: dict[Any, Node] = {}
        self._declared: dict[tuple[int, str], RemoteClass | None] = {}
        self.false, self.true = self.constant(BOOL, 0), self.constant(BOOL, 1)

    # Values.

    def constant(self, kind: Kind, number: int | float) -> Node:
        if (node := self._constants.get((kind.name, number))) is not None:
            return node
        if kind.is_float:
            formats, bits = (("f", "i"), INT) if kind is FLOAT else (("d", "q"), LONG)
            return self.constant(bits, struct.unpack(formats[1], struct.pack(formats[0], number))[0]).bits_as(kind)  # type: ignore[return-value]
        wrapped = kind.wrap(int(number))
        made = Node(self, None, kind)
        made.number = wrapped
        node = self._constants[kind.name, number] = self._constants.setdefault((kind.name, wrapped), made)
        return node

    def constant_object(self, target: RemoteObject) -> Node:
        if target not in self._constants:
            node = self._constants[target] = Node(self, None, REF)
            node.object, node.exact, node.never_null = target, target.klass, True
        return self._constants[target]

    def constant_class(self, klass: RemoteClass) -> Node:
        self.snapshot.mentioned.add(klass)
        return self.constant(INT, klass.address)

    def binary(self, operator: str, left: Any, right: Any) -> Node:
        return self.apply(nodes.binary, operator, left, right)

    def compare(self, relation: str, left: Any, right: Any) -> Node:
        return self.apply(nodes.compare, relation, left, right)

    def convert(self, how: str, value: Any, kind: Kind) -> Node:
        return self.apply(nodes.convert, how, value, kind)

    def select(self, condition: Any, if_true: Any, if_false: Any) -> Node:
        return self.apply(nodes.select, condition, if_true, if_false)

    def apply(self, operation: Operation, *arguments: Any) -> Node:
        rule = self._rules.get(operation)
        if rule and (reduced := rule(self, *arguments)) is not None:
            return reduced
        if operation.effect is Effect.PURE:
            return self.pure(operation, *arguments)
        if operation not in nodes.CONTROL and operation not in ALLOCATIONS:
            self.path.memory = {}
        return self.emit(operation, *arguments)

    def pure(self, operation: Operation, *arguments: Any) -> Node:
        facts, key = self.path.facts, (operation, *arguments)
        node = facts.get(key)
        if node is None:
            node = facts[key] = self.emit(operation, *arguments)
            return node
        return facts.get(node, node)

    def emit(self, operation: Operation, *arguments: Any) -> Node:
        result = operation.result
        node = Node(self, operation, result(*arguments) if callable(result) else result or VOID, arguments)
        self.path.block.nodes.append(node)
        self.size += 1
        effect = operation.effect
        if effect is Effect.LEAVES:
            node.point, node.exit = self.position.point(), self.position.handler()
            self.allocates |= operation in ALLOCATIONS
            self.path.exit = None
            return node
        if effect is Effect.WRITES and operation not in (nodes.guard, nodes.branch, nodes.switch):
            self.path.exit = None
        if self.allocates and operation not in _NEVER_ESCAPES_THROUGH and any(a.kind is REF for a in node.inputs()):
            # Escape analysis may move an allocation to here, and that may throw.
            node.exit = self.position.handler()
        return node

    # Types.

    def exact_class(self, reference: Node) -> RemoteClass | None:
        """The class of the object, unless the reference is null."""
        if exact := reference.exact or self.path.facts.get(("exact", reference)):
            return exact
        bound = self.bound(reference)
        return bound if bound and bound.is_leaf else None

    def bound(self, reference: Node) -> RemoteClass | None:
        facts = self.path.facts
        if known := reference.exact or facts.get(("exact", reference)) or facts.get(("bound", reference)):
            return known
        if not reference.bound and (declared := reference.declared):
            if declared not in self._declared:
                loader, descriptor = declared
                klass = self.snapshot.vm.class_named(loader, descriptor[1:-1] if descriptor[0] == "L" else descriptor)
                self._declared[declared] = klass if klass and klass.is_verified else None
            return self._declared[declared]
        return reference.bound

    def is_never_null(self, reference: Node) -> bool:
        facts = self.path.facts
        null_check = facts.get((nodes.compare, "eq", reference, self.constant(REF, 0)))
        return reference.never_null or facts.get(null_check) is self.false

    def narrow(self, reference: Node, klass: RemoteClass) -> None:
        bound = self.bound(reference)
        if not klass.is_interface and not (bound and klass.address in bound.supertypes):
            self.path.facts["bound", reference] = klass

    def _learn(self, condition: Any, holds: bool) -> None:
        facts, operation, arguments = self.path.facts, condition.operation, condition.arguments
        facts[condition] = self.true if holds else self.false
        if operation is nodes.negation:
            self._learn(arguments[0], not holds)
        elif operation is nodes.binary and arguments[0] == ("and" if holds else "or"):
            self._learn(arguments[1], holds)
            self._learn(arguments[2], holds)
        elif holds and operation is nodes.compare and arguments[0] == "eq" and arguments[2].number is not None:
            self._learn_value(arguments[1], arguments[2])
        elif holds and operation is nodes.is_null_or:
            reference, klass, check_offset, if_null = arguments
            facts["bound" if check_offset else "exact", reference] = self.snapshot.klass(klass.number)
            if not if_null:
                self._learn(reference.equals(0), False)
        elif holds and operation is is_instance and not arguments[2] and arguments[0].operation:
            self._learn(arguments[0].equals(0), False)
        elif holds and operation is is_subtype and arguments[0].operation is class_of and arguments[1].number:
            self.narrow(arguments[0].arguments[0], self.snapshot.klass(arguments[1].number))

    def _learn_value(self, value: Node, constant: Node) -> None:
        self.path.facts[value] = constant
        if value.operation is class_of and (klass := self.snapshot.vm.class_at(constant.number)):
            self.path.facts["exact", value.arguments[0]] = klass
        elif value.operation is nodes.displayed and value.arguments[0].operation is class_of:
            self.narrow(value.arguments[0].arguments[0], self.snapshot.klass(constant.number))

    # Control flow.

    def decided(self, condition: Any) -> bool | None:
        number = self.path.facts.get(condition, condition).number
        return None if number is None else bool(number)

    def is_wrong(self, guess: Guess) -> bool:
        return guess in self.snapshot.vm.wrong_guesses

    def guard(self, condition: Any, guess: Guess | None) -> None:
        """Leaves for the interpreter unless the condition holds. With no guess, that is nobody's fault."""
        holds = self.decided(condition)
        if holds is False:
            self.give_up(guess)
        if holds:
            return
        if condition.operation is nodes.binary and condition.arguments[0] == "and":
            self.guard(condition.arguments[1], guess)
            self.guard(condition.arguments[2], guess)
            return
        side_exit = self.path.exit = self.path.exit or self.position.restart()
        node = self.emit(nodes.guard, condition)
        node.exit, node.guess = side_exit, guess
        self._learn(condition, True)

    def give_up(self, guess: Guess | None, side_exit: SideExit | None = None) -> NoReturn:
        side_exit = side_exit or self.path.exit or self.position.restart()
        node = self.emit(nodes.give_up)
        node.exit, node.guess = side_exit, guess
        raise DeadEnd

    def fork(self, condition: Any, probability: float) -> tuple[Path | None, Path | None]:
        """Ends the path. Gives those on which the condition holds and does not hold, where they exist."""
        holds = self.decided(condition)
        if holds is not None:
            return (self.suspend(), None) if holds else (None, self.suspend())
        self.emit(nodes.branch, condition, probability)
        paths = self.fan_out([probability, 1 - probability])
        for self.path, outcome in zip(paths, (True, False), strict=True):
            self._learn(condition, outcome)
        return paths[0], paths[1]

    def fan_out(self, probabilities: Sequence[float]) -> list[Path]:
        source, paths = self.suspend(), []
        for probability in probabilities:
            source.block.link(block := Block(source.block.frequency * probability))
            paths.append(Path(block, source.facts.copy(), source.memory.copy(), source.exit, source.handler))
        return paths

    def suspend(self) -> Path:
        self.path.handler = self.position.handler() if self.allocates else None
        return self.path

    def jump(self, path: Path, target: Block) -> None:
        node = Node(self, nodes.jump, VOID)
        node.exit = path.handler
        path.block.nodes.append(node)
        path.block.link(target)

    def join(self, paths: Sequence[Path], values: Sequence[Sequence[Node | None]]) -> list[Node | None]:
        """Goes on from where the paths meet. Each has a list of values, and the result has the phis of those."""
        if not paths:
            raise DeadEnd
        if len(paths) == 1:
            self.path = paths[0]
            return list(values[0])
        block = Block(sum(path.block.frequency for path in paths))
        facts, memory = paths[0].facts, paths[0].memory
        for path in paths:
            self.jump(path, block)
        for path in paths[1:]:
            facts = dict(facts.items() & path.facts.items())
            memory = {
                alias: known if known is other else dict(known.items() & other.items())
                for alias, known in memory.items()
                if (other := path.memory.get(alias))
            }
        merged = [self._merge(block, paths, inputs) for inputs in zip(*values, strict=True)]
        self.path = Path(block, facts, memory)
        return merged

    def _merge(self, block: Block, paths: Sequence[Path], inputs: Any) -> Node | None:
        first = inputs[0]
        if inputs.count(first) == len(inputs):
            return first
        phi = self.phi(block, list(inputs))
        if first.kind is REF:
            types, phi.never_null = set(), True
            for self.path, value in zip(paths, inputs, strict=True):
                phi.never_null &= self.is_never_null(value)
                if value.number is None:
                    facts = self.path.facts
                    exact = value.exact or facts.get(("exact", value))
                    bound = exact or facts.get(("bound", value)) or value.bound
                    types.add((exact, bound, None if bound else value.declared))
            if len(types) == 1:
                phi.exact, phi.bound, phi.declared = types.pop()
        return phi

    def phi(self, block: Block, inputs: list[Node]) -> Node:
        block.phis.append(phi := Node(self, nodes.phi, inputs[0].kind, inputs))
        return phi
