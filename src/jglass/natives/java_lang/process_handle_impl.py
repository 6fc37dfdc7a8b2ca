"""`java.lang.ProcessHandleImpl`. Numbers are reused, so a process is known by its number and its start time."""

import os
import pwd
import signal
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jglass.areas.handles import Handle
from jglass.loading.java import Java
from jglass.natives.posix import from_os
from jglass.natives.registry import native
from jglass.threads.scheduler import Scheduler

OWNER = "java/lang/ProcessHandleImpl"
_NOT_A_CHILD = -2
_KILLED = 0x80
_TICKS = os.sysconf("SC_CLK_TCK")


class Status(NamedTuple):
    parent: int
    cpu_nanoseconds: int
    started: int
    """In milliseconds since 1970."""


@cache
def _boot_time() -> int:
    return int(Path("/proc/stat").read_bytes().partition(b"\nbtime ")[2].split()[0]) * 1000


def _status(pid: int) -> Status | None:
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return None
    parent, user, system, started = (int(fields[index]) for index in (1, 11, 12, 19))
    return Status(parent, (user + system) * 10**9 // _TICKS, _boot_time() + started * 1000 // _TICKS)


def _status_if_same(pid: int, started: int) -> Status | None:
    status = _status(pid)
    return status if status and started in (0, status.started) else None


@dataclass(frozen=True)
class ProcessHandleNatives:
    java: Java
    scheduler: Scheduler

    @native(OWNER, "getCurrentPid0()J")
    def own_pid(self) -> int:
        return os.getpid()

    @native(OWNER, "isAlive0(J)J")
    def start_time(self, pid: int) -> int:
        status = _status(pid)
        return status.started if status else -1

    @native(OWNER, "parent0(JJ)J")
    def parent(self, pid: int, started: int) -> int:
        status = _status_if_same(pid, started)
        return status.parent if status else -1

    @native(OWNER, "destroy0(JJZ)Z")
    def destroy(self, pid: int, started: int, forcibly: bool) -> bool:
        with suppress(OSError):
            if _status_if_same(pid, started):
                os.kill(pid, signal.SIGKILL if forcibly else signal.SIGTERM)
                return True
        return False

    @native(OWNER, "waitForProcessExit0(JZ)I")
    def wait(self, pid: int, reap: bool) -> int:
        try:
            end = self.scheduler.run_blocking(
                lambda: os.waitid(os.P_PID, pid, os.WEXITED | (0 if reap else os.WNOWAIT))
            )
        except ChildProcessError:
            return _NOT_A_CHILD
        assert end is not None
        return end.si_status + (0 if end.si_code == os.CLD_EXITED else _KILLED)

    @native(OWNER, "getProcessPids0(J[J[J[J)I")
    def children(self, parent: int, pids: Handle, parents: Handle | None, start_times: Handle | None) -> int:
        """Every process if `parent` is 0. The count may be more than the arrays hold."""
        statuses = ((pid, _status(pid)) for pid in map(int, filter(str.isdigit, os.listdir("/proc"))))
        found = [(pid, status) for pid, status in statuses if status and parent in (0, status.parent)]
        for index, (pid, status) in enumerate(found[: pids.length]):
            for array, value in ((pids, pid), (parents, status.parent), (start_times, status.started)):
                if array is not None:
                    array[index] = value
        return len(found)

    @native(f"{OWNER}$Info", "info0(J)V")
    def describe(self, this: Handle, pid: int) -> None:
        """What cannot be learnt is left as it is."""
        if status := _status(pid):
            this["totalTime"], this["startTime"] = status.cpu_nanoseconds, status.started
        folder, found = Path(f"/proc/{pid}"), dict[str, str | list[str]]()
        with suppress(OSError, KeyError):
            found["user"] = pwd.getpwuid(folder.stat().st_uid).pw_name
        with suppress(OSError):
            if words := from_os((folder / "cmdline").read_bytes()).split("\0")[:-1]:
                found["command"], found["commandLine"] = words[0], " ".join(words)
            if words[1:]:
                found["arguments"] = words[1:]
            found["command"] = os.readlink(folder / "exe")
        for name, value in found.items():
            this[name] = self.java.value(value, "[Ljava/lang/String;")
