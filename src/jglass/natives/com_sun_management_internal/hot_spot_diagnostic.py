"""`HotSpotDiagnosticMXBean.dumpHeap`."""

from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.natives.heap_dump import HeapDumper
from jglass.natives.registry import native


@dataclass(frozen=True)
class DumpNatives:
    dumper: HeapDumper

    @native("com/sun/management/internal/HotSpotDiagnostic", "dumpHeap0(Ljava/lang/String;Z)V")
    def dump(self, this: Handle, path: str, only_live: bool) -> None:
        try:
            self.dumper.dump(path, collect=only_live)
        except OSError as error:
            raise Throw("java/io/IOException", error.strerror) from None
