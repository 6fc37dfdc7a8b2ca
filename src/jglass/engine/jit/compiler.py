"""The policy: what is compiled, in which order, and when code that keeps guessing wrong is replaced."""

from __future__ import annotations

import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jglass.areas import layout
from jglass.areas.classes import Class, Method, methods_by_address
from jglass.areas.layout import CELL_SIZE, FrameRecord, SafepointRecord
from jglass.areas.state import running, state
from jglass.codegen.memory import u32
from jglass.engine.jit.hot_queue import HotQueue, Job
from jglass.engine.jit.messages import METHOD_ENTRY, SMALL_METHOD, Guess, Refusal, Request, Unit
from jglass.options import Options

if TYPE_CHECKING:
    from jglass.engine.jit.backend import Backend
    from jglass.engine.jit.code_cache import Compiled

NEVER = (1 << 31) - 1
INTERPRETED, QUICK, OPTIMIZED = range(3)

_THRESHOLD = 3000
"""Calls and loop turns before a method is queued. The next four are multiples of it."""
_QUICK_THRESHOLD = 5
_LONGEST_COUNTDOWNS = {INTERPRETED: 8, QUICK: 40}
_LONG_CALL = 30
"""A call that has run for this long gets optimised code for the loop that it is in."""
_WORTH_A_PROCESS = 100
"""A program that has interpreted less than this in its hot methods does not start the compiler."""
_GAIN_OVER_QUICK = 0.1
"""What optimising gains for the compiler's time, beside compiling quickly what is still interpreted."""
_GAIN_IF_SMALL = 0.12
"""The same for a small method whose caller is no further than it is: compiling that one will inline it."""
_EXIT_COST = 3000
"""A side exit takes about as long as this many calls or loop turns do in the interpreter."""
_TOO_MANY_EXITS = 20
_BEARABLE_EXITS_PER_SECOND = 300
_MOST_ATTEMPTS = 40


@dataclass(slots=True)
class _History:
    countdown: int
    calls: int = 1
    since_last_call: int = 0


