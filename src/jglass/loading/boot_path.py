"""Where the boot loader finds class files: `--patch-module`, the JDK's image, and then `-Xbootclasspath/a`."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jglass.areas.classes import Loader
from jglass.areas.throwing import Throw
from jglass.classfile.jimage import JImage

_PATCH = "jdk.module.patch."
_LARGEST_CLASS_FILE = 64 << 20


class BootPath:
    def __init__(self, image: JImage, appended: Sequence[str], properties: Mapping[str, str]) -> None:
        self.image = image
        self._appended = appended
        patches = (value.partition("=") for name, value in properties.items() if name.startswith(_PATCH))
        self._patches = {module: entries.split(os.pathsep) for module, _, entries in patches}

    def find(self, name: str, boot: Loader) -> tuple[bytes, str] | None:
        """The class file and where it lies. Of the image, only the boot loader's own modules are visible."""
        package, file = name.rpartition("/")[0], f"{name}.class"
        module = boot.packages[package].name if package in boot.packages else None if boot.modules else "java.base"
        if module:
            patched = _search(self._patches.get(module, ()), file)
            if data := patched[0] if patched else self.image.find(module, file):
                return data, f"jrt:/{module}"
        return None if package in boot.packages else _search(self._appended, file)


def _search(entries: Sequence[str], file: str) -> tuple[bytes, str] | None:
    if not entries or any(part in ("", "..") for part in file.split("/")):
        return None
    import zlib
    from zipfile import BadZipFile

    for entry in entries:
        try:
            with (_root(entry) / file).open("rb") as stream:
                data = stream.read(_LARGEST_CLASS_FILE + 1)
        except (OSError, KeyError, ValueError, BadZipFile, zlib.error, EOFError, RuntimeError):
            continue  # as HotSpot passes over what it cannot read
        if len(data) > _LARGEST_CLASS_FILE:
            raise Throw("ClassFormatError", f"{file} in {entry} is larger than {_LARGEST_CLASS_FILE >> 20} MiB")
        return data, entry
    return None


@cache
def _root(entry: str) -> Any:
    import zipfile

    return Path(entry) if os.path.isdir(entry) else zipfile.Path(entry)
