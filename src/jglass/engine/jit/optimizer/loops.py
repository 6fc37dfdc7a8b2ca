"""Loops: what does not change is hoisted, range checks become one test before the loop, and polls are placed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from jglass.codegen.values import BOOL, INT, LONG
from jglass.engine.intrinsics.objects import copy_elements, elements_fit
from jglass.engine.jit.messages import Guess
from jglass.engine.jit.optimizer import nodes
from jglass.engine.jit.optimizer.builder import ALLOCATIONS, GraphBuilder, Path
from jglass.engine.jit.optimizer.graph import VOID, Block, LoopHeader, Node, has_effect
from jglass.engine.operations import Effect, objects, types

_STRIP = 1 << 14
"""The turns of a counted loop between polls."""
_OFTEN = 0.2
"""What runs in fewer of the turns than this stays where it is."""
_FEW_TURNS = 2.5
_MANY_TURNS = 8
_SELECTIONS = {types.virtual_method, types.interface_method}
_QUESTIONS = {
    *(objects.class_of, objects.array_length, objects.metadata, objects.class_of_mirror),
    *(types.is_instance, types.is_subtype, nodes.is_null_or, nodes.displayed, *_SELECTIONS),
}
"""Pure, but they read memory, so they are safe only after the checks of their arguments."""
_HARMLESS = {*nodes.CONTROL, *ALLOCATIONS, *_SELECTIONS, objects.identity_hash, objects.current, elements_fit}


class Counter(NamedTuple):
    """`for (phi = start; phi < limit; phi += stride)`, or with `>` if the stride is negative."""

    phi: Node
    increment: Node
    stride: int
    limit: Node
    inclusive: bool
    stays_if_true: bool


class Loops(NamedTuple):
    hoisted_checks: int = 0
    tight_share: float = 0
    """Of the work, in loops that call nothing and turn often. LLVM may gain much by unrolling or vectorising those."""


def optimize_loops(builder: GraphBuilder) -> Loops:
    graph = builder.graph
    builder.allocates = False
    loops = [_Loop(builder, block) for block in reversed(graph.blocks) if block.header]
    for loop in loops:
        loop.hoist_invariants()
        loop.hoist_range_checks()
    tight_share = _work({block for loop in loops if loop.is_tight for block in loop.body}) / _work(graph.blocks)
    for loop in loops:
        loop.place_poll()
    if loops:
        graph.sort()
    for block in graph.blocks:
        if block.header:
            block.header.entry = block.header.handler = None
    return Loops(sum(loop.hoisted_checks for loop in loops), tight_share)


def _work(blocks: Iterable[Block]) -> float:
    return sum(block.frequency * len(block.nodes) for block in blocks)


class _Loop:
    def __init__(self, builder: GraphBuilder, header: Block) -> None:
        assert header.header
        self._builder, self._header, self._start = builder, header, header.header
        self.body, self._before = builder.graph.loop_body(header), header.predecessors[0]
        self._inside: set[Node] = set()
        self._counter: Counter | None = None
        self._is_bounded_by_array = False
        self._facts: dict[Any, Any] = {}
        self.hoisted_checks = 0

    @property
    def is_tight(self) -> bool:
        leaves = any(node.operation.effect is Effect.LEAVES for node in self._inside)  # type: ignore[union-attr]
        return not leaves and self._header.frequency >= _MANY_TURNS * max(self._before.frequency, 0.5)

    @contextmanager
    def _emitting_before(self) -> Iterator[None]:
        last = self._before.nodes.pop()
        self._builder.path = Path(self._before, self._facts, {})
        yield
        self._before.nodes.append(last)

    def _hoisted_guess(self, guard: Node) -> Guess | None:
        """None if the guard has failed before this loop already."""
        method, bci, hope = guard.guess or (0, 0, "")
        scope, start = self._start.point
        guess = method, bci, f"{hope}, before the loop at {scope.method.name} @ {start}"
        return None if self._builder.is_wrong(guess) else guess

    def _is_frequent(self, block: Block) -> bool:
        return block.frequency >= max(_OFTEN * self._header.frequency, 0.9 * self._before.frequency)

    # Invariants.

    def hoist_invariants(self) -> None:
        inside = self._inside = {node for block in self.body for node in block.phis + block.nodes}
        written = self._written()
        varying = {phi for block in self.body for phi in block.phis}
        unchecked: set[Node] = set()
        """What a check that stays in the loop says something about."""
        hoisted = []
        for block in self.body:
            kept, frequent = [], self._is_frequent(block)
            for node in block.nodes:
                inputs = list(node.inputs())
                if frequent and inside.isdisjoint(inputs) and self._may_hoist(node, written, unchecked):
                    inside.remove(node)
                    hoisted.append(node)
                    continue
                kept.append(node)
                if node.operation in (nodes.guard, nodes.branch):
                    _note_unchecked(inputs[0], varying, unchecked)
                elif not _is_pure(node) or not varying.isdisjoint(inputs):
                    varying.add(node)
            block.nodes = kept
        self._before.nodes[-1:-1] = hoisted

    def _written(self) -> set[Any] | None:
        """The alias classes that the loop stores to, or None if no load may leave it."""
        written: set[Any] = set()
        for node in self._inside:
            operation = node.operation
            if node.is_volatile:
                return None
            if operation is objects.store_field and node.arguments[2].number is not None:
                written.add((node.arguments[0], node.arguments[2].number))
            elif operation is objects.store_element:
                written.add(node.arguments[0])
            elif operation is copy_elements:
                written.update("BCSIJFDL")
            elif not (_is_pure(node) or operation in (objects.load_field, objects.load_element, *_HARMLESS)):
                return None
        return written

    def _may_hoist(self, node: Node, written: set[Any] | None, unchecked: set[Node]) -> bool:
        operation, arguments = node.operation, node.arguments
        if operation is nodes.guard:
            if guess := self._hoisted_guess(node):
                node.guess, node.exit = guess, self._start.entry
                self.hoisted_checks += 1
            return bool(guess)
        if operation in nodes.ARITHMETIC:
            may_trap = operation is nodes.binary and arguments[0] in ("div", "rem") and not node.kind.is_float
            return not may_trap or arguments[2].number not in (None, 0, -1)
        if not unchecked.isdisjoint(node.inputs()):
            return False
        if operation is objects.load_field:
            return written is not None and (arguments[0], arguments[2].number) not in written
        if operation is objects.load_element:
            return written is not None and arguments[0] not in written
        return operation in _QUESTIONS

    # Range checks.

    def _find_counter(self) -> Counter | None:
        header, test = self._header, self._header.nodes[-1]
        if test.operation is not nodes.branch or (header.successors[0] in self.body) == (
            header.successors[1] in self.body
        ):
            return None
        stays_if_true = header.successors[0] in self.body
        condition, holds = _without_negation(test.arguments[0], stays_if_true)
        if condition.operation is not nodes.compare or condition.arguments[0] != "lt":
            return None
        _, left, right = condition.arguments
        for phi, limit in ((left, right), (right, left)):
            if phi not in header.phis or limit in self._inside or phi.kind.is_float or len(set(phi.arguments[1:])) != 1:
                continue
            increment = phi.arguments[1]
            if increment.operation is nodes.binary and tuple(increment.arguments[:2]) == ("add", phi):
                stride, rises = increment.arguments[2].number, (phi is left) == holds
                if stride and (stride > 0) == rises and abs(stride) < _STRIP:
                    return Counter(phi, increment, stride, limit, not holds, stays_if_true)
        return None

    def hoist_range_checks(self) -> None:
        counter = self._counter = self._find_counter()
        if not counter:
            return
        never_wraps = abs(counter.stride) == 1 and not counter.inclusive
        self._is_bounded_by_array = never_wraps and counter.limit.operation is objects.array_length
        if counter.phi.kind is INT and self._header.frequency >= _FEW_TURNS * self._before.frequency:
            never_wraps |= self._replace_checks(counter)
        if never_wraps and counter.increment not in self._header.nodes:
            counter.increment.operation, counter.increment.arguments = nodes.step, counter.increment.arguments[1:]

    def _replace_checks(self, counter: Counter) -> bool:
        """True if the counter is then known not to wrap."""
        latches, in_range = self._header.predecessors[1:], set()
        checks = [
            (block, node, guess)
            for block in self.body[1:]
            if self._is_frequent(block)
            for node in block.nodes
            if node.operation is nodes.guard
            and self._is_range_check(node, counter.phi, all(map(block.dominates, latches)))
            and (guess := self._hoisted_guess(node))
        ]
        if not checks:
            return False
        with self._emitting_before():
            is_empty, ends, fits = self._range(counter)
            for block, node, guess in checks:
                condition, holds = _without_negation(node.arguments[0], True)
                relation, left, right = condition.arguments
                for end in ends:
                    wide = [self._widened(side, counter.phi, end) for side in (left, right)]
                    outcome = self._builder.compare(relation, *wide)
                    fits &= outcome if holds else ~outcome
                    if relation == "lt":
                        fits &= wide[0].equals(wide[0].to(INT).to(LONG)) & wide[1].equals(wide[1].to(INT).to(LONG))
                check = self._builder.emit(nodes.guard, is_empty | fits)
                check.guess, check.exit, fits = guess, self._start.entry, self._builder.true
                block.nodes.remove(node)
                if relation == "below":
                    in_range.add(left)
                    self._is_bounded_by_array |= all(map(block.dominates, latches)) and left is counter.phi
        self.hoisted_checks += len(checks)
        self._widen_indexes(counter.phi, in_range)
        return True

    def _is_range_check(self, guard: Node, phi: Node, in_every_turn: bool) -> bool:
        condition, holds = _without_negation(guard.arguments[0], True)
        if condition.operation is not nodes.compare or condition.arguments[1].kind is not INT:
            return False
        relation, left, right = condition.arguments
        if relation == "below":
            is_length = right.operation is objects.array_length or (right.number or 0) > 0
            if not holds or not is_length or right in self._inside:
                return False
        elif relation != "lt" or (left in self._inside and right in self._inside):
            return False
        index = left if left in self._inside else right
        return index is phi or (in_every_turn and index in self._inside and self._bits(index, phi) <= 63)

    def _bits(self, value: Node, phi: Node) -> int:
        """How many bits the exact value may need, if it is linear in the counter; otherwise too many."""
        if value is phi or value not in self._inside:
            return 31 if value.number is None else value.number.bit_length()
        if value.operation is nodes.binary and value.serial > phi.serial:
            name, left, right = value.arguments
            if name in ("add", "sub"):
                return max(self._bits(left, phi), self._bits(right, phi)) + 1
            if name == "mul" and not (left in self._inside and right in self._inside):
                return self._bits(left, phi) + self._bits(right, phi)
            if name == "shl" and right.number is not None:
                return self._bits(left, phi) + right.number
        return 64

    def _widened(self, value: Node, phi: Node, position: Any) -> Any:
        """The value in 64 bits, where nothing wraps, when the counter is at `position`."""
        if value is phi:
            return position
        if value not in self._inside:
            return value.to(LONG)
        name, left, right = value.arguments
        return self._builder.binary(name, self._widened(left, phi, position), self._widened(right, phi, position))

    def _range(self, counter: Counter) -> tuple[Any, list[Any], Any]:
        """Whether the loop never turns, the counter's first and last values, and whether it stays an int after that."""
        first, stride = counter.phi.arguments[0].to(LONG), counter.stride
        farthest = counter.limit.to(LONG) - (0 if counter.inclusive else 1 if stride > 0 else -1)
        last = farthest if abs(stride) == 1 else first + (farthest - first) / stride * stride
        fits = self._builder.true
        if counter.inclusive or abs(stride) > 1:
            fits = (last + stride).equals((last + stride).to(INT).to(LONG))  # type: ignore[assignment]
        return (first > farthest if stride > 0 else first < farthest), [first, last], fits

    def _widen_indexes(self, phi: Node, in_range: set[Node]) -> None:
        """An index that cannot wrap is computed in 64 bits, which lets LLVM see the addresses as a progression."""
        for block in self.body[1:]:
            old, block.nodes = block.nodes, []
            self._builder.path = Path(block, {}, {})
            for node in old:
                if node.operation in (objects.load_element, objects.store_element) and node.arguments[2] in in_range:
                    letter, array, index, *value = node.arguments
                    node.arguments = letter, array, self._widened(index, phi, phi.to(LONG)), *value
                block.nodes.append(node)

    # Polls.

    def place_poll(self) -> None:
        header, counter = self._header, self._counter
        poll = Node(self._builder, nodes.poll, VOID)
        poll.point, poll.exit = self._start.point, self._start.handler
        is_innermost = not any(block.header for block in self.body[1:])
        calls = any(node.operation is nodes.call for node in self._inside)
        repeatable = not any(has_effect(node) and node.operation is not nodes.guard for node in header.nodes[:-1])
        if not (counter and is_innermost and repeatable) or calls:
            header.nodes.insert(0, poll)
            return
        start, limit = counter.phi.arguments[0].number, counter.limit.number
        is_short = start is not None and limit is not None and abs(limit - start) <= _STRIP and abs(limit) < 1 << 30
        # One pass over an array takes no longer than copying or collecting it, which are not interrupted either.
        if not (is_short or self._is_bounded_by_array):
            self._cut_into_strips(counter, poll)

    def _cut_into_strips(self, counter: Counter, poll: Node) -> None:
        """Wraps the loop in another, which polls. The inner one then has nothing that stops it being vectorised."""
        builder, header, before, test = self._builder, self._header, self._before, self._header.nodes[-1]
        outer, after, again = Block(before.frequency), Block(before.frequency), Block(0.01 * before.frequency)
        outer.header = LoopHeader(self._start.point, None, None)
        before.successors, outer.predecessors = [outer], [before]
        outer.successors, header.predecessors[0] = [header], outer
        for phi in header.phis:
            phi.arguments = [builder.phi(outer, [phi.arguments[0], phi]), *phi.arguments[1:]]

        builder.path = Path(outer, {}, {})
        position, limit, rises = counter.phi.arguments[0], counter.limit, counter.stride > 0
        low, high = (position, limit) if rises else (limit, position)
        length = _STRIP * abs(counter.stride)
        is_long = (low < high) & ~(high - low).below(length + 1)
        end = is_long.select(position + (length if rises else -length), limit)
        builder.emit(nodes.jump)

        builder.path = Path(header, {}, {})
        header.nodes.pop()
        low, high = (counter.phi, end) if rises else (end, counter.phi)
        stays = low <= high if counter.inclusive else low < high
        builder.emit(nodes.branch, stays if counter.stays_if_true else ~stays, test.arguments[1])

        way_out = int(counter.stays_if_true)
        finished, header.successors[way_out] = header.successors[way_out], after
        after.predecessors, finished.predecessors = [header], []
        for successor in (again, finished) if counter.stays_if_true else (finished, again):
            after.link(successor)
        after.nodes = [Node(builder, nodes.branch, VOID, (test.arguments[0], 0.01 if counter.stays_if_true else 0.99))]
        again.nodes = [poll, Node(builder, nodes.jump, VOID)]
        again.link(outer)


def _is_pure(node: Node) -> bool:
    return node.operation.effect is Effect.PURE or node.operation in _SELECTIONS  # type: ignore[union-attr]


def _without_negation(condition: Node, holds: bool) -> tuple[Node, bool]:
    return (condition.arguments[0], not holds) if condition.operation is nodes.negation else (condition, holds)


def _note_unchecked(value: Node, varying: set[Node], unchecked: set[Node]) -> None:
    if value in unchecked or not value.operation:
        return
    if value not in varying:
        unchecked.add(value)
    elif value.kind is not BOOL or value.operation not in (nodes.binary, nodes.negation):
        return
    if _is_pure(value) and value.operation is not nodes.phi:
        for argument in value.inputs():
            _note_unchecked(argument, varying, unchecked)
