"""`java.lang.ProcessImpl`: starting a child process."""

import errno
import os
from dataclasses import dataclass
from typing import Any

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.jdk import Jdk
from jglass.natives.java_lang.process_environment import environment, parse_environment
from jglass.natives.posix import IO_EXCEPTION, os_error
from jglass.natives.registry import native

OWNER = "java/lang/ProcessImpl"
_NEW_PIPE = -1


def _candidates(program: bytes, folder: bytes | None) -> list[bytes]:
    """The parent's PATH is searched, whatever the child's will be."""
    if b"/" in program:
        return [program]
    entries = environment().get(b"PATH", b":/bin:/usr/bin").split(b":")
    paths = [os.path.join(entry or b".", program) for entry in entries]
    return [path for path in paths if program and os.path.exists(os.path.join(folder or b".", path))]


def _spawn(command: list[bytes], folder: bytes | None, **options: Any) -> int:
    from subprocess import Popen

    failure = os_error(errno.ENOENT)
    for path in _candidates(command[0], folder):
        try:
            child = Popen(command, executable=path, cwd=folder, **options)
        except OSError as error:
            failure = error
            if error.errno != errno.ENOEXEC:
                continue
            child = Popen([b"/bin/sh", path, *command[1:]], cwd=folder, **options)  # A script without `#!`.
        child.returncode = 0  # Java's reaper waits for it, so `subprocess` must not.
        return child.pid
    raise failure


@dataclass(frozen=True)
class ProcessNatives:
    jdk: Jdk

    @native(OWNER, "init()V")
    def set_up(self) -> None:
        pass

    @native(OWNER, "forkAndExec(I[B[B[BI[BI[B[IZ)I")
    def start(
        self,
        this: Handle,
        mechanism: int,
        helper: Handle | None,
        program: bytes,
        arguments: bytes,
        argument_count: int,
        variables: bytes | None,
        variable_count: int,
        folder: bytes | None,
        fds: Handle,
        merge_errors: bool,
    ) -> int:
        """`fds` brings the child's standard streams, and takes back the parent's ends of the pipes made for them."""
        theirs, ours = fds.to_list(), [_NEW_PIPE] * 3
        try:
            for stream in range(3):
                if theirs[stream] == _NEW_PIPE:
                    theirs[stream], ours[stream] = os.pipe()[:: 1 if stream == 0 else -1]
            pid = _spawn(
                [program[:-1], *arguments.split(b"\0")[:argument_count]],
                folder and folder[:-1],
                env=environment() if variables is None else parse_environment(variables),
                stdin=theirs[0],
                stdout=theirs[1],
                stderr=theirs[1 if merge_errors else 2],
            )
        except OSError as error:
            for fd in set(ours) - {_NEW_PIPE}:
                os.close(fd)
            wording = "error={}, {}" if self.jdk.version == 17 else "Exec failed, error: {} ({}) "
            raise Throw(IO_EXCEPTION, wording.format(error.errno, error.strerror)) from None
        finally:
            for fd, other_end in zip(theirs, ours, strict=True):
                if other_end != _NEW_PIPE:
                    os.close(fd)
        fds[0], fds[1], fds[2] = ours
        return pid
