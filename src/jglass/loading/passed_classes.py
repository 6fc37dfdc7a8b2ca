"""Remembers from run to run which class files have passed their checks. Losing it costs only time."""

import hashlib
import marshal
import sqlite3
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from jglass.cachedir import cache_folder
from jglass.codegen.objectcache import digest_of_sources

_CHECKS = ("classfile/*.py", "loading/verifier/*.py")
_MOST_NEW_CLASSES = 8_000
"""In one run, so that a program that generates classes without end does not grow the VM."""
_LARGEST_FILE = 64 << 20
_PATIENCE_SECONDS = 0.05


class PassedClasses:
    def __init__(self, variant: str) -> None:
        self._variant = variant
        self._new: dict[bytes, bytes] = {}

    def find(self, class_file: bytes) -> Any:
        """What was added for these bytes, or None."""
        key = hashlib.sha256(class_file).digest()
        if key in self._new:
            return marshal.loads(self._new[key])
        with suppress(sqlite3.Error, ValueError, EOFError, TypeError):
            for (stored,) in self._database.execute("SELECT result FROM passed WHERE digest = ?", (key,)).fetchall():
                return marshal.loads(stored)
        return None

    def add(self, class_file: bytes, result: Any) -> None:
        key = hashlib.sha256(class_file).digest()
        if len(self._new) < _MOST_NEW_CLASSES or key in self._new:
            self._new[key] = marshal.dumps(result)

    def save(self) -> None:
        if not self._new:
            return
        try:
            with self._database as database:
                database.execute(
                    "CREATE TABLE IF NOT EXISTS passed (digest BLOB PRIMARY KEY, result BLOB) WITHOUT ROWID"
                )
                database.executemany("INSERT OR REPLACE INTO passed VALUES (?, ?)", self._new.items())
            start_afresh = self._path.stat().st_size > _LARGEST_FILE
        except (sqlite3.Error, OSError) as error:
            # Busy, read-only or full is no reason to.
            start_afresh = not isinstance(error, sqlite3.OperationalError | OSError)
        if start_afresh:
            self._path.unlink(missing_ok=True)

    @cached_property
    def _path(self) -> Path:
        return cache_folder("verified") / f"{self._variant}-{digest_of_sources(_CHECKS)}.sqlite"

    @cached_property
    def _database(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._path, timeout=_PATIENCE_SECONDS)
        database.execute("PRAGMA synchronous = OFF")
        return database
