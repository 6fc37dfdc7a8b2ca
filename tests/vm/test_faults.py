"""What happens when the cache, a pipe or a signal gets in the way."""

import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from jglass.cachedir import cache_root
from jglass.cli.commands import jglass as command
from tests.harness import jglass, jglass_command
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
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job inherits it as ignored.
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
