import signal
import subprocess
import sys
import time

import psutil
import pytest

from jglass import child
from jglass.child import run_child


def shell(script, **options):
    return run_child(["sh", "-c", script], **options)


def assert_ends(pid):
    for _ in range(200):
        try:
            if psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.05)
    psutil.Process(int(pid)).kill()
    pytest.fail(f"process {pid} was left behind")


def test_the_streams_are_exact_and_apart():
    ended = shell("cat; printf 'e\\r\\n' >&2; exit 3", stdin="中\r\n".encode() * 100_000)
    assert (ended.stdout, ended.stderr, ended.status, ended.timed_out) == ("中\r\n" * 100_000, "e\r\n", 3, False)


def test_an_orphan_that_holds_the_pipe_is_not_waited_for():
    ended = shell("sleep 600 & echo $!")
    assert (ended.status, ended.timed_out) == (0, False)
    assert_ends(ended.stdout)


def test_what_ignores_sigterm_is_killed_with_all_that_it_started():
    ended = shell("trap '' TERM; setsid sleep 600 & echo $!; exec >&- 2>&-; wait", time_limit=1)
    assert (ended.status, ended.timed_out) == (-signal.SIGKILL, True)
    assert_ends(ended.stdout)


def test_a_line_can_stop_it():
    ended = shell("echo one; echo ready; exec sleep 600", stop_at="^ready$")
    assert (ended.stdout, ended.status, ended.timed_out) == ("one\nready\n", -signal.SIGTERM, False)


def test_a_flood_keeps_its_start_and_its_end(monkeypatch):
    monkeypatch.setattr(child, "MOST_OUTPUT", 10)
    assert shell("printf 0123456789").stdout == "0123456789"
    flood = shell("printf first; head -c 300000 /dev/zero; printf final")
    assert flood.stdout == "first\n[jglass: 300,000 bytes are left out]\nfinal"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_it_does_not_outlive_its_caller(ending):
    script = "import os; from jglass.child import run_child; run_child(['sh', '-c', SCRIPT])".replace(
        "SCRIPT", "f'echo $$ > /proc/{os.getpid()}/fd/1; exec sleep 600'"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as caller:
        pid = caller.stdout.readline()
        caller.send_signal(ending)
    assert_ends(pid)
