import os
import pty
import re
import select
import signal
import subprocess
import termios
import time
from contextlib import suppress
from pathlib import Path

import pyte
import pytest

from tests import harness

PROGRAM_LINES = [f"line {line} ends" for line in range(40)]
ENVIRONMENT = {"LANGUAGE": "en", "TERM": "xterm-256color", "PYTHONUTF8": "1"}


def command(*options):
    classes = harness.compile_folder(Path(__file__).with_name("programs"))
    return harness.jglass_command(*options, "-Xms20m", "-Xmx20m", "-cp", classes, "Watched")


class Terminal:
    """An emulated one, in which the program runs until its input is closed."""

    def __init__(self, columns, rows):
        self.screen = pyte.HistoryScreen(columns, rows, history=1000)
        self._stream = pyte.ByteStream(self.screen)
        self.master, slave = pty.openpty()
        termios.tcsetwinsize(slave, (rows, columns))
        streams = {"stdin": subprocess.PIPE, "stdout": slave, "stderr": slave}
        environment = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(command("--watch"), env=environment | ENVIRONMENT, process_group=0, **streams)
        os.close(slave)

    @property
    def lines(self):
        """With those that have scrolled away."""
        earlier = ("".join(row[at].data for at in range(self.screen.columns)) for row in self.screen.history.top)
        return [line.rstrip() for line in (*earlier, *self.screen.display)]

    def read(self, until=None):
        """Until the screen matches, or else to the end."""
        deadline = time.monotonic() + harness.TIME_LIMIT
        with suppress(OSError):  # Nothing has the terminal open any more.
            while select.select([self.master], [], [], max(deadline - time.monotonic(), 0))[0]:
                self._stream.feed(os.read(self.master, 1 << 16))
                if until and re.search(until, "\n".join(self.screen.display), re.DOTALL):
                    return
        assert not until, "\n".join(self.lines)


@pytest.fixture
def terminal(request):
    made = Terminal(*getattr(request, "param", (80, 24)))
    with made.process:
        yield made
        made.process.kill()
    os.close(made.master)


def test_piped_output_stays_exact_and_the_last_figures_are_true():
    plain, watched = (
        harness.run_command(command(*options), environment=ENVIRONMENT | {"COLUMNS": "100"})
        for options in ([], ["--watch", "-Xlog:gc:stderr"])
    )
    assert (watched.stdout, watched.status) == (plain.stdout, 7)
    view = watched.stderr
    assert "\x1b" not in view and r"[red]\x1b[2J" in view
    assert f"{view.count('Pause Young')} young, 0 full" in view
    assert re.search(r"Eden .*/5\.4M", view) and re.search(r"Direct .* 3\.0M/", view)
    megabytes = {int(line): float(size) for size, line in re.findall(r"([\d.]+)M Watched\.java:(\d+) main", view)}
    assert megabytes == pytest.approx({11: 20_000 * 3 / 1024, 12: 20_000 / 1024}, rel=0.1)


@pytest.mark.parametrize("terminal", [(80, 24), (180, 40)], indirect=True)
def test_the_program_scrolls_above_the_dashboard_and_loses_no_line(terminal):
    terminal.read(until=r"line 39 ends.*jglass Watched.*String pool")
    assert any("/s Watched.java:11 main" in row for row in terminal.screen.display[10:])
    assert terminal.screen.margins.bottom + 1 >= 10
    terminal.process.stdin.close()
    terminal.read()
    assert terminal.process.wait() == 7
    lines = terminal.lines
    assert lines[:41] == [*PROGRAM_LINES, ""] and sum(line.startswith("jglass Watched") for line in lines) == 1


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_terminal_is_given_back_however_the_vm_ends(terminal, ending):
    terminal.read(until="String pool")
    (os.killpg if ending is signal.SIGINT else os.kill)(terminal.process.pid, ending)
    terminal.read()
    assert terminal.screen.margins in (None, (0, 23))
    assert sum("String pool" in line for line in terminal.lines) == (ending is signal.SIGINT)
    assert "Traceback" not in "".join(terminal.lines)
