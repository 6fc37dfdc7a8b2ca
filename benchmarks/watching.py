"""What `--watch` (at 80 by 24) and `--report` add to a run: `python -m benchmarks.watching [PROGRAM ...]`."""

import argparse
import os
import pty
import resource
import statistics
import subprocess
import tempfile
import termios
import time
from contextlib import suppress

from benchmarks.engine import PROGRAMS
from tests import harness

REPETITIONS = {"YoungChurn": 150, "BinaryTrees": 100, "Queens": 100}
"""Enough of each program's work for a few seconds, which `--scale` multiplies."""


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
    parser.add_argument("--rounds", type=int, default=5, help="how often each runs plain, and then with each option")
    parser.add_argument("--scale", type=float, default=4, help="how many times the usual work to do")
    arguments = parser.parse_args()
    print(
        f"Medians of {arguments.rounds}\n  {'':<24}{'plain, s':>10}{'added, s':>10}{'time ratio':>12}{'CPU ratio':>12}"
    )
    with tempfile.TemporaryDirectory() as scratch:
        variants = {"plain": [], "--watch": ["--watch"], "--report": ["--report", f"{scratch}/run.html"]}
        for name in arguments.names:
            work = max(1, round(arguments.scale * REPETITIONS.get(name, 100)))
            launch = [*harness.launch_arguments(PROGRAMS[name]), "0", str(work)]
            commands = {variant: harness.jglass_command(*options, *launch) for variant, options in variants.items()}
            rounds = [{key: measure(command) for key, command in commands.items()} for _ in range(arguments.rounds)]
            for variant in ("--watch", "--report"):
                print_row(f"{name} {variant}", [(each["plain"], each[variant]) for each in rounds])


def print_row(title, pairs):
    seconds = statistics.median(plain[0] for plain, _ in pairs)
    added = statistics.median(watched[0] - plain[0] for plain, watched in pairs)
    wall, cpu = (statistics.median(watched[at] / plain[at] for plain, watched in pairs) for at in (0, 1))
    print(f"  {title:<24}{seconds:>10.1f}{added:>10.2f}{wall:>12.3f}{cpu:>12.3f}", flush=True)


if __name__ == "__main__":
    main()
