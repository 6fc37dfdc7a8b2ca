"""Runs young collections, and keeps what one teaches the next: when to tenure, and how much gets promoted."""

from jglass.areas.handles import access
from jglass.areas.heap import Heap
from jglass.codegen import memory
from jglass.codegen.kernels import Kernels
from jglass.gc.events import Outcome
from jglass.gc.records import AGE_COUNT, AGES_ADDRESS, CollectorRecord
from jglass.gc.settings import Settings
from jglass.gc.sizing import grow_old_to

bytes_by_age = memory.i64[AGES_ADDRESS >> 3 : (AGES_ADDRESS >> 3) + AGE_COUNT]


class _PromotionEstimate:
    """A decaying average of the bytes that a collection promotes, padded by three times their deviation."""

    def __init__(self) -> None:
        self._samples = 0
        self._average = self._deviation = self.padded = 0.0

    def add(self, promoted: int) -> None:
        self._samples += 1
        weight = max(1 / self._samples, 0.1)
        self._average += weight * (promoted - self._average)
        if promoted:
            self._deviation += weight * (abs(promoted - self._average) - self._deviation)
        self.padded = self._average + 3 * self._deviation


class YoungCollector:
    def __init__(self, heap: Heap, kernels: Kernels, record: CollectorRecord, settings: Settings) -> None:
        self._heap, self._record, self._settings = heap, record, settings
        self._scan_cards = kernels.function("scan_cards", 2)
        self._scavenge = kernels.function("scavenge")
        self._free_dead_handles = kernels.function("free_dead_handles", 2)
        self._promotion = _PromotionEstimate()
        record.tenuring_threshold = settings.max_tenuring_threshold

    def is_worth_trying(self) -> bool:
        heap = self._heap
        room = heap.old.limit - heap.old.top
        return not heap.to_space.used and (room >= self._promotion.padded or room >= heap.young_used)

    def collect(self) -> Outcome:
        heap, gc = self._heap, self._record
        old, to_space, old_top = heap.old, heap.to_space, heap.old.top
        gc.to_start = gc.to_top = to_space.start
        gc.to_end = to_space.end
        gc.old_top, gc.old_limit = old_top, old.limit
        gc.promotion_failed = False
        memory.zero(AGES_ADDRESS, bytes_by_age.nbytes)

        self._scan_cards(old.start, old_top)
        if heap.permanent.capacity:
            self._scan_cards(heap.permanent.start, heap.permanent.top)
        self._scavenge()

        old.top, to_space.top = gc.old_top, gc.to_top
        grow_old_to(heap, gc.old_top)
        self._promotion.add(gc.old_top - old_top)
        if gc.promotion_failed:
            return Outcome.PROMOTION_FAILED
        for space in (heap.eden, heap.from_space):
            if access.through_handles:
                self._free_dead_handles(space.start, space.top)
            space.top = space.start
        heap.swap_survivors()
        gc.tenuring_threshold = self._next_threshold()
        return Outcome.DONE

    def _next_threshold(self) -> int:
        """The age at which the survivors of that age and younger overfill their share of the survivor space."""
        room = self._heap.from_space.capacity * self._settings.target_survivor_ratio // 100
        highest = self._settings.max_tenuring_threshold
        if self._heap.from_space.used > room:
            for age, size in enumerate(bytes_by_age):
                room -= size
                if room < 0:
                    return min(age, highest)
        return highest
