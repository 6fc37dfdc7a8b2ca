"""Keeps generated object files between runs, keyed by their sources, the processor and the libraries."""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from jglass.cachedir import cache_folder

_PACKAGE = Path(__file__).parent.parent
_DIGEST_SIZE = hashlib.sha256().digest_size


def cached_object(name: str, sources: Iterable[str], build: Callable[[], bytes]) -> bytes:
    """The object that `build` makes. `sources` are glob patterns, within the package, of all that shapes it."""
    path = cache_folder("code") / f"{name}-{digest_of_sources(sources, _platform())}.o"
    return _read(path) or _build(name, path, build)


def digest_of_sources(patterns: Iterable[str], salt: bytes = b"") -> str:
    key = hashlib.sha256(salt)
    for pattern in patterns:
        for source in sorted(_PACKAGE.glob(pattern)):
            key.update(source.read_bytes())
    return key.hexdigest()[:24]


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    digest, image = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
    return image if hashlib.sha256(image).digest() == digest else None


def _build(name: str, path: Path, build: Callable[[], bytes]) -> bytes:
    """A cache that is read-only or full only makes the next run slow too."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(FileLock(path.with_suffix(".lock")))
        if image := _read(path):
            return image
        if sys.stderr.isatty():
            from rich.console import Console

            stack.enter_context(Console(stderr=True).status(f"jglass: building the {name}, once"))
        image, unfinished = build(), path.with_suffix(f".{os.getpid()}.part")
        try:
            unfinished.write_bytes(hashlib.sha256(image).digest() + image)
            os.replace(unfinished, path)
        except OSError as error:
            print(f"jglass: cannot keep the {name} in {path.parent}: {error.strerror}", file=sys.stderr)
            with suppress(OSError):
                unfinished.unlink()
    return image


@cache
def processor_flags() -> bytes:
    with open("/proc/cpuinfo", "rb") as processors:
        return next(line for line in processors if line.startswith(b"flags"))


@cache
def _platform() -> bytes:
    key = processor_flags()
    for library in ("llvmlite", "numba"):
        spec = importlib.util.find_spec(library)
        assert spec and spec.origin
        key += Path(spec.origin).with_name("_version.py").read_bytes()
    return key
