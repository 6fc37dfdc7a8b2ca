import os
import re
from pathlib import Path

import pytest

from tests import dependencies, harness

PROGRAMS = Path(__file__).with_name("jni")
WAYS = {**harness.MODES, "handles": ["--object-access", "handle"]}


def launch(program):
    return [f"-Djava.library.path={harness.compile_libraries(PROGRAMS)}", *harness.launch_arguments(program)]


def assert_same(arguments, flags=(), version=17, environment=None):
    wanted = harness.hotspot(*arguments("hotspot"), version=version, environment=environment)
    assert wanted.status == 0, wanted.stdout + wanted.stderr
    actual = harness.jglass(*flags, *arguments("jglass"), version=version)
    assert (actual.stdout.splitlines(), actual.status) == (wanted.stdout.splitlines(), 0), actual.stderr


ROUTINE = [("compiled", 17), ("stressed", 17), ("handles", 17), ("default", 25)]
FURTHER = [("interpreted", 17), ("default", 17), ("default", 21)]


@pytest.mark.parametrize(
    ("way", "version"), [*ROUTINE, *(pytest.param(*each, marks=pytest.mark.exhaustive) for each in FURTHER)]
)
@pytest.mark.parametrize("program", harness.programs(PROGRAMS), ids=lambda program: program.stem)
def test_c_sees_what_it_sees_on_hotspot(program, way, version):
    arguments = launch(program)
    # HotSpot 25 waits for ever for the critical region to end.
    assert_same(lambda vm: arguments, WAYS[way], version, {"NO_CALLS_WHILE_CRITICAL": "1"})


def test_a_file_that_is_no_library_is_refused_by_name(tmp_path):
    (tmp_path / "libsharing.so").write_text("not a library " * 20)
    outcome = harness.jglass(f"-Djava.library.path={tmp_path}", "-cp", harness.compile_folder(PROGRAMS), "Sharing")
    assert f"UnsatisfiedLinkError: {tmp_path}/libsharing.so: " in outcome.stderr
    assert "invalid ELF header" in outcome.stderr


@pytest.mark.parametrize("way", ["default", "stressed"])
def test_sqlite_through_its_own_library(tmp_path, way):
    jars = dependencies.class_path("sqlite-jdbc")
    class_path = f"{harness.compile_folder(PROGRAMS / 'sqlite', jars)}{os.pathsep}{jars}"
    library = f"-Djava.library.path={dependencies.jni_folder('sqlite-jdbc')}"
    assert_same(lambda vm: ["-Xmx32m", library, "-cp", class_path, "Ledger", tmp_path / f"{vm}.db"], WAYS[way])


def test_jna_and_lz4_through_their_own_libraries():
    jars, folders = dependencies.class_path("jna", "lz4"), [dependencies.jni_folder(name) for name in ("jna", "lz4")]
    class_path = f"{harness.compile_folder(PROGRAMS / 'libraries', jars)}{os.pathsep}{jars}"
    paths = ["-Djna.nosys=false", f"-Djava.library.path={os.pathsep.join(map(str, folders))}"]
    assert_same(lambda vm: [*paths, "-cp", class_path, "Foreign"])


@pytest.mark.parametrize(
    ("how", "message"),
    [
        (0, r'crashed in thread "main": SIGSEGV in .*/libcorners.so\+0x\w+ \(Java_Corners_crash\)'),
        (1, "SIGSEGV in a JNI function, which was given a bad .*"),
        (2, r"SIGSEGV in .* \(descend\)"),
        (3, "FATAL ERROR in native method: no way on"),
    ],
    ids=["store", "method-id", "recursion", "fatal-error"],
)
def test_a_crash_names_the_library_and_the_java_frames(how, message):
    outcome = harness.jglass(*launch(PROGRAMS / "Corners.java"), how)
    frames = r"\n\tat Corners.crash\(Native Method\)\n\tat Corners.main\("
    assert outcome.status == 134 and re.search(message + frames, outcome.stdout + outcome.stderr), outcome


def test_a_leak_of_global_references_is_named():
    said = " ".join(harness.jglass(*launch(PROGRAMS / "Corners.java"), "leak").stderr.split())
    assert "Java heap: leak" in said and "DeleteGlobalRef" in said
    assert "Corners.main (through JNI global references to byte[])" in said
