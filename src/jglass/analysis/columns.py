"""Arrays with a value for each object, kept as files, and the working arrays that they are computed in."""

import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import DTypeLike

from jglass.hprof.file import Array, map_file, release_pages

if TYPE_CHECKING:
    import mmap

LARGEST_DUMP_IN_MEMORY = 1280 << 20
"""Working arrays take half a dump's size, and at worst all of it. Past this they are files, which can be paged out."""
_SMALL_ARRAY_BYTES = 16 << 20


class Scratch:
    """Hands out zeroed working arrays. Their pages cost nothing until they are touched."""

    def __init__(self, folder: Path, dump_size: int) -> None:
        self._folder = folder
        self._on_disk = dump_size > LARGEST_DUMP_IN_MEMORY

    def zeros(self, length: int, dtype: DTypeLike) -> Array:
        size = length * np.dtype(dtype).itemsize
        if not self._on_disk or size < _SMALL_ARRAY_BYTES:
            return np.zeros(length, dtype)
        with tempfile.TemporaryFile(dir=self._folder) as file:
            if hasattr(os, "posix_fallocate"):  # a full disk is then an error now, and not a signal later
                os.posix_fallocate(file.fileno(), 0, size)
            return np.asarray(np.memmap(file, dtype, "r+", shape=(length,)))

    def pairs(self, length: int, dtype: DTypeLike) -> Array:
        return self.zeros(2 * length, dtype).reshape(length, 2)


class Columns:
    """The columns in one folder. Each is written from start to end, and mapped read-only afterwards."""

    def __init__(self, folder: Path, shapes: dict[str, tuple[str, int]] | None = None) -> None:
        self._folder = folder
        self.shapes = shapes or {}
        """The type and length of each column."""
        self._mappings: dict[str, mmap.mmap] = {}

    def append(self, name: str, values: Array) -> None:
        with (self._folder / name).open("ab") as file:
            file.write(values.data)
        self.shapes[name] = (values.dtype.str, self.shapes.get(name, ("", 0))[1] + len(values))

    def __getitem__(self, name: str) -> Array:
        dtype, length = self.shapes[name]
        if not length:
            return np.frombuffer(b"", dtype)
        if name not in self._mappings:
            self._mappings[name] = map_file(self._folder / name)
        return np.frombuffer(self._mappings[name], dtype, length)

    def read_into(self, name: str, target: Array) -> None:
        """Copies a column without making its own pages resident."""
        dtype, length = self.shapes[name]
        if target.dtype != dtype:
            target[:length] = self[name]
            return
        with (self._folder / name).open("rb") as file:
            file.readinto(target.data)

    def delete(self, name: str) -> None:
        del self.shapes[name]
        self._mappings.pop(name, None)
        (self._folder / name).unlink()

    def release(self, *names: str) -> None:
        """Gives up the resident pages of the named columns, or of all."""
        for name, mapping in list(self._mappings.items()):
            if name in names or not names:
                release_pages(mapping)
