"""Runs a VM as a process of its own, and collects what it did."""

import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from jglass.lab.experiment import Outcome

TIME_LIMIT = 180
"""In seconds. A first run also builds the engine."""
_SECONDS_TO_SIGTERM = 1
_HEAD = 1 << 20
_OPTION_VARIABLES = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS")


def execute(command_for: Callable[[Path], Sequence[str]], stop_at: str | None) -> Outcome:
    """The command is given a folder for its dumps and reports, which is removed afterwards."""
    environment = {name: value for name, value in os.environ.items() if name not in _OPTION_VARIABLES}
    with tempfile.TemporaryDirectory(prefix="jglass-lab-") as scratch:
        started = time.perf_counter()
        with subprocess.Popen(
            command_for(Path(scratch)),
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as process:
            output = _follow(process, stop_at)
        seconds = time.perf_counter() - started
        files = {file.name: _head(file) for file in Path(scratch).iterdir() if file.is_file()}
    return Outcome(output.replace(f"{scratch}{os.sep}", ""), process.returncode, seconds, files, seconds >= TIME_LIMIT)


def _follow(process: subprocess.Popen[str], stop_at: str | None) -> str:
    assert process.stdout
    lines = []
    watchdog = threading.Timer(TIME_LIMIT, process.kill)
    stopper = threading.Timer(_SECONDS_TO_SIGTERM, process.terminate)
    watchdog.start()
    try:
        for line in process.stdout:
            lines.append(line)
            if stop_at and re.search(stop_at, line):
                stopper.start()
                stop_at = None
        process.wait()
    finally:
        watchdog.cancel()
        stopper.cancel()
        process.kill()
    return "".join(lines)


def _head(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(_HEAD)
