"""The indexes in the user's cache folder: one folder for each dump, whole once it has its manifest."""

import hashlib
import os
import pickle
import shutil
import stat
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from jglass.analysis.catalog import Catalog
from jglass.analysis.columns import Columns, Scratch
from jglass.analysis.graph import Graph
from jglass.analysis.results import Progress
from jglass.cachedir import cache_folder
from jglass.errors import JglassError
from jglass.hprof.file import DumpFile, is_gzip, unpack_gzip

_DEFAULT_LIMIT_MIB = 8192
_MANIFEST = "manifest"
_UNPACKED = "unpacked.hprof"


def load_graph(path: Path, keep: bool, progress: Progress) -> Graph:
    try:
        key = _key(path)
    except OSError as error:
        raise JglassError(f"cannot read {path}: {error.strerror}") from error
    limit = _limit_bytes()
    home = cache_folder("indexes")
    folder = home / (key if keep else os.urandom(16).hex())
    try:
        with _lock(folder):
            if keep and (graph := _open(path, folder)):
                return graph
            _evict(home, limit, folder)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(mode=0o700)
            try:
                graph = _build(path, folder, progress)
                if _key(path) != key:
                    raise JglassError(f"{path} changed while it was read; wait until the JVM has written all of it")
                if keep:
                    (folder / "unfinished").write_bytes(pickle.dumps((graph.catalog, graph.columns.shapes)))
                    (folder / "unfinished").replace(folder / _MANIFEST)
            finally:
                if not (folder / _MANIFEST).exists():  # what is mapped stays readable
                    shutil.rmtree(folder, ignore_errors=True)
            if keep:
                _evict(home, limit - _size(folder), folder)
            return graph
    except OSError as error:
        raise JglassError(f"cannot index {path} in {home}: {error.strerror}; JGLASS_CACHE moves the index") from error


def _key(path: Path) -> str:
    """Changes with the file, since no write leaves the time of its last status change alone, and with this code."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise JglassError(f"{path} is not a regular file")
    identity = (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    digest = hashlib.sha256(repr(identity).encode())
    with path.open("rb") as file:
        digest.update(file.read(1 << 16))
    package = Path(__file__).parent
    for source in sorted([*package.glob("*.py"), *package.with_name("hprof").glob("*.py")]):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:32]


def _limit_bytes() -> int:
    text = os.environ.get("JGLASS_INDEX_LIMIT_MIB") or str(_DEFAULT_LIMIT_MIB)
    if not text.isdecimal():
        raise JglassError(f"JGLASS_INDEX_LIMIT_MIB must be a whole number, not {text!r}")
    return int(text) << 20


def _lock(folder: Path) -> FileLock:
    """Lock files cannot be removed safely, so folders share a fixed set of them."""
    return FileLock(folder.with_name(f"{folder.name[:2]}.lock"), is_singleton=True)


def _open(path: Path, folder: Path) -> Graph | None:
    """Maps every file at once, so that the graph outlives an eviction. None if the index is absent or incomplete."""
    try:
        catalog: Catalog
        catalog, shapes = pickle.loads((folder / _MANIFEST).read_bytes())
        dump = DumpFile(folder / _UNPACKED if is_gzip(path) else path)
        graph = Graph(dump, Columns(folder, shapes), catalog, Scratch(folder.parent, dump.size))
    except (FileNotFoundError, EOFError, ValueError, pickle.UnpicklingError):
        return None
    (folder / _MANIFEST).touch()
    return graph


def _build(path: Path, folder: Path, progress: Progress) -> Graph:
    progress("Starting", 0)
    from jglass.analysis.build import IndexBuilder

    whole = True
    if is_gzip(path):
        whole = unpack_gzip(path, folder / _UNPACKED, partial(progress, "Unpacking"))
        path = folder / _UNPACKED
    dump, columns = DumpFile(path), Columns(folder)
    scratch = Scratch(folder.parent, dump.size)
    return Graph(dump, columns, IndexBuilder(dump, columns, scratch, progress).build(not whole), scratch)


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir())


def _evict(home: Path, room: int, spared: Path) -> None:
    """Removes what a killed process left, and the indexes used longest ago until the rest fit. Locked ones stay."""
    last_used = {}
    for folder in set(filter(Path.is_dir, home.iterdir())) - {spared}:
        last_used[folder] = 0.0
        with suppress(FileNotFoundError):
            last_used[folder] = (folder / _MANIFEST).stat().st_mtime
    for folder in sorted(last_used, key=last_used.__getitem__, reverse=True):
        with suppress(Timeout, FileNotFoundError), _lock(folder).acquire(blocking=False):
            if (folder / _MANIFEST).exists() and _size(folder) <= room:
                room -= _size(folder)
            else:
                (folder / _MANIFEST).unlink(missing_ok=True)
                shutil.rmtree(folder, ignore_errors=True)
