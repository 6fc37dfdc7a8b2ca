"""The heap: one mapping that holds Eden, two survivor spaces and the old generation, sized as HotSpot's Serial heap.

From low addresses to high it is: the handle pool, if there is one; Eden; the survivor spaces; the old
generation; and the permanent generation, if there is one.
"""

from __future__ import annotations

import mmap
from array import array
from ctypes import sizeof
from typing import Protocol

from jglass.areas.handles import access
from jglass.areas.layout import (
    CARD_SHIFT,
    CARD_TABLE,
    HEAP_END,
    REFERENCE_SHIFT,
    SPACES_ADDRESS,
    HandleRecord,
    SpaceRecord,
)
from jglass.areas.state import state
from jglass.codegen import memory
from jglass.codegen.memory import GIB, KIB, MIB, PAGE, align
from jglass.errors import JglassError

SPACE_ALIGNMENT = 64 * KIB
HUGE_PAGE = 2 * MIB
LARGEST_HEAP = 31 * GIB
_SMALLEST_OBJECT = 16
_HANDLE_BATCH = 4096


class HeapSizes(Protocol):
    @property
    def minimum(self) -> int: ...
    @property
    def initial(self) -> int: ...
    @property
    def maximum(self) -> int: ...
    @property
    def young_initial(self) -> int: ...
    @property
    def young_maximum(self) -> int: ...


class odometer:
    """The bytes that have ever been allocated are `offset + state.eden_top`: cheap enough for each thread switch."""

    offset = 0


class Space:
    """A range that fills from `start` up to `top`. Its capacity runs to `end`, which may grow as far as `limit`."""

    def __init__(self, index: int) -> None:
        self.address = SPACES_ADDRESS + index * sizeof(SpaceRecord)
        self.record = SpaceRecord.from_address(self.address)
        self.inline = False
        """Whether Java code allocates here. The top is then `state.eden_top`."""
        self.place(0, 0, 0)

    def place(self, start: int, capacity: int, max_capacity: int) -> None:
        self.start = self.record.start = self.top = start
        self.end = start + capacity
        self.limit = self.record.limit = start + max_capacity

    @property
    def top(self) -> int:
        return state.eden_top if self.inline else self.record.top

    @top.setter
    def top(self, address: int) -> None:
        if self.inline:
            state.eden_top = address
        else:
            self.record.top = address

    @property
    def used(self) -> int:
        return self.top - self.start

    @property
    def free(self) -> int:
        return self.end - self.top

    @property
    def capacity(self) -> int:
        return self.end - self.start

    @property
    def max_capacity(self) -> int:
        return self.limit - self.start

    def take(self, size: int) -> int:
        """The address of `size` zeroed bytes, or 0 if they do not fit."""
        address = self.top
        if address + size > self.end:
            return 0
        self.top = address + size
        if not self.inline:
            odometer.offset += size
        memory.zero(address, size)
        return address

    def resize(self, capacity: int) -> None:
        """As near to `capacity` as the limit allows. What is given up goes back to the OS."""
        end = min(self.start + align(capacity, PAGE), self.limit)
        if end < self.end:
            memory.discard(end, self.end - end)
        self.end = end


