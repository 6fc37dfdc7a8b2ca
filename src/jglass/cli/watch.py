"""`jglass run --watch`: sends readings to the process that draws them.

That process costs the program no turn of Python's, and puts the terminal right however the VM ends.
"""

import os
import pickle
import signal
import socket
import sys
import threading
import time
from contextlib import suppress

from jglass.language import language
from jglass.vm.machine import Machine
from jglass.vm.sampler import Sampler

_SECONDS_BETWEEN_READINGS = 0.25


def watch(machine: Machine) -> None:
    sampler = machine.natives.part(Sampler)
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with theirs:
        viewer = os.posix_spawn(
            sys.executable,
            [sys.executable, "-P", "-m", "jglass.views.watch.viewer", machine.options.lang or language()],
            os.environ,
            file_actions=[(os.POSIX_SPAWN_DUP2, theirs.fileno(), 0), (os.POSIX_SPAWN_DUP2, 2, 1)],
            setsigmask=(signal.SIGINT, signal.SIGQUIT, signal.SIGTERM),  # They are the program's to answer.
        )
    is_due = threading.Event()

    def send(is_last: bool = False) -> None:
        with suppress(OSError):  # A viewer that is behind or gone must not hold the program up.
            ours.send(pickle.dumps(sampler.read(is_last)), 0 if is_last else socket.MSG_DONTWAIT)
        is_due.set()

    def keep_time() -> None:
        while is_due.wait():
            is_due.clear()
            time.sleep(_SECONDS_BETWEEN_READINGS)
            machine.scheduler.events.post(send)

    def finish() -> None:
        send(is_last=True)
        ours.close()
        with suppress(ChildProcessError):
            os.waitpid(viewer, 0)

    is_due.set()
    threading.Thread(target=keep_time, name="watch", daemon=True).start()
    machine.at_exit.insert(0, finish)
