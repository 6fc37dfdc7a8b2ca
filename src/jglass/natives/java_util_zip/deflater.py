"""`java.util.zip.Deflater`."""

from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.natives.java_util_zip import _zlib
from jglass.natives.java_util_zip._zlib import WINDOW_BITS, ZlibStreams, element
from jglass.natives.registry import native

OWNER = "java/util/zip/Deflater"
_DEFLATED, _MEMORY_LEVEL = 8, 8


@dataclass(frozen=True)
class DeflaterNatives:
    streams: ZlibStreams

    @native(OWNER, "init(IIZ)J")
    def begin(self, level: int, strategy: int, raw: bool) -> int:
        window = -WINDOW_BITS if raw else WINDOW_BITS
        return self.streams.begin("deflateInit2_", level, _DEFLATED, window, _MEMORY_LEVEL, strategy)

    @native(OWNER, "setDictionaryBuffer(JJI)V")
    def set_dictionary(self, stream: int, dictionary: int, size: int) -> None:
        self.streams.set_dictionary("deflateSetDictionary", stream, dictionary, size)

    @native(OWNER, "setDictionary(J[BII)V")
    def set_dictionary_from_array(self, stream: int, array: Handle, offset: int, size: int) -> None:
        self.set_dictionary(stream, element(array, offset), size)

    @native(OWNER, "deflateBufferBuffer(JJIJIII)J")
    def deflate(
        self, this: Handle, address: int, source: int, size: int, target: int, room: int, flush: int, change: int
    ) -> int:
        """Bit 0 of `change` asks for the strategy in bits 1 and 2, and the level above them."""
        stream = self.streams.open[address]
        if change & 1:
            status = stream.run("deflateParams", source, size, target, room, change >> 3, change >> 1 & 3)
        else:
            status = stream.run("deflate", source, size, target, room, flush)
        if status == _zlib.STREAM_ERROR:
            raise Throw("InternalError", stream.message or "unknown error in checkDeflateStatus")
        return stream.progress(size, room, status == _zlib.STREAM_END, bool(change & 1) and status == _zlib.BUF_ERROR)

    @native(OWNER, "deflateBytesBytes(J[BII[BIIII)J")
    def array_to_array(
        self,
        this: Handle,
        stream: int,
        source: Handle,
        start: int,
        size: int,
        target: Handle,
        at: int,
        room: int,
        flush: int,
        change: int,
    ) -> int:
        return self.deflate(this, stream, element(source, start), size, element(target, at), room, flush, change)

    @native(OWNER, "deflateBytesBuffer(J[BIIJIII)J")
    def array_to_buffer(
        self, this: Handle, stream: int, source: Handle, at: int, size: int, to: int, room: int, flush: int, change: int
    ) -> int:
        return self.deflate(this, stream, element(source, at), size, to, room, flush, change)

    @native(OWNER, "deflateBufferBytes(JJI[BIIII)J")
    def buffer_to_array(
        self, this: Handle, stream: int, source: int, size: int, to: Handle, at: int, room: int, flush: int, change: int
    ) -> int:
        return self.deflate(this, stream, source, size, element(to, at), room, flush, change)

    @native(OWNER, "getAdler(J)I")
    def checksum(self, stream: int) -> int:
        return self.streams.open[stream].adler

    @native(OWNER, "reset(J)V")
    def reset(self, stream: int) -> None:
        self.streams.open[stream].call("deflateReset")

    @native(OWNER, "end(J)V")
    def end(self, stream: int) -> None:
        self.streams.open.pop(stream).call("deflateEnd")
