"""`Unsafe`'s native memory, and the errors that the library throws when it or a direct buffer has no room."""

import re
from dataclasses import dataclass

from jglass.areas.classes import methods_by_address
from jglass.areas.direct_memory import DirectMemory, Use
from jglass.areas.eras import ERAS
from jglass.areas.handles import Handle, class_of
from jglass.areas.objects import text_of
from jglass.areas.state import running
from jglass.areas.throwing import AreaFull
from jglass.areas.walker import Walker
from jglass.engine.callers import Callers
from jglass.gc.collector import SerialCollector
from jglass.loading.java import Java
from jglass.natives.registry import native
from jglass.options import Options

UNSAFE = "jdk/internal/misc/Unsafe"
_BUFFERS = ("java/nio/DirectByteBuffer", "java/nio/ByteBuffer")
_BITS = "java/nio/Bits"
_REFUSAL = r"(?:Cannot reserve|Unable to allocate) (\d+) bytes"
_CONSTRUCTION_FRAMES = 8


@dataclass(frozen=True)
class UnsafeMemoryNatives:
    memory: DirectMemory
    callers: Callers
    collector: SerialCollector
    java: Java
    walker: Walker
    options: Options

    @native(UNSAFE, "allocateMemory0(J)J")
    def allocate(self, this: Handle, size: int) -> int:
        return self.reallocate(this, 0, size)

    @native(UNSAFE, "reallocateMemory0(JJ)J")
    def reallocate(self, this: Handle, old: int, size: int) -> int:
        use = self._use()
        address = self.memory.allocate(size, use, old)
        if not address and not self.options.disable_explicit_gc:
            # As `Bits` does for a buffer: the room may be held by dead objects whose cleaners have yet to run.
            self.collector.collect("Direct Memory Full")
            while self.java.call_static("java/lang/ref/Reference", "waitForReferenceProcessing()Z"):
                continue
            address = self.memory.allocate(size, use, old)
        return address

    @native(UNSAFE, "freeMemory0(J)V")
    def free(self, this: Handle, address: int) -> None:
        self.memory.free(address)

    def _use(self) -> Use:
        use = Use.RAW
        for klass in self.callers.classes():
            if klass.name in _BUFFERS:
                use = Use.BUFFER
            elif klass.name not in (UNSAFE, "sun/misc/Unsafe"):
                return Use.LIBRARY if klass.loader.trusted else use
        return use

    def replace_refusal(self) -> None:
        """Called as an `OutOfMemoryError` is constructed. If it refuses direct memory, throws the VM's own instead.

        So the failure is observed as any other area's is. The message is as yet only an argument of the constructor.
        """
        rows = self.walker.frames(running.frame, _CONSTRUCTION_FRAMES)
        methods = [methods_by_address[address] for address in rows[::3]]
        depth = next((n for n, each in enumerate(methods) if each.name not in ("fillInStackTrace", "<init>")), None)
        if depth is None or methods[depth].klass.name not in (_BITS, UNSAFE):
            return
        held = (reference for frame in rows[2 : 3 * depth + 3 : 3] for reference in self.walker.references(frame))
        texts = [text_of(Handle(each)) for each in held if class_of(each).name == "java/lang/String"]
        if refusal := next(filter(None, (re.match(_REFUSAL, text) for text in texts)), None):
            message, size = refusal.string, int(refusal[1])
            if methods[depth].klass.name == _BITS:
                raise AreaFull("direct", ERAS[self.options.era].no_room_for_buffer or message, size, "a direct buffer")
            raise AreaFull("direct", message, size, "native memory")
