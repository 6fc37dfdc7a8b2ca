"""Calls: finding the target from types and profiles, and then inlining it, expanding its intrinsic, or calling it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from ctypes import sizeof
from typing import Any

from jglass.areas.layout import SLOT_SIZE, FrameRecord
from jglass.classfile.descriptors import parse_method
from jglass.codegen.values import Kind
from jglass.engine import cells
from jglass.engine.exits import Exit
from jglass.engine.frame import Call
from jglass.engine.intrinsics import Intrinsic, intrinsic_table
from jglass.engine.intrinsics.linkers import LINKERS
from jglass.engine.jit.messages import METHOD_ENTRY, SMALL_METHOD, Guess
from jglass.engine.jit.optimizer import nodes
from jglass.engine.jit.optimizer.builder import DeadEnd, GraphBuilder, Path
from jglass.engine.jit.optimizer.graph import Node, Point, RefusedError, Scope, SideExit
from jglass.engine.jit.optimizer.parser import Callers, Parser, with_halves
from jglass.engine.jit.optimizer.plan import Plan
from jglass.engine.jit.optimizer.remote import RemoteClass, RemoteMethod
from jglass.engine.jit.optimizer.snapshot import Profile
from jglass.engine.operations import STACK_KINDS
from jglass.engine.operations.monitors import monitor_enter
from jglass.engine.operations.objects import class_of, mirror_of

Outcome = tuple[Path, Node | None]

_TRIVIAL = 12
"""A method of so few bytes is no larger than a call of it."""
_LIMITS = ((200.0, 70, 3000), (4.0, 325, 2200), (0.3, 325, 700), (0.05, 70, 900), (0.005, 35, 600))
"""For a call that runs this often for each entry: the most bytes of a callee, and the most nodes of the graph."""
_QUICK_LIMITS = ((0.3, SMALL_METHOD, 200),)
_MOST_NODES = 3500
_LARGE_UNIT = 280
"""A method whose own unit had more nodes is called, not inlined again."""
_TOO_MANY_MISSES = 0.3
_HARDLY_EVER = 10
"""A call that has run only so often, such as one after a hot loop, stays a call."""
_IN_A_LOOP = 4
_BOLD_ATTEMPTS = 3
_ATTEMPTS_BEFORE_CAUTION = 6
_LONG_LOOP = 16
_LARGE_LOOPING_UNIT = 60
_DEEPEST = 12
_DEEPEST_FORCED = 60
_REACHABILITY_FENCE = "java/lang/ref/Reference.reachabilityFence(Ljava/lang/Object;)V"


class Calls:
    def __init__(self, builder: GraphBuilder, quick: bool, attempts: int) -> None:
        self.builder, self.quick = builder, quick
        self.cautious = attempts >= _ATTEMPTS_BEFORE_CAUTION
        """Branches that were never taken are compiled too."""
        self._is_bold = not quick and attempts < _BOLD_ATTEMPTS
        self._limits = _QUICK_LIMITS if quick else _LIMITS
        self.inlined_methods = self.bytecode_size = 0
        self._entries = 1
        """How often the root has been called."""

    def dares(self, guess: Guess) -> bool:
        """A guess with little evidence is worth another compilation only in a loop."""
        return self._is_bold and self.builder.path.block.frequency >= _IN_A_LOOP and not self.builder.is_wrong(guess)

    # The root.

    def parse_root(self, method: RemoteMethod, bci: int) -> None:
        profile = self.builder.snapshot.profile(method)
        if not profile or not method.code:
            raise RefusedError("it has no bytecode")
        scope, self._entries = Scope(method, None, 0), max(profile.calls, 1)
        if bci == METHOD_ENTRY:
            self.builder.position = _Outside(Point(scope, 0), None)
            self._parse(scope, profile, Callers(), self._parameters(method))
            return
        builder, locals_, stack = self.builder, *method.flow.kinds_at(bci)
        live, start = method.flow.live_at(bci), -SLOT_SIZE * len(locals_)
        slots = [self._slot(kind, start + SLOT_SIZE * n) if live >> n & 1 else None for n, kind in enumerate(locals_)]
        operands = [self._slot(kind, sizeof(FrameRecord) + SLOT_SIZE * n) for n, kind in enumerate(stack)]
        locked = builder.emit(nodes.interpreter_lock) if method.is_synchronized else None
        builder.emit(nodes.take_over)
        self.bytecode_size += len(method.code.bytecode)
        Parser(self, scope, profile, Plan(method.flow, method.code.bytecode, bci, method.plan), Callers()).parse(
            slots, operands, locked
        )

    def _slot(self, letter: str, offset: int) -> Node | None:
        return self.builder.emit(nodes.interpreter_slot, STACK_KINDS[letter], offset) if letter in STACK_KINDS else None

    def _parameters(self, method: RemoteMethod) -> list[Node]:
        descriptors = [*([] if method.is_static else ["L"]), *parse_method(method.descriptor)[0]]
        parameters, slot = [], 0
        for index, descriptor in enumerate(descriptors):
            kind = STACK_KINDS[descriptor[0].replace("[", "L")]
            place = (
                (nodes.interpreter_slot, kind, SLOT_SIZE * slot)
                if method.takes_slots
                else (nodes.parameter, kind, index)
            )
            node = self.builder.emit(*place)
            node.declared = (method.owner.loader, descriptor) if len(descriptor) > 1 else None
            slot += node.kind.bits // 32
            parameters.append(node)
        if method.takes_slots:
            self.builder.emit(nodes.bridge_over_arguments)
        if not method.is_static:
            parameters[0].never_null = True
            parameters[0].bound = None if method.owner.is_interface else method.owner
        return parameters

    def _parse(self, scope: Scope, profile: Profile, callers: Callers, arguments: list[Node]) -> Parser:
        method, locked = scope.method, None
        assert method.code
        self.bytecode_size += len(method.code.bytecode)
        if method.is_synchronized:
            locked = mirror_of(self.builder.constant_class(method.owner)) if method.is_static else arguments[0]
            self.builder.position = _Outside(Point(scope, 0), callers.handler)
            monitor_enter(locked)
        parser = Parser(self, scope, profile, method.plan, callers)
        parser.parse(with_halves(arguments), [], locked)  # type: ignore[arg-type]
        return parser

    # Finding the target.

    def invoke_selected(
        self, caller: Parser, select: Callable[[Any], Any], arguments: list[Node], result: Kind | None
    ) -> Node | None:
        builder, receiver = self.builder, arguments[0]
        klass: Any = class_of(receiver)
        if klass.number:
            return self.invoke(caller, select(klass), arguments, result)
        seen, changes, misses = caller.seen_classes()
        bound, declarer = builder.bound(receiver), builder.snapshot.method(caller.word(cells.OPERAND)).owner
        needed = {declarer.address, bound.address} if bound else {declarer.address}
        targets = {c: select(builder.constant_class(c)) for c in seen if needed <= c.supertypes}
        inlined = {c: target for c, target in targets.items() if self._would_inline(caller, target)}
        one, two = caller.guess("one receiver"), caller.guess("two receivers")
        if not inlined or (self.quick and (changes or builder.is_wrong(one))):
            guess, inlined = None, {}
            if self.quick:
                caller.note_receiver(klass)
        elif not changes and not builder.is_wrong(one):
            guess, inlined = one, targets
        elif len(targets) == 2 and len(set(targets.values())) == 1:
            return self._invoke_expected(caller, select(klass), targets[seen[0]], arguments, result, bool(misses))
        elif changes and not misses and not builder.is_wrong(two):
            guess, inlined = two, targets
        else:
            guess, inlined = None, inlined if misses <= _TOO_MANY_MISSES else {}
        outcomes: list[Outcome] = []
        for number, (candidate, target) in enumerate(inlined.items(), 1):
            matches, rest = klass.equals(builder.constant_class(candidate)), None
            with suppress(DeadEnd):
                if guess and number == len(inlined):
                    builder.guard(matches, guess)
                else:
                    path, rest = builder.fork(matches, 0.5 if number < len(inlined) else 0.7)
                    builder.join([path] if path else [], [()])
                self._attempt(outcomes, caller, target, arguments, result)
            if not rest:
                return self._meet(outcomes)
            builder.path = rest
        self._attempt(outcomes, caller, select(klass), arguments, result)
        return self._meet(outcomes)

    def _would_inline(self, caller: Parser, target: Node) -> bool:
        return bool(target.number) and self._is_worth_inlining(caller, self.builder.snapshot.method(target.number))

    def _invoke_expected(
        self,
        caller: Parser,
        selected: Node,
        expected: Node,
        arguments: list[Node],
        result: Kind | None,
        has_others: bool,
    ) -> Node | None:
        """Receivers of several classes select one method. Testing for it needs no knowledge of the hierarchy."""
        builder, guess = self.builder, caller.guess("one method")
        if not has_others and not builder.is_wrong(guess):
            builder.guard(selected.equals(expected), guess)
            return self.invoke(caller, expected, arguments, result)
        outcomes: list[Outcome] = []
        for path, target in zip(builder.fork(selected.equals(expected), 0.7), (expected, selected), strict=True):
            if path:
                builder.path = path
                self._attempt(outcomes, caller, target, arguments, result)
        return self._meet(outcomes)

    def _attempt(
        self, outcomes: list[Outcome], caller: Parser, target: Node, arguments: list[Node], result: Kind | None
    ) -> None:
        with suppress(DeadEnd):
            value = self.invoke(caller, target, arguments, result)
            outcomes.append((self.builder.suspend(), value))

    def _meet(self, outcomes: Sequence[Outcome]) -> Node | None:
        return self.builder.join([path for path, _ in outcomes], [(value,) for _, value in outcomes])[0]

    # Running it.

    def invoke(self, caller: Parser, target: Node, arguments: list[Node], result: Kind | None) -> Node | None:
        if target.number is None:
            return caller.call(target, arguments, result)
        method = self.builder.snapshot.method(target.number)
        if intrinsic := intrinsic_table().get(method.key):
            return self._expand(caller, method, intrinsic, arguments, result)
        if method.name in LINKERS and method.owner.name == "java/lang/invoke/MethodHandle":
            return self._link(caller, method, arguments, result)
        if method.key == _REACHABILITY_FENCE:
            self.builder.emit(nodes.keep_alive, *arguments)
            return None
        if self._is_worth_inlining(caller, method):
            return self._inline(caller, method, arguments, result)
        return caller.call(target, arguments, result)

    def _is_worth_inlining(self, caller: Parser, method: RemoteMethod) -> bool:
        builder = self.builder
        if method.key in intrinsic_table():
            return True
        if not method.code or "DontInline" in method.hints or builder.size > _MOST_NODES:
            return False
        size, recursions, scope = len(method.code.bytecode), 0, caller.scope
        for point in (caller.point(), *_callers_of(scope)):
            recursions += point.scope.method is method
        if self._entries * builder.path.block.frequency < _HARDLY_EVER and size > _TRIVIAL:
            return False
        is_forced = "ForceInline" in method.hints or size <= _TRIVIAL
        if is_forced:
            worth = scope.depth < _DEEPEST_FORCED and recursions < (8 if size > _TRIVIAL else 3)
        else:
            frequency = builder.path.block.frequency
            depth = sum("ForceInline" not in point.scope.method.hints for point in _callers_of(scope))
            worth = any(
                frequency >= often and size <= most and builder.size < room for often, most, room in self._limits
            )
            worth &= depth < _DEEPEST and recursions < 2 and method.compiled_size < _LARGE_UNIT
            worth &= not (method.name == "<init>" and _is_throwable(method.owner))
        try:
            profile = worth and builder.snapshot.profile(method)
            if profile and method.plan.loops:
                return not self._loops_are_better_apart(method)
            return bool(profile and (is_forced or profile.is_warm))
        except RefusedError:
            return False

    def _loops_are_better_apart(self, method: RemoteMethod) -> bool:
        """A call costs nothing beside a long loop, and the loop has been compiled already."""
        profile, plan = self.builder.snapshot.profile(method), method.plan
        assert profile
        is_long = any(profile.turns(plan, header) >= _LONG_LOOP for header in plan.loops)
        return self.quick or (is_long and method.compiled_size >= _LARGE_LOOPING_UNIT)

    def _inline(self, caller: Parser, method: RemoteMethod, arguments: list[Node], result: Kind | None) -> Node | None:
        builder, profile = self.builder, self.builder.snapshot.profile(method)
        assert profile
        self.inlined_methods += 1
        if not method.is_static and arguments[0].operation and arguments[0].declared is None:
            builder.narrow(arguments[0], method.owner)
        scope = Scope(method, caller.point(), caller.site_number(), caller.scope.depth + 1)
        parser = self._parse(scope, profile, caller.as_caller(result), arguments)
        builder.position = caller
        with suppress(DeadEnd):
            caller.throw(self._meet(parser.thrown))
        value = self._meet(parser.returns)
        return None if result is None else value

    def _expand(
        self, caller: Parser, method: RemoteMethod, intrinsic: Intrinsic, arguments: list[Node], result: Kind | None
    ) -> Node | None:
        builder, frame = self.builder, _IntrinsicFrame(caller, method)
        outcomes: list[Outcome] = []
        builder.position = frame
        with suppress(DeadEnd):
            value: Any = intrinsic.define(frame, *arguments)
            outcomes.append((builder.suspend(), value))
        builder.position = caller
        with suppress(DeadEnd):
            builder.join(frame.declined, [()] * len(frame.declined))
            value = caller.call(caller.constant(method.address), arguments, result)  # type: ignore[arg-type]
            outcomes.append((builder.suspend(), value))
        return self._meet(outcomes)

    def _link(self, caller: Parser, linker: RemoteMethod, arguments: list[Node], result: Kind | None) -> Node | None:
        builder = self.builder
        if builder.is_wrong(caller.guess(Exit.NULL_POINTER.name)):
            return caller.call(caller.constant(linker.address), arguments, result)  # type: ignore[arg-type]
        builder.follows_linkage = True
        try:
            target: Any = LINKERS[linker.name](caller, arguments[0], arguments[-1])
        finally:
            builder.follows_linkage = False
        return self.invoke(caller, target, arguments if linker.name == "invokeBasic" else arguments[:-1], result)


def _callers_of(scope: Scope) -> list[Point]:
    return [scope.caller, *_callers_of(scope.caller.scope)] if scope.caller else []


def _is_throwable(klass: RemoteClass | None) -> bool:
    return bool(klass and (klass.name == "java/lang/Throwable" or _is_throwable(klass.superclass)))


class _Outside:
    """The position before a method's first instruction, where only its lock is taken."""

    def __init__(self, point: Point, handler: SideExit | None) -> None:
        self._point, self._handler = point, handler

    def point(self) -> Point:
        return self._point

    def restart(self) -> SideExit:
        raise AssertionError("nothing is checked here")

    def handler(self) -> SideExit | None:
        return self._handler

    def field(self) -> None:
        return None


