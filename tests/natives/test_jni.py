import os
from pathlib import Path

import pytest

from tests import dependencies, harness

PROGRAMS = Path(__file__).with_name("jni")
WAYS = {**harness.MODES, "handles": ["--object-access", "handle"]}


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder, include = tmp_path_factory.mktemp("libraries"), dependencies.jdk(17).home / "include"
    for source in PROGRAMS.glob("*.c"):
        options = ["-O1", "-shared", "-fPIC", "-pthread", "-I", include, "-I", include / "linux"]
        built = harness.run_command(["cc", *options, "-o", folder / f"lib{source.stem}.so", source])
        assert built.status == 0, built.stderr
    return folder


def assert_same(arguments, flags=(), version=17, environment=None):
    wanted = harness.hotspot(*arguments("hotspot"), version=version, environment=environment)
    assert wanted.status == 0, wanted.stdout + wanted.stderr
    actual = harness.jglass(*flags, *arguments("jglass"), version=version)
    assert (actual.stdout.splitlines(), actual.status) == (wanted.stdout.splitlines(), 0), actual.stderr


@pytest.mark.parametrize(("way", "version"), [*((way, 17) for way in WAYS), ("default", 21), ("default", 25)])
@pytest.mark.parametrize("program", harness.programs(PROGRAMS), ids=lambda program: program.stem)
def test_c_sees_what_it_sees_on_hotspot(libraries, program, way, version):
    arguments = [f"-Djava.library.path={libraries}", *harness.launch_arguments(program)]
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
    library = f"-Djava.library.path={dependencies.sqlite_jni_library().parent}"
    assert_same(lambda vm: ["-Xmx32m", library, "-cp", class_path, "Ledger", tmp_path / f"{vm}.db"], WAYS[way])
