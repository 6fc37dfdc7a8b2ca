"""The VM as it was at one moment, kept in a forked process until it is known whether anyone will ask about it.

A fork copies no memory, so it is cheap enough for an error that the program may survive. The analyser, with NumPy
and Numba, is only ever loaded in the copy.
"""

import gc
import os
import pickle
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from jglass.diagnosis.results import Judgement, finding

Examine = Callable[[Callable[[], None]], Judgement]
"""Is given what to call if it has to compile first."""

_COMPILING, _ANSWER = b"c", b"a"


class Snapshot:
    def __init__(self, examine: Examine) -> None:
        """Raises `OSError` if the system has no room for another process."""
        orders, self._orders = os.pipe()
        self.answers, answers = os.pipe()
        """Becomes readable when `receive` has something to take."""
        try:
            self._pid = os.fork()
            if not self._pid:
                _serve(examine, orders, answers)
        except OSError:
            os.close(self._orders)
            os.close(self.answers)
            raise
        finally:
            os.close(orders)
            os.close(answers)

    def start(self) -> None:
        with suppress(BrokenPipeError):
            os.write(self._orders, b"!")

    def receive(self) -> Judgement | None:
        """Waits for the answer. None says that the analyser is being compiled, and the answer is still to come."""
        mark = os.read(self.answers, 1)
        if mark == _COMPILING:
            return None
        with open(self.answers, "rb", closefd=False) as pipe, suppress(EOFError, pickle.UnpicklingError):
            return pickle.load(pipe)
        return failed("its process was killed")

    def close(self) -> None:
        os.close(self._orders)
        os.close(self.answers)
        with suppress(ChildProcessError):
            os.waitpid(self._pid, 0)


def failed(reason: str) -> Judgement:
    return Judgement("undetermined", [finding("not-examined", reason=reason)])


def _serve(examine: Examine, orders: int, answers: int) -> NoReturn:
    try:
        gc.disable()
        _withdraw(keep=(orders, answers))
        if os.read(orders, 1):
            try:
                judgement = examine(lambda: _send(answers, _COMPILING))
            except Exception as error:
                judgement = failed(f"{type(error).__name__}: {error}")
            _send(answers, _ANSWER + pickle.dumps(judgement))
    finally:
        os._exit(0)


def _send(pipe: int, data: bytes) -> None:
    with suppress(BrokenPipeError), open(pipe, "wb", closefd=False) as file:
        file.write(data)


def _withdraw(keep: tuple[int, ...]) -> None:
    """The copy must not keep the program's sockets open, write to its logs, or be stopped before it has tidied up."""
    os.setpgid(0, 0)
    signal.set_wakeup_fd(-1)
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        if descriptor not in (*keep, nothing):
            os.dup2(nothing, descriptor)
