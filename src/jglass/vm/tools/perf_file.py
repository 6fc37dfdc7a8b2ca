"""The file `/tmp/hsperfdata_USER/PID`, in version 2.0 of the format that `jps` and `jstat` map."""

import fcntl
import os
import pwd
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from stat import S_IWGRP, S_IWOTH
from struct import Struct

from jglass.codegen.memory import PAGE, align

Values = Mapping[str, int | str]

_PROLOGUE = Struct("<4s4Biiqii")
"""Magic, byte order, major and minor version, is ready, bytes used, bytes lost, time, first entry, entry count."""
_ENTRY = Struct("<iiic3Bi")
"""Size, the name's offset, the vector's length, type, is supported, unit, variability, the value's offset."""
_LONG = Struct("<q")
_MAGIC, _LITTLE_ENDIAN = b"\xca\xfe\xc0\xc0", 1
_NO_UNIT, _STRING = 1, 5
_CONSTANT, _VARIABLE = 1, 3
_VARIABLE_TEXT_SIZE = 80


class PerfFile:
    """The names of the `variables` are fixed from the start, since a tool reads the list only once."""

    def __init__(self, descriptor: int, constants: Values, variables: Values) -> None:
        self._descriptor = descriptor
        self._offsets: dict[str, int] = {}
        self._data = data = bytearray(_PROLOGUE.size)
        for values, variability in ((constants, _CONSTANT), (variables, _VARIABLE)):
            for name, value in values.items():
                self._append(name, value, variability)
        _PROLOGUE.pack_into(
            data, 0, _MAGIC, _LITTLE_ENDIAN, 2, 0, 1, len(data), 0, 0, _PROLOGUE.size, len(self._offsets)
        )
        data += bytes(-len(data) % PAGE)
        self.update(variables)

    def _append(self, name: str, value: int | str, variability: int) -> None:
        if isinstance(value, int):
            kind, unit, length, data = b"J", _NO_UNIT, 0, _LONG.pack(value)
        else:
            data = (os.fsencode(value) + b"\0").ljust(_VARIABLE_TEXT_SIZE * (variability == _VARIABLE), b"\0")
            kind, unit, length = b"B", _STRING, len(data)
        offset = align(_ENTRY.size + len(name) + 1, 8)
        size, is_supported = align(offset + len(data), 8), name.startswith("java.")
        head = _ENTRY.pack(size, _ENTRY.size, length, kind, is_supported, unit, variability, offset) + name.encode()
        self._offsets[name] = len(self._data) + offset
        self._data += (head.ljust(offset, b"\0") + data).ljust(size, b"\0")

    def update(self, variables: Values) -> None:
        """By a write, where a mapping would crash the VM if the disk were full."""
        for name, value in variables.items():
            at = self._offsets[name]
            if isinstance(value, int):
                _LONG.pack_into(self._data, at, value)
            else:
                text = value.encode()[: _VARIABLE_TEXT_SIZE - 1]
                self._data[at : at + _VARIABLE_TEXT_SIZE] = text.ljust(_VARIABLE_TEXT_SIZE, b"\0")
        with suppress(OSError):
            os.pwrite(self._descriptor, self._data, 0)


@contextmanager
def own_file() -> Iterator[int]:
    """Gives the descriptor of this process's file, and removes the file afterwards. It may raise `OSError`."""
    try:
        path = f"/tmp/hsperfdata_{pwd.getpwuid(os.geteuid()).pw_name}"
    except KeyError:
        raise PermissionError("the user has no name") from None
    with suppress(FileExistsError):
        os.mkdir(path, 0o755)
    folder, name = os.open(path, os.O_DIRECTORY | os.O_NOFOLLOW), str(os.getpid())
    try:
        status = os.fstat(folder)
        if status.st_uid != os.geteuid() or status.st_mode & (S_IWGRP | S_IWOTH):
            raise PermissionError(f"others may write to {path}")
        for other in filter(str.isdecimal, os.listdir(folder)):
            if other == name or not os.path.exists(f"/proc/{other}"):
                _remove_unless_locked(other, folder)
        descriptor = os.open(name, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder)
    finally:
        os.close(folder)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield descriptor
    finally:
        with suppress(OSError):
            os.unlink(f"{path}/{name}")
        os.close(descriptor)


def _remove_unless_locked(name: str, folder: int) -> None:
    """What a killed VM left. A live one holds a lock, as HotSpot does, for a container may hide its process."""
    with suppress(OSError), ExitStack() as closing:
        descriptor = os.open(name, os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        closing.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        os.unlink(name, dir_fd=folder)
