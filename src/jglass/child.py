"""Runs a VM as a process of its own, since a process can hold only one. Nothing that it starts outlives it."""

import ctypes
import math
import os
import re
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from os import PathLike
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

from jglass.errors import JglassError

JGLASS = (sys.executable, "-P", "-m", "jglass")
JGLASS_RUN = (*JGLASS, "run")
MOST_OUTPUT = 64 << 20
"""In bytes, of each stream. Of more, the first and the last half are kept."""
_SECONDS_TO_SIGTERM = 1
_SECONDS_TO_SIGKILL = 3
"""What the VM has after the time limit, to run its shutdown hooks and write its reports."""
_SECONDS_BETWEEN_LOOKS = 0.1
_CHUNK = 1 << 20
"""The most that a pipe can hold."""
_PR_SET_PDEATHSIG = 1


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
    """The process gets SIGTERM at the time limit, or soon after a line of stdout that matches `stop_at`."""
    if sys.platform != "linux":
        raise JglassError("the VM runs only on Linux on x86-64; the dump analyser runs anywhere")
    stdout, stderr = _Output(), _Output()
    with TemporaryFile() as given:
        given.write(stdin)
        given.seek(0)
        started = time.perf_counter()
        with subprocess.Popen(
            command,
            cwd=cwd,
            env=environment,
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if merge_stderr else subprocess.PIPE,
            start_new_session=True,
            # In a session of its own, it would not hear that ours has ended.
            preexec_fn=partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, signal.SIGKILL),
        ) as process:
            try:
                timed_out = _follow(process, stdout, stderr, started + (time_limit or math.inf), stop_at)
            finally:
                _kill_all(process)
    return Ended(stdout.text(), stderr.text(), process.returncode, time.perf_counter() - started, timed_out)


class _Output:
    def __init__(self) -> None:
        self._data = bytearray()
        self._left_out = self._searched = 0

    def add(self, chunk: bytes) -> None:
        self._data += chunk
        if len(self._data) > 2 * MOST_OUTPUT:
            self._shorten()

    def has_just_had(self, pattern: str) -> bool:
        """Looks at the whole lines that have come since it last did."""
        start, self._searched = self._searched, self._data.rfind(b"\n") + 1
        lines = self._data[start : self._searched].decode(errors="replace").splitlines(keepends=True)
        return any(re.search(pattern, line) for line in lines)

    def text(self) -> str:
        self._shorten()
        if self._left_out:
            middle = MOST_OUTPUT // 2
            self._data[middle:middle] = f"\n[jglass: {self._left_out:,} bytes are left out]\n".encode()
        return self._data.decode(errors="replace")

    def _shorten(self) -> None:
        self._left_out += max(len(self._data) - MOST_OUTPUT, 0)
        del self._data[MOST_OUTPUT // 2 : -MOST_OUTPUT // 2]


def _follow(
    process: subprocess.Popen[bytes], stdout: _Output, stderr: _Output, deadline: float, stop_at: str | None
) -> bool:
    """Reads until the process has ended. True if it reached the deadline."""
    terminate_at, timed_out = deadline, False
    with selectors.DefaultSelector() as pipes:
        for pipe, output in ((process.stdout, stdout), (process.stderr, stderr)):
            if pipe:
                pipes.register(pipe, selectors.EVENT_READ, output)
        while process.poll() is None:
            now = time.perf_counter()
            timed_out = now >= deadline
            if now >= deadline + _SECONDS_TO_SIGKILL:
                _kill_all(process)
            elif now >= terminate_at:
                process.terminate()
                terminate_at = math.inf
            if not pipes.get_map():
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_SECONDS_BETWEEN_LOOKS)
            elif _read(pipes, _SECONDS_BETWEEN_LOOKS) and stop_at and stdout.has_just_had(stop_at):
                terminate_at, stop_at = now + _SECONDS_TO_SIGTERM, None
        # What it started may still hold the pipes open, so their end is not waited for.
        _read(pipes, 0)
    return timed_out


def _read(pipes: selectors.BaseSelector, seconds: float) -> bool:
    ready = pipes.select(seconds)
    for key, _ in ready:
        if chunk := os.read(key.fd, _CHUNK):
            key.data.add(chunk)
        else:
            pipes.unregister(key.fileobj)
    return bool(ready)


def _kill_all(process: subprocess.Popen[bytes]) -> None:
    """Its descendants, and the orphans in its session."""
    descendants = set()
    if process.poll() is None:
        descendants = {child.pid for child in psutil.Process(process.pid).children(recursive=True)}
    for pid in psutil.pids():
        with suppress(OSError):
            if pid in descendants or os.getsid(pid) == process.pid:
                os.kill(pid, signal.SIGKILL)
    process.wait()
