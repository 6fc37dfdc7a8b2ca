"""Times `jglass explain` on dumps that it has not seen, beside VisualVM's heap library, and checks the answers.

Run it on Linux from the project's root: `python -m benchmarks.analyser [ROW ...]`. Each dump is written by HotSpot,
read once so that it is in the page cache for both tools, and removed afterwards. `huge` needs 8 GB of memory and
12 GB of disk.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from tests import dependencies, harness

HEAPS = Path(__file__).with_name("heaps")
JGLASS = [sys.executable, "-m", "jglass"]
HOLDERS = {
    "service": ["HeapShapes$SessionStore.BY_ID", "HeapShapes$AuditLog.EVENTS"],
    "chain": ["HeapShapes.root"],
    "tangle": ["HeapShapes.root"],
}
LATER_COMMANDS = (
    ["explain"],
    ["histogram"],
    ["dominators"],
    ["path", "HeapShapes$CartLine"],
    ["object", "HeapShapes$Session"],
    ["threads"],
    ["loaders"],
    ["duplicates"],
    ["sql", "SELECT class, count(*) FROM objects GROUP BY ALL"],
)
MIB = 1 << 20


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    peak_anonymous_bytes: int
    output: str

    def __str__(self):
        memory = f"peak {self.peak_bytes / MIB:,.0f} MiB, {self.peak_anonymous_bytes / MIB:,.0f} MiB anonymous"
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU), {memory}"


def measure(command):
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=output)
        anonymous = 0
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            with suppress(OSError):  # the kernel keeps no peak of anonymous memory, so it is sampled
                found = re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{child.pid}/status").read_text())
                anonymous = max(anonymous, int(found[1]) if found else 0)
            time.sleep(0.01)
        seconds, (_, status, usage) = time.perf_counter() - start, ended
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"{command} exited {child.returncode}")
        output.seek(0)
        return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss << 10, anonymous << 10, output.read())


class Benchmark:
    def __init__(self, folder, repeats, with_peer):
        self._folder, self._repeats, self._with_peer = folder, repeats, with_peer
        self._java = dependencies.jdk(17).home / "bin/java"
        os.environ["JGLASS_CACHE"] = str(folder / "cache")

    @contextmanager
    def dump(self, shape, megabytes):
        path, classes = self._folder / f"{shape}.hprof", harness.compile_folder(HEAPS / "shapes")
        measure([self._java, f"-Xmx{megabytes * 3 // 2 + 256}m", "-cp", classes, "HeapShapes", shape, megabytes, path])
        with path.open("rb") as file:
            os.fsync(file.fileno())  # or writing it back would compete with the first tool
            while file.read(MIB):
                pass
        yield path
        path.unlink()

    def explain(self, shape, path):
        """The median run, each with an empty cache of indexes."""
        runs = []
        for _ in range(self._repeats):
            shutil.rmtree(self._folder / "cache", ignore_errors=True)
            runs.append(measure([*JGLASS, "explain", "--json", path]))
        run = sorted(runs)[len(runs) // 2]
        holders = [suspect["holder"] for suspect in json.loads(run.output)["suspects"]]
        if holders[: len(HOLDERS[shape])] != HOLDERS[shape]:
            sys.exit(f"wrong suspects in {shape}: {holders}")
        size = path.stat().st_size
        print(f"{shape}, {size / 1e6:,.0f} MB: {run}; the peak is {run.peak_bytes / size:.2f} of the dump", flush=True)
        return run

    def visualvm(self, path):
        jar = dependencies.class_path("visualvm-heap")
        classes = harness.compile_folder(HEAPS / "peer", jar)
        run = measure([self._java, "-cp", f"{jar}{os.pathsep}{classes}", "VisualVmTop", path])
        shutil.rmtree(f"{path}.hwcache")
        return run

    def small(self):
        """Also leaves the kernels compiled."""
        with self.dump("service", 30) as path:
            for command, *arguments in LATER_COMMANDS:
                measure([*JGLASS, command, path, *arguments])
            self.explain("service", path)

    def service(self):
        for megabytes in (500, 1000):
            with self.dump("service", megabytes) as path:
                ours = self.explain("service", path)
                for command, *arguments in LATER_COMMANDS if megabytes == 1000 else ():
                    print(f"  then {command}: {measure([*JGLASS, command, path, *arguments])}", flush=True)
                if self._with_peer:
                    peer = self.visualvm(path)
                    print(f"  VisualVM: {peer}; jglass is {peer.seconds / ours.seconds:.1f} times as fast", flush=True)

    def scaling(self):
        for shape in ("chain", "tangle"):
            seconds = []
            for megabytes in (100, 1000):
                with self.dump(shape, megabytes) as path:
                    seconds.append(self.explain(shape, path).seconds)
            print(f"  ten times the {shape} takes {seconds[1] / seconds[0]:.1f} times as long", flush=True)

    def huge(self):
        with self.dump("service", 4000) as path:
            self.explain("service", path)


def main():
    rows = ("service", "scaling", "huge")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(rows)}; all by default")
    parser.add_argument("--repeats", type=int, default=3, help="runs of jglass on each dump")
    parser.add_argument("--no-peer", action="store_true", help="leave out VisualVM, which takes minutes")
    parser.add_argument("--folder", help="where dumps and indexes go; it should be on a disk")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(rows):
        parser.error(f"no such row: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        benchmark = Benchmark(Path(folder), options.repeats, not options.no_peer)
        benchmark.small()
        for row in options.rows or rows:
            getattr(benchmark, row)()


if __name__ == "__main__":
    main()
