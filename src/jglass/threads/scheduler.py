"""Runs Java's threads one at a time, each until it waits or has spent its fuel."""

import heapq
import itertools
import time
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import NoReturn, TypeVar

from greenlet import greenlet

from jglass.areas.heap import odometer
from jglass.areas.stacks import Stack, Stacks
from jglass.areas.state import running, state
from jglass.areas.throwing import Thrown
from jglass.threads.events import Clock, Events
from jglass.threads.thread import JavaThread, Status

T = TypeVar("T")

_SWITCHES_BETWEEN_EVENTS = 64
_PATIENCE = 200
"""The turns for which a thread that has dealt with another is not counted among those that only compute."""
_PATIENCE_FOR_A_START = 10
"""These add up, so a thread is never lost in a crowd that it has started itself."""
_CROWD = 64
_LEAST_FUEL = 1000


class Scheduler:
    """Four queues take turns: new threads, those that deal with others, those that only compute, and urgent ones.

    So thousands that spin do not slow the one that starts them, or the ones that answer a signal.
    """

    def __init__(self, stacks: Stacks, clock: Clock) -> None:
        self.clock, self.events = clock, Events()
        self.threads: dict[int, JavaThread] = {}
        """The live ones, by the address of their record."""
        self.current: JavaThread
        self.started_count = self.peak_count = 0
        self.between_turns: list[Callable[[], None]] = []
        """Called about once a millisecond while Java runs. They must not run Java."""
        self._stacks = stacks
        self._hub = greenlet.getcurrent()
        self._queues = [deque[JavaThread]() for _ in range(4)]
        self._new, self._active, self._computing, self._urgent = self._queues
        self._held: set[JavaThread] = set()
        self._turn = 0
        self._interacted = False
        self._timers: list[tuple[int, int, JavaThread]] = []
        self._serial = itertools.count()
        self._waiting: dict[object, list[JavaThread]] = {}
        self._exit_status: int | None = None
        self._turn_started = 0

    def start(self, stack: Stack, body: Callable[[], None], urgent: bool = False) -> JavaThread:
        thread = self.threads[stack.address] = JavaThread(stack)
        thread.greenlet = greenlet(body, self._hub)
        # What an urgent thread starts is urgent too: a signal's handler, and the shutdown hooks.
        thread.is_urgent = urgent or (bool(running.home) and self.current.is_urgent)
        self._enqueue(thread, self._new)
        if running.home:
            self.current.patience = max(self.current.patience, 0) + _PATIENCE_FOR_A_START
        self._interacted = True
        self.clock.note_start()
        state.fuel = min(state.fuel, self.clock.next_fuel())
        self.started_count += 1
        self.peak_count = max(self.peak_count, len(self.threads))
        return thread

    def run(self) -> int:
        """Until a thread calls `halt`. Gives the exit status."""
        state.fuel = self.clock.next_fuel()
        state.has_real_clock = self.clock.is_real
        for switches in itertools.count():
            if self._exit_status is not None:
                return self._exit_status
            if not switches % _SWITCHES_BETWEEN_EVENTS:
                self._turn += 1
                self._see_to_events(wait=False)
            while not any(self._queues):
                self._see_to_events(wait=True)
            while not self._queues[self._turn % 4]:
                self._turn += 1
            queue = self._queues[self._turn % 4]
            if not self.clock.is_real:
                queue.rotate(-self.clock.choose(len(queue)))
                state.fuel = self.clock.next_fuel()
            self.current = thread = queue.popleft()
            self._interacted = False
            if thread.is_held:
                self._held.add(thread)
                continue
            if thread.stopped_by:
                state.fuel = 0
            thread.stack.activate()
            self._turn_started = time.perf_counter_ns()
            thread.allocated -= odometer.offset + state.eden_top
            thread.greenlet.switch()
            thread.allocated += odometer.offset + state.eden_top
            thread.cpu_time += time.perf_counter_ns() - self._turn_started
            thread.stack.deactivate()
            if thread.greenlet.dead:
                del self.threads[thread.stack.address]
                self._stacks.destroy(thread.stack)
                vars(thread).pop("object")
        raise AssertionError

    def halt(self, status: int) -> NoReturn:
        self._exit_status = status
        self._hub.switch()
        raise AssertionError("a thread ran after the VM halted")

    def cpu_time(self, thread: JavaThread) -> int:
        is_running = running.home == thread.stack.address
        return thread.cpu_time + (time.perf_counter_ns() - self._turn_started if is_running else 0)

    def allocated_bytes(self, thread: JavaThread) -> int:
        return thread.allocated + (odometer.offset + state.eden_top if running.home == thread.stack.address else 0)

    def poll(self) -> None:
        """The running thread's turn is over."""
        self.clock.note_poll()
        thread = self.current
        thread.patience = max(thread.patience, _PATIENCE) if self._interacted else thread.patience - 1
        state.fuel = self._fuel(in_a_crowd=True)  # For a thread that starts or wakes meanwhile.
        self._give_way(self._active if thread.patience > 0 else self._computing)
        state.fuel = self._fuel(in_a_crowd=thread.patience <= 0 and not thread.is_urgent)
        if throwable := self.current.stopped_by:
            self.current.stopped_by = None
            raise Thrown(throwable)

    def _fuel(self, in_a_crowd: bool) -> int:
        """Turns shorten as more threads wait for one, so that a round stays short."""
        fuel, waiting = self.clock.next_fuel(), len(self._new) + len(self._computing)
        return min(fuel, max(fuel * _CROWD // waiting, _LEAST_FUEL)) if in_a_crowd and waiting > _CROWD else fuel

    def _enqueue(self, thread: JavaThread, queue: deque[JavaThread]) -> None:
        (self._urgent if thread.is_urgent else queue).append(thread)

    def hold(self, thread: JavaThread) -> None:
        """Gives the thread no more turns until `release`."""
        thread.is_held = True
        if thread is self.current:
            self._held.add(thread)
            self._hub.switch()

    def release(self, thread: JavaThread) -> None:
        thread.is_held = False
        if thread in self._held:
            self._held.remove(thread)
            self._enqueue(thread, self._active)

    def yield_now(self) -> None:
        self._give_way(self._computing)

    def let_new_threads_run(self) -> None:
        """Gives a turn to each thread that has had none."""
        for _ in range(len(self._new)):
            self._give_way(self._active)

    def _give_way(self, queue: deque[JavaThread]) -> None:
        self._see_to_events(wait=False)
        if any(self._queues):
            self._enqueue(self.current, queue)
            self._turn += 1
            self._hub.switch()
        self._interacted = False

    def _see_to_events(self, wait: bool) -> None:
        for observer in self.between_turns:
            observer()
        timers = self._timers
        while timers and timers[0][2].deadline != timers[0][0]:
            heapq.heappop(timers)
        self.events.dispatch(0 if not wait else self.clock.seconds_until(timers[0][0]) if timers else None)
        if timers:
            if wait and not any(self._queues):
                self.clock.note_idle()
            now = self.clock.peek()
            while timers and timers[0][0] <= now:
                deadline, _, thread = heapq.heappop(timers)
                if thread.deadline == deadline:
                    self.resume(thread)

    def suspend(
        self, status: Status = Status.RUNNABLE, deadline: int | None = None, interruptible: bool = False
    ) -> None:
        """Until `resume`, or until the clock reaches `deadline`. The caller checks why it woke."""
        thread = self.current
        if self._interacted:
            thread.patience = max(thread.patience, _PATIENCE)
        thread.is_suspended, thread.wakes_on_interrupt, thread.deadline = True, interruptible, deadline
        if deadline is not None:
            if len(self._timers) > 4 * len(self.threads) + 64:
                self._timers[:] = sorted(timer for timer in self._timers if timer[2].deadline == timer[0])
            heapq.heappush(self._timers, (deadline, next(self._serial), thread))
        if status is Status.RUNNABLE:
            self._hub.switch()
        else:
            thread.set_status(status)
            self._hub.switch()
            thread.set_status(Status.RUNNABLE)

    def resume(self, thread: JavaThread) -> None:
        if thread.is_suspended:
            thread.is_suspended, thread.deadline = False, None
            self._enqueue(thread, self._active)
            self._interacted = True

    def interrupt(self, thread: JavaThread) -> None:
        thread.has_permit = True
        if thread.wakes_on_interrupt:
            self.resume(thread)

    def wait_for(self, key: object) -> None:
        self._waiting.setdefault(key, []).append(self.current)
        self.suspend()

    def wake(self, key: object) -> None:
        for thread in self._waiting.pop(key, ()):
            self.resume(thread)

    def wait_for_io(self, wanted: Mapping[int, int], deadline: int | None = None) -> None:
        """Until a descriptor has one of its `select.POLL*` events. It may wake early, so the caller tries again."""
        wake = partial(self.resume, self.current)
        for fd, events in wanted.items():
            self.events.watch(fd, events, wake)
        self.suspend(deadline=deadline)
        for fd, events in wanted.items():
            self.events.unwatch(fd, events, wake)

    def run_blocking(self, work: Callable[[], T], always_ends: bool = False) -> T:
        """Runs a call that may block on an OS thread of its own. It must not touch Java objects."""
        if always_ends and not self.clock.is_real:
            return work()  # How far the other threads got meanwhile would differ from run to run.
        import threading
        from concurrent.futures import Future

        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)
            self.events.post(partial(self.wake, future))

        threading.Thread(target=run, daemon=True).start()
        while not future.done():
            self.wait_for(future)
        return future.result()
