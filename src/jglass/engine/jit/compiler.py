"""The policy: what is compiled, in which order, and when code that keeps guessing wrong is replaced."""

from __future__ import annotations

import math
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jglass.areas import layout
from jglass.areas.classes import Class, Method, methods_by_address
from jglass.areas.layout import CELL_SIZE, FrameRecord
from jglass.areas.state import running, state
from jglass.codegen.memory import u32
from jglass.engine.jit.messages import METHOD_ENTRY, Guess, Refusal, Request, Unit
from jglass.options import Options

if TYPE_CHECKING:
    from jglass.engine.jit.backend import Backend
    from jglass.engine.jit.code_cache import Compiled

Key = tuple[int, int]
"""A method, and `METHOD_ENTRY` or the bytecode index of a loop."""

NEVER = (1 << 31) - 1
_THRESHOLD = 5000
"""Calls and loop turns before a method is queued."""
_LONGEST_COUNTDOWN = 40_000
_QUICK_THRESHOLD = 400_000
"""The same for quick code, which is then queued to be optimised."""
_GAIN_OVER_QUICK = 0.03
"""What that gains for the compiler's time, beside compiling a method that is still interpreted."""
_LONG_CALL = 30
"""A method with more loop turns than this for each call is optimised at once."""
_WORTH_A_PROCESS = 300_000
"""A program that has interpreted less than this in its hot methods does not start the compiler."""
_COOLING_SECONDS = 0.5
_EXIT_COST = 3000
"""A side exit takes about as long as this many calls or loop turns do in the interpreter."""
_EXITS_BEFORE_RETIRING = 200
_COMPILATIONS_BEFORE_CAUTION = 6
_MOST_COMPILATIONS = 40


@dataclass(slots=True)
class _History:
    calls: int = 0
    countdown: int = 0
    deserves_the_best: bool = False
    """Otherwise it is compiled quickly first."""