class _IntrinsicFrame(Call):
    """What an intrinsic cannot do is left to a real call, which also throws with the right frames."""

    builder: GraphBuilder

    def __init__(self, caller: Parser, method: RemoteMethod) -> None:
        self.builder, self._caller = caller.builder, caller
        self._point = Point(Scope(method, caller.point(), caller.site_number()), 0)
        self.declined: list[Path] = []

    def assume(self, condition: Any) -> None:
        builder, guess = self.builder, self._caller.guess("intrinsic")
        if not builder.is_wrong(guess) and builder.decided(condition) is not False:
            builder.guard(condition, guess)
            return
        holds, fails = builder.fork(condition, 0.9)
        self.declined += [fails] if fails else []
        builder.join([holds] if holds else [], [()])

    def check(self, condition: Any, failure: Exit, *details: Any) -> None:
        self.assume(condition)

    def require(self, condition: Any, remedy: Exit, *details: Any) -> None:
        self.assume(condition)

    def calling_frame(self) -> Any:
        self.declined.append(self.builder.suspend())
        raise DeadEnd

    def known_caller_class(self) -> Any:
        callers = (point.scope.method for point in _callers_of(self._caller.scope))
        method = next((method for method in callers if not method.passes_call_on), None)
        return self.builder.constant_class(method.owner) if method else None

    def site(self) -> Any:
        return self._caller.site()

    def point(self) -> Point:
        return self._point

    def restart(self) -> SideExit:
        return self._caller.restart()

    def handler(self) -> SideExit | None:
        return self._caller.handler()

    def field(self) -> None:
        return None
