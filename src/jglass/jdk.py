"""Finds the JDK whose class library the VM runs. Only its files are read: `bin/` and `libjvm` may be missing."""

import os
from pathlib import Path
from typing import NamedTuple

from jglass.errors import JglassError

SUPPORTED_VERSIONS = (17, 21, 25)
_HOW_TO_GET_ONE = (
    "install JDK 17, 21 or 25 (on Debian or Ubuntu, `apt install openjdk-17-jdk-headless`), "
    "or name one with --jdk DIR or JAVA_HOME"
)


class Jdk(NamedTuple):
    home: Path
    version: int  # the feature release: 17, 21 or 25
    full_version: str  # such as 17.0.15
    runtime_version: str  # such as 17.0.15+6-Debian-1deb12u1
    release_date: str  # such as 2025-04-15

    @property
    def modules(self) -> Path:
        """The jimage file that holds the class library."""
        return self.home / "lib" / "modules"

    @property
    def javac(self) -> Path:
        return self.home / "bin" / "javac"


def find_jdk(home: str | os.PathLike[str] | None = None) -> Jdk:
    """The JDK in `home`, else in JAVA_HOME, else the first whose `java` is on PATH."""
    if home is not None:
        return _read(Path(home), "--jdk")
    if java_home := os.environ.get("JAVA_HOME"):
        return _read(Path(java_home), "JAVA_HOME")
    for folder in os.get_exec_path():
        java = Path(folder, "java")
        # A `java` with no library beside it is a shim, such as the one `jglass java-home` makes.
        if os.access(java, os.X_OK) and (candidate := java.resolve().parent.parent).joinpath("release").is_file():
            return _read(candidate, "the java on PATH")
    raise JglassError(f"no JDK found: {_HOW_TO_GET_ONE}")


def _read(home: Path, named_by: str) -> Jdk:
    home = home.resolve()
    try:
        lines = (home / "release").read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError as error:
        raise JglassError(
            f"{home} ({named_by}) is not a JDK, as its `release` file cannot be read ({error.strerror}): "
            + _HOW_TO_GET_ONE
        ) from error
    release = {key: value.strip('"') for key, _, value in (line.partition("=") for line in lines)}
    full_version = release.get("JAVA_VERSION", "of unknown version")
    feature = full_version.partition("-")[0].partition(".")[0]
    if feature not in map(str, SUPPORTED_VERSIONS):
        raise JglassError(f"{home} ({named_by}) is JDK {full_version}, which jglass cannot run: {_HOW_TO_GET_ONE}")
    runtime_version = release.get("JAVA_RUNTIME_VERSION", full_version)
    jdk = Jdk(home, int(feature), full_version, runtime_version, release.get("JAVA_VERSION_DATE", ""))
    if not jdk.modules.is_file():
        raise JglassError(f"{home} ({named_by}) has no class library (lib/modules): {_HOW_TO_GET_ONE}")
    return jdk
