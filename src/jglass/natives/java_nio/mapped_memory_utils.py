"""`java.nio.MappedMemoryUtils`, behind `MappedByteBuffer`."""

import ctypes
import mmap
from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.natives.posix import IO_EXCEPTION, Raising, c_call
from jglass.natives.registry import native

OWNER = "java/nio/MappedMemoryUtils"
_MS_SYNC = 4


def _advise(address: int, size: int, advice: str) -> None:
    with Raising(IO_EXCEPTION, f"{{}} (madvise with advise {advice} failed)"):
        c_call("madvise", address, size, getattr(mmap, advice))


@dataclass(frozen=True)
class MappedMemoryNatives:
    @native(OWNER, "isLoaded0(JJJ)Z")
    def is_resident(self, address: int, size: int, pages: int) -> bool:
        residence = ctypes.create_string_buffer(pages + 1)
        with Raising(IO_EXCEPTION, "{} (mincore failed)"):
            c_call("mincore", address, size, residence)
        return all(page & 1 for page in residence.raw[:pages])

    @native(OWNER, "load0(JJ)V")
    def load(self, address: int, size: int) -> None:
        _advise(address, size, "MADV_WILLNEED")

    @native(OWNER, "unload0(JJ)V")
    def unload(self, address: int, size: int) -> None:
        _advise(address, size, "MADV_DONTNEED")

    @native(OWNER, "force0(Ljava/io/FileDescriptor;JJ)V")
    def force(self, file: Handle | None, address: int, size: int) -> None:
        with Raising(IO_EXCEPTION, "{} (msync with parameter MS_SYNC failed)"):
            c_call("msync", address, size, _MS_SYNC)
