"""HotSpot's attach mechanism. A tool makes a file and sends SIGQUIT, and the VM answers by making a socket."""

import os
import select
import socket
import struct
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial

from jglass.areas.log import open_target
from jglass.areas.throwing import AreaFull
from jglass.options import Options
from jglass.threads.lifecycle import Threads
from jglass.threads.scheduler import Scheduler
from jglass.vm.tools import socket_path
from jglass.vm.tools.operations import FAILED, Operations

_WORDS = 5
"""The protocol's version, the operation and three arguments, each ended by NUL."""
_LONGEST_REQUEST = 1 << 16
_BAD_VERSION = 101
_CREDENTIALS = struct.Struct("iII")


@dataclass
class Listener:
    options: Options
    scheduler: Scheduler
    threads: Threads
    operations: Operations
    cleanup: ExitStack
    _listening: ExitStack = field(init=False, default_factory=ExitStack)

    def __post_init__(self) -> None:
        self.cleanup.callback(self._listening.close)

    def answer_quit(self) -> None:
        if self.options.allows_attach and _is_asked_to_listen():
            if not os.path.lexists(socket_path()):  # What cleans /tmp may have removed an earlier one.
                self.listen()
        elif self.threads.has_booted:
            open_target("stdout")(self.operations.threads_and_heap())

    def listen(self) -> None:
        """The socket gets its name only when it is ready, and is its owner's alone from the start."""
        self._listening.close()
        path, events = socket_path(), self.scheduler.events
        with suppress(OSError):  # The tool then says that it had no answer.
            server = self._listening.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_STREAM))
            os.fchmod(server.fileno(), 0o600)
            _remove(f"{path}.tmp")
            server.bind(f"{path}.tmp")
            self._listening.callback(_remove, f"{path}.tmp")
            server.listen()
            server.setblocking(False)
            os.rename(f"{path}.tmp", path)
            self._listening.callback(_remove, path)
            watcher = server.fileno(), select.POLLIN, partial(self._accept, server)
            events.watch(*watcher)
            self._listening.callback(events.unwatch, *watcher)

    def _accept(self, server: socket.socket) -> None:
        with suppress(OSError), ExitStack() as unless_served:
            client = unless_served.enter_context(server.accept()[0])
            _, user, _ = _CREDENTIALS.unpack(
                client.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
            )
            if _is_trusted(user):
                client.setblocking(False)
                try:
                    # It is charged as little as a virtual thread, since the program may have used up its stacks.
                    self.threads.spawn(partial(self._serve, client), is_virtual=True, urgent=True)
                    unless_served.pop_all()
                except AreaFull:
                    client.send(f"{FAILED}\nThe VM has no memory for a thread to answer with.\n".encode())

    def _serve(self, client: socket.socket) -> None:
        with suppress(OSError), client:
            if words := self._receive(client):
                self.threads.wait_for_boot()
                version, *request = map(os.fsdecode, words)
                status, text = self.operations.perform(*request) if version == "1" else (_BAD_VERSION, "")
                self._send(client, f"{status}\n{text}".encode(errors="replace"))
        if self.scheduler.current.object.reference:
            self.threads.run_to_end(lambda: None)

    def _receive(self, client: socket.socket) -> list[bytes]:
        """Nothing, if the tool hangs up first: it connects once only to see that it may."""
        data = b""
        while data.count(0) < _WORDS:
            try:
                more = client.recv(_LONGEST_REQUEST)
            except BlockingIOError:
                self.scheduler.wait_for_io({client.fileno(): select.POLLIN})
                continue
            data += more
            if not more or len(data) > _LONGEST_REQUEST:
                return []
        return data.split(b"\0")[:_WORDS]

    def _send(self, client: socket.socket, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[client.send(rest, socket.MSG_NOSIGNAL) :]
            except BlockingIOError:
                self.scheduler.wait_for_io({client.fileno(): select.POLLOUT})


def _is_trusted(user: int) -> bool:
    return user in (os.geteuid(), 0)


def _is_asked_to_listen() -> bool:
    for folder in (".", "/tmp"):
        with suppress(OSError):
            if _is_trusted(os.lstat(f"{folder}/.attach_pid{os.getpid()}").st_uid):
                return True
    return False


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)
