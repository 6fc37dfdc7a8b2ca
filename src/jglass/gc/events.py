"""What the collector tells its subscribers of each collection, and what it adds up over a run."""

from collections import Counter, defaultdict
from enum import StrEnum
from typing import NamedTuple

ALLOCATION_FAILURE = "Allocation Failure"


class Kind(StrEnum):
    YOUNG = "Young"
    FULL = "Full"


class Outcome(StrEnum):
    DONE = "done"
    ABANDONED = "abandoned"
    """A young collection that did not start, since the old generation was unlikely to hold what it would promote."""
    PROMOTION_FAILED = "promotion failed"


class Usage(NamedTuple):
    used: int
    capacity: int


class Collection(NamedTuple):
    """Sizes are in bytes and times in seconds. A young collection that is not `DONE` is followed by a full one."""

    id: int
    kind: Kind
    cause: str
    outcome: Outcome
    start: float
    """By `time.perf_counter`."""
    duration: float
    user: float
    system: float
    """Processor time."""
    before: dict[str, Usage]
    after: dict[str, Usage]
    """By the names of `Heap.spaces`."""
    phases: tuple[float, ...]
    """The times that a full collection took to mark, plan, adjust the roots and move."""
    references_rewritten: int
    tenuring_threshold: int


def heap_usage(spaces: dict[str, Usage], names: tuple[str, ...] = ("eden", "from", "old")) -> Usage:
    """Several spaces together, as HotSpot adds them up: the spare survivor space does not count."""
    return Usage(sum(spaces[name].used for name in names), sum(spaces[name].capacity for name in names))


class Totals:
    def __init__(self) -> None:
        self.counts: Counter[Kind] = Counter()
        self.seconds: defaultdict[Kind, float] = defaultdict(float)
        self.last: dict[Kind, Collection] = {}
        self.references_rewritten = 0
        self.bytes_freed = 0
        self.peak_used: Counter[str] = Counter()
        """Each space's largest use at the start or end of a collection."""

    def add(self, collection: Collection) -> None:
        self.counts[collection.kind] += 1
        self.seconds[collection.kind] += collection.duration
        self.last[collection.kind] = collection
        self.references_rewritten += collection.references_rewritten
        for name, (before, _) in collection.before.items():
            after = collection.after[name].used
            self.bytes_freed += before - after
            self.peak_used[name] = max(self.peak_used[name], before, after)
