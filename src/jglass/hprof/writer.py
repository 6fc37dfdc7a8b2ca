"""Writes the records of an hprof file with 8-byte ids."""

import time
from collections.abc import Sequence
from struct import pack
from typing import BinaryIO

from jglass.hprof.format import HEADER, Tag

ID_SIZE = 8
EMPTY_TRACE = 1


class RecordWriter:
    """Names, classes, frames and traces wait for `write_descriptions`: some readers need each kind in one run."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self._symbols: dict[str, int] = {}
        self._frames: dict[tuple[str, str, str | None, int, int], int] = {}
        self._descriptions: dict[Tag, list[bytes]] = {
            tag: [] for tag in (Tag.UTF8, Tag.LOAD_CLASS, Tag.STACK_FRAME, Tag.STACK_TRACE)
        }
        file.write(HEADER + pack(">IQ", ID_SIZE, time.time_ns() // 1_000_000))

    def begin(self, tag: Tag, length: int) -> None:
        self.file.write(pack(">BII", tag, 0, length))

    def record(self, tag: Tag, body: bytes | bytearray | memoryview) -> None:
        self.begin(tag, len(body))
        self.file.write(body)

    def symbol(self, text: str) -> int:
        if text not in self._symbols:
            self._symbols[text] = number = len(self._symbols) + 1
            self._descriptions[Tag.UTF8].append(pack(">Q", number) + text.encode(errors="surrogatepass"))
        return self._symbols[text]

    def load_class(self, class_id: int, name: str) -> int:
        """Gives the class's serial."""
        serial = len(self._descriptions[Tag.LOAD_CLASS]) + 1
        self._descriptions[Tag.LOAD_CLASS].append(pack(">IQIQ", serial, class_id, EMPTY_TRACE, self.symbol(name)))
        return serial

    def frame(self, method: str, descriptor: str, source: str | None, class_serial: int, line: int) -> int:
        key = method, descriptor, source, class_serial, line
        if key not in self._frames:
            self._frames[key] = number = len(self._frames) + 1
            names = map(self.symbol, (method, descriptor, source or "Unknown Source"))
            self._descriptions[Tag.STACK_FRAME].append(pack(">4QIi", number, *names, class_serial, line))
        return self._frames[key]

    def trace(self, serial: int, thread_serial: int, frames: Sequence[int]) -> None:
        self._descriptions[Tag.STACK_TRACE].append(
            pack(f">III{len(frames)}Q", serial, thread_serial, len(frames), *frames)
        )

    def write_descriptions(self) -> None:
        for tag, bodies in self._descriptions.items():
            for body in bodies:
                self.record(tag, body)
