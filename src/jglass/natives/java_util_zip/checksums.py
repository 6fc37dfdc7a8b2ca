"""`java.util.zip.CRC32` and `Adler32`."""

from dataclasses import dataclass
from zlib import adler32, crc32

from jglass.areas.handles import Handle
from jglass.codegen.memory import u8
from jglass.natives.registry import native

CRC32, ADLER32 = "java/util/zip/CRC32", "java/util/zip/Adler32"


@dataclass(frozen=True)
class ChecksumNatives:
    @native(CRC32, "update(II)I")
    def crc_of_byte(self, crc: int, byte: int) -> int:
        return crc32(bytes([byte & 0xFF]), crc)

    @native(CRC32, "updateBytes0(I[BII)I")
    def crc_of_array(self, crc: int, array: Handle, offset: int, size: int) -> int:
        return crc32(array.bytes()[offset : offset + size], crc)

    @native(CRC32, "updateByteBuffer0(IJII)I")
    def crc_of_buffer(self, crc: int, address: int, offset: int, size: int) -> int:
        return crc32(u8[address + offset : address + offset + size], crc)

    @native(ADLER32, "update(II)I")
    def adler_of_byte(self, adler: int, byte: int) -> int:
        return adler32(bytes([byte & 0xFF]), adler)

    @native(ADLER32, "updateBytes(I[BII)I")
    def adler_of_array(self, adler: int, array: Handle, offset: int, size: int) -> int:
        return adler32(array.bytes()[offset : offset + size], adler)

    @native(ADLER32, "updateByteBuffer(IJII)I")
    def adler_of_buffer(self, adler: int, address: int, offset: int, size: int) -> int:
        return adler32(u8[address + offset : address + offset + size], adler)
