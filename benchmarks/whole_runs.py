"""Times whole runs of javac, Rhino and H2 beside HotSpot, start-up and warm-up included, and checks their results.

Run it from the project's root: `python -m benchmarks.whole_runs [NAME ...]`. Each is sized to take HotSpot 5 s or more.
"""

import argparse
import hashlib
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.engine import Failed, Measurement, compare, output_of
from tests import dependencies, harness

WHOLE = Path(__file__).with_name("whole")
_SOURCE_FOLDERS = (WHOLE.with_name("programs"), harness.CONFORMANCE.with_name("failures"))


def javac(folder, scale):
    """Compiles this project's ordinary Java programs, copied into many packages."""
    sources = []
    for copy in range(round(20 * scale)):
        (package := folder / f"sources/copy{copy}").mkdir(parents=True)
        for original in (file for source_folder in _SOURCE_FOLDERS for file in sorted(source_folder.glob("*.java"))):
            sources.append(package / original.name)
            sources[-1].write_bytes(f"package copy{copy}; ".encode() + original.read_bytes())
    return ["-m", "jdk.compiler/com.sun.tools.javac.Main", "-proc:none", "-encoding", "UTF-8", "-d", folder, *sources]


def rhino(folder, scale):
    main_class = "org.mozilla.javascript.tools.shell.Main"
    return ["-cp", dependencies.class_path("rhino"), main_class, "-opt", "9", WHOLE / "mixed.js", round(500 * scale)]


def h2(folder, scale):
    class_path = f"{harness.compile_folder(WHOLE)}{os.pathsep}{dependencies.class_path('h2')}"
    return ["-cp", class_path, "Shop", round(70_000 * scale)]


RUNS = {run.__name__: run for run in (javac, rhino, h2)}


def measure(vm, name, scale):
    """The result is what the run printed, and the class files that it wrote."""
    with tempfile.TemporaryDirectory(prefix="jglass-whole-") as folder:
        command = vm("-Xms1g", "-Xmx1g", *RUNS[name](Path(folder), scale))
        start = time.perf_counter()
        result = hashlib.sha256(output_of(command).encode())
        seconds = time.perf_counter() - start
        for written in sorted(Path(folder).rglob("*.class")):
            result.update(written.read_bytes())
    return Measurement(seconds, result.hexdigest())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(RUNS)}; default all")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the work of each run")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - RUNS.keys():
        parser.error(f"no run is named {', '.join(unknown)}")
    print(f"Whole runs, s\n  {'':<20}{'jglass':>10}{'HotSpot':>10}{'ratio':>8}")
    failures = 0
    for name in arguments.names or RUNS:
        try:
            vms = harness.jglass_command, harness.hotspot_command
            compare(name, *(measure(vm, name, arguments.scale) for vm in vms))
        except Failed as failure:
            failures += 1
            print(f"  {name:<20}FAILED: {failure}", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
