"""Follows each error from its throw to its fate, and decides which ones are diagnosed.

The evidence must be taken at the throw, while the frames and what they hold exist. The handlers on the stack say
whether the application means to survive the error; if it does, the evidence is only kept in reserve.
"""

import select
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from jglass.areas.handles import Handle
from jglass.areas.objects import text_of
from jglass.areas.state import running
from jglass.areas.throwing import Throw
from jglass.diagnosis.examination import examine, judge_at_sight
from jglass.diagnosis.failures import describe, use_of
from jglass.diagnosis.places import Place, distinct_places, find_catcher
from jglass.diagnosis.results import Area, Diagnosis, Failure, Fate, Judgement, Survived
from jglass.diagnosis.snapshot import Snapshot, failed
from jglass.diagnosis.stack import judge_stack
from jglass.engine.throwables import frames_of
from jglass.threads.thread import JavaThread
from jglass.vm.machine import Machine

_SECONDS_TO_SURFACE = 2.0
"""An error that has ended no thread by now was swallowed."""
_SECONDS_TO_SURVIVE = 5.0
"""A program that runs on for this long after catching an error has survived it."""
_MOST_DIAGNOSES = 8
_SAME_FULLNESS = 0.1
_STILL_FULL = 0.8


class Audience(Protocol):
    def diagnosed(self, diagnosis: Diagnosis) -> None: ...

    def survived(self, errors: list[Survived]) -> None: ...

    def compiling(self) -> None: ...

    def never_injected(self, allocations: int) -> None: ...


@dataclass(eq=False)
class _Incident:
    failure: Failure
    snapshot: Snapshot | None = None
    judgement: Judgement | None = None
    fate: Fate | None = None
    is_told: bool = False


