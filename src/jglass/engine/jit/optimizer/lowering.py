"""From the graph to LLVM IR.

A reference that is live at any safepoint has a home in the frame. It is stored there once, where it is
made, and loaded again after each safepoint, so a safepoint itself costs one store.
"""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from ctypes import sizeof
from typing import Any

from jglass.areas import layout
from jglass.areas.layout import SLOT_SIZE, FrameRecord, SafepointRecord
from jglass.codegen.ir import Module, Register, text_of
from jglass.codegen.memory import align
from jglass.codegen.values import INT, LONG, REF, Value
from jglass.engine.exits import Exit
from jglass.engine.interpreter.routine import SIGNATURE
from jglass.engine.jit import messages
from jglass.engine.jit.messages import METHOD_ENTRY, Guess, Request, Settings
from jglass.engine.jit.optimizer import nodes
from jglass.engine.jit.optimizer.exits import plan_exit
from jglass.engine.jit.optimizer.graph import Block, Graph, Node, Point, RefusedError, SideExit
from jglass.engine.jit.optimizer.liveness import live_at_safepoints
from jglass.engine.jit.optimizer.remote import RemoteMethod
from jglass.engine.jit.stubs import BUFFER_VALUES
from jglass.engine.operations import Effect, JavaCode, to_word

_WORD = 4
_ALWAYS = (1 << 20, 1)
_UNCHECKED_BYTES = 2048
"""A unit that calls nothing and needs no more stack than this runs within the margin, unchecked."""


class _InMemory(Value):
    """A reference that is loaded anew at each use, so that it follows its object through an operation that leaves."""

    __slots__ = ("code", "node")

    def __init__(self, code: UnitCode, node: Node) -> None:
        self.builder, self.code, self.kind, self.node = code, code, REF, node

    @property
    def text(self) -> str:
        return text_of(self.code.reload(self.node))


