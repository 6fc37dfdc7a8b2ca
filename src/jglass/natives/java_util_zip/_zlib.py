"""zlib's streams, which work on Java's buffers in place.

Python's `zlib` module wraps the same library, but cannot bound its output or change level in mid-stream.
"""

import ctypes
from ctypes import c_char_p, c_int, c_uint, c_ulong, c_void_p
from dataclasses import dataclass, field

from jglass.areas.handles import Handle
from jglass.areas.layout import ELEMENTS_OFFSET
from jglass.areas.throwing import Throw

OK, STREAM_END, NEED_DICT, STREAM_ERROR, DATA_ERROR, MEM_ERROR, BUF_ERROR = 0, 1, 2, -2, -3, -4, -5
WINDOW_BITS = 15

libz = ctypes.CDLL("libz.so.1")
libz.zlibVersion.restype = c_char_p


class Stream(ctypes.Structure):
    _fields_ = (
        ("next_in", c_void_p),
        ("avail_in", c_uint),
        ("total_in", c_ulong),
        ("next_out", c_void_p),
        ("avail_out", c_uint),
        ("total_out", c_ulong),
        ("msg", c_char_p),
        ("private", c_void_p * 4),
        ("data_type", c_int),
        ("adler", c_ulong),
        ("reserved", c_ulong),
    )

    def run(self, function: str, source: int, size: int, target: int, room: int, *arguments: int) -> int:
        self.next_in, self.avail_in, self.next_out, self.avail_out = source, size, target, room
        return self.call(function, *arguments)

    def call(self, function: str, *arguments: object) -> int:
        status = getattr(libz, function)(ctypes.byref(self), *arguments)
        if status == MEM_ERROR:
            raise Throw("OutOfMemoryError")
        return status

    def progress(self, size: int, room: int, finished: bool, flag: bool) -> int:
        """What a step read and wrote, packed as `Inflater` and `Deflater` expect."""
        return size - self.avail_in | (room - self.avail_out) << 31 | finished << 62 | flag << 63

    @property
    def message(self) -> str | None:
        return self.msg.decode() if self.msg else None


def element(array: Handle, offset: int) -> int:
    return array.address + ELEMENTS_OFFSET + offset


@dataclass(frozen=True)
class ZlibStreams:
    """Java knows a stream by its address."""

    open: dict[int, Stream] = field(init=False, default_factory=dict)

    def begin(self, function: str, *arguments: int) -> int:
        stream = Stream()
        if stream.call(function, *arguments, libz.zlibVersion(), ctypes.sizeof(Stream)) != OK:
            raise Throw("IllegalArgumentException")
        self.open[ctypes.addressof(stream)] = stream
        return ctypes.addressof(stream)

    def set_dictionary(self, function: str, address: int, dictionary: int, size: int) -> None:
        stream = self.open[address]
        if stream.call(function, c_void_p(dictionary), size) != OK:
            raise Throw("IllegalArgumentException", stream.message)
