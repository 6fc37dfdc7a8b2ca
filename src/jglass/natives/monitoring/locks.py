"""What each thread holds and waits for, and the cycles among them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from jglass.areas.classes import Method
from jglass.areas.handles import Handle
from jglass.areas.heap import Heap
from jglass.classfile.flags import ACC_SYNCHRONIZED
from jglass.classfile.opcodes import Op
from jglass.codegen import memory
from jglass.codegen.linker import Linker
from jglass.codegen.memory import PAGE, align, u32, u64
from jglass.gc.tables import link_kernels
from jglass.loading.java import Java
from jglass.threads.lifecycle import Threads
from jglass.threads.monitors import Monitors
from jglass.threads.thread import JavaThread, Status

NO_FRAME = -1
PARKED = (Status.PARKED, Status.TIMED_PARKED)
_OWNABLE, _OWNER = "java/util/concurrent/locks/AbstractOwnableSynchronizer", "exclusiveOwnerThread"
_ONE_BYTE_LOCALS = (Op.ASTORE, Op.ALOAD)
_IMPLIED_LOCALS = (*range(Op.ALOAD_0, Op.ALOAD_3 + 1), *range(Op.ASTORE_0, Op.ASTORE_3 + 1))


@dataclass
class Locks:
    threads: Threads
    monitors: Monitors
    heap: Heap
    linker: Linker
    java: Java

    def awaited(self, thread: JavaThread) -> tuple[Handle | None, JavaThread | None]:
        """The monitor or the synchronizer that stops a thread, and the thread that owns it."""
        if thread.monitor is not None:
            return thread.monitor, self.monitors.owner(thread.monitor)
        blocker = thread.object["parkBlocker"] if thread.status in PARKED else None
        is_ownable = blocker is not None and any(each.name == _OWNABLE for each in blocker.klass.supertypes)
        owner = blocker[_OWNER] if blocker is not None and is_ownable else None
        return blocker, owner and self.threads.of(owner)

    def monitors_held(self, thread: JavaThread, frames: list[tuple[Method, int]]) -> list[tuple[Handle, int]]:
        """Each with the depth of the frame that locked it, innermost first. One that is waited on is included."""
        record = thread.stack.record
        held = [Handle(entry >> 32) for entry in u64[record.locks >> 3 : record.locks_top >> 3]]
        # The list is in the order of locking and names no frames, so each frame takes as many as its code holds.
        depths = [depth for depth in reversed(range(len(frames))) for _ in range(_locks_at(*frames[depth]))]
        return list(zip(held, depths + [NO_FRAME] * len(held), strict=False))[::-1]

    def synchronizers(self) -> list[tuple[Handle, JavaThread | None]]:
        """Each lock of `java.util.concurrent` that is held, with its owner. Only a search of the heap finds them."""
        klass = self.java.klass(_OWNABLE)
        size = align(self.heap.used // 4 + PAGE, PAGE)
        found = end = memory.reserve(size)
        for space in self.heap.spaces.values():
            end = self._list_owned(space.start, space.top, klass.address, klass.instance_fields[_OWNER].offset, end)
        locks = [Handle(reference) for reference in u32[found >> 2 : end >> 2]]
        memory.unmap(found, size)
        return [(lock, self.threads.of(lock[_OWNER])) for lock in locks]

    @cached_property
    def _list_owned(self) -> Callable[..., int]:
        return link_kernels(self.linker, "heap search", ["search"]).function("list_owned", 5)

    def deadlocks(self, monitors_only: bool = False) -> list[list[JavaThread]]:
        """In each cycle a thread waits for the next."""
        waits_for = {}
        for thread in self.threads.alive():
            if thread.status is Status.BLOCKED or (thread.status in PARKED and not monitors_only):
                waits_for[thread] = self.awaited(thread)[1]
        cycles = []
        for first in list(waits_for):
            path: list[JavaThread] = []
            step: JavaThread | None = first
            while step in waits_for:
                path.append(step)
                step = waits_for.pop(step)
            if step in path:
                cycles.append(path[path.index(step) :])
        return cycles


def _locks_at(method: Method, bci: int) -> int:
    """A compiler covers each `synchronized` block with a handler that catches everything and unlocks at once."""
    count, code = int(bool(method.access & ACC_SYNCHRONIZED)), method.info.code
    if code is None:
        return count
    for at in {target for start, end, target, caught in code.handlers if start <= bci < end and not caught}:
        while (opcode := code.bytecode[at]) in _ONE_BYTE_LOCALS or opcode in _IMPLIED_LOCALS:
            at += 2 if opcode in _ONE_BYTE_LOCALS else 1
        count += opcode == Op.MONITOREXIT
    return count
