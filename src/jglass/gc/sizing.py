"""Grows and shrinks the generations, by the rules of HotSpot's Serial collector."""

from jglass.areas.heap import SPACE_ALIGNMENT, Heap
from jglass.codegen.memory import KIB, align
from jglass.gc.settings import Settings

_SMALLEST_STEP = 192 * KIB
_SHRINK_PERCENTS = (0, 10, 40, 100)
"""Of the excess, at each full collection in a row that finds one. A lone `System.gc()` so shrinks nothing."""


def grow_old_to(heap: Heap, address: int) -> None:
    old = heap.old
    if old.end < address <= old.limit:
        old.resize(old.capacity + align(address - old.end, _SMALLEST_STEP))


def grow_young_for(heap: Heap, eden_size: int) -> None:
    """Grows the young generation to its maximum, if it can and if only that gives Eden this size."""
    largest = heap.sizes.young_maximum
    if heap.eden.capacity < eden_size <= largest - 2 * heap.survivor_size(largest) and _survivors_are_empty(heap):
        heap.resize_young(largest)


def _survivors_are_empty(heap: Heap) -> bool:
    return not heap.from_space.used and not heap.to_space.used


class Sizing:
    def __init__(self, heap: Heap, settings: Settings) -> None:
        self._heap, self._settings = heap, settings
        self._old_initial = heap.old.capacity
        self._times_too_large = 0

    def after_full_collection(self) -> None:
        self._resize_old()
        heap, sizes = self._heap, self._heap.sizes
        young = align(heap.old.capacity // self._settings.new_ratio, SPACE_ALIGNMENT)
        young = min(max(young, sizes.young_initial), sizes.young_maximum)
        if _survivors_are_empty(heap) and (young > heap.young_size or (young < heap.young_size and not heap.eden.used)):
            heap.resize_young(young)

    def _resize_old(self) -> None:
        old = self._heap.old
        least = self._capacity_with_free(self._settings.min_heap_free_ratio)
        excess = old.capacity - self._capacity_with_free(self._settings.max_heap_free_ratio)
        if excess > 0:
            excess = excess * _SHRINK_PERCENTS[self._times_too_large] // 100
            self._times_too_large = min(self._times_too_large + 1, len(_SHRINK_PERCENTS) - 1)
            if excess >= _SMALLEST_STEP:
                old.resize(old.capacity - excess)
        else:
            self._times_too_large = 0
            if least - old.capacity >= _SMALLEST_STEP:
                old.resize(least)

    def _capacity_with_free(self, percent: int) -> int:
        old = self._heap.old
        return max(old.used * 100 // (100 - percent), self._old_initial) if percent < 100 else old.max_capacity
