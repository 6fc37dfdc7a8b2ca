"""`--verify-heap`: checks every object, root, frame and card, and names the first that is wrong."""

from jglass.areas.handles import access, classes_by_address
from jglass.areas.heap import Heap, Space
from jglass.areas.layout import CLASS_OFFSET, FRAME_COMPILED
from jglass.areas.state import state
from jglass.codegen import memory
from jglass.codegen.linker import Linker
from jglass.codegen.memory import GIB, u8, u32
from jglass.gc import records
from jglass.gc.tables import Tables, link_kernels

_COMPLAINTS = {
    records.FAULT_CLASS: "has the class word {:#x}, which is no loaded class",
    records.FAULT_SIZE: "has the size {}, which does not fit its space",
    records.FAULT_MARK: "has the collector's bits in its mark word {:#x}",
    records.FAULT_HANDLE: "has the handle {:#x}, which does not lead back to it",
    records.FAULT_REFERENCE: "holds the reference {:#x}, which is no object",
    records.FAULT_CARD: "holds the young reference {:#x}, but its card is clean",
    records.FAULT_CARD_OBJECT: "covers a card whose scan would begin at {:#x}",
}


class HeapCorruptionError(AssertionError):
    """A fault in the VM, or a program's misuse of `Unsafe`."""


class Verifier:
    def __init__(self, heap: Heap, linker: Linker, tables: Tables) -> None:
        kernels = link_kernels(linker, "verifier", ["verification"])
        self._check_objects = kernels.function("check_objects", 3)
        self._check_fields = kernels.function("check_fields", 2)
        self._check_roots = kernels.function("check_roots")
        self._heap, self._bitmap = heap, tables.record.bitmap
        self._record = records.VerifierRecord.from_address(records.VERIFIER_ADDRESS)
        self._record.known_classes = tables.reserve(2 * GIB >> 3)
        self._record.heap_start = heap.start
        self._known: set[int] = set()

    def verify(self, when: str, indexed_tops: dict[Space, int], cards_are_kept: bool) -> None:
        """`indexed_tops` says how far the table of card objects covers each old space."""
        heap, record = self._heap, self._record
        self._learn_classes()
        record.handles_start, record.handles_top = heap.handle_pool.start, heap.handle_pool.top
        record.cards_are_kept, record.fault = cards_are_kept, 0
        spaces = heap.spaces.values()
        for space in spaces:
            self._check_objects(space.start, space.top, indexed_tops.get(space, 0))
        if not record.fault:
            for space in spaces:
                self._check_fields(space.start, space.top)
            self._check_roots()
        for space in spaces:
            memory.zero(self._bitmap + (space.start >> 6), (space.used + 63) >> 6)
        if record.fault:
            raise HeapCorruptionError(f"{when}: {self._holder()} {_COMPLAINTS[record.fault].format(record.value)}")

    def _learn_classes(self) -> None:
        for address in self._known.symmetric_difference(classes_by_address):
            u8[self._record.known_classes + (address >> 3)] ^= 1
        self._known = set(classes_by_address)

    def _holder(self) -> str:
        holder, slot = self._record.holder, self._record.slot
        for name, space in self._heap.spaces.items():
            if space.start <= holder < space.top:
                return f"the {self._class_name(holder)} at {holder:#x} in {name}, at offset {slot - holder},"
        if holder:
            descriptor = u32[holder >> 2]
            kind = "compiled frame of safepoint" if u32[descriptor >> 2] == FRAME_COMPILED else "frame of method"
            return f"the {kind} {descriptor:#x} at {holder:#x}, at offset {slot - holder},"
        if state.roots_start <= slot >> 2 < state.roots_end:
            return f"root slot {slot >> 2:#x}"
        return f"a thread's exception or lock list, or the pending references, at {slot:#x},"

    def _class_name(self, address: int) -> str:
        if self._record.fault in (records.FAULT_CLASS, records.FAULT_HANDLE):
            return "object"
        word = u32[(address + CLASS_OFFSET) >> 2]
        return classes_by_address[u32[(word << 1) + 1] if access.through_handles else word].name
