"""Takes readings of the running VM, for those that watch it."""

import heapq
import math
import time
from collections import Counter, deque
from dataclasses import dataclass, field

from jglass.areas.heap import Space
from jglass.areas.sites import Sites
from jglass.areas.string_pool import StringPool
from jglass.gc.collector import SerialCollector
from jglass.gc.events import Collection, Kind, Outcome
from jglass.natives.monitoring.figures import Figures
from jglass.options import MB
from jglass.threads.scheduler import Scheduler
from jglass.threads.thread import JavaThread
from jglass.vm.readings import Gauge, Line, Reading

_MOST_ROWS = 8
_WINDOW = MB
_SECONDS_BETWEEN_WINDOWS = 0.1
_MEMORY_SECONDS = 2
"""How long allocation counts towards a line's rate: it fades by a factor of e in this time."""


class AllocationEstimate:
    """Reading every object would cost as much as making it, so a window of new ones stands for all since the last."""

    def __init__(self, collector: SerialCollector) -> None:
        self.totals: Counter[int] = Counter()
        """By site."""
        self._collector = collector
        self._counted_tops: dict[Space, int] = {}
        self._uncounted: Counter[Space] = Counter()
        self._last_window = 0.0
        self._skip_to_tops()
        collector.before.append(self._before_collection)
        collector.after.append(lambda collection: self._skip_to_tops())

    def _skip_to_tops(self) -> None:
        self._counted_tops = {space: space.top for space in (self._collector.heap.eden, self._collector.heap.old)}

    def _before_collection(self) -> None:
        heap = self._collector.heap
        if time.monotonic() - self._last_window > _SECONDS_BETWEEN_WINDOWS:
            self.update()
        else:
            self._uncounted[heap.eden] += heap.eden.top - self._counted_tops[heap.eden]
            self._count(heap.old)  # What is born there is large and rare, and no window may miss it.

    def update(self) -> None:
        self._last_window = time.monotonic()
        for space in self._counted_tops:
            self._count(space)

    def _count(self, space: Space) -> None:
        start, self._counted_tops[space] = self._counted_tops[space], space.top
        if start < space.top:
            window = self._collector.census.by_site([(start, min(start + _WINDOW, space.top))])
            allocated = space.top - start + self._uncounted.pop(space, 0)
            seen = sum(count.bytes for count in window.values())
            self.totals.update({site: count.bytes * allocated // seen for site, count in window.items()})


@dataclass
class Sampler:
    """It listens to the collector from the moment that it is made."""

    figures: Figures
    collector: SerialCollector
    scheduler: Scheduler
    string_pool: StringPool
    sites: Sites
    _collections: deque[Collection] = field(init=False, default_factory=lambda: deque(maxlen=_MOST_ROWS))
    _rates: dict[int, float] = field(init=False, default_factory=dict)
    _counted: Counter[int] = field(init=False, default_factory=Counter)
    _counted_at: float = field(init=False, default=0.0)

    def __post_init__(self) -> None:
        self._allocation = AllocationEstimate(self.collector)
        self.collector.after.append(self._note)

    def _note(self, collection: Collection) -> None:
        if collection.outcome is Outcome.DONE:
            self._collections.append(collection)

    def read(self, is_last: bool = False) -> Reading:
        """The last reading ranks lines by all that they allocated, and the others by what they have of late."""
        figures, totals, census = self.figures, self.collector.totals, self.collector.census
        threads = self.scheduler.threads.values()
        deepest = heapq.nlargest(_MOST_ROWS, threads, key=_interest)
        return Reading(
            program=figures.options.target,
            uptime=figures.uptime,
            is_last=is_last,
            areas={name: Gauge(name, use.used, use.committed, use.limit) for name, use in figures.areas().items()},
            class_count=figures.classes.present,
            string_count=len(self.string_pool),
            thread_count=len(threads),
            deepest_stacks=[Gauge(each.name, each.stack.used, each.stack.size, each.stack.size) for each in deepest],
            bytes_by_age=census.latest.bytes_by_age if census.latest else (),
            tenuring_threshold=self.collector.tenuring_threshold,
            young_count=totals.counts[Kind.YOUNG],
            full_count=totals.counts[Kind.FULL],
            paused_seconds=sum(totals.seconds.values()),
            collections=list(self._collections),
            busiest_lines=self._busiest_lines(is_last),
        )

    def _busiest_lines(self, by_total: bool) -> list[Line]:
        self._allocation.update()
        totals, now = self._allocation.totals, self.figures.uptime
        elapsed, self._counted_at = max(now - self._counted_at, 1e-6), now
        # The first readings have less of a past to share the weight with.
        weight = math.expm1(-elapsed / _MEMORY_SECONDS) / math.expm1(-now / _MEMORY_SECONDS)
        for site, total in totals.items():
            rate = (total - self._counted[site]) / elapsed
            self._rates[site] = weight * rate + (1 - weight) * self._rates.get(site, 0)
        self._counted = totals.copy()
        ranked = heapq.nlargest(_MOST_ROWS, totals, key=lambda site: totals[site] if by_total else self._rates[site])
        return [Line(self._place(site), totals[site], int(self._rates[site])) for site in ranked]

    def _place(self, number: int) -> str | None:
        site = self.sites.by_number.get(number)
        return None if site is None else f"{site.file or site.class_name}:{site.line} {site.method_name}"


def _interest(thread: JavaThread) -> tuple[bool, int]:
    """The program's threads come before the JDK's own, and the deepest first."""
    return bool(thread.start_site) or not thread.is_daemon, thread.stack.used
