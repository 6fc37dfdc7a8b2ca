"""Runs a VM as a process of its own, since a process can hold only one."""

import re
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from os import PathLike
from tempfile import TemporaryFile
from typing import IO, NamedTuple

JGLASS_RUN = (sys.executable, "-P", "-m", "jglass", "run")
_SECONDS_TO_SIGTERM = 1


class Ended(NamedTuple):
    stdout: str
    stderr: str
    status: int
    seconds: float
    timed_out: bool


def run_child(
    command: Sequence[str],
    *,
    time_limit: float | None = None,
    stdin: bytes = b"",
    cwd: str | PathLike[str] | None = None,
    environment: Mapping[str, str] | None = None,
    merge_stderr: bool = False,
    stop_at: str | None = None,
) -> Ended:
    """The process is killed at the time limit, and gets SIGTERM soon after a line of stdout that matches `stop_at`."""
    with TemporaryFile() as given, TemporaryFile("w+", errors="replace") as errors:
        given.write(stdin)
        given.seek(0)
        stderr = subprocess.STDOUT if merge_stderr else errors
        started = time.perf_counter()
        with subprocess.Popen(
            command, cwd=cwd, env=environment, stdin=given, stdout=subprocess.PIPE, stderr=stderr, errors="replace"
        ) as process:
            assert process.stdout
            output = _follow(process, process.stdout, time_limit, stop_at)
        seconds = time.perf_counter() - started
        errors.seek(0)
        return Ended(output, errors.read(), process.returncode, seconds, seconds >= (time_limit or float("inf")))


def _follow(process: subprocess.Popen[str], stdout: IO[str], time_limit: float | None, stop_at: str | None) -> str:
    lines = []
    watchdog = threading.Timer(time_limit or threading.TIMEOUT_MAX, process.kill)
    stopper = threading.Timer(_SECONDS_TO_SIGTERM, process.terminate)
    watchdog.start()
    try:
        for line in stdout:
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
