"""The textbook's programs with just the textbook's flags, where they differ from the lab's."""

import re
import signal
import subprocess
from pathlib import Path

import pytest

from tests import harness


def program(*words):
    return ["-cp", harness.compile_folder(Path(__file__).with_name("textbook")), *words]


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("-XX:PermSize=6M -XX:MaxPermSize=6M RuntimeConstantPoolOOM", "PermGen space"),
        ("-Xmx6m RuntimeConstantPoolOOM", "Java heap space"),
        ("-Xmx20M -XX:MaxDirectMemorySize=10M DirectMemoryOOM", "Unable to allocate 1048576 bytes"),
    ],
)
def test_it_runs_out_of_memory(command, error):
    outcome = harness.jglass(*program(*command.split()))
    assert outcome.status == 1
    assert f'Exception in thread "main" java.lang.OutOfMemoryError: {error}\n' in outcome.stderr


def test_the_old_eras_have_interned_java_before_main_starts():
    assert harness.jglass(*program("InternedAlready")).stdout == harness.hotspot(*program("InternedAlready")).stdout
    assert harness.jglass("--era=jdk7", *program("InternedAlready")).stdout.split() == ["true", "false", "true"]


def test_large_frames_overflow_sooner():
    small, large = (harness.jglass("-Xss128k", *program("JavaVMStackSOF", *more)) for more in ([], ["large"]))
    assert all("java.lang.StackOverflowError" in outcome.stderr for outcome in (small, large))
    assert int(small.stdout.partition(":")[2]) > 4 * int(large.stdout.partition(":")[2]) > 0


def test_a_young_collection_promotes_what_the_survivor_space_cannot_hold():
    flags = "-verbose:gc -Xms20M -Xmx20M -Xmn10M -XX:+PrintGCDetails -XX:SurvivorRatio=8 -XX:+PrintTenuringDistribution"
    log = harness.jglass("--era=jdk6", *flags.split(), *program("MinorGC")).stdout
    assert re.search(r"tenured generation +total 10240K, used 6144K", log)
    assert re.search(r"^GC\(0\) Desired survivor size 524288 bytes", log, re.MULTILINE)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_thousands_of_spinning_threads_obey_a_signal(number):
    with subprocess.Popen(
        harness.jglass_command("--process-memory=4g", "-Xmx64m", "-Xss2M", *program("JavaVMStackOOM")),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            assert any("unable to create native thread" in line for line in process.stdout)
            process.send_signal(number)
            assert "the hook ran" in process.stdout.read()
            assert process.wait() == 128 + number
        finally:
            process.kill()


def test_main_is_not_lost_in_the_crowd_that_it_started():
    outcome = harness.jglass("--process-memory=2g", "-Xmx48m", "--no-diagnosis", *program("CountedThreads"))
    assert int(outcome.stdout) == pytest.approx(2000, rel=0.01)
