"""Every area is bounded by its flag, recovers from its error, and honours the -XX:*OnOutOfMemoryError flags."""

import re
from pathlib import Path

import pytest

from tests import dependencies, harness

PROGRAMS = Path(__file__).with_name("programs")
ERRORS = {
    "modern": {
        "heap": "OutOfMemoryError: Java heap space",
        "stack": "StackOverflowError",
        "classes": "OutOfMemoryError: Metaspace",
        "threads": "OutOfMemoryError: unable to create native thread",
        "unsafe": "OutOfMemoryError: Unable to allocate",
        "buffers": "OutOfMemoryError: Cannot reserve",
    },
    "jdk6": {
        "strings": "OutOfMemoryError: PermGen space",
        "classes": "OutOfMemoryError: PermGen space",
        "threads": "OutOfMemoryError: unable to create new native thread",
        "buffers": "OutOfMemoryError: Direct buffer memory",
    },
}


def limits(era, scale=1):
    method_area = "MaxMetaspaceSize=4" if era == "modern" else "MaxPermSize=2"
    sizes = ["-Xmx16m", f"-XX:{method_area}m", "-XX:MaxDirectMemorySize=4m", "--process-memory=128m"]
    return [f"--era={era}", *(re.sub(r"\d+", lambda size: str(scale * int(size[0])), flag) for flag in sizes)]


def run(*arguments, **options):
    return harness.jglass("-cp", harness.compile_folder(PROGRAMS), *arguments, **options)


def fillings(era, scale):
    outcome = run("-Xint", *limits(era, scale), "Exhaust", *ERRORS[era])
    assert outcome.status == 0, outcome.stderr
    rows = [line.split(" ", 2) for line in outcome.stdout.splitlines()]
    assert [area for area, _, _ in rows[::2]] == list(ERRORS[era])
    for area, _, error in rows:
        assert ERRORS[era][area] in error
    return {area: [int(count) for name, count, _ in rows if name == area] for area in ERRORS[era]}


@pytest.mark.parametrize("era", ERRORS)
def test_each_area_recovers_and_holds_twice_as_much_under_twice_the_limit(era):
    small, large = fillings(era, 1), fillings(era, 2)
    for area, (first, again) in small.items():
        assert again == pytest.approx(first, rel=0.15), area
        if area != "stack":
            assert 1.8 <= large[area][0] / first <= 2.5, area


@pytest.mark.parametrize(
    ("era", "area"), [*(("modern", area) for area in ERRORS["modern"] if area != "stack"), ("jdk6", "strings")]
)
def test_the_flags_for_an_out_of_memory_error_work_in_every_area(era, area, tmp_path):
    flags = ["-XX:+HeapDumpOnOutOfMemoryError", "-XX:OnOutOfMemoryError=touch ran-%p", "-XX:+ExitOnOutOfMemoryError"]
    outcome = run(*limits(era), *flags, "Exhaust", area, cwd=tmp_path)
    assert outcome.status == 3 and f"Terminating due to java.lang.{ERRORS[era][area]}" in outcome.stdout
    dump, mark = sorted(tmp_path.iterdir())
    assert dump.name == f"java_pid{mark.name.removeprefix('ran-')}.hprof"
    assert dump.read_bytes().startswith(b"JAVA PROFILE 1.0.2")


def test_metaspace_grows_as_hotspots_does():
    arguments = ["-cp", harness.compile_folder(PROGRAMS), "Growth", *dependencies.jars("asm"), "linked"]
    ours, theirs = (list(map(int, vm("-Xint", *arguments).stdout.split())) for vm in (harness.jglass, harness.hotspot))
    assert len(ours) == 2 and ours == pytest.approx(theirs, rel=0.25)


@pytest.mark.parametrize(("what", "count"), [("classes", 5000), ("threads", 10_000)])
def test_what_is_dropped_leaves_nothing_resident(what, count):
    """The short form of `python -m benchmarks.areas churn`, in areas that are small enough to have settled."""
    outcome = run("-Xint", "-Xmx4m", "-XX:MaxMetaspaceSize=2m", "Churn", what, count)
    pages = list(map(int, outcome.stdout.split()))
    assert len(pages) == 10 and max(pages) < 1.1 * pages[0], outcome.stderr


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("ReferenceKinds", ["--object-access=handle", "--era=jdk6"]),
        ("Deoptimization", ["--object-access=handle", *harness.MODES["compiled"]]),
        ("Loaders", ["--era=jdk7"]),
    ],
)
def test_programs_behave_the_same_with_handles_and_in_each_era(name, flags):
    """A sample of `python -m benchmarks.areas conformance`."""
    harness.assert_agrees(harness.CONFORMANCE / f"{name}.java", *flags)
