"""The JDK's `lib/modules`: a perfect hash table from `/module/name` to the bytes of a class or resource."""

import mmap
import os
import struct
import zlib

from jglass.classfile import mutf8
from jglass.errors import JglassError

# The image is in the byte order of the machine that it was made for.
_HEADER = struct.Struct("=7I")
_COMPRESSED_HEADER = struct.Struct("=IQQIIB")
_MAGIC = 0xCAFEDADA
_COMPRESSED_MAGIC = 0xCAFEFAFA
_VERSION = 0x0001_0000
_HASH_MULTIPLIER = 0x01000193
_MAX_RESOURCE_SIZE = 2**31 - 1
_signed = struct.Struct("=i").unpack_from
_DAMAGE = (IndexError, ValueError, struct.error, zlib.error)

# Kinds of a location's attributes. The first four are offsets of strings.
_MODULE, _PARENT, _BASE, _EXTENSION, _OFFSET, _COMPRESSED_SIZE, _SIZE = range(1, 8)


class JImage:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = path
        try:
            with open(path, "rb") as file:
                self.mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            magic, version, _, _, self._length, locations_size, strings_size = _HEADER.unpack_from(self.mapping)
        except OSError as error:
            raise JglassError(f"cannot read the JDK's class library {path}: {error.strerror}") from None
        except _DAMAGE:
            raise self._damaged("it is too short") from None
        if magic != _MAGIC:
            raise self._damaged("it is no jimage file for this machine")
        if version != _VERSION:
            raise JglassError(f"{path} is a jimage file of version {version >> 16}.{version & 0xFFFF}, not 1.0")
        self._offsets_at = _HEADER.size + 4 * self._length
        self._locations_at = self._offsets_at + 4 * self._length
        self._strings_at = self._locations_at + locations_size
        self._resources_at = self._strings_at + strings_size
        if not self._length or self._resources_at > len(self.mapping):
            raise self._damaged("its index is cut short")
        self._modules: dict[str, str] = {}

    def find(self, module: str, name: str) -> bytes | None:
        """The resource `name` ("java/lang/Object.class") of `module`."""
        try:
            location = self._locate(mutf8.encode(f"/{module}/{name}"))
            return None if location is None else self._read(location)
        except _DAMAGE:
            raise self._damaged(f"{module}/{name} cannot be read") from None

    def module_of(self, package: str) -> str | None:
        """The module that holds the classes of `package` ("java/lang")."""
        if package not in self._modules:
            listing = None if "." in package else self.find("packages", package.replace("/", "."))
            try:
                holders = [name for is_empty, name in struct.iter_unpack("=II", listing or b"") if not is_empty]
                if not holders:
                    return None
                self._modules[package] = self._string(holders[0]).decode()
            except _DAMAGE:
                raise self._damaged(f"the entry of package {package} cannot be read") from None
        return self._modules[package]

    def _locate(self, path: bytes) -> list[int] | None:
        (redirect,) = _signed(self.mapping, _HEADER.size + 4 * (_hash(path, _HASH_MULTIPLIER) % self._length))
        if not redirect:
            return None
        slot = -1 - redirect if redirect < 0 else _hash(path, redirect) % self._length
        location = self._location(_signed(self.mapping, self._offsets_at + 4 * slot)[0])
        # The hash is perfect only for the names that are present: any other lands on somebody else's entry.
        module, parent, base, extension = map(self._string, location[_MODULE : _EXTENSION + 1])
        found = (module and b"/%b/" % module) + (parent and parent + b"/") + base + (extension and b"." + extension)
        return location if found == path else None

    def _location(self, offset: int) -> list[int]:
        mapping, at = self.mapping, self._locations_at + offset
        attributes = [0] * 8
        while (header := mapping[at]) >= 8:
            start, at = at + 1, at + 2 + (header & 7)
            attributes[header >> 3] = int.from_bytes(mapping[start:at])
        return attributes

    def _string(self, offset: int) -> bytes:
        start = self._strings_at + offset
        end = self.mapping.find(b"\0", start, self._resources_at) if start < self._resources_at else -1
        if end < 0:
            raise ValueError("unterminated string")
        return self.mapping[start:end]

    def _read(self, location: list[int]) -> bytes:
        start = self._resources_at + location[_OFFSET]
        data = self.mapping[start : start + (location[_COMPRESSED_SIZE] or location[_SIZE])]
        if location[_COMPRESSED_SIZE]:
            data = self._decompress(data)
        if len(data) != location[_SIZE]:
            raise ValueError("wrong size")
        return data

    def _decompress(self, data: bytes) -> bytes:
        magic, _, size, method_name, _, _ = _COMPRESSED_HEADER.unpack_from(data)
        if magic != _COMPRESSED_MAGIC or size > _MAX_RESOURCE_SIZE:
            raise ValueError("bad compression header")
        method = self._string(method_name).decode()
        if method != "zip":
            raise JglassError(
                f"{self.path} is compressed with {method!r}, which jglass cannot read: "
                "link the runtime with zip compression or with none"
            )
        return zlib.decompressobj().decompress(data[_COMPRESSED_HEADER.size :], size + 1)

    def _damaged(self, reason: str) -> JglassError:
        return JglassError(f"the JDK's class library {self.path} is damaged: {reason}. Install the JDK again")


def _hash(path: bytes, seed: int) -> int:
    for byte in path:
        seed = (seed * _HASH_MULTIPLIER ^ byte) & 0x7FFFFFFF
    return seed
