"""Runs a VM as a process of its own, and collects what it did."""

import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from jglass.child import run_child
from jglass.lab.experiment import Outcome

TIME_LIMIT = 180
"""In seconds. A first run also builds the engine."""
_HEAD = 64
_OPTION_VARIABLES = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS")


def execute(command_for: Callable[[Path], Sequence[str]], stop_at: str | None) -> Outcome:
    """The command is given a folder for its dumps and reports, which is removed afterwards."""
    environment = {name: value for name, value in os.environ.items() if name not in _OPTION_VARIABLES}
    with tempfile.TemporaryDirectory(prefix="jglass-lab-") as scratch:
        command = command_for(Path(scratch))
        ended = run_child(command, time_limit=TIME_LIMIT, environment=environment, merge_stderr=True, stop_at=stop_at)
        files = {file.name: _head(file) for file in Path(scratch).iterdir() if file.is_file()}
    return Outcome(ended.stdout.replace(f"{scratch}{os.sep}", ""), ended.status, ended.seconds, files, ended.timed_out)


def _head(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(_HEAD if file.suffix == ".hprof" else -1)
