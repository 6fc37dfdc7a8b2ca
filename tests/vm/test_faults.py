"""What happens when the cache, a pipe or a signal gets in the way."""

import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from jglass.cachedir import cache_root
from jglass.cli.commands import jglass as command
from tests.harness import jglass, jglass_command, run_command
from tests.vm.test_machine import program

GREETED = ("Hello, you\n", 1)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A cache of its own, which starts with the generated code of the usual one."""
    assert jglass(*program("Greeting"), "you")[:2] == GREETED
    (tmp_path / "code").mkdir(mode=0o700)
    for built in (cache_root() / "code").glob("*.o"):
        shutil.copy(built, tmp_path / "code")
    monkeypatch.setenv("JGLASS_CACHE", str(tmp_path))
    return tmp_path


def test_two_runs_at_once_rebuild_a_damaged_cache(cache):
    assert jglass(*program("Greeting"), "you")[:2] == GREETED
    for file in (*cache.glob("code/interpreter-*.o"), *cache.glob("verified/*")):
        file.write_bytes(b"damaged" + file.read_bytes()[:999])
    with ThreadPoolExecutor() as pool:
        outcomes = list(pool.map(lambda _: jglass(*program("Greeting"), "you"), range(2)))
    assert outcomes == [(*GREETED, "")] * 2
    assert not list(cache.rglob("*.part"))


def on_a_small_disk(size, *arguments):
    """A limit on the size of files fails a write as a full disk does, and needs no privileges."""
    return run_command(["prlimit", f"--fsize={size}", *jglass_command(*arguments)])


def test_a_full_cache_only_costs_time(cache):
    for file in cache.glob("code/walker-*.o"):
        file.unlink()
    outcome = on_a_small_disk(1000, *program("Greeting"), "you")
    assert outcome[:2] == GREETED
    assert "cannot keep the walker" in outcome.stderr
    assert not [*cache.rglob("*.part"), *cache.glob("code/walker-*.o")]


def test_a_cache_that_cannot_be_made_is_named():
    outcome = jglass(*program("Greeting"), environment={"JGLASS_CACHE": "/dev/null/cache"})
    assert outcome == (
        "",
        1,
        "jglass: cannot use the cache folder /dev/null/cache: Not a directory; set JGLASS_CACHE\n",
    )


def test_a_full_disk_leaves_no_part_of_a_dump(tmp_path):
    flags = ["-Xmx20m", "-XX:+HeapDumpOnOutOfMemoryError", f"-XX:HeapDumpPath={tmp_path}/full.hprof"]
    outcome = on_a_small_disk(4 << 20, *flags, *program("FillHeap"))
    assert f"Unable to create {tmp_path}/full.hprof: File too large\n" in outcome.stdout
    assert outcome.stderr.startswith('Exception in thread "main" java.lang.OutOfMemoryError: Java heap space')
    assert "Traceback" not in outcome.stderr
    assert not list(tmp_path.iterdir())


def test_a_kill_leaves_no_part_of_a_dump_under_its_name(tmp_path):
    dump = tmp_path / "killed.hprof"
    flags = ["-Xmx200m", "-XX:+HeapDumpOnOutOfMemoryError", f"-XX:HeapDumpPath={dump}"]
    with subprocess.Popen(list(map(str, jglass_command(*flags, *program("FillHeap")))), stdout=subprocess.PIPE) as vm:
        while vm.poll() is None and not any(tmp_path.iterdir()):
            time.sleep(0.001)
        vm.kill()
    assert any(tmp_path.iterdir())
    assert not dump.exists() or dump.read_bytes().endswith(b"\x2c" + bytes(8))  # The record that ends a dump.


def run_after(damage, *arguments):
    """Runs jglass in a Python that has first run the given statements."""
    script = f"{damage}; from jglass.cli import main; main()"
    return run_command([sys.executable, "-c", script, *jglass_command(*arguments)[3:]])


def test_a_fault_in_jglass_prints_what_a_report_needs():
    damage = "from jglass.natives.java_io import _streams; _streams.Streams.write = None"
    outcome = run_after(damage, "-Xmx9m", *program("Greeting"), "you")
    assert outcome.status == 70
    for part in ("jglass: internal error", "Python 3.", "JDK 17", "-Xmx9m", "TypeError", "at Greeting.main"):
        assert part in outcome.stderr


def test_another_platform_is_refused_at_once():
    outcome = run_after("import sys; sys.platform = 'darwin'", *program("Greeting"))
    assert outcome == ("", 1, "jglass: the VM runs only on Linux on x86-64; the dump analyser runs anywhere\n")


def test_code_is_not_loaded_from_a_folder_that_others_can_write(cache):
    (cache / "code").chmod(0o777)
    outcome = jglass(*program("Greeting"), "you")
    assert (outcome.stdout, outcome.status) == ("", 1)
    assert "another user can write to the cache folder" in outcome.stderr


def test_clearing_the_cache_leaves_other_files_alone(cache):
    (cache / "notes.txt").write_text("mine")
    assert "(cleared)" in CliRunner().invoke(command, ["cache", "--clear"]).output
    assert [file.name for file in cache.iterdir()] == ["notes.txt"]


def test_doctor_says_what_is_missing(tmp_path):
    assert CliRunner().invoke(command, ["doctor"]).exit_code == 0
    result = CliRunner().invoke(command, ["doctor", "--jdk", str(tmp_path)])
    assert result.exit_code == 1
    assert f"PROBLEM JDK: {tmp_path}" in result.output


def chatter(*arguments):
    arguments = map(str, jglass_command(*program("Chatter"), *arguments))
    return subprocess.Popen(
        list(arguments),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_busy_program_through_its_shutdown_hooks(number):
    with chatter() as process:
        try:
            assert process.stdout.readline() == "ready\n"
            process.send_signal(number)
            assert (process.communicate(timeout=60)[1], process.returncode) == ("hook ran\n", 128 + number)
        finally:
            process.kill()


def test_a_closed_pipe_is_an_error_for_the_program_and_no_more():
    with chatter("loudly") as process:
        try:
            assert process.stdout.readline() == "ready\n"
            process.stdout.close()
            assert (process.wait(timeout=60), process.stderr.read()) == (0, "hook ran\n")
        finally:
            process.kill()
