"""Lets the JDK's own tools see this VM: `jps` and `jstat` by a file, and `jcmd`, `jmap` and `jstack` by a socket.

Every run has this, so what answers a tool is loaded only when one calls.
"""

import os
import signal
from contextlib import suppress
from typing import TYPE_CHECKING

from jglass.vm.machine import Machine

if TYPE_CHECKING:
    from jglass.vm.tools.listener import Listener


def open_to_tools(machine: Machine) -> None:
    options = machine.options

    def listener() -> "Listener":
        from jglass.vm.tools.listener import Listener

        return machine.natives.part(Listener)

    with suppress(OSError):  # A killed VM had this process id, and a tool would take its socket for ours.
        os.unlink(socket_path())
    if not options.reduce_signal_usage:
        signal.signal(signal.SIGQUIT, lambda *_: machine.scheduler.events.post(lambda: listener().answer_quit()))
        signal.siginterrupt(signal.SIGQUIT, False)  # A JNI library does not expect its calls to be broken.
    elif options.allows_attach:
        listener().listen()
    if options.shares_counters:
        from jglass.vm.tools.counters import Counters

        with suppress(OSError):  # As on HotSpot, a program runs where /tmp cannot be written.
            machine.natives.part(Counters).share()


def socket_path() -> str:
    return f"/tmp/.java_pid{os.getpid()}"
