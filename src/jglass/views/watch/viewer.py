"""The process that draws the readings which arrive on its standard input.

The dashboard takes the terminal's last rows, and only the rows above it scroll. So the program writes
to the terminal as it always does, and its lines reach the scrollback.
"""

import os
import pickle
import select
import signal
import sys
from contextlib import suppress

from rich.console import Console

from jglass.language import set_language
from jglass.views.watch.dashboard import dashboard
from jglass.vm.readings import Reading

_LARGEST_READING = 1 << 20
_FEWEST_PROGRAM_ROWS = 4
_SAVE_CURSOR, _RESTORE_CURSOR, _INDEX = "\x1b7", "\x1b8", "\x1bD"
_ERASE_BELOW, _ERASE_LINE, _SCROLL_EVERYTHING = "\x1b[J", "\x1b[2K", "\x1b[r"


class Footer:
    """Each change is one write, so the program's own cannot fall in the middle of it."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._size: os.terminal_size | None = None
        self._rows: list[str] = []

    def draw(self, reading: Reading) -> None:
        console, size = self._console, os.get_terminal_size(1)
        if size.lines <= _FEWEST_PROGRAM_ROWS:
            return
        console.size = size
        with console.capture() as captured:
            console.print(dashboard(reading, size.columns))
        rows = captured.get().splitlines()[: size.lines - _FEWEST_PROGRAM_ROWS]
        top, text = size.lines - len(rows), ""
        if size != self._size:
            make_room = f"{_INDEX * len(rows)}\x1b[{len(rows)}A"
            text = f"{self._giving_back()}{make_room}{_SAVE_CURSOR}\x1b[1;{top}r{_RESTORE_CURSOR}"
            self._size, self._rows = size, [""] * len(rows)
        changed = ((at, row) for at, (row, old) in enumerate(zip(rows, self._rows, strict=True), top + 1) if row != old)
        text += _SAVE_CURSOR + "".join(f"\x1b[{at}H{_ERASE_LINE}{row}" for at, row in changed) + _RESTORE_CURSOR
        self._rows = rows
        self._write(text)

    def remove(self) -> None:
        self._write(self._giving_back())
        self._size = None

    def _giving_back(self) -> str:
        return f"{_SAVE_CURSOR}{_SCROLL_EVERYTHING}{_RESTORE_CURSOR}{_ERASE_BELOW}" if self._size else ""

    def _write(self, text: str) -> None:
        os.write(1, text.encode(self._console.encoding, "replace"))


def main(lang: str) -> None:
    set_language(lang)
    console = Console(highlight=False)
    footer, is_live, reading = Footer(console), os.isatty(1) and not console.is_dumb_terminal, None

    def suspend(*_: object) -> None:
        footer.remove()
        os.kill(os.getpid(), signal.SIGSTOP)

    signal.signal(signal.SIGTSTP, suspend)
    try:
        while message := os.read(0, _LARGEST_READING):
            reading = pickle.loads(message)
            is_stale = select.select([0], [], [], 0)[0]
            if is_live and not is_stale and not reading.is_last:
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTSTP])
                footer.draw(reading)
                signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTSTP])
    finally:
        footer.remove()
    if reading and reading.is_last:
        console.line()
        console.print(dashboard(reading, console.width))


if __name__ == "__main__":
    with suppress(OSError):  # The terminal has gone.
        main(sys.argv[1])
    os._exit(0)  # The VM is waiting, and Python would be slow about it.
