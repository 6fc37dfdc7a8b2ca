"""Partial escape analysis. An object is its fields' values and a count of locks, up to the point where it escapes.

A pass guesses that objects stay virtual through loops and merges. It changes nothing, and notes what it
guessed wrong; the first pass that needs no second thoughts is applied to the graph.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from jglass.areas import layout
from jglass.codegen.values import INT, REF
from jglass.engine.jit.optimizer import nodes
from jglass.engine.jit.optimizer.builder import GraphBuilder
from jglass.engine.jit.optimizer.graph import VOID, Block, Node, SideExit, Virtual
from jglass.engine.jit.optimizer.liveness import live_on_entry
from jglass.engine.operations import STACK_KINDS, Effect, objects
from jglass.engine.operations.allocation import new_array, new_instance
from jglass.engine.operations.monitors import monitor_enter, monitor_exit
from jglass.engine.operations.types import is_instance

Place = tuple[int, str]
State = dict[Node, Any]
"""For each object, named by its allocation or by a phi: a `Virtual`, or the node that has since allocated it."""

_LONGEST_ARRAY = 32
_MOST_PASSES = 8
_MOSTLY = 0.8
"""An object that escapes on this share of its paths is simply allocated where the program says."""
_ACCESSES = {objects.load_field, objects.store_field, objects.load_element, objects.store_element}
_STORES = {objects.store_field, objects.store_element}


@dataclass
class _Decisions:
    candidates: dict[Node, float]
    """With how often each is allocated."""
    eliminate_locks: bool
    real_phis: set[Node] = field(default_factory=set)
    real_in_loop: set[tuple[Block, Node]] = field(default_factory=set)
    changing: defaultdict[tuple[Block, Node], set[Place]] = field(default_factory=lambda: defaultdict(set))


def eliminate_allocations(builder: GraphBuilder, eliminate_locks: bool) -> tuple[int, int]:
    """Gives the numbers of allocations and of locks that are gone from the usual paths."""
    decisions = _Decisions(_candidates(builder.graph.blocks), eliminate_locks)
    live = live_on_entry(builder.graph) if decisions.candidates else {}
    for _ in range(_MOST_PASSES):
        if not decisions.candidates:
            break
        attempt = _Pass(builder, decisions, live)
        if attempt.run():
            attempt.apply()
            return len(decisions.candidates), attempt.eliminated_locks
    return 0, 0


def _candidates(blocks: list[Block]) -> dict[Node, float]:
    found = {node: block.frequency for block in blocks for node in block.nodes if _could_be_virtual(node)}
    escapes: defaultdict[Node, float] = defaultdict(float)
    for block in blocks if found else ():
        for node in block.nodes:
            is_published = node.operation in _STORES and node.arguments[1].operation in (None, nodes.parameter)
            if is_published or node.operation in (nodes.call, nodes.finish, nodes.throw):
                for value in found.keys() & node.inputs():
                    escapes[value] = max(escapes[value], block.frequency)
    return {node: frequency for node, frequency in found.items() if escapes[node] < _MOSTLY * frequency}


def _could_be_virtual(node: Node) -> bool:
    if node.operation is new_array and node.exact:
        return node.arguments[2].number is not None and node.arguments[2].number <= _LONGEST_ARRAY
    if node.operation is new_instance and node.exact:
        return node.exact.record.shape == layout.SHAPE_INSTANCE and node.arguments[1].number != layout.NEVER_INLINE
    return False


def _shape(virtual: Virtual) -> tuple[Any, ...]:
    return tuple(virtual.allocation.arguments[:-1])


class _Pass:
    def __init__(self, builder: GraphBuilder, decisions: _Decisions, live: dict[Block, set[Node]]) -> None:
        self._builder, self._decisions, self._live = builder, decisions, live
        self._is_final = True
        self._aliases: dict[Node, Node] = {}
        self._states: dict[Block, State] = {}
        """At the end of each block."""
        self._nodes: dict[Block, list[Node]] = {}
        """Without its last."""
        self._phis: dict[Block, list[Node]] = {}
        self._arguments: dict[Node, list[Any]] = {}
        self._exits: dict[Node, SideExit | None] = {}
        self._headers: dict[Block, tuple[SideExit | None, SideExit | None]] = {}
        self._at_header: dict[Block, State] = {}
        self._field_phis: dict[Block, dict[tuple[Node, Place], Node]] = {}
        self._described: dict[SideExit, SideExit] = {}
        self._made: dict[Node, float] = {}
        self._escaped: defaultdict[Node, float] = defaultdict(float)
        self._zeroes: dict[str, Node] = {}
        self.eliminated_locks = 0

    def run(self) -> bool:
        for block in self._builder.graph.blocks:
            self._nodes[block], self._phis[block] = [], []
            if block.header:
                self._enter_loop(block)
            elif len(block.predecessors) > 1:
                while not self._merge(block):
                    pass
            else:
                self._states[block] = dict(self._states[block.predecessors[0]]) if block.predecessors else {}
            for node in block.nodes[:-1]:
                if not self._simulate(block, node):
                    self._keep(block, node)
                    self._nodes[block].append(node)
            self._keep(block, block.nodes[-1])
            if block.successors and block.successors[0].index <= block.index:
                self._close_loop(block, block.successors[0])
        for key, frequency in self._escaped.items():
            if frequency >= _MOSTLY * self._made[key]:
                self._is_final = False
                if self._decisions.candidates.pop(key, None) is None:
                    self._decisions.real_phis.add(key)
        return self._is_final

    def apply(self) -> None:
        for block, kept in self._nodes.items():
            block.nodes, block.phis = [*kept, block.nodes[-1]], self._phis[block]
            if block.header:
                block.header.entry, block.header.handler = self._headers[block]
        for node, arguments in self._arguments.items():
            node.arguments = arguments
        for node, side_exit in self._exits.items():
            node.exit = side_exit
        for node, value in self._aliases.items():
            node.replacement = value

    # Within a block.

    def _virtual(self, block: Block, value: Node) -> Virtual | None:
        entry = self._states[block].get(self._aliases.get(value, value))
        return entry if entry.__class__ is Virtual else None

    def _simulate(self, block: Block, node: Node) -> bool:
        """Does to virtual objects what the node would do. False if it has to stay."""
        state, operation, aliases = self._states[block], node.operation, self._aliases
        if node in self._decisions.candidates:
            state[node], self._made[node] = Virtual(node, {}), block.frequency
            return True
        if not state:
            return False
        arguments = [aliases.get(a, a) if a.__class__ is Node else a for a in node.arguments]
        key = next((a for a in arguments if a.__class__ is Node and state.get(a).__class__ is Virtual), None)
        if key is None:
            return False
        virtual: Virtual = state[key]
        if operation in _ACCESSES:
            place = _place(virtual, operation, arguments) if key is arguments[1] else None
            if place and operation in _STORES:
                state[key] = virtual._replace(fields={**virtual.fields, place: arguments[3]})
            elif place:
                aliases[node] = self._field(virtual, place)
            return bool(place)
        if operation in (monitor_enter, monitor_exit):
            locks = virtual.locks + (1 if operation is monitor_enter else -1)
            if locks < 0 or not self._decisions.eliminate_locks:
                return False
            state[key] = virtual._replace(locks=locks)
            self.eliminated_locks += operation is monitor_enter
            return True
        answer = self._answer(virtual.allocation, operation, arguments)
        if answer is not None:
            aliases[node] = answer
        return answer is not None or operation is nodes.keep_alive

    def _answer(self, allocation: Node, operation: Any, arguments: list[Any]) -> Node | None:
        builder = self._builder
        if operation is objects.class_of:
            return allocation.arguments[0]
        if operation is objects.array_length:
            return allocation.arguments[2]
        if operation is nodes.compare:
            holds = arguments[1] is arguments[2]
        elif operation is nodes.is_null_or and not arguments[2]:
            holds = arguments[1] is allocation.arguments[0]
        elif operation in (is_instance, nodes.is_null_or) and arguments[1].number:
            holds = arguments[1].number in allocation.exact.supertypes  # type: ignore[union-attr]
        else:
            return None
        return builder.true if holds else builder.false

    def _field(self, virtual: Virtual, place: Place) -> Node:
        if place in virtual.fields:
            return virtual.fields[place]
        kind = STACK_KINDS[place[1]]
        if not kind.is_float:
            return self._builder.constant(kind, 0)
        zero = self._zeroes.setdefault(place[1], Node(self._builder, None, kind))
        zero.number = 0
        return zero

    def _keep(self, block: Block, node: Node) -> None:
        state = self._states[block]
        if not state:
            return
        if any(self._aliases.get(value, value) in state for value in node.inputs()):
            self._arguments[node] = [
                self._real(block, a, node.exit) if a.__class__ is Node else a for a in node.arguments
            ]
        if node.exit and (node.point or node.operation in (nodes.guard, nodes.give_up)):
            self._exits[node] = self._describe(node.exit, state)

    def _real(self, block: Block, value: Node, handler: SideExit | None) -> Node:
        """The value, allocated now if it is virtual, along with every virtual object that it leads to."""
        state, value = self._states[block], self._aliases.get(value, value)
        if state.get(value).__class__ is not Virtual:
            return state.get(value, value)
        builder, emitted, handler = self._builder, self._nodes[block], self._describe(handler, state)
        escaping = self._reachable([value], state)
        for key, virtual in escaping.items():
            original = virtual.allocation
            made = state[key] = Node(builder, original.operation, REF, original.arguments)
            made.point, made.exit = original.point, handler
            emitted.append(made)
            self._escaped[key] += block.frequency
        for key, virtual in escaping.items():
            for (offset, letter), content in virtual.fields.items():
                store, at = objects.store_field, offset
                if virtual.allocation.operation is new_array:
                    store, at = objects.store_element, (offset - layout.ELEMENTS_OFFSET) // _size_of(letter)
                if content.number != 0:
                    arguments = letter, state[key], builder.constant(INT, at), state.get(content, content)
                    emitted.append(Node(builder, store, VOID, arguments))
        for key, virtual in escaping.items():
            for _ in range(virtual.locks):
                emitted.append(lock := Node(builder, monitor_enter, VOID, (state[key],)))
                lock.point = virtual.allocation.point
        return state[value]

    def _reachable(self, values: Iterable[Node | None], state: State) -> dict[Node, Virtual]:
        found: dict[Node, Virtual] = {}
        pending = [value for value in values if value in state]
        while pending:
            key = pending.pop()
            if key not in found and state.get(key).__class__ is Virtual:
                found[key] = state[key]
                pending += state[key].fields.values()
        return found

    def _describe(self, side_exit: SideExit | None, state: State) -> SideExit | None:
        """The exit, with the virtual objects as they are now."""
        if side_exit is None:
            return None
        keys = [self._aliases.get(value, value) for value in side_exit.values]  # type: ignore[arg-type]
        if state.keys().isdisjoint(keys):
            return side_exit

        def current(value: Any) -> Any:
            entry = state.get(value)
            return entry if entry.__class__ is Node else value

        described = {
            key: virtual._replace(fields={place: current(content) for place, content in virtual.fields.items()})
            for key, virtual in self._reachable(keys, state).items()
        }
        values, last = [current(key) for key in keys], self._described.get(side_exit)
        if not last or last.values != values or last.objects != described:
            last = self._described[side_exit] = SideExit(side_exit.frames, values, side_exit.throws, described)
        return last

    # Where paths meet.

    def _real_at_end(self, block: Block, value: Node) -> Node:
        return self._real(block, value, block.nodes[-1].exit)

    def _live_keys(self, block: Block) -> list[Node]:
        state = self._states[block.predecessors[0]]
        keys = {self._aliases.get(value, value) for value in self._live[block]} & state.keys()
        return sorted(keys, key=lambda key: key.serial)

    def _merge(self, block: Block) -> bool:
        """False if an object had to be allocated in a predecessor, which may change what was decided before."""
        sources, merged = block.predecessors, {}
        states = [self._states[source] for source in sources]
        allocated = sum(len(self._nodes[source]) for source in sources)
        phis: list[Node] = []
        pending = self._live_keys(block)

        def choose(inputs: list[Node], phi: Node | None = None) -> Node:
            if inputs.count(inputs[0]) == len(inputs):
                pending.extend([inputs[0]] if inputs[0] in states[0] else [])
                return inputs[0]
            return make_phi(inputs, phi)

        def make_phi(inputs: list[Node], phi: Node | None = None) -> Node:
            real = [self._real_at_end(source, value) for source, value in zip(sources, inputs, strict=True)]
            if phi is None and real.count(real[0]) == len(real):
                return real[0]
            phi = Node(self._builder, nodes.phi, inputs[0].kind) if phi is None else phi
            self._arguments[phi] = real
            phis.append(phi)
            return phi

        def combine(virtuals: list[Virtual]) -> Virtual:
            places = sorted({place for virtual in virtuals for place in virtual.fields})
            fields = {place: choose([self._field(virtual, place) for virtual in virtuals]) for place in places}
            return virtuals[0]._replace(fields=fields)

        absorbed: list[tuple[Block, Node]] = []
        for phi in block.phis:
            inputs = [self._aliases.get(value, value) for value in phi.arguments]
            virtuals: Any = [self._virtual(source, value) for source, value in zip(sources, inputs, strict=True)]
            self._aliases.pop(phi, None)
            if all(virtuals) and len(set(inputs)) > 1 and self._could_absorb(phi, virtuals):
                absorbed += zip(sources, inputs, strict=True)
                merged[phi], self._made[phi] = combine(virtuals), block.frequency
            elif (chosen := choose(inputs, phi)) is not phi:
                self._aliases[phi] = chosen
        while pending:
            if (key := pending.pop()) not in merged:
                virtuals = [self._virtual(source, key) for source in sources]
                is_virtual = all(virtuals) and len({virtual.locks for virtual in virtuals}) == 1
                merged[key] = combine(virtuals) if is_virtual else make_phi([key] * len(sources))  # type: ignore[assignment]
        # A phi may stand for an object only if nothing else still does.
        for source, key in absorbed:
            if key in merged or absorbed.count((source, key)) > 1:
                self._real_at_end(source, key)
        self._states[block], self._phis[block] = merged, phis
        return allocated == sum(len(self._nodes[source]) for source in sources)

    def _could_absorb(self, phi: Node, virtuals: list[Virtual]) -> bool:
        alike = all(_shape(virtual) == _shape(virtuals[0]) and not virtual.locks for virtual in virtuals)
        return alike and phi not in self._decisions.real_phis

    def _enter_loop(self, header: Block) -> None:
        before = header.predecessors[0]
        assert header.header
        while True:
            allocated = len(self._nodes[before])
            self._assume_in_loop(header, before)
            if allocated == len(self._nodes[before]):
                break
        state = self._states[header]
        self._at_header[header] = dict(state)
        entry, handler = header.header.entry, header.header.handler
        self._headers[header] = self._describe(entry, self._states[before]), self._describe(handler, state)

    def _assume_in_loop(self, header: Block, before: Block) -> None:
        decisions, pending, state = self._decisions, self._live_keys(header), {}
        phis, field_phis = self._phis[header], self._field_phis[header] = [], {}

        def start(phi: Node, value: Node) -> Node:
            self._arguments[phi] = [self._real_at_end(before, value)] * len(header.predecessors)
            phis.append(phi)
            return phi

        def carry(key: Node, virtual: Virtual) -> None:
            fields = dict(virtual.fields)
            for place in sorted(decisions.changing[header, key]):
                value = self._field(virtual, place)
                fields[place] = field_phis[key, place] = start(Node(self._builder, nodes.phi, value.kind), value)
            pending.extend(content for content in fields.values() if content in self._states[before])
            state[key] = virtual._replace(fields=fields)

        absorbed = []
        for phi in header.phis:
            value = self._aliases.get(phi.arguments[0], phi.arguments[0])
            if (virtual := self._virtual(before, value)) and self._could_absorb(phi, [virtual]):
                absorbed.append(value)
                self._made[phi] = header.frequency
                carry(phi, virtual)
            else:
                start(phi, value)
        while pending:
            if (key := pending.pop()) not in state:
                if (virtual := self._virtual(before, key)) and (header, key) not in decisions.real_in_loop:
                    carry(key, virtual)
                else:
                    state[key] = self._real_at_end(before, key)  # type: ignore[assignment]
        for key in absorbed:
            if key in state or absorbed.count(key) > 1:
                self._real_at_end(before, key)
        self._states[header] = state

    def _close_loop(self, latch: Block, header: Block) -> None:
        decisions, index, field_phis = self._decisions, header.predecessors.index(latch), self._field_phis[header]
        assumed = {key: entry for key, entry in self._at_header[header].items() if entry.__class__ is Virtual}
        arriving = {phi: self._aliases.get(phi.arguments[index], phi.arguments[index]) for phi in header.phis}
        for phi, value in arriving.items():
            if phi not in assumed:
                self._arguments[phi][index] = self._real_at_end(latch, value)
        for (key, place), phi in field_phis.items():
            if virtual := self._virtual(latch, arriving.get(key, key)):
                self._arguments[phi][index] = self._real_at_end(latch, self._field(virtual, place))
        names = [arriving.get(key, key) for key in assumed]
        for key, expected in assumed.items():
            name = arriving.get(key, key)
            virtual = self._virtual(latch, name)
            if (
                not virtual
                or names.count(name) > 1
                or (_shape(virtual), virtual.locks) != (_shape(expected), expected.locks)
            ):
                self._is_final = False
                if key in arriving:
                    decisions.real_phis.add(key)
                elif not virtual or virtual.locks != expected.locks:
                    decisions.real_in_loop.add((header, key))
                continue
            for place in virtual.fields.keys() | expected.fields.keys():
                if (key, place) not in field_phis and self._field(virtual, place) is not self._field(expected, place):
                    self._is_final = False
                    decisions.changing[header, key].add(place)


def _size_of(letter: str) -> int:
    return objects.STORED_KINDS[letter].bits // 8


def _place(virtual: Virtual, operation: Any, arguments: list[Any]) -> Place | None:
    letter, _, where = arguments[:3]
    is_array = virtual.allocation.operation is new_array
    if where.number is None or is_array != (operation in (objects.load_element, objects.store_element)):
        return None
    if not is_array:
        return where.number, letter
    in_range = 0 <= where.number < virtual.allocation.arguments[2].number
    return (layout.ELEMENTS_OFFSET + where.number * _size_of(letter), letter) if in_range else None


def drop_spare_handlers(blocks: list[Block]) -> None:
    """Once no allocation can move, only guards and what may throw need their exits."""
    for block in blocks:
        for node in block.nodes:
            may_throw = node.operation.effect is Effect.LEAVES  # type: ignore[union-attr]
            if node.exit and not may_throw and node.operation not in (nodes.guard, nodes.give_up):
                node.exit = None
