"""Times one use of each of the platform's features beside HotSpot: `python -m benchmarks.features [NAME ...]`."""

import argparse
from pathlib import Path

from benchmarks.engine import Measurement, compare, output_of
from tests import harness


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--seconds", type=float, default=2, help="how long each feature runs")
    arguments = parser.parse_args()
    folder = Path(__file__).with_name("features")
    program = [f"-Djava.library.path={harness.compile_libraries(folder)}", "-cp", harness.compile_folder(folder)]
    # Both VMs make every exception in full, which HotSpot otherwise stops doing in hot code.
    launch = ["-Xmx256m", "-XX:-OmitStackTraceInFastThrow", *program, "Features", arguments.seconds]
    outputs = [output_of(vm(*launch, *arguments.names)) for vm in (harness.jglass_command, harness.hotspot_command)]
    print(f"One use, ns, in the best of many thousands\n  {'':<20}{'jglass':>10}{'HotSpot':>10}{'ratio':>8}")
    for lines in zip(*map(str.splitlines, outputs), strict=True):
        ours, theirs = (Measurement(float(time), result) for _, time, result in map(str.split, lines))
        compare(lines[0].split()[0], ours, theirs)


if __name__ == "__main__":
    main()
