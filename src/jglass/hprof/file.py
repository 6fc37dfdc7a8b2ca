"""A dump as mapped bytes: its header, its numbers, and the unpacking of gzip."""

import gzip
import mmap
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jglass.errors import JglassError
from jglass.hprof.format import HEADER, LONGEST_RECORD, MAGIC

Array = NDArray[Any]

_FIRST_RECORD = len(HEADER) + 12
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive; unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it first",
    b"\xfd7zXZ": "compressed with xz; unpack it first",
    b"BZh": "compressed with bzip2; unpack it first",
    b"\x7fELF": "a core file; `jhsdb jmap --binaryheap` makes a heap dump of it",
    b"FLR\0": "a Flight Recorder file",
    b"\0\x12portable heap dump": "an OpenJ9 portable heap dump, which jglass does not read",
}


class DamagedDump(JglassError):
    def __init__(self, offset: int, problem: str) -> None:
        super().__init__(f"the dump is damaged at offset {offset} (0x{offset:x}): {problem}")
        self.offset = offset


def map_file(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def release_pages(mapping: mmap.mmap, start: int = 0, end: int | None = None) -> None:
    """Mapped pages count as resident. They stay in the system's cache, and come back when next read."""
    if hasattr(mmap, "MADV_DONTNEED") and start < len(mapping):
        start -= start % (2 << 20)  # the system maps pages around the one that is asked for
        mapping.madvise(mmap.MADV_DONTNEED, start, (len(mapping) if end is None else end) - start)


def check_header(head: bytes) -> int:
    """The size of an id."""
    if not head:
        raise JglassError("the file is empty")
    if not head.startswith(MAGIC[: len(head)]):
        other = next((text for magic, text in _OTHER_FORMATS.items() if head.startswith(magic)), None)
        reason = f"it is {other}" if other else "offset 0 does not hold 'JAVA PROFILE'"
        raise JglassError(f"the file is not an hprof heap dump: {reason}")
    if len(head) < _FIRST_RECORD:
        raise JglassError(f"the dump is truncated at offset {len(head)}, inside its header")
    if head[len(HEADER) - 1] != 0:
        raise DamagedDump(len(MAGIC), "the header names no binary hprof version")
    id_size = int.from_bytes(head[len(HEADER) : len(HEADER) + 4])
    if id_size not in (4, 8):
        raise DamagedDump(len(HEADER), f"ids have 4 or 8 bytes, not {id_size}")
    return id_size


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def unpack_gzip(source: Path, target: Path, advance: Callable[[float], None]) -> bool:
    """Unpacks every member, and tells whether the last one was whole."""
    size = source.stat().st_size
    with source.open("rb") as packed, gzip.GzipFile(fileobj=packed) as stream, target.open("wb") as out:
        try:
            head = stream.read(_FIRST_RECORD)
            check_header(head)
            out.write(head)
            zeros = 0
            while block := stream.read1(1 << 20):
                if block == bytes(len(block)):  # left as a hole in the file, which takes no disk
                    out.truncate(out.seek(len(block), os.SEEK_CUR))
                    zeros += len(block)
                else:
                    out.write(block)
                    zeros = 0
                if zeros > LONGEST_RECORD:
                    raise DamagedDump(packed.tell(), "the gzip data inflates to more zeros than a record can hold")
                advance(packed.tell() / size)
        except EOFError:
            if not out.tell():
                raise JglassError(f"the dump is truncated at offset {size}, inside its header") from None
            return False
        except (zlib.error, gzip.BadGzipFile) as error:
            raise DamagedDump(packed.tell(), f"the gzip data just before is invalid ({error})") from error
    return True


class DumpFile:
    first_record = _FIRST_RECORD

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self.id_size = check_header(file.read(_FIRST_RECORD))
        self.bytes = map_file(path)
        self.data: Array = np.frombuffer(self.bytes, np.uint8)
        self.size = len(self.bytes)

    def number(self, position: int, width: int) -> int:
        return int.from_bytes(self.bytes[position : position + width])

    def id(self, position: int) -> int:
        return self.number(position, self.id_size)

    def numbers(self, positions: Array, width: int) -> Array:
        """The unsigned numbers at many positions. One that a damaged record puts past the end reads as the last."""
        at_every_byte = np.ndarray((self.size - width + 1,), f">u{width}", self.data, strides=(1,))
        return at_every_byte[np.minimum(positions, self.size - width)].astype(np.uint64)

    def ids(self, positions: Array) -> Array:
        return self.numbers(positions, self.id_size)

    def release(self, start: int = 0, end: int | None = None) -> None:
        release_pages(self.bytes, start, end)
