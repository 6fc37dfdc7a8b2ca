"""Starts the VM's process, and puts together what it wrote."""

import os
import pickle
import shlex
import sys
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from jglass.api.results import Run
from jglass.child import run_child
from jglass.errors import JglassError

Word = str | os.PathLike[str]


def run(
    program: Word,
    *arguments: Word | float,
    options: str | Iterable[Word] = (),
    class_path: Word | Iterable[Word] | None = None,
    stdin: str | bytes = b"",
    cwd: Word | None = None,
    env: Mapping[str, str] | None = None,
    time_limit: float | None = 300,
) -> Run:
    """Runs a class, a `.java` file or a `.jar`, in a process of its own. However it ends, there is a `Run`.

    `options` are those of `jglass run`, as a list or as one string. `env` is added to this process's environment.
    After `time_limit` seconds the program is stopped; None lets it run for as long as it takes.
    """
    program = os.fspath(program)
    if program.startswith("-"):
        raise JglassError(f"the program comes first, and '{program}' belongs in options=[...]")
    if time_limit is not None and not time_limit > 0:
        raise JglassError(f"time_limit takes a number of seconds above 0, or None, not {time_limit}")
    if cwd is not None and not os.path.isdir(cwd):
        raise JglassError(f"cwd takes a folder, and '{cwd}' is not one")
    words = [*_class_path_words(class_path), *_option_words(options), *_program_words(program), *arguments]
    with tempfile.TemporaryDirectory(prefix="jglass-run-") as scratch:
        record = Path(scratch, "record")
        ended = run_child(
            [sys.executable, "-P", "-m", "jglass.api.inside", str(record), *map(str, words)],
            time_limit=time_limit,
            stdin=stdin.encode() if isinstance(stdin, str) else stdin,
            cwd=cwd,
            environment=os.environ | dict(env or {}),
        )
        seen = {}
        with suppress(FileNotFoundError, EOFError, pickle.UnpicklingError):  # The VM did not start, or was killed.
            seen = pickle.loads(record.read_bytes())
    return Run(program, ended.status, ended.stdout, ended.stderr, round(ended.seconds, 3), ended.timed_out, **seen)


def _option_words(options: str | Iterable[Word]) -> Iterable[Word]:
    try:
        return shlex.split(options) if isinstance(options, str) else options
    except ValueError as error:
        raise JglassError(f"cannot split the options {options!r}: {error}") from error


def _class_path_words(class_path: Word | Iterable[Word] | None) -> list[str]:
    if class_path is None:
        return []
    entries = [class_path] if isinstance(class_path, str | os.PathLike) else class_path
    return ["-cp", os.pathsep.join(os.fspath(entry) for entry in entries)]


def _program_words(program: str) -> list[str]:
    return ["-jar", program] if program.lower().endswith(".jar") else [program]
