"""`IOUtil`, `EventFD` and `NativeThread`: pipes and signals, by which one thread wakes another."""

import os
import sys
from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.natives.descriptors import Descriptors
from jglass.natives.posix import c_call, io_errors
from jglass.natives.registry import native
from jglass.natives.sun_nio_ch._status import FD, status_of
from jglass.threads.scheduler import Scheduler

OWNER, EVENT, THREAD = "sun/nio/ch/IOUtil", "sun/nio/ch/EventFD", "sun/nio/ch/NativeThread"
_INT_MAX = 0x7FFFFFFF


@dataclass(frozen=True)
class IOUtilNatives:
    descriptors: Descriptors

    @native(OWNER, "randomBytes([B)Z")
    def fill_randomly(self, array: Handle) -> bool:
        array.bytes()[:] = self.descriptors.scheduler.clock.random_bytes(array.length)
        return True

    @native(OWNER, "makePipe(Z)J")
    def make_pipe(self, blocking: bool) -> int:
        with io_errors:
            reader, writer = os.pipe2(os.O_CLOEXEC | (0 if blocking else os.O_NONBLOCK))
        return reader << 32 | writer

    @native(OWNER, "write1(IB)I")
    def write_byte(self, fd: int, byte: int) -> int:
        return status_of(lambda: self.descriptors.write(fd, lambda: [memoryview(bytes([byte & 0xFF]))]))

    @native(OWNER, "drain(I)Z")
    def drain(self, fd: int) -> bool:
        drained = False
        while self._discard(fd, 4096) > 0:
            drained = True
        return drained

    @native(OWNER, "drain1(I)I")
    def drain_byte(self, fd: int) -> int:
        return max(self._discard(fd, 1), 0)

    def _discard(self, fd: int, size: int) -> int:
        return status_of(lambda: self.descriptors.read(fd, lambda: [memoryview(bytearray(size))]))

    @native(OWNER, f"configureBlocking({FD}Z)V")
    def set_blocking(self, file: Handle, blocking: bool) -> None:
        with io_errors:
            os.set_blocking(file["fd"], blocking)

    @native(OWNER, f"fdVal({FD})I")
    def number(self, file: Handle) -> int:
        return file["fd"]

    @native(OWNER, f"setfdVal({FD}I)V")
    def set_number(self, file: Handle, fd: int) -> None:
        file["fd"] = fd

    @native(OWNER, "fdLimit()I")
    def most_descriptors(self) -> int:
        return min(os.sysconf("SC_OPEN_MAX"), _INT_MAX)

    @native(OWNER, "iovMax()I")
    def most_buffers(self) -> int:
        return os.sysconf("SC_IOV_MAX")

    @native(OWNER, "writevMax()J")
    def largest_write(self) -> int:
        return _INT_MAX

    @native(EVENT, "eventfd0()I")
    def make_event(self) -> int:
        with io_errors:
            return c_call("eventfd", 0, os.O_CLOEXEC)

    @native(EVENT, "set0(I)I")
    def set_event(self, fd: int) -> int:
        return status_of(lambda: os.write(fd, (1).to_bytes(8, sys.byteorder)))


@dataclass(frozen=True)
class NativeThreadNatives:
    descriptors: Descriptors
    scheduler: Scheduler

    @native(THREAD, "init()V")
    def set_up(self) -> None:
        pass

    @native(THREAD, "signal(J)V", "signal0(J)V")
    def signal(self, address: int) -> None:
        if thread := self.scheduler.threads.get(address):
            self.descriptors.signal(thread)

    @native(THREAD, "supportPendingSignals0()Z")
    def keeps_signals_pending(self) -> bool:
        return False
