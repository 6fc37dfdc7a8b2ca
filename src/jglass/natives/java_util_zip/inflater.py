"""`java.util.zip.Inflater`."""

from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.natives.java_util_zip import _zlib
from jglass.natives.java_util_zip._zlib import WINDOW_BITS, ZlibStreams, element
from jglass.natives.registry import native

OWNER = "java/util/zip/Inflater"
_SYNC_FLUSH = 2


@dataclass(frozen=True)
class InflaterNatives:
    streams: ZlibStreams

    @native(OWNER, "init(Z)J")
    def begin(self, raw: bool) -> int:
        return self.streams.begin("inflateInit2_", -WINDOW_BITS if raw else WINDOW_BITS)

    @native(OWNER, "setDictionaryBuffer(JJI)V")
    def set_dictionary(self, stream: int, dictionary: int, size: int) -> None:
        self.streams.set_dictionary("inflateSetDictionary", stream, dictionary, size)

    @native(OWNER, "setDictionary(J[BII)V")
    def set_dictionary_from_array(self, stream: int, array: Handle, offset: int, size: int) -> None:
        self.set_dictionary(stream, element(array, offset), size)

    @native(OWNER, "inflateBufferBuffer(JJIJI)J")
    def inflate(self, this: Handle, address: int, source: int, size: int, target: int, room: int) -> int:
        stream = self.streams.open[address]
        status = stream.run("inflate", source, size, target, room, _SYNC_FLUSH)
        if status == _zlib.DATA_ERROR:
            this["inputConsumed"], this["outputConsumed"] = size - stream.avail_in, room - stream.avail_out
            raise Throw("java/util/zip/DataFormatException", stream.message)
        if status == _zlib.STREAM_ERROR:
            raise Throw("InternalError", stream.message)
        return stream.progress(size, room, status == _zlib.STREAM_END, status == _zlib.NEED_DICT)

    @native(OWNER, "inflateBytesBytes(J[BII[BII)J")
    def array_to_array(
        self, this: Handle, stream: int, source: Handle, start: int, size: int, target: Handle, at: int, room: int
    ) -> int:
        return self.inflate(this, stream, element(source, start), size, element(target, at), room)

    @native(OWNER, "inflateBytesBuffer(J[BIIJI)J")
    def array_to_buffer(
        self, this: Handle, stream: int, source: Handle, start: int, size: int, target: int, room: int
    ) -> int:
        return self.inflate(this, stream, element(source, start), size, target, room)

    @native(OWNER, "inflateBufferBytes(JJI[BII)J")
    def buffer_to_array(
        self, this: Handle, stream: int, source: int, size: int, target: Handle, at: int, room: int
    ) -> int:
        return self.inflate(this, stream, source, size, element(target, at), room)

    @native(OWNER, "getAdler(J)I")
    def checksum(self, stream: int) -> int:
        return self.streams.open[stream].adler

    @native(OWNER, "reset(J)V")
    def reset(self, stream: int) -> None:
        self.streams.open[stream].call("inflateReset")

    @native(OWNER, "end(J)V")
    def end(self, stream: int) -> None:
        self.streams.open.pop(stream).call("inflateEnd")
