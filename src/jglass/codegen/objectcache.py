"""Keeps generated object files between runs, keyed by their sources, the processor and the libraries."""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from jglass.cachedir import cache_folder

_PACKAGE = Path(__file__).parent.parent
_DIGEST_SIZE = hashlib.sha256().digest_size


def cached_object(name: str, sources: Iterable[str], build: Callable[[], bytes]) -> bytes:
    """The object that `build` makes. `sources` are glob patterns, within the package, of all that shapes it."""
    key = hashlib.sha256(_platform())
    for pattern in sources:
        for source in sorted(_PACKAGE.glob(pattern)):
            key.update(source.read_bytes())
    path = cache_folder("code") / f"{name}-{key.hexdigest()[:24]}.o"
    return _read(path) or _build(name, path, build)


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except FileNotFoundError:
        return None
    digest, image = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
    return image if hashlib.sha256(image).digest() == digest else None


def _build(name: str, path: Path, build: Callable[[], bytes]) -> bytes:
    from filelock import FileLock

    with FileLock(path.with_suffix(".lock")):
        if image := _read(path):
            return image
        if sys.stderr.isatty():
            from rich.console import Console

            with Console(stderr=True).status(f"jglass: building the {name}, once"):
                image = build()
        else:
            image = build()
        unfinished = path.with_suffix(".part")
        unfinished.write_bytes(hashlib.sha256(image).digest() + image)
        os.replace(unfinished, path)
    return image


@cache
def _platform() -> bytes:
    with open("/proc/cpuinfo", "rb") as processors:
        key = next(line for line in processors if line.startswith(b"flags"))
    for library in ("llvmlite", "numba"):
        spec = importlib.util.find_spec(library)
        assert spec and spec.origin
        key += Path(spec.origin).with_name("_version.py").read_bytes()
    return key
