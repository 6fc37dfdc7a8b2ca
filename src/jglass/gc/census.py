"""Who allocated what is live: a sample by allocation site after each collection, and histograms on demand."""

from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jglass.areas.heap import Heap
from jglass.areas.layout import MAX_SITE
from jglass.codegen import memory
from jglass.codegen.kernels import Kernels
from jglass.gc.events import Collection, Kind
from jglass.gc.records import OLD_TALLY, YOUNG_TALLY
from jglass.gc.tables import Tables
from jglass.gc.young import bytes_by_age

_LONGEST_HISTORY = 128


class Count(NamedTuple):
    objects: int
    bytes: int


class Sample(NamedTuple):
    """What one collection left. After a young one it includes the old objects that died since the last full one."""

    collection: Collection
    bytes_allocated: int
    """Since the VM started: the clock by which a leak grows evenly."""
    bytes_by_age: tuple[int, ...]
    """Of the survivor space, indexed by the number of collections survived. Empty after a full collection."""
    packed_sites: bytes

    @property
    def is_exact(self) -> bool:
        return self.collection.kind is Kind.FULL

    def sites(self) -> dict[int, Count]:
        words = memoryview(self.packed_sites).cast("I")
        rows = zip(words[::3], words[1::3], words[2::3], strict=True)
        return {site: Count(objects, 8 * eighths) for site, objects, eighths in rows}


class _Series:
    """Samples spread evenly over the whole run, and the latest. When it is full, every other one goes."""

    def __init__(self) -> None:
        self.samples: list[Sample] = []
        self._seen = 0
        self.stride = 1

    def add(self, sample: Sample) -> None:
        if self._seen and (self._seen - 1) % self.stride:
            self.samples.pop()
        if len(self.samples) == _LONGEST_HISTORY:
            del self.samples[1::2]
            self.stride *= 2
        self.samples.append(sample)
        self._seen += 1


class Census:
    def __init__(self, heap: Heap, kernels: Kernels, tables: Tables) -> None:
        self._heap = heap
        self._clear_tallies = kernels.function("clear_tallies", 1)
        self._recount_as_young = kernels.function("recount_as_young", 2)
        self._list_tallies = kernels.function("list_tallies", 1)
        self._add_to_histogram = kernels.function("add_to_histogram", 4)
        self._rows = tables.reserve(12 * (MAX_SITE + 1))
        self._series = {kind: _Series() for kind in Kind}
        self.latest: Sample | None = None

    @property
    def history(self) -> list[Sample]:
        """Oldest first. Young and full collections are thinned apart, so the few exact samples are kept."""
        samples = (sample for series in self._series.values() for sample in series.samples)
        return sorted(samples, key=lambda sample: sample.collection.id)

    @property
    def is_thinned(self) -> bool:
        return any(series.stride > 1 for series in self._series.values())

    def begin(self, kind: Kind) -> None:
        self._clear_tallies(YOUNG_TALLY)
        if kind is Kind.FULL:
            self._clear_tallies(OLD_TALLY)

    def finish(self, collection: Collection, bytes_allocated: int) -> None:
        heap, is_full = self._heap, collection.kind is Kind.FULL
        if is_full:
            for space in (heap.eden, heap.from_space, heap.to_space):
                self._recount_as_young(space.start, space.top)
        sites = memory.u8[self._rows : self._list_tallies(self._rows)].tobytes()
        self.latest = Sample(collection, bytes_allocated, () if is_full else tuple(bytes_by_age), sites)
        self._series[collection.kind].add(self.latest)

    def histogram(self, ranges: Sequence[tuple[int, int]] = ()) -> dict[tuple[int, int], Count]:
        """Every object now in the heap, by `ClassRecord` and site. Collect fully first to count only the live.

        Given `ranges` of addresses, each from the start of an object, it counts only those that start in them.
        """
        ranges = ranges or [(space.start, space.top) for space in self._heap.spaces.values()]
        rows = 1 << 12
        while True:
            table = array("q", bytes(24 * rows))
            address = table.buffer_info()[0]
            if all(self._add_to_histogram(start, end, address, rows) for start, end in ranges):
                filled = zip(table[::3], table[1::3], table[2::3], strict=True)
                return {(key >> 32, key & MAX_SITE): Count(objects, size) for key, objects, size in filled if key}
            rows *= 4

    def by_class(self) -> dict[int, Count]:
        return _added_up((klass, count) for (klass, _), count in self.histogram().items())

    def by_site(self, ranges: Sequence[tuple[int, int]] = ()) -> dict[int, Count]:
        return _added_up((site, count) for (_, site), count in self.histogram(ranges).items())


def _added_up(counts: Iterator[tuple[int, Count]]) -> dict[int, Count]:
    """Most bytes first."""
    totals: dict[int, Count] = {}
    for key, count in counts:
        objects, size = totals.get(key, (0, 0))
        totals[key] = Count(objects + count.objects, size + count.bytes)
    return dict(sorted(totals.items(), key=lambda item: -item[1].bytes))
