"""`java.io.FileOutputStream`."""

import os
from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.natives.java_io._streams import Streams
from jglass.natives.registry import native

OWNER = "java/io/FileOutputStream"


@dataclass(frozen=True)
class FileOutputStreamNatives:
    streams: Streams

    @native(OWNER, "open0(Ljava/lang/String;Z)V")
    def open(self, this: Handle, name: str, append: bool) -> None:
        self.streams.open(this, name, os.O_WRONLY | os.O_CREAT | (os.O_APPEND if append else os.O_TRUNC))

    @native(OWNER, "write(IZ)V")
    def write_byte(self, this: Handle, byte: int) -> None:
        self.streams.write_byte(this, byte)

    @native(OWNER, "writeBytes([BIIZ)V")
    def write(self, this: Handle, array: Handle, offset: int, length: int) -> None:
        self.streams.write(this, array, offset, length)
