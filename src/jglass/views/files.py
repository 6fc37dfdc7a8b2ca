"""Saves reports."""

import functools
import os

from jglass.errors import JglassError


def write_private(path: str | os.PathLike[str], text: str) -> None:
    """A new report is for its owner alone, like the program's data that it shows."""
    try:
        with open(path, "w", encoding="utf-8", opener=functools.partial(os.open, mode=0o600)) as file:
            file.write(text)
    except OSError as error:
        raise JglassError(f"cannot write {path}: {error.strerror}") from error