class Compiler:
    """`connect` loads the rest of the compiler, which a short program never pays for."""

    def __init__(self, options: Options, connect: Callable[[], Backend], give_way: Callable[[], None]) -> None:
        self._connect, self._give_way = connect, give_way
        self._in_background = options.background_compilation
        self.threshold = NEVER if options.interpret_only else options.compile_threshold or _THRESHOLD
        self._quick_threshold = 4 * options.compile_threshold if options.compile_threshold else _QUICK_THRESHOLD
        self._cold_start: float = 0 if options.compile_threshold else _WORTH_A_PROCESS
        self.enabled = False
        """What runs while the library boots says nothing about the program."""
        self.backend: Backend | None = None
        self.counters: Counter[str] = Counter()
        self._histories: dict[int, _History] = {}
        self._heat: dict[Key, float] = {}
        """The queue. Each is the logarithm of a count in which recent events weigh more."""
        self._unavailable: set[Key] = set()
        """Being compiled, or refused."""
        self._compilations: Counter[Key] = Counter()
        self._wrong_guesses: dict[Guess, None] = {}
        self._finished: deque[tuple[Key, int, Unit | Refusal]] = deque()
        self._unloadings = 0
        self._wake: Callable[[], None] = lambda: None

    # Polls.

    def poll_interpreted(self) -> int:
        """May answer with the entry of code that replaces the frame."""
        frame = FrameRecord.from_address(running.frame)
        method = methods_by_address[frame.descriptor]
        bci = (frame.pc - method.record.code) // CELL_SIZE
        if method.record.countdown < 0:
            self._count(method, bci)
        self._poll()
        compiled = self.backend and self.backend.entries.get((method.address, bci))
        return compiled.entry if compiled else 0

    def poll_compiled(self) -> None:
        """At a method's entry the top frame is the interpreter's, and in a loop it is the unit's."""
        assert self.backend and self.backend.cache
        descriptor = u32[running.frame >> 2]
        unit = self.backend.cache.unit_at(descriptor)
        method = unit.method if unit else methods_by_address[descriptor]
        if method.record.countdown < 0:
            self._count_compiled(method)
        self._poll()

    def _poll(self) -> None:
        self._install_finished()
        if state.fuel < 0 or state.poll_margin != layout.STACK_MARGIN:
            state.poll_margin = layout.STACK_MARGIN
            self._give_way()

    def _history(self, method: Method) -> _History:
        return self._histories.setdefault(method.address, _History(1, self.threshold))

    def _count(self, method: Method, bci: int) -> None:
        record, entry = method.record, (method.address, METHOD_ENTRY)
        if self.threshold == NEVER or record.flags & layout.METHOD_NATIVE:
            record.countdown = NEVER
            return
        history = self._history(method)
        spent, calls = history.countdown, (record.calls - history.calls) & 0xFFFFFFFF
        entries = self.backend.entries if self.backend else {}
        is_entered_here = (method.address, bci) in entries
        history.calls = record.calls
        history.countdown = record.countdown = (
            self.threshold if is_entered_here else min(2 * spent, max(_LONGEST_COUNTDOWN, spent))
        )
        if calls and entry not in entries and record.slot_entry == record.plain_entry:
            history.deserves_the_best |= spent > _LONG_CALL * calls
            self._warm(entry, spent)
        elif not is_entered_here and (bci or not calls):
            self._warm((method.address, bci), spent)

    def _count_compiled(self, method: Method) -> None:
        assert self.backend
        history, key = self._history(method), (method.address, METHOD_ENTRY)
        spent, compiled = history.countdown, self.backend.entries.get(key)
        history.countdown = method.record.countdown = self._quick_threshold
        if compiled and compiled.unit.is_quick and spent == self._quick_threshold:
            history.deserves_the_best = True
            self._warm(key, spent * _GAIN_OVER_QUICK)

    def _warm(self, key: Key, amount: float) -> None:
        if key in self._unavailable or not self.enabled:
            return
        heat, before = math.log(amount) + time.monotonic() / _COOLING_SECONDS, self._heat.get(key, -math.inf)
        self._heat[key] = max(heat, before) + math.log1p(math.exp(-abs(heat - before)))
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
            self._compile(key)
            self._install_finished()

    # Compiling. In the background this runs on another OS thread, which touches only the queues.

    def _compile_hottest(self) -> bool:
        key = max(self._heat, key=self._heat.get, default=None)  # type: ignore[arg-type]
        if key:
            self._compile(key)
        return bool(key)

    def _compile(self, key: Key) -> None:
        assert self.backend
        self._unavailable.add(key)
        self._heat.pop(key, None)
        unloadings, cautious = self._unloadings, self._compilations[key] >= _COMPILATIONS_BEFORE_CAUTION
        history = self._histories.get(key[0])
        quick = key[1] == METHOD_ENTRY and not (history and history.deserves_the_best)
        outcome = self.backend.compile(Request(*key, quick, cautious, list(self._wrong_guesses), False), unloadings)
        self._finished.append((key, unloadings, outcome))

    def _install_finished(self) -> None:
        while self._finished:
            assert self.backend
            key, unloadings, outcome = self._finished.popleft()
            self._unavailable.discard(key)
            method = methods_by_address.get(key[0])
            if not method or (unloadings != self._unloadings and (isinstance(outcome, Refusal) or outcome.classes)):
                continue
            self._compilations[key] += 1
            installed = self.backend.install(method, key[1], outcome)
            is_refused = isinstance(installed, Refusal)
            if self._compilations[key] >= _MOST_COMPILATIONS or (
                isinstance(installed, Refusal) and not installed.try_again
            ):
                self._unavailable.add(key)
            if is_refused:
                self.counters["refusals"] += 1
                continue
            self._note_installed(installed)  # type: ignore[arg-type]

    def _note_installed(self, compiled: Compiled) -> None:
        address, statistics = compiled.method.address, compiled.unit.statistics
        self.counters.update(
            units=1,
            inlined_methods=statistics.inlined_methods,
            eliminated_allocations=statistics.eliminated_allocations,
            eliminated_locks=statistics.eliminated_locks,
            hoisted_checks=statistics.hoisted_checks,
        )
        self._heat.pop((address, compiled.bci), None)
        if compiled.unit.is_quick:
            self._history(compiled.method).countdown = compiled.method.record.countdown = self._quick_threshold
        if compiled.bci != METHOD_ENTRY:
            # The frame that asked for it is about to leave the interpreter, by whichever loop.
            for key in [key for key in list(self._heat) if key[0] == address and key[1] != METHOD_ENTRY]:
                self._heat.pop(key, None)
            self._come_back_soon(compiled.method)

    def _come_back_soon(self, method: Method) -> None:
        self._history(method).countdown = method.record.countdown = min(self.threshold, 500)

    # Side exits.

    def side_exit(self) -> int:
        assert self.backend
        self.counters["side_exits"] += 1
        compiled, guess, answer = self.backend.take_side_exit()
        compiled.side_exits += 1
        if guess is None or compiled.is_retired:
            return answer
        self._wrong_guesses[guess] = None
        key = compiled.method.address, compiled.bci
        if self._compilations[key] >= _MOST_COMPILATIONS:
            if compiled.side_exits >= _EXITS_BEFORE_RETIRING:
                self.backend.retire(compiled)
        elif not self._in_background:
            self.backend.retire(compiled)
            self._come_back_soon(compiled.method)
        else:
            # The old code stays until the new is there, unless leaving it costs more than it gains.
            if compiled.side_exits >= _EXITS_BEFORE_RETIRING:
                self.backend.retire(compiled)
            if compiled.side_exits > 1:
                self._warm(key, _EXIT_COST)
            self._come_back_soon(compiled.method)
        return answer

    # Class events.

    def loaded(self, klass: Class) -> None:
        pass

    def unloaded(self, classes: Sequence[Class]) -> None:
        self._unloadings += 1
        gone = {method.address for klass in classes for method in klass.methods.values()}
        for address in gone & self._histories.keys():
            del self._histories[address]
        for key in [key for key in (*self._heat, *self._compilations) if key[0] in gone]:
            self._heat.pop(key, None)
            self._compilations.pop(key, None)
            self._unavailable.discard(key)
        self._wrong_guesses = {guess: None for guess in self._wrong_guesses if guess[0] not in gone}
        if self.backend:
            self.backend.unloaded(classes)
