"""What `--watch` adds to a run, in a terminal of 80 by 24: `python -m benchmarks.watching [PROGRAM ...]`."""

import argparse
import os
import pty
import resource
import statistics
import subprocess
import termios
import time
from contextlib import suppress

from benchmarks.engine import PROGRAMS
from tests import harness

REPETITIONS = {"YoungChurn": 150, "BinaryTrees": 100, "Queens": 100}
"""Enough of each program's work for a few seconds."""


def measure(command):
    """The seconds that passed, and the processor's seconds of all the run's processes."""
    master, slave = pty.openpty()
    termios.tcsetwinsize(slave, (24, 80))
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    with subprocess.Popen(command, stdout=slave, stderr=slave, env=os.environ | {"TERM": "xterm-256color"}) as process:
        os.close(slave)
        with suppress(OSError):  # The run has closed the terminal.
            while os.read(master, 1 << 16):
                pass
    elapsed, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    os.close(master)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return elapsed, sum(after[:2]) - sum(before[:2])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PROGRAM", default=list(REPETITIONS))
    parser.add_argument("--pairs", type=int, default=5, help="how often each runs without and then with it")
    arguments = parser.parse_args()
    print(f"Medians of {arguments.pairs} pairs\n  {'':<14}{'plain, s':>10}{'time ratio':>12}{'CPU ratio':>12}")
    for name in arguments.names:
        launch = [*harness.launch_arguments(PROGRAMS[name]), "0", str(REPETITIONS.get(name, 100))]
        commands = [harness.jglass_command(*options, *launch) for options in ([], ["--watch"])]
        pairs = [[measure(command) for command in commands] for _ in range(arguments.pairs)]
        seconds = statistics.median(plain[0] for plain, _ in pairs)
        wall, cpu = (statistics.median(watched[at] / plain[at] for plain, watched in pairs) for at in (0, 1))
        print(f"  {name:<14}{seconds:>10.1f}{wall:>12.3f}{cpu:>12.3f}", flush=True)


if __name__ == "__main__":
    main()
