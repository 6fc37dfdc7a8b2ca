"""What the diagnosis costs: `python -m benchmarks.diagnosis [failure] [history]`."""

import argparse
import resource
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import jglass
from benchmarks.engine import PROGRAMS
from benchmarks.watching import REPETITIONS
from tests import harness

SESSIONS = Path(__file__).with_name("failing") / "Sessions.java"
WITHOUT_CENSUS = """

@inline
def count(mark: int, size: int, generation: int, sign: int) -> None:
    pass
"""


def measure(arguments, environment=None):
    """The seconds that passed, the processor's seconds, and the outcome."""
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    outcome = harness.jglass("--lang=en", *arguments, environment=environment, time_limit=1800)
    elapsed, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return elapsed, sum(after[:2]) - sum(before[:2]), outcome


def failure(heaps, pairs):
    print(f"Seconds that the diagnosis adds, medians of {pairs} pairs\n  {'heap':<14}{'time':>10}{'CPU':>10}")
    measure(harness.launch_arguments(SESSIONS, "-Xmx8m"))  # The analyser is compiled once.
    for heap in heaps:
        launch = harness.launch_arguments(SESSIONS, f"-Xms{heap}", f"-Xmx{heap}")
        runs = [(measure(["--no-diagnosis", *launch]), measure(launch)) for _ in range(pairs)]
        assert all("Sessions.BY_ID" in diagnosed[2].stderr for _, diagnosed in runs)
        wall, cpu = (statistics.median(diagnosed[at] - plain[at] for plain, diagnosed in runs) for at in (0, 1))
        print(f"  {heap:<14}{wall:>10.2f}{cpu:>10.2f}", flush=True)


def history(pairs):
    """The census cannot be turned off, so the baseline is a copy of jglass whose collector counts nothing."""
    print(
        f"A run with --report against one with no history, medians of {pairs} pairs\n  {'':<14}{'time':>10}{'CPU':>10}"
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(Path(jglass.__file__).parent, folder / "jglass")
        with (folder / "jglass/gc/kernels/census.py").open("a") as kernels:
            kernels.write(WITHOUT_CENSUS)
        baseline = {"PYTHONPATH": name}
        measure(harness.launch_arguments(SESSIONS, "-Xmx8m", "--no-diagnosis"), baseline)  # Builds its collector.
        for program, repetitions in REPETITIONS.items():
            launch = [*harness.launch_arguments(PROGRAMS[program]), "0", repetitions]
            reported = ["--report", folder / "report.json", *launch]
            runs = [(measure(["--no-diagnosis", *launch], baseline), measure(reported)) for _ in range(pairs)]
            assert not any(run[2].status for pair in runs for run in pair)
            wall, cpu = (statistics.median(kept[at] / plain[at] for plain, kept in runs) for at in (0, 1))
            print(f"  {program:<14}{wall:>10.3f}{cpu:>10.3f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=["failure", "history"])
    parser.add_argument("--heaps", nargs="+", default=["32m", "1g"])
    parser.add_argument("--pairs", type=int, default=5, help="how often each runs without and then with it")
    arguments = parser.parse_args()
    if "failure" in arguments.parts:
        failure(arguments.heaps, arguments.pairs)
    if "history" in arguments.parts:
        history(arguments.pairs)


if __name__ == "__main__":
    main()
