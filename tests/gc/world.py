"""A heap with no VM around it: a few classes, one thread, and allocation as generated code does it."""

from array import array
from ctypes import addressof, sizeof
from functools import cache
from types import SimpleNamespace

from jglass.areas import layout
from jglass.areas.handles import Handle, access, address_of, classes_by_address, read, write
from jglass.areas.heap import Heap
from jglass.areas.layout import ClassRecord, FrameRecord, MethodRecord, ThreadRecord
from jglass.areas.roots import add_root, remove_root
from jglass.areas.state import running, state
from jglass.codegen import memory
from jglass.codegen.arena import Arena
from jglass.codegen.linker import Linker
from jglass.codegen.memory import KIB, MIB, align, u32
from jglass.gc.collector import SerialCollector
from jglass.gc.settings import Settings
from jglass.options import HeapSizes

REFERENT, NEXT, DISCOVERED, TIMESTAMP = 12, 16, 20, 24
STATICS = 32
LOCALS = 4


@cache
def arena():
    return Arena(32 * MIB, executable=True)


def sizes(maximum, initial=None):
    initial = initial or maximum
    return HeapSizes(initial, initial, maximum, initial // 3 & -(64 * KIB), maximum // 3 & -(64 * KIB))


class World:
    def __init__(self, heap_sizes, handles=False, pretenure=0, permanent=0, **settings):
        access.through_handles = handles
        state.referent_offset, state.next_offset, state.discovered_offset = REFERENT, NEXT, DISCOVERED
        state.soft_timestamp_offset, state.statics_offset = TIMESTAMP, STATICS
        self.now = 0.0
        self._roots, self._classes = [], []
        self.node = self.define("Node", layout.SHAPE_INSTANCE, 24, [12, 16])
        self.wide = self.define("Wide", layout.SHAPE_INSTANCE, 56, [12, 28, 44, 52])
        self.bytes = self.define("[B", layout.SHAPE_PRIMITIVE_ARRAY)
        self.objects = self.define("[Object", layout.SHAPE_REFERENCE_ARRAY, element_shift=2)
        self.mirror = self.define("Class", layout.SHAPE_MIRROR, STATICS, [24])
        self.soft, self.weak, self.final, self.phantom = (
            self.define("Reference", shape, 32, [NEXT, DISCOVERED]) for shape in range(layout.SHAPE_SOFT, 8)
        )

        self.method = MethodRecord.from_address(arena().allocate(sizeof(MethodRecord)))
        self.method.frame_kind, self.method.local_slots = layout.FRAME_INTERPRETED, LOCALS
        self.method.klass = self.node.address
        stack = arena().allocate(256)
        self.locals = [stack + 8 * index + 4 for index in range(LOCALS)]
        running.frame, running.home = stack + 8 * LOCALS, arena().allocate(sizeof(ThreadRecord))
        frame = FrameRecord.from_address(running.frame)
        frame.descriptor, frame.top_distance = addressof(self.method), sizeof(FrameRecord)
        self.threads = array("I", [running.home])

        self.heap = Heap(heap_sizes, pretenure_size_threshold=pretenure, permanent=permanent)
        settings = Settings(**{"verify_heap": True} | settings)
        self.collector = SerialCollector(self.heap, Linker(arena()), self.threads, settings, lambda: self.now)
        self.collector.enabled = True
        self.collections = []
        self.collector.after.append(self.collections.append)

    def close(self):
        """Handles that a test still holds must not outlive their heap."""
        for slot in self._roots:
            remove_root(slot)
        memory.zero(4 * state.roots_start, 4 * (state.roots_end - state.roots_start))
        for klass in self._classes:
            classes_by_address.pop(klass.address, None)
        state.pending_references = running.frame = running.home = running.exception = 0
        access.through_handles = False
        self.collector.close()
        self.heap.close()

    def define(self, name, shape, size=0, offsets=(), element_shift=0):
        table = arena().store(array("I", offsets).tobytes())
        address = arena().store(bytes(ClassRecord(shape, size, element_shift, len(offsets), table)))
        klass = SimpleNamespace(name=name, address=address, record=ClassRecord.from_address(address), offsets=offsets)
        classes_by_address[address] = klass
        self._classes.append(klass)
        return klass

    def root(self, reference, link):
        self._roots.append(add_root(reference, link))
        return self._roots[-1]

    def give_mirror(self, klass, mirror, *owned):
        """Makes a class one that can be unloaded. Returns its root slots, the mirror's first."""
        u32[(mirror.address + layout.MIRROR_CLASS_OFFSET) >> 2] = klass.address
        slots = []
        for handle in (mirror, *owned):
            slots.append(self.root(handle.reference, slots[-1] if slots else layout.ROOT_LAST_OF_CLASS))
        klass.record.mirror, klass.record.first_root = 4 * slots[0], slots[-1]
        return slots

    def new(self, klass, length=0, site=0, permanent=False):
        """None if the heap is full. A mirror's `length` is its number of static references."""
        record = klass.record
        is_mirror = record.shape == layout.SHAPE_MIRROR
        size = align((record.instance_size or 16) + (length << (2 if is_mirror else record.element_shift)), 8)
        address = state.eden_top
        has_handle = state.free_handle or not access.through_handles
        if permanent:
            address = self.collector.allocate_permanent(size)
        elif address + size <= state.eden_limit and size <= state.largest_inline_array and has_handle:
            state.eden_top += size
            memory.zero(address, size)
        else:
            address = self.collector.allocate(size)
        if not address:
            return None
        reference, class_word = address >> 3, klass.address
        if access.through_handles:
            reference = class_word = state.free_handle
            state.free_handle = u32[2 * reference]
            u32[2 * reference], u32[2 * reference + 1] = address >> 3, klass.address
        words = address >> 2
        u32[words + 1], u32[words + 2] = site << layout.MARK_SITE_SHIFT, class_word
        if is_mirror:
            u32[words + 4], u32[words + 5] = size, length
        elif length:
            u32[words + 3] = length
        return Handle(reference)

    def reference(self, klass, referent):
        reference = self.new(klass)
        put(reference, REFERENT, referent)
        write(reference.address + TIMESTAMP, "J", self.collector.soft_clock)
        return reference

    def take_pending(self):
        """What the JDK's reference handler does."""
        pending, link = [], Handle(state.pending_references) if state.pending_references else None
        state.pending_references = 0
        while link is not None:
            pending.append(link)
            link = get(link, DISCOVERED)
            put(pending[-1], DISCOVERED, None)
        return pending

    def space_of(self, handle):
        address = address_of(handle.reference)
        return next(name for name, space in self.heap.spaces.items() if space.start <= address < space.top)


def get(holder, offset):
    return read(holder.address + offset, "L")


def put(holder, offset, value):
    write(holder.address + offset, "L", value)
