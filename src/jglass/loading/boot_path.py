"""Where the boot loader finds class files: the JDK's image, and then `-Xbootclasspath/a`."""

from collections.abc import Sequence
from pathlib import Path

from jglass.areas.classes import Loader
from jglass.classfile.jimage import JImage


class BootPath:
    def __init__(self, image: JImage, appended: Sequence[str]) -> None:
        self.image = image
        self._appended = appended

    def find(self, name: str, boot: Loader) -> tuple[bytes, str] | None:
        """The class file and where it lies. Of the image, only the boot loader's own modules are visible."""
        package = name.rpartition("/")[0]
        module = boot.packages[package].name if package in boot.packages else None if boot.modules else "java.base"
        if module and (data := self.image.find(module, f"{name}.class")):
            return data, f"jrt:/{module}"
        for entry in () if package in boot.packages else self._appended:
            if data := _read(Path(entry), f"{name}.class"):
                return data, entry
        return None


def _read(entry: Path, name: str) -> bytes | None:
    import zipfile

    try:
        return (entry / name if entry.is_dir() else zipfile.Path(entry, name)).read_bytes()
    except (OSError, KeyError, zipfile.BadZipFile):
        return None