class Incidents:
    """`told` is called for each diagnosis that is made while the program runs."""

    def __init__(self, machine: Machine, audience: Audience, told: Callable[[], None]) -> None:
        self._told = told
        self._machine, self._audience, self._events = machine, audience, machine.scheduler.events
        self._incidents: list[_Incident] = []
        self._caught: Counter[tuple[Area, str, str]] = Counter()
        self._reserve: _Incident | None = None
        """An error that the application caught, in case it does not survive after all."""
        self._last_caught: tuple[Failure, float] | None = None
        self._receivers: dict[_Incident, Callable[[], None]] = {}

    def thrown(self, error: Throw, throwable: Handle) -> None:
        rows = self._machine.walker.frames(running.frame, skip_hidden=True)
        places = distinct_places(rows)
        catcher = find_catcher(places, throwable.klass)
        failure = describe(self._machine, error, places, catcher)
        if catcher and catcher.is_application:
            self._caught[failure.area, failure.error, str(catcher)] += 1
            self._last_caught = failure, time.monotonic()
            if self._caught.total().bit_count() == 1:  # The 1st, 2nd, 4th, 8th...
                self._drop_reserve()
                self._reserve = incident = self._capture(failure, rows)
                self._later(_SECONDS_TO_SURVIVE, lambda: self._drop_reserve() if self._reserve is incident else None)
        elif not self._is_repeat(failure, rows):
            self._open(self._capture(failure, rows))

    def _is_repeat(self, failure: Failure, rows: list[int]) -> bool:
        """One full area fails many requests, in any thread, before it is emptied."""
        for known in self._incidents:
            earlier = known.failure
            if earlier.area != failure.area:
                continue
            if failure.area == "stack":
                cycle = known.judgement.suspects[0].allocated_at if known.judgement else []
                if not {*cycle[:1]}.isdisjoint(map(str, distinct_places(rows))):
                    return True
            elif earlier.line == failure.line or (
                max(earlier.request_bytes, failure.request_bytes) < failure.limit_bytes
                and abs(earlier.used_bytes - failure.used_bytes) <= _SAME_FULLNESS * failure.limit_bytes
            ):
                return True
        return len(self._incidents) >= _MOST_DIAGNOSES

    def _capture(self, failure: Failure, rows: list[int]) -> _Incident:
        if failure.area == "stack":
            return _Incident(failure, judgement=judge_stack(failure, rows))
        if judgement := judge_at_sight(failure):
            return _Incident(failure, judgement=judgement)
        try:
            return _Incident(failure, Snapshot(partial(examine, self._machine, failure.area, failure)))
        except OSError as error:
            return _Incident(failure, judgement=failed(str(error.strerror)))

    def _open(self, incident: _Incident) -> None:
        self._incidents.append(incident)
        if incident.snapshot:
            incident.snapshot.start()
            self._receivers[incident] = receive = partial(self._receive, incident)
            self._events.watch(incident.snapshot.answers, select.POLLIN, receive)
        self._later(_SECONDS_TO_SURFACE, partial(self._settle, incident, _unseen_fate(incident.failure)))

    def _receive(self, incident: _Incident) -> None:
        assert incident.snapshot is not None
        incident.judgement = incident.snapshot.receive()
        if incident.judgement is None:
            self._audience.compiling()
            return
        self._events.unwatch(incident.snapshot.answers, select.POLLIN, self._receivers.pop(incident))
        self._tell(incident)
        incident.snapshot.close()

    def _settle(self, incident: _Incident, fate: Fate) -> None:
        incident.fate = incident.fate or fate
        self._tell(incident)

    def _tell(self, incident: _Incident) -> None:
        if incident.judgement and incident.fate and not incident.is_told:
            incident.is_told = True
            self._told()
            self._audience.diagnosed(_diagnosis(incident))

    def _later(self, seconds: float, action: Callable[[], None]) -> None:
        timer = threading.Timer(seconds, self._events.post, [action])
        timer.daemon = True
        timer.start()

    def _drop_reserve(self) -> None:
        if self._reserve and self._reserve.snapshot:
            self._reserve.snapshot.close()
        self._reserve = None

    def ended_thread(self, thread: JavaThread, error: Handle, is_wrapped: bool) -> None:
        is_stack = error.klass.name == "java/lang/StackOverflowError"
        if not any((each.failure.area == "stack") == is_stack for each in self._incidents):
            if self._last_caught and (self._last_caught[0].area == "stack") == is_stack:
                self._reopen_caught()
            elif not is_stack:
                self._open_refusal(thread, error)
        for incident in self._incidents:
            if (incident.failure.area == "stack") == is_stack:
                self._settle(incident, "wrapped" if is_wrapped else "uncaught")

    def _reopen_caught(self) -> None:
        """The application caught an error, and yet did not survive. If the reserve is gone, what is left must do."""
        assert self._last_caught is not None
        failure, self._last_caught = self._last_caught[0], None
        self._caught[failure.area, failure.error, str(failure.caught_in)] -= 1
        if self._reserve and self._reserve.failure.area == failure.area:
            incident, self._reserve = self._reserve, None
        elif failure.area == "stack":
            incident = _Incident(failure, judgement=failed("its frames are gone"))
        else:
            incident = self._capture(failure, [])
        self._open(incident)

    def _open_refusal(self, thread: JavaThread, error: Handle) -> None:
        """The library throws the error by itself when it would need an array longer than any can be."""
        places = [Place(*each) for each in frames_of(error["backtrace"], error["depth"])]
        if places and places[0].method.klass.loader.trusted and (message := error["detailMessage"]):
            used, limit, _ = use_of(self._machine, "heap")
            line = next((str(place) for place in places if place.is_application), None)
            text = f"java.lang.OutOfMemoryError: {text_of(message)}"
            failure = Failure("heap", text, thread.name, line, places[0].frame.method, 1 << 31, used, limit, "", None)
            self._open(self._capture(failure, []))

    def finish(self, exit_status: int, is_reported: bool) -> tuple[list[Diagnosis], list[Survived]]:
        self._told = lambda: None
        caught_lately = self._last_caught and time.monotonic() - self._last_caught[1] < _SECONDS_TO_SURVIVE
        if exit_status and caught_lately and not self._incidents:
            self._reopen_caught()
        if is_reported and not self._incidents and self._last_caught and self._last_caught[0].area != "stack":
            self._examine_if_still_full(self._last_caught[0])
        self._drop_reserve()
        for incident in self._incidents:
            self._settle(incident, "exited" if exit_status else _unseen_fate(incident.failure))
            while incident.judgement is None:
                self._receive(incident)
        survived = [Survived(*key, count) for key, count in self._caught.most_common() if count]
        self._audience.survived(survived)
        return self.diagnoses(), survived

    def diagnoses(self) -> list[Diagnosis]:
        return [_diagnosis(each) for each in self._incidents if each.is_told]

    def _examine_if_still_full(self, failure: Failure) -> None:
        """Catching the error mends no leak. The terminal has its one line, and the report gets the cause."""
        self._machine.collector.collect("Diagnosis", clear_soft_references=True)
        if use_of(self._machine, failure.area)[0] >= _STILL_FULL * failure.limit_bytes:
            incident, self._reserve = self._reserve or self._capture(failure, []), None
            incident.fate, incident.is_told = "caught", True
            self._open(incident)


def _unseen_fate(failure: Failure) -> Fate:
    """If no handler was waiting for the error itself, one must have caught what it was wrapped in."""
    return "swallowed" if failure.caught_in else "wrapped"


def _diagnosis(incident: _Incident) -> Diagnosis:
    assert incident.judgement is not None
    return Diagnosis(incident.failure.area, incident.judgement, incident.failure, incident.fate)
