"""Finds the real cglib, and the ASM that it needs."""

import os
from collections.abc import Iterable
from pathlib import Path

from jglass.errors import JglassError
from jglass.language import _

_SYSTEM = Path("/usr/share/java")
_MAVEN = "~/.m2/repository"
_GRADLE = "~/.gradle/caches/modules-2/files-2.1"


def find_cglib(given: str | None) -> list[Path]:
    """The jars for the class path. `given` is a class path of jars, or of folders that hold them."""
    places = _jars_in((given or os.environ.get("CLASSPATH", "")).split(os.pathsep))
    if not given:
        places += _jars_in([".", str(_SYSTEM), str(_SYSTEM / "cglib"), str(_SYSTEM / "objectweb-asm")])
        for root, patterns in (
            (_MAVEN, ("cglib/*/*", "org/ow2/asm/asm/*")),
            (_GRADLE, ("cglib/*/*/*", "*.asm/asm/*/*")),
        ):
            for pattern in patterns:
                places += sorted(Path(root).expanduser().glob(f"{pattern}/*.jar"), reverse=True)
    cglib = _first_with(places, "cglib", "net/sf/cglib/proxy/Enhancer.class")
    if cglib and _first_with([cglib], "cglib", "net/sf/cglib/asm/"):  # cglib-nodep has its own ASM.
        return [cglib]
    asm = _first_with(places, "asm", "org/objectweb/asm/ClassVisitor.class")
    if not (cglib and asm):
        raise JglassError(
            _(
                "This experiment needs the cglib and ASM jars, and {missing} was not found.\n"
                "  Debian or Ubuntu:  sudo apt install libcglib-java libasm-java\n"
                "  Maven:             mvn dependency:get -Dartifact=cglib:cglib:3.3.0\n"
                "  Jars of your own:  jglass lab cglib --cglib cglib.jar:asm.jar"
            ).format(missing="ASM" if cglib else "cglib")
        )
    return [cglib, asm]


def _jars_in(entries: Iterable[str]) -> list[Path]:
    paths = [Path(entry.removesuffix("*")).absolute() for entry in entries if entry]
    return [jar for path in paths for jar in (sorted(path.glob("*.jar")) if path.is_dir() else [path])]


def _first_with(jars: Iterable[Path], word: str, entry: str) -> Path | None:
    from zipfile import ZipFile, is_zipfile

    for jar in jars:
        if word in jar.name.lower() and is_zipfile(jar):
            with ZipFile(jar) as archive:
                if any(name.startswith(entry) for name in archive.namelist()):
                    return jar
    return None