class Heap:
    """`permanent` is the most that era `jdk6` may hold in interned strings, and 0 in the other eras."""

    def __init__(
        self, sizes: HeapSizes, survivor_ratio: int = 8, pretenure_size_threshold: int = 0, permanent: int = 0
    ) -> None:
        self.sizes = sizes
        self.survivor_ratio = survivor_ratio
        permanent = align(permanent, SPACE_ALIGNMENT)
        self.start = HEAP_END - permanent - sizes.maximum
        # Enough handles for a heap full of the smallest objects, so that they never run out first.
        pool = (HEAP_END - self.start) // _SMALLEST_OBJECT * sizeof(HandleRecord) + SPACE_ALIGNMENT
        pool = align(pool, SPACE_ALIGNMENT) if access.through_handles else 0
        self._mapping = self.start - pool
        self._map()

        self.eden, self.from_space, self.to_space, self.old, self.permanent, self.handle_pool = map(Space, range(6))
        old_start = self.start + sizes.young_maximum
        self.old.place(old_start, sizes.initial - sizes.young_initial, sizes.maximum - sizes.young_maximum)
        self.permanent.place(self.old.limit, permanent, permanent)
        self.handle_pool.place(self._mapping, pool, pool)
        self.young_size = 0
        self.eden.place(self.start, 0, 0)
        self.resize_young(sizes.young_initial)
        # A program that stays within the first few megabytes of each generation pays for no huge page.
        _prefer_huge_pages(self.start + 2 * HUGE_PAGE, old_start)
        _prefer_huge_pages(old_start + HUGE_PAGE, self.old.limit)

        self.largest_young_object = (pretenure_size_threshold or HEAP_END) - 1
        state.largest_inline_array = self.largest_young_object
        state.free_handle = 0
        self.inline_space = self.eden
        self.allocate_inline_in(self.eden)
        if access.through_handles:
            self.add_handles()

    def _map(self) -> None:
        size = HEAP_END - self._mapping
        if size > LARGEST_HEAP:
            raise JglassError(
                f"the heap needs {size // MIB} MiB, with its handles and permanent generation if it has them, "
                "but 32-bit references reach only 31 GiB; choose a smaller -Xmx"
            )
        for at, length in self._mappings():
            if not memory.reserve(length, at):
                raise JglassError(f"Could not reserve enough space for {self.sizes.maximum // KIB}KB object heap")

    def _mappings(self) -> list[tuple[int, int]]:
        cards = CARD_TABLE + (self.start >> CARD_SHIFT) & -PAGE
        return [(self._mapping, HEAP_END - self._mapping), (cards, CARD_TABLE + (HEAP_END >> CARD_SHIFT) - cards)]

    def close(self) -> None:
        """Unmaps the heap, so that the process may make another."""
        for mapping in self._mappings():
            memory.unmap(*mapping)

    @property
    def spaces(self) -> dict[str, Space]:
        """The spaces that hold objects."""
        named = {"eden": self.eden, "from": self.from_space, "to": self.to_space, "old": self.old}
        return named | {"permanent": self.permanent} if self.permanent.capacity else named

    @property
    def young_used(self) -> int:
        return self.eden.used + self.from_space.used + self.to_space.used

    @property
    def used(self) -> int:
        return self.young_used + self.old.used

    @property
    def capacity(self) -> int:
        """`Runtime.totalMemory()`. One survivor space is kept empty, so it does not count."""
        return self.eden.capacity + self.from_space.capacity + self.old.capacity

    @property
    def max_capacity(self) -> int:
        """`Runtime.maxMemory()`."""
        return self.sizes.maximum - self.survivor_size(self.sizes.young_maximum)

    def survivor_size(self, young_size: int) -> int:
        return max(young_size // (self.survivor_ratio + 2) & -SPACE_ALIGNMENT, SPACE_ALIGNMENT)

    def resize_young(self, size: int) -> None:
        """Divides `size` bytes anew. The survivor spaces must be empty, and Eden's objects must still fit."""
        if size < self.young_size:
            memory.discard(self.start + size, self.young_size - size)
        self.young_size = size
        survivor, top = self.survivor_size(size), self.eden.top
        self.eden.place(self.start, size - 2 * survivor, size - 2 * survivor)
        self.eden.top = top
        self.from_space.place(self.eden.end, survivor, survivor)
        self.to_space.place(self.from_space.end, survivor, survivor)

    def swap_survivors(self) -> None:
        self.from_space, self.to_space = self.to_space, self.from_space

    def allocate_inline_in(self, space: Space) -> None:
        """Points Java code's bump allocation at a space: Eden, unless the heap is nearly full."""
        self.stop_inline_allocation()
        odometer.offset += state.eden_top - space.top
        state.eden_top, state.eden_limit = space.top, space.end
        space.inline = True
        self.inline_space = space

    def stop_inline_allocation(self) -> None:
        """Leaves every space's top in its record, where kernels read it."""
        space = self.inline_space
        top = space.top
        space.inline = False
        space.top = top
        state.eden_limit = 0

    def add_handles(self) -> None:
        """Threads fresh handles onto the free list, which must be empty."""
        first = self.handle_pool.take(_HANDLE_BATCH * sizeof(HandleRecord)) >> REFERENCE_SHIFT
        memory.u64[first : first + _HANDLE_BATCH - 1] = array("Q", range(first + 1, first + _HANDLE_BATCH))
        state.free_handle = first
        odometer.offset -= _HANDLE_BATCH * sizeof(HandleRecord)


def _prefer_huge_pages(start: int, end: int) -> None:
    start = align(start, HUGE_PAGE)
    if start < end:
        memory.libc.madvise(start, end - start, mmap.MADV_HUGEPAGE)
