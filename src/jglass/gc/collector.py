"""The policy: where an allocation goes, which collection runs when it fits nowhere, and when to give up."""

from __future__ import annotations

import os
from array import array
from collections.abc import Callable
from time import perf_counter

from jglass.areas.handles import access
from jglass.areas.heap import Heap
from jglass.areas.state import state
from jglass.codegen.linker import Linker
from jglass.codegen.memory import MIB
from jglass.gc.census import Census
from jglass.gc.events import ALLOCATION_FAILURE, Collection, Kind, Outcome, Totals, Usage
from jglass.gc.full import FullCollector
from jglass.gc.settings import Settings
from jglass.gc.sizing import Sizing, grow_old_to, grow_young_for
from jglass.gc.tables import Tables, link_kernels
from jglass.gc.young import YoungCollector

_NEARLY_NO_ROOM = 10_000
"""HotSpot collects the old generation when it has fewer free bytes than this."""
_FUTILE_FREE_PERCENT = 2
_MOST_FUTILE_COLLECTIONS = 5
_STRESS_CAUSE = "Stress"
_STRESS_COLLECTIONS_PER_FULL = 16


class SerialCollector:
    """`threads` holds the address of each `ThreadRecord`, and `clock` gives the seconds that soft references age by."""

    def __init__(
        self,
        heap: Heap,
        linker: Linker,
        threads: array[int],
        settings: Settings = Settings(),  # noqa: B008
        clock: Callable[[], float] = perf_counter,
    ) -> None:
        self.heap, self.settings = heap, settings
        self.enabled = False
        """Until it is set, allocation fills the heap and nothing is collected."""
        self.before: list[Callable[[], None]] = []
        self.before_full: list[Callable[[], None]] = []
        self.after: list[Callable[[Collection], None]] = []
        """Subscribers may read the heap after a collection that is `DONE`, and may never allocate."""
        self.totals = Totals()
        self.soft_clock = 0
        """`SoftReference.clock`: the milliseconds from the start to the last collection."""

        self._threads, self._clock, self._started = threads, clock, clock()
        self._tables = Tables(heap)
        self._record = self._tables.record
        self._record.unloading = settings.class_unloading
        kernels = link_kernels(linker, "collector", ["young", "marking", "compaction", "census"])
        self._young = YoungCollector(heap, kernels, self._record, settings)
        self._full = FullCollector(heap, kernels, self._record)
        self._sizing = Sizing(heap, settings)
        self.census = Census(heap, kernels, self._tables)
        self._adopt_old_objects = kernels.function("adopt_old_objects", 2)
        self._adopted_tops = {space: space.start for space in (heap.old, heap.permanent)}
        self._verifier = None
        if settings.verify_heap:
            from jglass.gc.verifier import Verifier

            self._verifier = Verifier(heap, linker, self._tables)

        self._next_id = 0
        self._used_after_last = 0
        self._only_full_will_do = False
        """The heap is so full that a young collection would fail, so any space may be allocated in."""
        self._futile_collections = 0
        self._allocations = 0
        self._alarms: dict[object, int] = {}
        self._resume_allocation()

    def close(self) -> None:
        self._tables.close()

    @property
    def bytes_allocated(self) -> int:
        return self.totals.bytes_freed + self.heap.used + self.heap.permanent.used

    @property
    def tenuring_threshold(self) -> int:
        return self._record.tenuring_threshold

    # Allocation.

    def allocate(self, size: int) -> int:
        if self.settings.gc_every:
            self._stress()
        address = self._take(size) or self._collect_and_take(size)
        if access.through_handles and not state.free_handle:
            self.heap.add_handles()
        if self._alarms:
            self._limit_inline_allocation()
        return address

    def set_alarm(self, owner: object, bytes_allocated: int | None) -> None:
        """Java code leaves for the runtime at each allocation that passes this count. None takes the alarm away."""
        if bytes_allocated is None:
            self._alarms.pop(owner, None)
        else:
            self._alarms[owner] = bytes_allocated
        self._limit_inline_allocation()

    def _limit_inline_allocation(self) -> None:
        limit = self.heap.inline_space.end
        if self._alarms:
            limit = min(limit, state.eden_top + max(min(self._alarms.values()) - self.bytes_allocated, 0))
        state.eden_limit = 0 if self.settings.gc_every else limit

    def allocate_permanent(self, size: int) -> int:
        permanent = self.heap.permanent
        if size > permanent.free:
            self.collect("Permanent Generation Full")
        if size > permanent.free and self._record.soft_references_kept:
            self.collect("Last ditch collection", clear_soft_references=True)
        if access.through_handles and not state.free_handle:
            self.heap.add_handles()
        return permanent.take(size)

    def _take(self, size: int) -> int:
        heap = self.heap
        if size > heap.largest_young_object or size > heap.eden.capacity:
            return heap.old.take(size)
        address = heap.eden.take(size)
        if not address and self._only_full_will_do:
            for space in (heap.from_space, heap.old):
                if address := space.take(size):
                    if not self.settings.gc_every:
                        heap.allocate_inline_in(space)
                    break
        return address

    def _grow_and_take(self, size: int) -> int:
        heap = self.heap
        grow_old_to(heap, heap.old.top + size)
        if address := heap.old.take(size):
            return address
        grow_young_for(heap, heap.eden.used + size)
        self._resume_allocation()
        return heap.eden.take(size)

    def _collect_and_take(self, size: int) -> int:
        heap = self.heap
        if not self._may_collect:
            return self._grow_and_take(size)
        if not self._only_full_will_do and size <= heap.largest_young_object:
            old_capacity = heap.old.capacity
            if (
                self._run(Kind.YOUNG, ALLOCATION_FAILURE) is Outcome.DONE
                and heap.old.capacity == old_capacity
                and heap.old.free >= _NEARLY_NO_ROOM
                and (address := heap.eden.take(size))
            ):
                return address
        address = self._collect_fully_and_take(size, clear_soft_references=False)
        if not address and self._record.soft_references_kept:
            address = self._collect_fully_and_take(size, clear_soft_references=True)
        if not address:
            self._futile_collections = 0
        return address

    def _collect_fully_and_take(self, size: int, clear_soft_references: bool) -> int:
        """A slow leak leaves a little less room after each collection, and could go on so for thousands of them."""
        used_before = self._used_after_last
        self._run(Kind.FULL, ALLOCATION_FAILURE, clear_soft_references)
        used, most = self.heap.used, self.heap.max_capacity
        is_futile = used > used_before and (most - used) * 100 < most * _FUTILE_FREE_PERCENT
        self._futile_collections = self._futile_collections + 1 if is_futile else 0
        if self._futile_collections > _MOST_FUTILE_COLLECTIONS:
            return 0
        return self._take(size) or self._grow_and_take(size)

    def _stress(self) -> None:
        self._allocations += 1
        turn, remainder = divmod(self._allocations, self.settings.gc_every)
        if not remainder:
            if turn % _STRESS_COLLECTIONS_PER_FULL:
                self.collect_young(_STRESS_CAUSE)
            else:
                self.collect(_STRESS_CAUSE)

    def _resume_allocation(self) -> None:
        self.heap.allocate_inline_in(self.heap.eden)
        self._limit_inline_allocation()

    # Collection.

    @property
    def _may_collect(self) -> bool:
        return self.enabled and not state.critical_regions

    def collect(self, cause: str, clear_soft_references: bool = False) -> None:
        if self._may_collect:
            self._run(Kind.FULL, cause, clear_soft_references)

    def collect_young(self, cause: str) -> None:
        """And the rest, if that fails."""
        if self._may_collect and (self._only_full_will_do or self._run(Kind.YOUNG, cause) is not Outcome.DONE):
            self._run(Kind.FULL, cause)

    def _run(self, kind: Kind, cause: str, clear_soft_references: bool = False) -> Outcome:
        heap, record = self.heap, self._record
        for observe in self.before:
            observe()
        start, times_before = perf_counter(), os.times()
        if kind is Kind.FULL:
            for prepare in self.before_full:
                prepare()
        self._prepare(clear_soft_references)
        before = self._usage()
        outcome, phases = Outcome.DONE, tuple[float, ...]()
        if kind is Kind.FULL:
            self.census.begin(kind)
            phases = self._full.collect()
            record.promotion_failed = False
            self._sizing.after_full_collection()
            self._tables.trim()
            self._only_full_will_do = heap.young_used > 0 and not self._young.is_worth_trying()
        elif self._young.is_worth_trying():
            self.census.begin(kind)
            outcome = self._young.collect()
        else:
            outcome = Outcome.ABANDONED
        for space in self._adopted_tops:
            self._adopted_tops[space] = space.top
        self._resume_allocation()

        times = os.times()
        collection = Collection(
            id=self._next_id,
            kind=kind,
            cause=cause,
            outcome=outcome,
            start=start,
            duration=perf_counter() - start,
            user=times.user - times_before.user,
            system=times.system - times_before.system,
            before=before,
            after=self._usage(),
            phases=phases,
            references_rewritten=record.references_rewritten,
            tenuring_threshold=record.tenuring_threshold,
        )
        self._finish(collection)
        return outcome

    def _prepare(self, clear_soft_references: bool) -> None:
        heap, record = self.heap, self._record
        heap.stop_inline_allocation()
        record.threads, record.thread_count = self._threads.buffer_info()
        if self._verifier and not record.promotion_failed:
            self._verifier.verify(f"before collection {self._next_id}", self._adopted_tops, not self._only_full_will_do)
        for space, top in self._adopted_tops.items():
            if top < space.top:
                self._adopt_old_objects(top, space.top)
        record.discovering = True
        record.references_rewritten = record.soft_references_kept = 0
        if clear_soft_references:
            record.oldest_soft_timestamp = (1 << 63) - 1
        else:
            free_megabytes = max(heap.max_capacity - self._used_after_last, 0) // MIB
            longest_idle = free_megabytes * self.settings.soft_ref_lru_policy_ms_per_mb
            record.oldest_soft_timestamp = self.soft_clock - longest_idle

    def _finish(self, collection: Collection) -> None:
        self._next_id += 1
        self.totals.add(collection)
        self._limit_inline_allocation()  # Only now is `bytes_allocated` right again.
        if collection.outcome is Outcome.DONE:
            if self._verifier:
                self._verifier.verify(f"after collection {collection.id}", self._adopted_tops, cards_are_kept=True)
            self._used_after_last = self.heap.used
            self.soft_clock = int(1000 * (self._clock() - self._started))
            self.census.finish(collection, self.bytes_allocated)
        for subscriber in self.after:
            subscriber(collection)

    def _usage(self) -> dict[str, Usage]:
        return {name: Usage(space.used, space.capacity) for name, space in self.heap.spaces.items()}