class Compiler:
    """`connect` loads the rest of the compiler, which a short program never pays for."""

    def __init__(self, options: Options, connect: Callable[[], Backend], give_way: Callable[[], None]) -> None:
        self._connect, self._give_way = connect, give_way
        self._in_background = options.background_compilation
        self.threshold = NEVER if options.interpret_only else options.compile_threshold or _THRESHOLD
        self._cold_start: float = 0 if options.compile_threshold else _WORTH_A_PROCESS * _THRESHOLD
        self.enabled = False
        """What runs while the library boots says nothing about the program."""
        self.backend: Backend | None = None
        self.counters: Counter[str] = Counter()
        self._histories: dict[int, _History] = {}
        self._queue = HotQueue()
        self._unavailable: set[Job] = set()
        """Being compiled, or refused."""
        self._attempts: Counter[Job] = Counter()
        self._wrong_guesses: dict[Guess, None] = {}
        self._finished: deque[tuple[Job, int, Unit | Refusal]] = deque()
        self._unloadings = 0
        self._wake: Callable[[], None] = lambda: None

    # Polls.

    def poll_interpreted(self) -> int:
        """May answer with the entry of code that replaces the frame."""
        frame = FrameRecord.from_address(running.frame)
        method = methods_by_address[frame.descriptor]
        bci = (frame.pc - method.record.code) // CELL_SIZE
        if method.record.countdown < 0:
            self._count(method, bci, INTERPRETED)
        self._poll()
        compiled = self.backend and self.backend.entries.get((method.address, bci))
        return compiled.entry if compiled else 0

    def poll_compiled(self) -> bool:
        """Tells a loop of quick code whether to leave for the interpreter, which then enters the optimised loop."""
        assert self.backend and self.backend.cache
        descriptor = u32[running.frame >> 2]
        if unit := self.backend.cache.unit_at(descriptor):
            method, bci = unit.method, u32[(SafepointRecord.from_address(descriptor).scopes >> 2) + 1]
        else:
            method, bci = methods_by_address[descriptor], METHOD_ENTRY
        is_quick = unit is None or unit.unit.is_quick
        if is_quick and method.record.countdown < 0:
            self._count(method, bci, QUICK)
        self._poll()
        if leaves := bool(unit) and is_quick and self._tier(method.address, bci) == OPTIMIZED:
            self._count_down(method, 0)
        return leaves

    def _poll(self) -> None:
        self._install_finished()
        if state.fuel < 0 or state.poll_margin != layout.STACK_MARGIN:
            state.poll_margin = layout.STACK_MARGIN
            self._give_way()

    def _tier(self, method: int, bci: int) -> int:
        compiled = self.backend and self.backend.entries.get((method, bci))
        return (QUICK if compiled.unit.is_quick else OPTIMIZED) if compiled else INTERPRETED

    def _count_down(self, method: Method, count: int) -> None:
        count = method.record.countdown = min(count, NEVER)
        self._histories.setdefault(method.address, _History(count)).countdown = count

    def _count(self, method: Method, bci: int, tier: int) -> None:
        """The method has used up its countdown in code of this tier."""
        record, address, threshold = method.record, method.address, self.threshold
        if threshold == NEVER or record.flags & (layout.METHOD_NATIVE | layout.METHOD_STAYS_INTERPRETED):
            record.countdown = NEVER
            return
        history = self._histories.setdefault(address, _History(threshold))
        spent, was_called = history.countdown + 1, record.calls != history.calls or bci == METHOD_ENTRY
        history.calls, history.since_last_call = record.calls, 0 if was_called else history.since_last_call + spent
        entry_tier, loop_tier = self._tier(address, METHOD_ENTRY), self._tier(address, bci)
        longer = min(max(2 * spent, threshold), _LONGEST_COUNTDOWNS[tier] * threshold)
        self._count_down(method, threshold if loop_tier > tier else longer)
        if history.since_last_call >= _LONG_CALL * threshold and loop_tier != OPTIMIZED:
            self._warm(Job(address, bci, False), spent)
        is_at_entry = bci == (METHOD_ENTRY if tier == QUICK else 0)
        gain: float = spent
        if is_at_entry and self._awaits_inlining(method, tier):
            gain *= _GAIN_IF_SMALL
            if not self._in_background and spent < _LONGEST_COUNTDOWNS[tier] * threshold:
                return  # With no queue to wait in, it waits here.
        if tier == QUICK:
            if entry_tier == QUICK and (was_called or record.calls > 2):
                self._warm(Job(address, METHOD_ENTRY, False), gain)
        elif was_called and record.slot_entry == record.plain_entry:
            self._warm(Job(address, METHOD_ENTRY, True), gain)
        elif (bci or not was_called) and self._tier(address, bci) == INTERPRETED:
            self._warm(Job(address, bci, True), spent)

    def _awaits_inlining(self, method: Method, tier: int) -> bool:
        """The method has just been called, so the top frame is an interpreter's."""
        if not method.info.code or len(method.info.code.bytecode) > SMALL_METHOD:
            return False
        caller = running.frame - FrameRecord.from_address(running.frame).caller_distance
        compiled = self.backend and self.backend.cache and self.backend.cache.unit_at(u32[caller >> 2])
        return not compiled or (compiled.unit.is_quick and tier == QUICK)

    def _warm(self, job: Job, amount: float) -> None:
        if job in self._unavailable or not self.enabled:
            return
        self._queue.warm(job, amount if job.quick else amount * _GAIN_OVER_QUICK)
        self._cold_start -= amount
        if self._cold_start > 0:
            return
        if not self.backend:
            self.backend = self._connect()
            if self._in_background:
                self._wake = self.backend.run_in_background(self._compile_hottest)
        if self._in_background:
            self._wake()
        else:
            self._compile(job)
            self._install_finished()

    # Compiling. In the background this runs on another OS thread, which touches only the queues.

    def _compile_hottest(self) -> bool:
        if job := self._queue.take_hottest():
            self._compile(job)
        return bool(job)

    def _compile(self, job: Job) -> None:
        assert self.backend
        self._unavailable.add(job)
        unloadings, request = self._unloadings, Request(*job, self._attempts[job], list(self._wrong_guesses), False)
        self._finished.append((job, unloadings, self.backend.compile(request, unloadings)))

    def _install_finished(self) -> None:
        while self._finished:
            assert self.backend
            job, unloadings, outcome = self._finished.popleft()
            self._unavailable.discard(job)
            self._queue.discard(job)
            method = methods_by_address.get(job.method)
            if not method or (unloadings != self._unloadings and (isinstance(outcome, Refusal) or outcome.classes)):
                continue
            if job.quick and self._tier(job.method, job.bci) == OPTIMIZED:
                continue
            self._attempts[job] += 1
            installed = self.backend.install(method, job.bci, outcome)
            if self._attempts[job] >= _MOST_ATTEMPTS or (isinstance(installed, Refusal) and not installed.try_again):
                self._unavailable.add(job)
            if isinstance(installed, Refusal):
                self.counters["refusals"] += 1
            else:
                self._note_installed(installed)

    def _note_installed(self, compiled: Compiled) -> None:
        method, statistics = compiled.method, compiled.unit.statistics
        self.counters.update(
            units=1,
            inlined_methods=statistics.inlined_methods,
            eliminated_allocations=statistics.eliminated_allocations,
            eliminated_locks=statistics.eliminated_locks,
            hoisted_checks=statistics.hoisted_checks,
        )
        self._queue.discard(Job(method.address, compiled.bci, True))
        if compiled.bci != METHOD_ENTRY:
            # The frame that asked for it is about to move into it, by whichever loop.
            quick = compiled.unit.is_quick
            self._queue.discard_all(lambda job: job[::2] == (method.address, quick) and job.bci != METHOD_ENTRY)
            self._come_back_soon(method)
        elif compiled.unit.is_quick:
            self._count_down(method, _QUICK_THRESHOLD * self.threshold)

    def _come_back_soon(self, method: Method) -> None:
        self._count_down(method, min(self.threshold, 500))

    # Side exits.

    def side_exit(self) -> int:
        assert self.backend
        self.counters["side_exits"] += 1
        compiled, guess, answer = self.backend.take_side_exit()
        if guess:
            self._wrong_guesses[guess] = None
            if not compiled.is_retired:
                self._replace(compiled)
        return answer

    def _replace(self, compiled: Compiled) -> None:
        """The old code stays until the new is there, unless leaving it costs more than it gains."""
        assert self.backend
        job = Job(compiled.method.address, compiled.bci, compiled.unit.is_quick)
        now = time.process_time() if self._in_background else 0
        forgiven = (now - compiled.last_exit) * _BEARABLE_EXITS_PER_SECOND
        is_first, compiled.last_exit = not compiled.recent_exits, now
        compiled.recent_exits = max(compiled.recent_exits - forgiven, 0) + 1
        is_last_attempt = self._attempts[job] >= _MOST_ATTEMPTS
        if compiled.recent_exits >= _TOO_MANY_EXITS or not (self._in_background or is_last_attempt):
            # It climbs the tiers again, so that quick code finds what else has changed at little cost.
            self.backend.retire(compiled)
            self._queue.discard(job._replace(quick=False))
        elif self._in_background and not is_first:
            self._warm(job, _EXIT_COST)
        if compiled.is_retired or compiled.bci != METHOD_ENTRY:
            self._come_back_soon(compiled.method)

    # Class events.

    def loaded(self, klass: Class) -> None:
        pass

    def unloaded(self, classes: Sequence[Class]) -> None:
        self._unloadings += 1
        gone = {method.address for klass in classes for method in klass.methods.values()}
        for address in gone & self._histories.keys():
            del self._histories[address]
        self._queue.discard_all(lambda job: job.method in gone)
        for job in [job for job in self._attempts if job.method in gone]:
            del self._attempts[job]
            self._unavailable.discard(job)
        self._wrong_guesses = {guess: None for guess in self._wrong_guesses if guess[0] not in gone}
        if self.backend:
            self.backend.unloaded(classes)
