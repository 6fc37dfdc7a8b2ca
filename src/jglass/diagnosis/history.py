"""The use of every area over time, for a report. The collector's census has the rest of the history."""

from collections import Counter
from time import perf_counter

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.diagnosis.failures import area_of
from jglass.diagnosis.results import Area, History, Moment, Pause
from jglass.gc.events import Kind, Usage, heap_usage
from jglass.natives.monitoring.figures import UNDEFINED, Figures
from jglass.vm.machine import Machine

_MOST_MOMENTS = 512
_FIRST_INTERVAL = 0.002
_MOST_LINES = 50


def moment_of(machine: Machine, seconds: float = 0) -> Moment:
    figures = machine.natives.part(Figures)
    areas = figures.areas()
    return Moment(
        seconds=round(seconds, 4),
        allocated=machine.collector.bytes_allocated,
        eden=areas["eden"].used,
        survivor=areas["from"].used + areas["to"].used,
        old=areas["old"].used,
        heap_capacity=figures.total(of_heap=True).committed,
        method_area=areas["method-area"].used,
        code_cache=areas["code-cache"].used,
        stacks=areas["stacks"].used,
        direct=areas["direct"].used,
        classes=figures.classes.present,
        threads=len(machine.scheduler.threads),
    )


def _spaces(spaces: dict[str, Usage]) -> dict[str, int]:
    return {"eden": spaces["eden"].used, "survivor": spaces["from"].used + spaces["to"].used, "old": spaces["old"].used}


def _limits(figures: Figures) -> dict[str, int]:
    areas = figures.areas()
    limits = {name.replace("-", "_"): areas[name].maximum for name in ("method-area", "code-cache", "direct")}
    limits["heap"] = figures.total(of_heap=True).maximum
    return {name: limit for name, limit in limits.items() if limit != UNDEFINED}


class Recorder:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._started = self._due = perf_counter()
        self._interval = _FIRST_INTERVAL
        self._moments: list[Moment] = []
        self._first_error_seconds: float | None = None
        self._errors: Counter[Area] = Counter()
        machine.scheduler.between_turns.append(self._note_if_due)
        machine.collector.after.append(lambda collection: self._note_if_due())
        machine.throwables.observers.append(self._note_error)

    def _note_error(self, error: Throw, throwable: Handle) -> None:
        self._errors[area_of(error)] += 1
        if self._errors.total().bit_count() == 1:
            self._note()
            self._first_error_seconds = self._first_error_seconds or self._moments[-1].seconds

    def _note_if_due(self) -> None:
        if perf_counter() >= self._due:
            self._note()

    def _note(self) -> None:
        if len(self._moments) == _MOST_MOMENTS:
            del self._moments[1::2]
            self._interval = 2 * (perf_counter() - self._started) / _MOST_MOMENTS
        now = perf_counter()
        self._moments.append(moment_of(self._machine, now - self._started))
        self._due = now + self._interval

    def history(self) -> History:
        self._note()
        collector, sites = self._machine.collector, self._machine.sites.by_number
        samples = collector.census.history
        pauses = [
            Pause(
                round(sample.collection.start - self._started, 4),
                sample.collection.kind.lower(),
                sample.collection.cause,
                round(sample.collection.duration, 6),
                heap_usage(sample.collection.before).used,
                heap_usage(sample.collection.after).used,
                _spaces(sample.collection.before),
                _spaces(sample.collection.after),
                list(sample.bytes_by_age),
            )
            for sample in samples
        ]
        tallies: list[Counter[str]] = [Counter() for _ in samples]
        peaks: Counter[str] = Counter()
        for tally, sample in zip(tallies, samples, strict=True):
            for site, count in sample.sites().items():
                if site in sites:
                    tally[str(sites[site])] += count.bytes
            peaks |= tally
        return History(
            seconds=self._moments[-1].seconds,
            young_collections=collector.totals.counts[Kind.YOUNG],
            full_collections=collector.totals.counts[Kind.FULL],
            pause_seconds=round(sum(collector.totals.seconds.values()), 6),
            moments=self._moments,
            pauses=pauses,
            live_bytes={line: [tally[line] for tally in tallies] for line, _ in peaks.most_common(_MOST_LINES)},
            errors=dict(self._errors),
            limits=_limits(self._machine.natives.part(Figures)),
            first_error_seconds=self._first_error_seconds,
            is_thinned=collector.census.is_thinned,
        )
