"""RMI asks for a full collection when there has been none for a while, to release remote objects."""

import time
from dataclasses import dataclass

from jglass.areas.log import Log
from jglass.gc.collector import SerialCollector
from jglass.gc.events import Kind
from jglass.natives.registry import native


@dataclass(frozen=True)
class RmiNatives:
    collector: SerialCollector
    log: Log

    @native("sun/rmi/transport/GC", "maxObjectInspectionAge()J")
    def millis_since_full_collection(self) -> int:
        last = self.collector.totals.last.get(Kind.FULL)
        return int(1000 * (time.perf_counter() - (last.start + last.duration if last else self.log.started)))
