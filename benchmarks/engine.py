"""Times jglass beside HotSpot (`java -XX:+UseSerialGC`, same heap), checks that results agree, and prints ratios.

Run it from the project's root: `python -m benchmarks.engine [ROW ...] [PROGRAM ...]`. Below 1, jglass is ahead.
"""

import argparse
import re
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests import harness

PROGRAMS = {program.stem: program for program in harness.programs(Path(__file__).with_name("programs"))}
FRESH_PROGRAMS = ("Anagrams", "Fourier", "Huffman", "Life", "OrderBook")
"""Written after the compiler was tuned. One that it is tuned on leaves this list."""
COLLECTOR_PROGRAMS = ("YoungChurn", "FullCache")
ROWS = {
    "warm": "Warmed-up code: best iteration, ms",
    "fresh": "The same for programs that the compiler was not tuned on",
    "interpreter": "The interpreter against -Xint: best iteration, ms",
    "pauses": "Total collection pauses over the same work, ms",
    "hello": "A warm Hello World: median of 9 runs",
}
# A child's peak size starts from its parent's, so a parent as small as can be must start it.
_PEAK_SIZE = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("measured", time.perf_counter() - start, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Measurement(NamedTuple):
    value: float
    result: str  # what both VMs must agree on


class Failed(Exception):
    pass


def output_of(command):
    try:
        outcome = harness.run_command(command, time_limit=300)
    except subprocess.TimeoutExpired as error:
        raise Failed("ran out of time") from error
    if outcome.status:
        raise Failed(f"exit {outcome.status}: {outcome.stderr.strip()[:300]}")
    return outcome.stdout


def measure_program(vm, row, program, seconds):
    flags, repetition = {
        "warm": ([], [seconds, 3]),
        "fresh": ([], [seconds, 3]),
        "interpreter": (["-Xint"], [0, 2]),
        "pauses": (["-Xlog:gc"], [0, 30]),
    }[row]
    output = output_of(vm(*flags, *harness.launch_arguments(program), *repetition))
    if not (result := re.search(r"^result (\d+) (-?\d+)$", output, re.MULTILINE)):
        raise Failed("printed no result")
    if row != "pauses":
        return Measurement(int(result[1]) / 1e6, result[2])
    if not (pauses := re.findall(r"Pause .* ([\d.]+)ms$", output, re.MULTILINE)):
        raise Failed("logged no collection")
    return Measurement(sum(map(float, pauses)), result[2])


def measure_hello(vm):
    classes = harness.compile_folder(PROGRAMS["Calls"].parent)
    command = [sys.executable, "-S", "-c", _PEAK_SIZE, *vm("-cp", classes, "Hello")]
    runs = [output_of(command).rsplit(maxsplit=2) for _ in range(10)][1:]  # the first fills the caches
    printed, seconds, kibibytes = zip(*runs, strict=True)
    return {
        "time, ms": Measurement(statistics.median(map(float, seconds)) * 1000, printed[0]),
        "peak RSS, MiB": Measurement(statistics.median(map(int, kibibytes)) / 1024, printed[0]),
    }


def compare(label, ours, theirs):
    if ours.result != theirs.result:
        raise Failed(f"jglass gave {ours.result}, HotSpot {theirs.result}")
    ratio = ours.value / theirs.value
    print(f"  {label:<20}{ours.value:>10.1f}{theirs.value:>10.1f}{ratio:>8.2f}", flush=True)
    return ratio


def run_row(row, names, vms, seconds):
    """Prints one table, and says whether every program in it worked."""
    print(f"\n{ROWS[row]}\n  {'':<20}{'jglass':>10}{'HotSpot':>10}{'ratio':>8}")
    ratios, failures = {}, 0
    for name in names:
        try:
            if row == "hello":
                ours, theirs = map(measure_hello, vms)
                for label in ours:
                    compare(label, ours[label], theirs[label])
            else:
                ratios[name] = compare(name, *(measure_program(vm, row, PROGRAMS[name], seconds) for vm in vms))
        except Failed as failure:
            failures += 1
            print(f"  {name:<20}FAILED: {failure}", flush=True)
    if len(ratios) > 1:
        worst = max(ratios, key=ratios.get)
        mean = statistics.geometric_mean(ratios.values())
        print(f"  geometric mean of {len(ratios)} of {len(names)}: {mean:.2f}; worst: {worst}, {ratios[worst]:.2f}")
    return not failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"rows ({', '.join(ROWS)}) and programs; default all")
    parser.add_argument("--seconds", type=float, default=6, help="how long each program runs in the first two rows")
    parser.add_argument("--flag", action="append", default=[], help="a further option for jglass, as --flag=-Xbatch")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - {*ROWS, *PROGRAMS}:
        parser.error(f"no row or program is named {', '.join(unknown)}; the programs are {', '.join(PROGRAMS)}")

    chosen = [name for name in arguments.names if name in PROGRAMS]
    rows = [name for name in arguments.names if name in ROWS] or (["warm", "interpreter"] if chosen else ROWS)
    general = [name for name in PROGRAMS if name not in (*COLLECTOR_PROGRAMS, *FRESH_PROGRAMS)]
    names = {"hello": ["Hello"], "pauses": chosen or COLLECTOR_PROGRAMS, "fresh": chosen or FRESH_PROGRAMS}
    vms = (lambda *words: harness.jglass_command(*arguments.flag, *words), harness.hotspot_command)
    worked = [run_row(row, names.get(row, chosen or general), vms, arguments.seconds) for row in rows]
    return not all(worked)


if __name__ == "__main__":
    sys.exit(main())
