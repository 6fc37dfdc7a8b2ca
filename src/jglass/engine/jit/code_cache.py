"""The code cache: checks a unit against the heap, links it, and frees it once no frame uses it."""

from __future__ import annotations

import ctypes
from bisect import bisect_right, insort
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from jglass.areas.classes import Class, Method
from jglass.areas.handles import address_of, class_of, classes_by_address
from jglass.areas.layout import ROOT_CAPACITY, ROOT_STRONG, ROOT_WEAK
from jglass.areas.roots import add_root, remove_root
from jglass.areas.walker import Walker
from jglass.codegen import memory
from jglass.codegen.arena import Arena, ArenaFullError
from jglass.codegen.linker import Linked, Linker
from jglass.codegen.memory import u8, u32
from jglass.engine.jit.messages import METHOD_ENTRY, Unit

_SIZES = {"Z": 1, "B": 1, "C": 2, "S": 2, "I": 4, "F": 4, "J": 8, "D": 8}
_RETIRED_PER_SWEEP = 64


@dataclass(eq=False)
class Compiled:
    number: int
    method: Method
    bci: int
    unit: Unit
    linked: Linked
    slots: dict[int, int]
    """The root slot of each constant object."""
    own_slots: list[int]
    classes: set[Class]
    """Those it mentions that could be unloaded."""
    is_retired: bool = False
    recent_exits: float = 0
    last_exit: float = 0
    reported_exits: set[int] = field(default_factory=set)

    @property
    def entry(self) -> int:
        return self.linked.symbols["unit"]


class CodeCache:
    """`top_frames` gives that of each thread."""

    def __init__(
        self, size: int, shared: Linker, stubs: bytes, walker: Walker, top_frames: Callable[[], Iterable[int]]
    ) -> None:
        self.symbols = shared.link_shared(stubs)
        self.arena = Arena(size, executable=True)
        self._linker = Linker(self.arena)
        self._linker.symbols = dict(shared.symbols)
        self._walker, self._top_frames = walker, top_frames
        self.entries: dict[tuple[int, int], Compiled] = {}
        """The units in use, by method and bytecode index."""
        self._starts: list[int] = []
        self._by_start: dict[int, Compiled] = {}
        self._retired: list[Compiled] = []
        self._weakened: list[Compiled] = []
        self._installed = 0

    def start_ticker(self) -> None:
        thread = ctypes.c_ulong()
        memory.libc.pthread_create(ctypes.byref(thread), None, ctypes.c_void_p(self.symbols["ticker"]), None)

    def unit_at(self, address: int) -> Compiled | None:
        if self.arena.start <= address < self.arena.end:
            return self._by_start[self._starts[bisect_right(self._starts, address) - 1]]
        return None

    def install(self, method: Method, bci: int, unit: Unit) -> Compiled | None:
        """None if the heap is not as the compiler read it. Raises `ArenaFullError`."""
        objects = _constant_objects(unit)
        if objects is None:
            return None
        classes = {classes_by_address[address] for address in unit.classes}
        slots = {index: objects[index][1] or add_root(objects[index][0], ROOT_STRONG) for index in unit.roots}
        own_slots = [slot for index, slot in slots.items() if not objects[index][1]]
        own_slots += [add_root(klass.mirror.reference, ROOT_STRONG) for klass in classes]
        try:
            linked = self._link(unit.image, {f"root.{index}": slot << 2 for index, slot in slots.items()})
        except ArenaFullError:
            for slot in own_slots:
                remove_root(slot)
            raise
        self._installed += 1
        compiled = Compiled(
            self._installed, method, bci, unit._replace(image=b"", readings=[]), linked, slots, own_slots, classes
        )
        insort(self._starts, linked.block)
        self._by_start[linked.block] = compiled
        if older := self.entries.get((method.address, bci)):
            self.retire(older)
        self.entries[method.address, bci] = compiled
        if bci == METHOD_ENTRY and unit.takes_slots:
            method.record.slot_entry = compiled.entry
        elif bci == METHOD_ENTRY:
            method.record.register_entry, method.record.slot_entry = compiled.entry, self.symbols["enter_compiled"]
        if len(self._retired) % _RETIRED_PER_SWEEP == _RETIRED_PER_SWEEP - 1:
            self._sweep(self._running())
        return compiled

    def _link(self, image: bytes, imports: dict[str, int]) -> Linked:
        try:
            return self._linker.link(image, imports)
        except ArenaFullError:
            self._sweep(self._running())
            return self._linker.link(image, imports)

    def retire(self, compiled: Compiled) -> None:
        """No call enters it again. Frames that are in it carry on, since every guess of theirs is guarded."""
        if compiled.is_retired:
            return
        compiled.is_retired = True
        self._retired.append(compiled)
        del self.entries[compiled.method.address, compiled.bci]
        if compiled.bci == METHOD_ENTRY:
            record = compiled.method.record
            record.slot_entry, record.register_entry = record.plain_entry, self._linker.symbols["from_registers"]

    def _running(self) -> set[Compiled | None]:
        frames = {frame for top in self._top_frames() for frame in self._walker.frames(top)[2::3]}
        return {self.unit_at(descriptor) for descriptor in {u32[frame >> 2] for frame in frames}}

    def _sweep(self, running: set[Compiled | None]) -> None:
        for compiled in self._retired:
            if compiled not in running:
                self._starts.remove(compiled.linked.block)
                del self._by_start[compiled.linked.block]
                self.arena.free(compiled.linked.block, compiled.linked.size)
                for slot in compiled.own_slots:
                    remove_root(slot)
        self._retired = [compiled for compiled in self._retired if compiled in running]

    # As in HotSpot, a unit keeps classes loaded only while a frame is running it.

    def before_full_collection(self) -> None:
        mortal = [compiled for compiled in self.entries.values() if compiled.classes]
        if mortal or self._retired:
            self._sweep(running := self._running())
            self._weakened = [compiled for compiled in mortal if compiled not in running]
            self._link_roots(ROOT_WEAK)

    def after_full_collection(self) -> None:
        self._link_roots(ROOT_STRONG)
        for compiled in self._weakened:
            if not all(u32[slot] for slot in compiled.own_slots):
                self.retire(compiled)
        self._weakened = []

    def _link_roots(self, link: int) -> None:
        for compiled in self._weakened:
            for slot in compiled.own_slots:
                u32[slot + ROOT_CAPACITY] = link

    def unloaded(self, classes: set[Class]) -> None:
        for compiled in [compiled for compiled in self.entries.values() if not classes.isdisjoint(compiled.classes)]:
            self.retire(compiled)


def _constant_objects(unit: Unit) -> list[tuple[int, int]] | None:
    """Reads again all that the compiler read. Gives each object, and the root slot that it came from, if one."""
    objects: list[tuple[int, int]] = []
    for holder, offset, letter, expected in unit.readings:
        address = offset if holder < 0 else address_of(objects[holder][0]) + offset
        if letter != "L":
            found = int.from_bytes(u8[address : address + _SIZES[letter]], "little")
        elif found := u32[address >> 2]:
            objects.append((found, offset >> 2 if holder < 0 else 0))
            found = class_of(found).address
        if found != expected:
            return None
    return objects if all((objects[a][0] == objects[b][0]) == same for a, b, same in unit.identities) else None
