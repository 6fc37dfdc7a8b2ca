"""Times file, zip and loopback I/O beside HotSpot. From the project's root: `python -m benchmarks.input_output`."""

import tempfile
from pathlib import Path

from benchmarks.engine import Measurement, compare, output_of
from tests import harness

SECONDS_EACH = 2


def measure(vm):
    classes = harness.compile_folder(Path(__file__).with_name("transfers"))
    with tempfile.TemporaryDirectory() as folder:
        rows = map(str.split, output_of(vm("-cp", classes, "Transfers", folder, SECONDS_EACH)).splitlines())
    return {name: Measurement(int(nanoseconds) / 1e6, result) for name, nanoseconds, result in rows}


def main():
    ours, theirs = measure(harness.jglass_command), measure(harness.hotspot_command)
    print(f"Best iteration, ms\n  {'':<16}{'jglass':>10}{'HotSpot':>10}{'ratio':>8}")
    for name in ours:
        compare(name, ours[name], theirs[name])


if __name__ == "__main__":
    main()
