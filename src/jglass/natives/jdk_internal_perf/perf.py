"""`Perf`: the counters that the library keeps."""

from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.method_area import MethodArea
from jglass.codegen.memory import i64
from jglass.loading.java import Java
from jglass.natives.registry import native
from jglass.threads.events import NANOSECONDS
from jglass.threads.scheduler import Scheduler

PERF = "jdk/internal/perf/Perf"


@dataclass(frozen=True)
class PerfNatives:
    java: Java
    method_area: MethodArea
    scheduler: Scheduler

    @native(PERF, "createLong(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;")
    def create_long(self, this: Handle, name: str, variability: int, units: int, value: int) -> Handle:
        address = self.method_area.arena.allocate(8)
        i64[address >> 3] = value
        return self.java.direct_buffer(address, 8)

    @native(PERF, "createByteArray(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;")
    def create_bytes(self, this: Handle, name: str, variability: int, units: int, value: bytes, size: int) -> Handle:
        return self.java.direct_buffer(self.method_area.arena.store(value[:size].ljust(size, b"\0")), size)

    @native(PERF, "highResCounter()J")
    def counter(self) -> int:
        return self.scheduler.clock.nanos()

    @native(PERF, "highResFrequency()J")
    def frequency(self) -> int:
        return NANOSECONDS
