"""The user's cache folder, which holds generated code, compiled sources and dump indexes."""

import os
import stat
from pathlib import Path

from jglass.errors import JglassError

CONTENTS = {
    "code": "the interpreter and the collector, built for this processor",
    "classes": "compiled .java files",
    "verified": "which class files have passed the verifier",
    "indexes": "indexes of heap dumps",
}
"""What each folder of the cache holds."""


def cache_root() -> Path:
    """`JGLASS_CACHE`, or the platform's cache folder for this user."""
    if chosen := os.environ.get("JGLASS_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("jglass")


def cache_folder(name: str) -> Path:
    """A private folder in the cache. Code is loaded from here, so no other user may be able to write to it."""
    assert name in CONTENTS
    root = cache_root()
    try:
        for folder in (root, root / name):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            status = folder.stat()
            if os.name == "posix" and (status.st_uid != os.getuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)):
                raise JglassError(f"another user can write to the cache folder {folder}; set JGLASS_CACHE to your own")
    except OSError as error:
        raise JglassError(f"cannot use the cache folder {root}: {error.strerror}; set JGLASS_CACHE") from error
    return root / name
