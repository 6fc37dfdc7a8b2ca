"""The collector's kernels, linked, and the memory beside the heap that they work in."""

from collections.abc import Iterable

from jglass.areas.handles import access
from jglass.areas.heap import Heap
from jglass.areas.layout import CARD_SHIFT, HEAP_END, MAX_SITE
from jglass.areas.walker import WALKER_SOURCES
from jglass.codegen import memory
from jglass.codegen.kernels import Kernels
from jglass.codegen.linker import Linker
from jglass.codegen.memory import MIB, PAGE, align
from jglass.errors import JglassError
from jglass.gc.records import BLOCK_SHIFT, COLLECTOR_ADDRESS, LONG_ARRAY, REGION_SHIFT, TALLIES_SIZE, CollectorRecord

_SOURCES = (*WALKER_SOURCES, "gc/records.py", "gc/kernels/*.py")


def link_kernels(linker: Linker, name: str, modules: Iterable[str]) -> Kernels:
    names = [f"jglass.gc.kernels.{module}" for module in modules]
    return Kernels(linker, name, names, _SOURCES, {"through_handles": access.through_handles})


class Tables:
    """Each is reserved for the worst case, so no kernel checks for room, and costs only the pages that it touches."""

    def __init__(self, heap: Heap) -> None:
        self._heap_start = heap.start
        self._mappings: list[tuple[int, int]] = []
        memory.zero(COLLECTOR_ADDRESS, PAGE - COLLECTOR_ADDRESS % PAGE)
        gc = self.record = CollectorRecord.from_address(COLLECTOR_ADDRESS)
        gc.old_start = heap.old.start
        gc.bitmap = self._along_heap(BLOCK_SHIFT, 8)
        gc.block_targets = self._along_heap(BLOCK_SHIFT, 4)
        gc.region_reach = self._along_heap(REGION_SHIFT, 4)
        gc.card_objects = self._along_heap(CARD_SHIFT, 4)

        size = HEAP_END - heap.start
        # A young collection may push each slot of its generation, and a full one each object of the heap.
        self._stack_size = align(max(2 * heap.sizes.young_maximum, size // 2), PAGE) + 4 * MIB
        gc.stack = gc.stack_top = self.reserve(self._stack_size)
        gc.long_arrays = gc.long_arrays_top = self.reserve(size // (4 * LONG_ARRAY) * 16)
        gc.discovered = gc.discovered_top = self.reserve(size // 4)
        gc.tallies = self.reserve((MAX_SITE + 1) * TALLIES_SIZE)
        gc.site_is_listed = self.reserve(MAX_SITE + 1)
        gc.sites = gc.sites_top = self.reserve((MAX_SITE + 1) * 4)

    def reserve(self, size: int) -> int:
        size = align(size, PAGE) + PAGE
        address = memory.reserve(size)
        if not address:
            raise JglassError(f"cannot reserve {size // MIB} MiB for the collector; is there a limit (ulimit -v)?")
        self._mappings.append((address, size))
        return address

    def _along_heap(self, shift: int, entry_size: int) -> int:
        table = self.reserve(((HEAP_END - self._heap_start) >> shift) * entry_size)
        return table - (self._heap_start >> shift) * entry_size

    def trim(self) -> None:
        """Gives back the pages of a stack that grew deep."""
        memory.discard(self.record.stack + MIB, self._stack_size - MIB)

    def close(self) -> None:
        for mapping in self._mappings:
            memory.unmap(*mapping)