class UnitCode(JavaCode):
    def __init__(self, graph: Graph, method: RemoteMethod, request: Request, settings: Settings) -> None:
        is_replacement = request.bci != METHOD_ENTRY
        self._takes_slots = is_replacement or method.takes_slots
        parameters = SIGNATURE if self._takes_slots else (LONG,) * (2 + method.argument_count)
        super().__init__(Module(), "unit", parameters, settings.through_handles)
        self._graph, self._settings = graph, settings
        self._counted_method = method.address if request.quick else 0
        self.caller = self.parameters[3 if is_replacement else 2 if self._takes_slots else 1]
        self.replaced_frame = self.view(FrameRecord, self.caller)

        self._live = live_at_safepoints(graph)
        spilled = sorted({value for live in self._live.values() for value in live}, key=lambda node: node.serial)
        # The caller's frame is one slot, or a bridge. Above it lie the homes, and then this frame.
        self._homes = {node: SLOT_SIZE + _WORD * index for index, node in enumerate(spilled)}
        self._distance = align(SLOT_SIZE + _WORD * len(spilled), SLOT_SIZE)
        calls = [node for node in self._live if node.operation in (nodes.call, nodes.failure_constructed)]
        sites = [node.arguments[2 if node.operation is nodes.call else 0] for node in calls]
        self._changes_site = any(site.number for site in sites)
        self.site_word = self._distance // _WORD + 1 if self._changes_site else 0

        self.roots: dict[int, None] = {}
        self.exits: list[tuple[Guess | None, int]] = []
        self.plans: list[bytes] = []
        self._values: dict[Node, Value] = {}
        self._loaded: dict[Node, Value] = {}
        """The references with a home or a root that have been loaded since the last safepoint."""
        self._labels = {block: self.label() for block in graph.blocks}
        self._phi_inputs: dict[Node, list[str]] = {}
        self._ways_out: dict[SideExit, tuple[str, int, list[str]]] = {}
        self._safepoints: dict[tuple[Point, frozenset[Node]], int] = {}
        self._data: list[int | str] = []
        self._unwinding: str | None = None
        self._current_label = ""
        self._block, self._node = graph.entry, graph.entry.nodes[0]

        self.begin(self.label())
        self.frame = self.caller + self._distance
        if not is_replacement:
            self._check_stack()
        if not self._takes_slots:
            self.start_frame()
        self._lower_blocks()

    # The frame.

    def _check_stack(self) -> None:
        """One test for both overflow and polling. The room includes the frames that a side exit would build."""
        exits = {node.exit for block in self._graph.blocks for node in block.nodes if node.exit}
        needed = self._distance + max((_interpreted_size(side_exit) for side_exit in exits), default=0)
        is_leaf = needed <= _UNCHECKED_BYTES and not any(node.operation is nodes.call for node in self._live)
        if is_leaf and not self._counted_method:
            return
        must_leave = self.stack_pointer() - (self.caller + needed) < self._poll_margin()
        for spent in self._spend():
            must_leave |= spent
        with self.when(must_leave, likely=False):
            self.tail_call("poll_with_slots" if self._takes_slots else "poll_on_entry", *self.parameters)
        if self._counted_method and any(block.header for block in self._graph.blocks):
            self.view(layout.MethodRecord, self._counted_method).calls += 1

    def start_frame(self) -> None:
        if self._changes_site:
            self.store(self.thread.site, self.frame, _WORD, "site")

    def entry_site(self) -> Value:
        return self.load(INT, self.frame, _WORD, "site") if self._changes_site else self.thread.site

    def return_to_caller(self, value: Value | None) -> None:
        if self._changes_site:
            self.thread.site = self.entry_site()
        self.finish(self.undefined(LONG) if value is None else to_word(value))

    def _poll_margin(self) -> Value:
        address = layout.STATE_ADDRESS + layout.StateRecord.poll_margin.offset  # type: ignore[attr-defined]
        # The ticker writes it. A relaxed atomic load is never hoisted, and holds no other access back.
        alias = self.module.alias_class("StateRecord.poll_margin")
        return self.compute(LONG, f"load volatile i64, ptr inttoptr (i64 {address} to ptr), !tbaa {alias}")

    def poll_is_due(self) -> Value:
        is_due = self._poll_margin().differs(layout.STACK_MARGIN)
        for spent in self._spend():
            is_due |= spent
        return is_due

    def _spend(self) -> Iterator[Value]:
        """Counts a call or a turn. Gives, for each counter, whether it has run out."""
        if self._settings.deterministic:
            self.state.fuel = fuel = self.state.fuel - 1
            yield fuel < 0
        if self._counted_method:
            record = self.view(layout.MethodRecord, self._counted_method)
            record.countdown = countdown = record.countdown - 1
            yield countdown < 0

    # Safepoints.

    def leave(self, reason: Exit, *details: Value) -> Value:
        self._publish()
        answer = self.switch_to_python(reason, self.frame, *details)
        self.pass_on_exception()
        return answer

    def prepare_call(self, site: Value) -> None:
        if self._changes_site:
            self.thread.site = site
        self._publish()

    def _publish(self) -> None:
        point = self._node.point
        assert point
        key = point, frozenset(self._live[self._node])
        if key not in self._safepoints:
            data = self._data
            at = self._safepoints[key] = _WORD * len(data)
            distances = sorted(self._distance - self._homes[value] for value in key[1])
            scopes = list(_scopes(point))
            table = at + sizeof(SafepointRecord)
            data += layout.FRAME_COMPILED, self._distance, len(distances), f"safepoints+{table}"
            data += len(scopes) // 2, f"safepoints+{table + _WORD * len(distances)}", *distances, *scopes
        self.module.declarations["safepoints"] = '@"safepoints" = external dso_local global i8'
        record = f'ptrtoint (ptr getelementptr (i8, ptr @"safepoints", i64 {self._safepoints[key]}) to i32)'
        self.store(Register(self, INT, record), self.caller, self._distance, "descriptor")

    def pass_on_exception(self) -> None:
        if self._node.exit:
            self.exit_unless(self.thread.exception.equals(0))
        else:
            self._unwinding = self._unwinding or self.label()
            self.jump_if(self.thread.exception.differs(0), self._unwinding, likely=False)

    # Side exits.

    def exit_unless(self, condition: Value | None) -> None:
        side_exit = self._node.exit
        assert side_exit
        if side_exit not in self._ways_out:
            self._ways_out[side_exit] = self.label(), len(self._ways_out), []
        label, plan, arrivals = self._ways_out[side_exit]
        passed = self.label()
        if condition is None:
            self.terminate(f"br label %{label}")
        else:
            self.branch(condition, passed, label, _ALWAYS)
        arrivals.append(f"[{len(self.exits)}, %{self._current_label}]")
        self.exits.append((self._node.guess, plan))
        if condition is not None:
            self.begin(passed)

    def _lower_exit(self, side_exit: SideExit, label: str, arrivals: list[str], onward: str) -> str:
        """Gives the number of the way out, as an input of the phi at `onward`."""
        self.begin(label)
        number = self.compute(LONG, f"phi i64 {', '.join(arrivals)}")
        buffered: dict[Node, int] = {}

        def locate(value: Node) -> tuple[int, int]:
            if value.object:
                self.roots[value.object.index] = None
                return messages.ROOT, value.object.index
            if value in self._homes:
                return messages.FRAME, self._homes[value] // _WORD
            return messages.BUFFER, buffered.setdefault(value, len(buffered))

        self.plans.append(pickle.dumps(plan_exit(side_exit, locate)))
        if len(buffered) > BUFFER_VALUES:
            raise RefusedError("too many values are live")
        self.module.declarations["exit_buffer"] = '@"exit_buffer" = external dso_local global i8'
        for value, index in buffered.items():
            place = f'getelementptr (i8, ptr @"exit_buffer", i64 {SLOT_SIZE * index})'
            self.emit(f"store volatile {value.kind.llvm} {text_of(self._values[value])}, ptr {place}")
        self.jump(onward)
        return f"[{text_of(number)}, %{label}]"

    def _lower_exits(self) -> None:
        onward = self.label()
        inputs = [self._lower_exit(state, label, ways, onward) for state, (label, _, ways) in self._ways_out.items()]
        self.begin(onward)
        number = self.compute(LONG, f"phi i64 {', '.join(inputs)}")
        self.tail_call("side_exit", number << 32 | self.symbol("unit").unsigned(LONG), self.caller)

    # Blocks and nodes.

    def begin(self, label: str) -> None:
        super().begin(label)
        self._current_label = label

    def successors(self) -> list[str]:
        return [self._labels[successor] for successor in self._block.successors]

    def go_on(self) -> None:
        (successor,) = self._block.successors
        index = successor.predecessors.index(self._block)
        for phi in successor.phis:
            incoming = f"[{text_of(self._value(phi.arguments[index]))}, %{self._current_label}]"
            self._phi_inputs.setdefault(phi, []).append(incoming)
        self.jump(self._labels[successor])

    def reload(self, node: Node) -> Value:
        if node.object:
            self.roots[node.object.index] = None
            name = f"root.{node.object.index}"
            self.module.declarations[name] = f'@"{name}" = external dso_local global i32'
            return self.compute(REF, f'load i32, ptr @"{name}", !tbaa {self.module.alias_class("root")}')
        return self.load(REF, self.caller, self._homes[node], "home")

    def _value(self, node: Node) -> Value:
        if node.number is not None:
            return self.constant(node.kind, node.number)
        if not node.object and node not in self._homes:
            return self._values[node]
        if node not in self._loaded:
            self._loaded[node] = self.reload(node)
        return self._loaded[node]

    def _define(self, node: Node, value: Value) -> None:
        self._values[node] = value
        if node in self._homes:
            self.store(value, self.caller, self._homes[node], "home")
            self._loaded[node] = value

    def _lower_blocks(self) -> None:
        loaded_after: dict[Block, dict[Node, Value]] = {}
        phi_lines: dict[Node, int] = {}
        for block in self._graph.blocks:
            self._block = block
            self.begin(self._labels[block])
            self._loaded = dict(loaded_after[block.predecessors[0]]) if len(block.predecessors) == 1 else {}
            phis = [self.compute(phi.kind, f"phi {phi.kind.llvm} ") for phi in block.phis]
            for index, phi in enumerate(block.phis):
                phi_lines[phi] = len(self._lines) - len(phis) + index
            if block.phis:
                for phi, value in zip(block.phis, phis, strict=True):
                    self._define(phi, value)
            waiting = []
            for self._node in block.nodes:
                node, value = self._node, self._lower(self._node)
                # Until the interpreter's frame has been read, the homes lie over its operands.
                if node.operation is nodes.interpreter_slot or node.operation is nodes.interpreter_lock:
                    waiting.append((node, value))
                elif node.operation in (nodes.take_over, nodes.bridge_over_arguments):
                    for slot in waiting:
                        self._define(*slot)
                elif value is not None:
                    self._define(node, value)
            loaded_after[block] = self._loaded
        for phi, line in phi_lines.items():
            self._lines[line] += ", ".join(self._phi_inputs[phi])
        if self._unwinding:
            self.begin(self._unwinding)
            self.return_to_caller(None)
        if self._ways_out:
            self._lower_exits()
        rows = (", ".join(map(str, self._data[at : at + 64])) for at in range(0, len(self._data), 64))
        self.module.assembly = "\n".join(
            [".section .rodata", ".p2align 2", "safepoints:", *(f".long {r}" for r in rows)]
        )

    def _lower(self, node: Node) -> Any:
        operation = node.operation
        assert operation
        if operation is nodes.keep_alive:
            return None
        if operation.effect is not Effect.LEAVES or operation is nodes.call:
            arguments = [self._value(a) if a.__class__ is Node else a for a in node.arguments]
        else:
            arguments = [self._following(a) if a.__class__ is Node else a for a in node.arguments]
        value = operation.lower(self, *arguments)
        if operation.effect is Effect.LEAVES:
            self._loaded = {}
        return None if value is None else self.settled(value)

    def _following(self, node: Node) -> Value:
        return _InMemory(self, node) if node.kind is REF and node.number is None else self._value(node)


def _scopes(point: Point | None) -> Iterator[int]:
    while point:
        yield from (point.scope.method.address, point.bci)
        point = point.scope.caller


def _interpreted_size(side_exit: SideExit) -> int:
    codes = [shape.point.scope.method.code for shape in side_exit.frames]
    return sum(SLOT_SIZE * (code.max_locals + code.max_stack) + sizeof(FrameRecord) for code in codes if code)
