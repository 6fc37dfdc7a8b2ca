"""A long run of mixed load with the heap verifier on: `python -m benchmarks.soak [MINUTES]`."""

import sys
from pathlib import Path

from tests import harness


def main():
    seconds = int(60 * float(sys.argv[1] if sys.argv[1:] else 30))
    classes = harness.compile_folder(Path(__file__).with_name("soak"))
    outcome = harness.jglass(
        "-Xms64m", "-Xmx64m", "--verify-heap", "-cp", classes, "Soak", seconds, time_limit=seconds + 300
    )
    print("seconds KiB rounds\n" + outcome.stdout + outcome.stderr)
    if outcome.status:
        return 1
    rows = [tuple(map(int, line.split())) for line in outcome.stdout.splitlines()]
    sizes = [size for elapsed, size, _ in rows if elapsed >= seconds / 10]
    growth = max(sizes) / sizes[0] - 1
    print(f"{rows[-1][2]} rounds, all right. After the first tenth the resident size grew by at most {growth:.1%}.")
    return growth >= 0.1


if __name__ == "__main__":
    sys.exit(main())
