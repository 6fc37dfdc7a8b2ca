"""Saves reports."""

import os
import tempfile
from pathlib import Path

from jglass.errors import JglassError


def write_private(path: str | os.PathLike[str], text: str) -> None:
    """A report is for its owner alone, like the program's data that it shows. No one ever sees half of one."""
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not target.is_file():  # a pipe or a device, which must not be replaced
            target.write_text(text, encoding="utf-8")
            return
        with tempfile.TemporaryDirectory(prefix=".jglass-", dir=target.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.touch(0o600)
            draft.write_text(text, encoding="utf-8")
            draft.replace(target)
    except OSError as error:
        raise JglassError(f"cannot write {path}: {error.strerror}") from error
