"""The long checks of the run-time data areas: `python -m benchmarks.areas (churn | metaspace | conformance)...`."""

import sys
from pathlib import Path

from tests import dependencies, harness

PROGRAMS = Path(harness.__file__).with_name("areas") / "programs"
COUNT = 100_000
# Reflection tries to open a package of the JDK, and Text asks whether `intern` keeps the string itself.
MEANT_TO_DIFFER = {"--era=jdk6": {"Reflection", "Text"}, "--era=jdk7": {"Reflection"}}


def churn():
    """How the resident size grows after the first tenth of a run that keeps nothing.

    The heap is small, since the pages of a large Eden would still be being touched for the first time.
    """
    classes = harness.compile_folder(PROGRAMS)
    for what in ("threads", "classes"):
        outcome = harness.jglass("-Xmx16m", "-cp", classes, "Churn", what, COUNT, time_limit=3600)
        assert outcome.status == 0, outcome.stderr
        pages = list(map(int, outcome.stdout.split()))
        growth = max(pages) / pages[0] - 1
        print(f"{COUNT:,} {what}: {growth:+.1%}  MiB after each tenth:", *(each >> 8 for each in pages), flush=True)
        yield growth < 0.1


def metaspace():
    """Metaspace's growth as a library's classes are loaded, as a ratio to HotSpot's."""
    for library in ("asm", "guava", "h2", "rhino"):
        for state in ("loaded", "linked"):
            arguments = ["-Xint", "-cp", harness.compile_folder(PROGRAMS), "Growth", *dependencies.jars(library), state]
            ours, theirs = (map(int, vm(*arguments).stdout.split()) for vm in (harness.jglass, harness.hotspot))
            used, committed = (a / b for a, b in zip(ours, theirs, strict=True))
            print(f"{library:6} {state}: used {used:.2f}, committed {committed:.2f}", flush=True)
            yield abs(used - 1) <= 0.25 and abs(committed - 1) <= 0.25


def conformance():
    """Every conformance program with handles, in both tiers, and in the old eras."""
    handles = "--object-access=handle"
    for flags in ([handles, "-Xint"], [handles, *harness.MODES["compiled"]], ["--era=jdk6"], ["--era=jdk7"]):
        programs, differing = harness.programs(harness.CONFORMANCE), set()
        for program in programs:
            try:
                harness.assert_agrees(program, *flags)
            except AssertionError as difference:
                differing.add(program.stem)
                print(difference)
        print(f"{' '.join(flags)}: {len(programs) - len(differing)} of {len(programs)} agree with HotSpot", flush=True)
        yield differing == MEANT_TO_DIFFER.get(flags[0], set())


if __name__ == "__main__":
    checks = [check for check in (churn, metaspace, conformance) if check.__name__ in sys.argv[1:]]
    sys.exit(any([not held for check in checks for held in check()]) if checks else __doc__)  # noqa: C419
