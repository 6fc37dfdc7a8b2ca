"""The compiler's `Frame`: it runs the bytecodes' definitions over one method's blocks, and they make the graph."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from jglass.areas import layout
from jglass.areas.layout import ClassRecord, ThreadRecord
from jglass.classfile.opcodes import Op
from jglass.codegen.values import BOOL, INT, LONG, REF, Kind
from jglass.engine import cells
from jglass.engine.bytecodes import Instruction
from jglass.engine.exits import EXCEPTIONS, Exit
from jglass.engine.frame import SLOT, Frame
from jglass.engine.jit.messages import Guess
from jglass.engine.jit.optimizer import nodes
from jglass.engine.jit.optimizer.builder import DeadEnd, GraphBuilder, Path
from jglass.engine.jit.optimizer.graph import VOID, Block, FrameShape, LoopHeader, Node, Point, Scope, SideExit
from jglass.engine.jit.optimizer.plan import Place, Plan
from jglass.engine.jit.optimizer.reductions import is_null_or_exactly
from jglass.engine.jit.optimizer.remote import RemoteClass, RemoteField
from jglass.engine.jit.optimizer.snapshot import Case, Profile
from jglass.engine.operations.monitors import monitor_exit
from jglass.engine.operations.objects import class_of, current, metadata
from jglass.engine.operations.profiles import shares
from jglass.engine.operations.types import is_instance

if TYPE_CHECKING:
    from jglass.engine.jit.optimizer.calls import Calls

Slots = list[Any]
"""A long or a double is its node and then None, and a dead slot is None."""

_ENOUGH_EVIDENCE = 10
"""How often a branch must have run before a way that it never took is left out."""
_RARELY = 0.001
_TAKES_MESSAGE = "(Ljava/lang/String;)V"
_HANDLE_ANY_ARRAY = ("java/util/Arrays", "java/util/TimSort", "java/util/ComparableTimSort")


class Callers(NamedTuple):
    """What an inlined method needs to know of the frames around it."""

    frames: tuple[FrameShape, ...] = ()
    values: Slots = []  # noqa: RUF012
    handler: SideExit | None = None
    catch: bool = False
    """One of them has caught an exception here before."""


class Receivers(NamedTuple):
    classes: list[RemoteClass]
    """The last two, the later first."""
    changes: float
    """The share of calls whose class was not that of the call before."""
    misses: float
    """The share whose class was neither of the last two."""


def with_halves(values: Sequence[Node]) -> Slots:
    return [slot for value in values for slot in ((value, None) if value.kind.bits == 64 else (value,))]


class Parser(Frame):
    builder: GraphBuilder

    def __init__(self, calls: Calls, scope: Scope, profile: Profile, plan: Plan, callers: Callers) -> None:
        self.builder, self._calls = calls.builder, calls
        self.scope, self._profile, self._plan, self._callers = scope, profile, plan, callers
        self._method = scope.method
        assert scope.method.code
        self._bytecode, self._max_locals = scope.method.code.bytecode, scope.method.code.max_locals
        self._flow = scope.method.flow
        self._place = plan.start
        self.bci = plan.start[0]
        self._locals: Slots = []
        self._stack: Slots = []
        self._stack_before: Slots = []
        self._locked: Node | None = None
        self._last_handler: tuple[Any, SideExit] | None = None
        self._arrivals: dict[Place, list[tuple[Path, Slots]]] = {}
        self._loops: dict[Place, tuple[Block, dict[int, Node]]] = {}
        self.returns: list[tuple[Path, Node | None]] = []
        self.thrown: list[tuple[Path, Node]] = []

    def parse(self, locals_: Slots, stack: Slots, locked: Node | None) -> None:
        builder = self.builder
        builder.position = self
        self._locked = locked
        self._locals, self._stack = locals_ + [None] * (self._max_locals - len(locals_)), stack
        self._arrive(self._plan.start, builder.path)
        for place in self._plan.order:
            if arrivals := self._arrivals.pop(place, None):
                self._place, self._locked = place, locked
                try:
                    self._parse_block(arrivals)
                except DeadEnd:
                    builder.position = self

    # Blocks.

    def _parse_block(self, arrivals: list[tuple[Path, Slots]]) -> None:
        builder, profile, instructions = self.builder, self._profile, self.builder.snapshot.instructions
        self.bci = self._place[0]
        slots = builder.join(*zip(*arrivals, strict=True))
        self._locals, self._stack = slots[: self._max_locals], slots[self._max_locals :]
        if self._place in self._plan.loops:
            self._begin_loop()
        block = self._plan.blocks[self.bci]
        for self.bci in block.bcis:
            self._stack_before = self._stack[:]
            instruction = instructions.get(profile.handlers[self.bci])
            if not isinstance(instruction, Instruction):
                instruction = self._behind(instruction)
            instruction.define(self)
        self._go(block.end, builder.suspend())

    def _behind(self, handler: str | None) -> Instruction:
        """The instruction that one of the interpreter's own handlers stands in front of."""
        builder = self.builder
        guarded = (
            builder.snapshot.instructions.get(self.word(cells.GUARDED_HANDLER)) if handler == "initialize" else None
        )
        if not isinstance(guarded, Instruction):
            builder.give_up(self.guess("never runs"))
        initializer = current(ClassRecord, "initializer", self.operand(cells.UNINITIALIZED_CLASS))
        thread = metadata(ThreadRecord, "home", self.constant(layout.THREAD_ADDRESS))
        builder.guard(initializer.equals(layout.CLASS_INITIALIZED) | initializer.equals(thread), None)
        return guarded

    def _begin_loop(self) -> None:
        builder, loop = self.builder, self._plan.loops[self._place]
        self._stack_before = self._stack
        entry, path = self.restart(), builder.suspend()
        header = Block(path.block.frequency * self._profile.turns(self._plan, self._place))
        builder.jump(path, header)
        builder.path = Path(header, path.facts, {})
        slots, phis = self._locals + self._stack, {}
        for index, value in enumerate(slots):
            if value is not None and (index >= self._max_locals or loop.writes >> index & 1):
                slots[index] = phis[index] = builder.phi(header, [value])
        self._locals, self._stack = slots[: self._max_locals], slots[self._max_locals :]
        self._loops[self._place] = header, phis
        if self._calls.quick:
            header.header, self._stack_before = LoopHeader(self.point(), None, None), self._stack
            builder.guard(builder.apply(nodes.count_turn), None)
        else:
            header.header = LoopHeader(self.point(), entry, self.handler())

    def _go(self, target: int, path: Path | None) -> None:
        if path:
            self._arrive(self._plan.follow(self._place, target), path)

    def _arrive(self, place: Place, path: Path) -> None:
        slots = self._live_locals(self._flow.live_at(place[0])) + self._stack
        if place not in self._loops:
            self._arrivals.setdefault(place, []).append((path, slots))
            return
        header, phis = self._loops[place]
        self.builder.jump(path, header)
        for index, phi in phis.items():
            phi.arguments.append(slots[index])

    def _live_locals(self, live: int) -> Slots:
        return [value if live >> index & 1 else None for index, value in enumerate(self._locals)]

    # The position, and the exits from it.

    def point(self) -> Point:
        return Point(self.scope, self.bci)

    def guess(self, hope: str) -> Guess:
        return self._method.address, self.bci, hope

    def restart(self) -> SideExit:
        return self._exit(self._live_locals(self._flow.live_at(self.bci)) + self._stack_before, throws=False)

    def handler(self) -> SideExit | None:
        handlers = self._flow.block_at(self.bci).handlers if self._method.code.handlers else []  # type: ignore[union-attr]
        if not handlers and self._locked is None:
            return self._callers.handler
        live = 0
        for start, _ in handlers:
            live |= self._flow.live_at(start)
        key = handlers, self._locked, self._live_locals(live)
        if not self._last_handler or self._last_handler[0] != key:
            self._last_handler = key, self._exit(key[2], throws=True)
        return self._last_handler[1]

    def _exit(self, slots: Slots, throws: bool) -> SideExit:
        callers, shape = self._callers, FrameShape(self.point(), 1 + len(slots))
        return SideExit((*callers.frames, shape), [*callers.values, self._locked, *slots], throws)

    def as_caller(self, result: Kind | None) -> Callers:
        """This frame while the current instruction's call runs."""
        live = self._flow.live_at(self.bci)
        slots = [self._locked, *self._live_locals(live), *self._stack]
        letter = "V" if result is None else "L" if result is REF else "J" if result.bits == 64 else "I"
        frames = *self._callers.frames, FrameShape(self.point(), len(slots), letter)
        return Callers(frames, self._callers.values + slots, self.handler(), self._expects_exceptions())

    def field(self) -> RemoteField | None:
        is_access = Op.GETSTATIC <= self._bytecode[self.bci] <= Op.PUTFIELD
        return self._method.field_used_at(self.bci) if is_access else None

    def result_type(self) -> tuple[int, str]:
        """What the current call is declared to return."""
        pool, index = self._method.code.pool, int.from_bytes(self._bytecode[self.bci + 1 : self.bci + 3])  # type: ignore[union-attr]
        descriptor = (pool.dynamic if self._bytecode[self.bci] == Op.INVOKEDYNAMIC else pool.member)(index)[2]
        return self._method.owner.loader, descriptor[descriptor.index(")") + 1 :]

    # Operands, locals and the stack.

    def word(self, index: int) -> int:
        return self._profile.words[2 * self.bci + index]

    def operand(self, word: int, kind: Kind = INT) -> Any:
        bits = self._profile.words[2 * self.bci + word]
        if kind.bits == 64:
            return self.builder.constant(LONG, bits | self.word(word + 1) << 32).bits_as(kind)
        return self.builder.constant(INT, bits).bits_as(kind)

    def site_number(self) -> int:
        """0 is the site at which the unit was entered. Only calls and allocations have one of their own."""
        opcode = self._bytecode[self.bci]
        has_site = Op.INVOKEVIRTUAL <= opcode <= Op.ANEWARRAY or opcode == Op.MULTIANEWARRAY
        return (has_site and self.word(cells.SITE) >> 8) or self.scope.caller_site

    def site(self) -> Any:
        number = self.site_number()
        return self.constant(number) if number else self.builder.pure(nodes.entry_site)

    def push(self, value: Any) -> None:
        if value.__class__ is _Slot:
            self._stack.append(value.content)
        else:
            self._stack += (value, None) if value.kind.bits == 64 else (value,)

    def pop(self, kind: Kind) -> Any:
        if kind is SLOT:
            return _Slot(self._stack.pop())
        if kind.bits == 64:
            self._stack.pop()
        return self._stack.pop()

    def pop_dimensions(self, count: Any) -> Any:
        return tuple(self._pop_slots(count.number))

    def _pop_slots(self, count: int) -> list[Node]:
        start = len(self._stack) - count
        values = [value for value in self._stack[start:] if value is not None]
        del self._stack[start:]
        return values

    def receiver(self) -> Any:
        return self._stack[-(self.word(cells.SITE) & 0xFF)]

    def local(self, index: Any, kind: Kind) -> Any:
        value = self._locals[index.number]
        return _Slot(value) if kind is SLOT else value

    def set_local(self, index: Any, value: Any) -> None:
        self._locals[index.number] = value.content if value.__class__ is _Slot else value

    # Checks.

    def check(self, condition: Any, failure: Exit, *details: Any) -> None:
        builder, guess = self.builder, self.guess(failure.name)
        if failure is Exit.BAD_STORE:
            condition = self._simpler_store_check(condition)
        if not builder.is_wrong(guess):
            builder.guard(condition, guess)
            return
        passed, failed = builder.fork(condition, 1 - _RARELY)
        if failed:
            builder.path = failed
            with suppress(DeadEnd):
                self.throw(self._exception_for(failure, details))
        builder.join([passed] if passed else [], [()])

    def _exception_for(self, failure: Exit, details: Sequence[Node]) -> Node:
        builder, vm, is_null = self.builder, self.builder.snapshot.vm, failure is Exit.NULL_POINTER
        if failure not in EXCEPTIONS or (is_null and self._method.is_hidden):
            builder.give_up(None)
        klass = vm.class_named(0, EXCEPTIONS[failure])
        constructor = klass and vm.ask("find_constructor", klass.address, "()V" if is_null else _TAKES_MESSAGE)
        if not (klass and constructor):
            builder.give_up(self.guess("never throws"))
        site, size = self.site(), self.constant(klass.record.allocation_size)
        message = [] if is_null else [builder.emit(nodes.failure_message, site, failure, *details)]
        blank = builder.emit(nodes.failure_object, site, builder.constant_class(klass), size)
        exception = builder.emit(nodes.failure_constructed, site, self.constant(constructor), blank, *message)
        exception.exact, exception.never_null = klass, True
        return exception

    def _simpler_store_check(self, condition: Any) -> Any:
        """An array is mostly of just the class that it is declared to be."""
        builder, (array, _, value) = self.builder, self._stack_before[-3:]
        guess, bound = self.guess("exact array"), builder.bound(array)
        if builder.decided(condition) is not None or not bound or not bound.component or not self._calls.dares(guess):
            return condition
        # The library's collections hand out `Object[]`, but it copies and sorts arrays of any class.
        if self._method.owner.name.startswith(_HANDLE_ANY_ARRAY) and not builder.exact_class(array):
            return condition
        builder.guard(class_of(array).equals(builder.constant_class(bound)), guess)
        return is_instance(value, builder.constant_class(bound.component), True)

    def require(self, condition: Any, remedy: Exit, *details: Any) -> None:
        self.builder.guard(condition, None if remedy is Exit.SELECT else self.guess(remedy.name))

    def seen_classes(self) -> Receivers:
        addresses = filter(None, (self.word(cells.FIRST_CLASS), self.word(cells.SECOND_CLASS)))
        found = [self.builder.snapshot.vm.class_at(address) for address in dict.fromkeys(addresses)]
        changes, misses = shares(self.word(cells.CLASS_COUNTS)) if len(found) > 1 else (0, 0)
        return Receivers([klass for klass in found if klass], changes, misses)

    def note_receiver(self, klass: Node) -> None:
        self.builder.emit(nodes.note_receiver, self._profile.cell_at(self.bci), klass)

    def observe_class(self, reference: Any) -> None:
        builder, guess = self.builder, self.guess("one class")
        if self.word(cells.SECOND_CLASS) or not self._calls.dares(guess) or not reference.operation:
            return
        seen = self.seen_classes().classes
        if seen and not builder.exact_class(reference) and self.word(cells.OPERAND) in seen[0].supertypes:
            bound = builder.bound(reference)
            if not bound or bound.address in seen[0].supertypes:
                builder.guard(is_null_or_exactly(builder, reference, seen[0]), guess)

    # Control flow.

    def _is_left_out(self, cases: Sequence[Case], target: int) -> Guess | None:
        guess = self.guess(f"never goes to {target}")
        if any(case.times for case in cases if case.target == target) or self._calls.cautious:
            return None
        return None if sum(case.times for case in cases) < _ENOUGH_EVIDENCE or self.builder.is_wrong(guess) else guess

    def branch(self, condition: Any) -> None:
        builder = self.builder
        cases = not_taken, taken = self._profile.cases(self.bci)
        if builder.decided(condition) is None and not self._ends_loop(cases):
            for kept, dropped, holds in ((taken, not_taken, condition), (not_taken, taken, ~condition)):
                if guess := self._is_left_out(cases, dropped.target):
                    builder.guard(holds, guess)
                    self._go(kept.target, builder.suspend())
                    raise DeadEnd
        paths = builder.fork(condition, (taken.times + 0.5) / (taken.times + not_taken.times + 1))
        for case, path in zip((taken, not_taken), paths, strict=True):
            self._take(cases, case.target, path, all(paths))
        raise DeadEnd

    def _ends_loop(self, cases: Sequence[Case]) -> bool:
        """A loop's own test stays a branch even if it has never failed, so that the loop is seen to be counted."""
        plan, loop = self._plan, self._plan.loops.get(self._place)
        return bool(loop and any(plan.follow(self._place, case.target) not in loop.body for case in cases))

    def _take(self, cases: Sequence[Case], target: int, path: Path | None, may_leave_out: bool) -> None:
        if path and may_leave_out and (guess := self._is_left_out(cases, target)):
            self.builder.path = path
            with suppress(DeadEnd):
                self.builder.give_up(guess)
        else:
            self._go(target, path)

    def jump(self, cell: Any) -> None:
        self._go(self._profile.bci_of(cell.number), self.builder.suspend())
        raise DeadEnd

    def switch(self, key: Any, dense: bool) -> None:
        builder, cases = self.builder, self._profile.cases(self.bci)
        if key.number is not None:
            self._go(next((case for case in cases if case.key == key.number), cases[0]).target, builder.suspend())
            raise DeadEnd
        times = dict.fromkeys((case.target for case in cases), 0.5)
        for case in cases:
            times[case.target] += case.times
        index, total = {target: index for index, target in enumerate(times)}, sum(times.values())
        probabilities = [count / total for count in times.values()]
        builder.path.exit = builder.path.exit or self.restart()
        builder.emit(nodes.switch, key, {case.key: index[case.target] for case in cases[1:]}, probabilities)
        for target, path in zip(times, builder.fan_out(probabilities), strict=True):
            self._take(cases, target, path, True)
        raise DeadEnd

    # Calls, returns and exceptions.

    def invoke(self, method: Any, result: Kind | None) -> None:
        arguments = self._pop_slots(self.word(cells.SITE) & 0xFF)
        self._push_result(self._calls.invoke(self, method, arguments, result))

    def invoke_selected(self, receiver: Any, select: Callable[[Any], Any], result: Kind | None) -> None:
        arguments = self._pop_slots(self.word(cells.SITE) & 0xFF)
        self._push_result(self._calls.invoke_selected(self, select, arguments, result))

    def _push_result(self, value: Node | None) -> None:
        if value is not None:
            self.push(value)

    def call(self, method: Node, arguments: Sequence[Node], result: Kind | None) -> Node | None:
        """A real call."""
        builder, guess = self.builder, self.guess("returns")
        caught = self._expects_exceptions() or builder.is_wrong(guess)
        node = builder.apply(nodes.call, result or VOID, caught, self.site(), method, *arguments)
        if result is REF:
            node.declared = self.result_type()
        if not caught:
            node.guess = guess
        else:
            node.exit = None
            failed, returned = builder.fork(builder.emit(nodes.has_thrown), _RARELY)
            assert failed and returned
            builder.path = failed
            with suppress(DeadEnd):
                exception = builder.emit(nodes.take_exception)
                exception.never_null = True
                self.throw(exception)
            builder.path = returned
        return None if result is None else node

    def _expects_exceptions(self) -> bool:
        return self._callers.catch or any(row.count for row in self._profile.catches_at(self.bci))

    def locked_object(self) -> Any:
        locked, self._locked = self._locked, None
        return locked

    def return_value(self, value: Any) -> None:
        if self.scope.caller:
            self.returns.append((self.builder.suspend(), value))
        else:
            self.builder.emit(nodes.finish, value)
        raise DeadEnd

    def throw(self, exception: Any) -> None:
        """The search for a handler (JVMS 2.10). The frame is left as it is, for the path on which nothing is thrown."""
        builder, stack, locked = self.builder, self._stack, self._locked
        self._stack, builder.path.exit = [exception], None
        try:
            self._find_handler(exception)
            if locked is not None:
                monitor_exit(self.locked_object())
            if self.scope.caller:
                self.thrown.append((builder.suspend(), exception))
            else:
                builder.emit(nodes.throw, exception)
            raise DeadEnd
        finally:
            self._stack, self._locked = stack, locked

    def _find_handler(self, exception: Node) -> None:
        builder = self.builder
        for row in self._profile.catches_at(self.bci):
            guess = self.guess(f"never caught at {self._profile.bci_of(row.target)}")
            unwinding = self._exit(self._live_locals(self._flow.live_at(self.bci)) + self._stack, throws=True)
            if row.catch_class < 0:
                builder.give_up(guess, unwinding)
            matches = builder.constant(BOOL, 1)
            if row.catch_class:
                matches = is_instance(exception, self.constant(row.catch_class), False)  # type: ignore[assignment]
            caught, missed = builder.fork(matches, 0.9 if row.count else 0.1)
            if caught and (row.count or builder.is_wrong(guess)):
                self._go(self._profile.bci_of(row.target), caught)
            elif caught:
                builder.path = caught
                with suppress(DeadEnd):
                    builder.give_up(guess, unwinding)
            builder.join([missed] if missed else [], [()])


class _Slot:
    """What a definition moves without looking at it."""

    __slots__ = ("content",)

    def __init__(self, content: Node | None) -> None:
        self.content = content
