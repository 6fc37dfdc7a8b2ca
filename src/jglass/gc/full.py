"""Runs full collections: mark, plan where each object goes, adjust the roots, and move."""

import ctypes
from itertools import pairwise
from time import perf_counter

from jglass.areas.handles import access
from jglass.areas.heap import Heap, Space
from jglass.areas.layout import CARD_SHIFT, CARD_TABLE
from jglass.codegen.kernels import Kernels
from jglass.gc.records import CollectorRecord
from jglass.gc.sizing import grow_old_to, grow_young_for

Range = tuple[int, int]


class FullCollector:
    def __init__(self, heap: Heap, kernels: Kernels, record: CollectorRecord) -> None:
        self._heap, self._record = heap, record
        self._mark = kernels.function("mark_live_objects")
        self._first_gap = kernels.function("first_gap", 2)
        self._marked_bytes = kernels.function("marked_bytes", 2)
        self._plan_range = kernels.function("plan", 3)
        self._adjust_roots = kernels.function("adjust_roots")
        self._adjust_handles = kernels.function("adjust_handles", 2)
        self._adjust_dense_prefix = kernels.function("adjust_dense_prefix")
        self._compact = kernels.function("compact", 2)
        self._clear_marks = kernels.function("clear_marks", 2)

    def collect(self) -> tuple[float, ...]:
        """Returns the time of each phase."""
        heap = self._heap
        occupied = [(space.start, space.top) for space in heap.spaces.values()]
        times = [perf_counter()]
        self._mark()
        times.append(perf_counter())
        moves = self._plan()
        times.append(perf_counter())
        if access.through_handles:
            self._adjust_handles(heap.handle_pool.start, heap.handle_pool.top)
        else:
            self._adjust_roots()
            self._adjust_dense_prefix()
        times.append(perf_counter())
        for move in moves:
            self._compact(*move)
        for used in occupied:
            self._clear_marks(*used)
        self._settle_spaces()
        times.append(perf_counter())
        return tuple(later - earlier for earlier, later in pairwise(times))

    def _plan(self) -> list[Range]:
        """Everything goes to the old generation while it fits, and the rest fills the young one from its start.

        Returns the ranges to move, in an order in which none lands on objects that have yet to move.
        """
        heap = self._heap
        old, permanent = heap.old, heap.permanent
        self._record.dense_end = old.record.compacted_top = self._first_gap(old.start, old.top)
        permanent.record.compacted_top = permanent.start
        young = [(space.start, space.top) for space in self._young_spaces()]
        moves: list[Range] = []
        self._fill(permanent, [(permanent.start, permanent.top)], moves)
        left = self._fill(old, [(self._record.dense_end, old.top), *young], moves)
        if left:
            for space in (heap.eden, heap.from_space, heap.to_space):
                space.top = space.start
            grow_young_for(heap, sum(self._marked_bytes(*source) for source in left))
        for space in self._young_spaces():
            space.record.compacted_top = space.start
            left = self._fill(space, left, moves)
        return moves

    def _fill(self, destination: Space, sources: list[Range], moves: list[Range]) -> list[Range]:
        """Returns what did not fit."""
        for index, (start, end) in enumerate(sources):
            stop = self._plan_range(start, end, destination.address) if start < end else end
            moves.append((start, stop))
            if stop < end:
                return [(stop, end), *sources[index + 1 :]]
        return []

    def _young_spaces(self) -> list[Space]:
        heap = self._heap
        return sorted((heap.eden, heap.from_space, heap.to_space), key=lambda space: space.start)

    def _settle_spaces(self) -> None:
        heap = self._heap
        for space in (heap.old, heap.permanent):
            _set_cards(space, 0)
        for space in heap.spaces.values():
            space.top = space.record.compacted_top
        grow_old_to(heap, heap.old.top)
        if heap.to_space.used > heap.from_space.used:
            heap.swap_survivors()
        if heap.young_used:  # Any old object might refer to these.
            for space in (heap.old, heap.permanent):
                _set_cards(space, 1)


def _set_cards(space: Space, value: int) -> None:
    if space.used:
        first, last = space.start >> CARD_SHIFT, (space.top - 1) >> CARD_SHIFT
        ctypes.memset(CARD_TABLE + first, value, last - first + 1)
