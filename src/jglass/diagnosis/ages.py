"""When each live object became part of the heap's growth, from the census and the order of addresses.

A line's *floor* at a collection is the least that it had live then or at any later one. Garbage that a young
collection left, and objects that only replace others, never raise a floor. The collector keeps objects in the order
of their birth, so a line's Nth live byte was added when its floor passed N.
"""

import numpy as np

from jglass.gc.census import Sample
from jglass.hprof.file import Array

_EARLY = 0.7


class Growth:
    def __init__(self, history: list[Sample]) -> None:
        self._tallies = [sample.sites() for sample in history]
        self.allocated = history[-1].bytes_allocated
        self._clock = np.array([0, *(sample.bytes_allocated for sample in history)]) / self.allocated

    def objects(self, site: int) -> int:
        """How many of the line's are live now."""
        return self._tallies[-1][site].objects if site in self._tallies[-1] else 0

    def series(self, site: int) -> Array:
        """The line's bytes after each collection."""
        return np.array([tally[site].bytes if site in tally else 0 for tally in self._tallies])

    def floor(self, site: int) -> Array:
        return np.minimum.accumulate(self.series(site)[::-1])[::-1]

    def is_fixed(self, site: int) -> bool:
        """Whether the line has had as much live as now since before the last part of the run."""
        floor, early = self.floor(site), np.flatnonzero(self._clock[1:] <= _EARLY)
        return bool(len(early) and floor[early[-1]] == floor[-1])

    def births(self, sites: Array, sizes: Array) -> Array:
        """From 0, the start, to 1, now, by the bytes allocated. The objects are given oldest address first."""
        intervals = np.zeros(len(sites), np.int64)
        for members in _groups(sites):
            floor, reached = self.floor(int(sites[members[0]])), np.cumsum(sizes[members])
            intervals[members] = np.searchsorted(floor, np.floor(reached * (floor[-1] / reached[-1])))
        births = np.zeros(len(sites))
        for members in _groups(np.minimum(intervals, len(self._tallies) - 1, out=intervals)):
            interval, reached = intervals[members[0]], np.cumsum(sizes[members])
            start, end = self._clock[interval : interval + 2]
            births[members] = start + (end - start) * reached / reached[-1]
        return births


def _groups(keys: Array) -> list[Array]:
    """The positions of each distinct key, in order."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)
