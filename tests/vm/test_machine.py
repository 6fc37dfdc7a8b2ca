"""The VM as a whole: launching, and running out of heap and stack."""

import shutil
import stat
import zipfile
from pathlib import Path

import pytest

from tests import dependencies
from tests.harness import JGLASS, compile_folder, hotspot, jglass, run_command

PROGRAMS = Path(__file__).with_name("programs")
PEER = Path(__file__).parents[2] / "benchmarks/heaps/peer"
SMALL_HEAP = ["-Xms20m", "-Xmx20m"]


def program(name):
    return ["-cp", compile_folder(PROGRAMS), name]


def test_a_source_file_runs_with_its_arguments_and_exit_status():
    assert jglass(PROGRAMS / "Greeting.java", "世界", "you", environment={"LC_ALL": "C.UTF-8"}) == (
        "Hello, 世界 and you\n",
        2,
        "",
    )


def test_a_jar_runs(tmp_path):
    with zipfile.ZipFile(tmp_path / "my app.jar", "w", zipfile.ZIP_DEFLATED) as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Greeting\n")
        jar.write(compile_folder(PROGRAMS) / "Greeting.class", "Greeting.class")
    assert jglass("-jar", tmp_path / "my app.jar", "jar") == ("Hello, jar\n", 1, "")


@pytest.mark.parametrize("main", ["Missing", "FillHeap$Item", "Greeting"])
def test_a_missing_class_method_or_native_is_reported_as_java_does(main):
    assert jglass(*program(main)) == hotspot(*program(main))


def test_a_jdk_without_its_programs_and_libjvm_works(tmp_path):
    home = dependencies.jdk(17).home
    shutil.copy(home / "release", tmp_path)
    (tmp_path / "conf").symlink_to(home / "conf")
    (tmp_path / "lib").mkdir()
    for file in (home / "lib").iterdir():
        if not file.is_dir():
            (tmp_path / "lib" / file.name).symlink_to(file)
    assert run_command([*JGLASS, "--jdk", tmp_path, *program("Greeting"), "there"]) == ("Hello, there\n", 1, "")


@pytest.mark.parametrize("access", ["direct", "handle"])
def test_a_full_heap_gives_hotspots_error_and_a_private_dump(tmp_path, access):
    flags = [*SMALL_HEAP, "-XX:+HeapDumpOnOutOfMemoryError", f"-XX:HeapDumpPath={tmp_path}", "--object-access", access]
    outcome = jglass(*flags, *program("FillHeap"))
    (dump,) = tmp_path.iterdir()
    assert outcome.status == 1
    assert outcome.stdout.startswith(f"java.lang.OutOfMemoryError: Java heap space\nDumping heap to {dump} ...\n")
    assert f"Heap dump file created [{dump.stat().st_size} bytes in " in outcome.stdout
    assert outcome.stderr.startswith(hotspot(*SMALL_HEAP, *program("FillHeap")).stderr)
    assert stat.S_IMODE(dump.stat().st_mode) == 0o600

    visualvm = dependencies.class_path("visualvm-heap")
    opened = hotspot("-cp", f"{visualvm}:{compile_folder(PEER, visualvm)}", "VisualVmTop", dump)
    assert opened.status == 0, opened.stderr
    largest = [line.split("\t")[2:] for line in opened.stdout.splitlines()[1:3]]
    assert [name for _, name in largest] == ["java.lang.Object[]", "class FillHeap"]
    assert [int(retained) // 1_000_000 for retained, _ in largest] == [16, 1]


def test_a_dump_never_replaces_a_file(tmp_path):
    taken = tmp_path / "taken.hprof"
    taken.write_text("precious")
    outcome = jglass(*SMALL_HEAP, "-XX:+HeapDumpOnOutOfMemoryError", f"-XX:HeapDumpPath={taken}", *program("FillHeap"))
    assert f"Unable to create {taken}: File exists\n" in outcome.stdout
    assert taken.read_text() == "precious"
    assert list(tmp_path.iterdir()) == [taken]


def test_the_first_error_can_run_a_command_and_end_the_vm():
    flags = [*SMALL_HEAP, "-XX:+ExitOnOutOfMemoryError", "-XX:OnOutOfMemoryError=echo ran", *program("FillHeap")]
    outcome = jglass(*flags)
    assert (outcome.stdout, outcome.status) == hotspot(*flags)[:2]


def test_the_depth_of_recursion_follows_the_stack_size():
    small, large = (int(jglass("-Xint", f"-Xss{size}k", *program("Depth")).stdout) for size in (160, 1600))
    assert small >= 600
    assert 9.5 < large / small < 10.5


@pytest.mark.parametrize("flags", [[], ["-Xint"]])
def test_a_variable_that_is_out_of_scope_holds_nothing(flags):
    assert jglass("-Xmx20m", *flags, *program("OutOfScope"))[:2] == ("done\n", 0)
