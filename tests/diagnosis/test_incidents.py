import json
import stat
import subprocess
from pathlib import Path

from jglass.cachedir import cache_folder
from tests import harness
from tests.diagnosis.truths import run_with_report

FATES = Path(__file__).with_name("programs") / "Fates.java"


def run(folder, fate, *options):
    return run_with_report(folder, "--lang=en", *options, *harness.launch_arguments(FATES), fate)


def cache_of_its_own(folder):
    """It shares the engine, which is slow to build."""
    folder.mkdir(0o700)
    (folder / "code").symlink_to(cache_folder("code"))
    return folder


def line_of(text):
    return next(number for number, line in enumerate(FATES.read_text().splitlines(), 1) if text in line)


def test_errors_that_are_survived_earn_one_line_and_no_suspect(tmp_path):
    outcome, report = run(tmp_path, "survive")
    place = f"Fates.java:{line_of('1 << 30')}"
    assert outcome.stderr == f"jglass: survived 20 × OutOfMemoryError (Java heap), caught at {place}\n"
    assert (report["suspects"], report["survived"][0]["count"]) == ([], 20)


def test_a_lost_thread_is_reported_at_once_in_chinese_and_leaves_only_its_private_report(tmp_path):
    cache = cache_of_its_own(tmp_path / "cache")
    report = tmp_path / "report.json"
    command = harness.jglass_command("--lang=zh", "--report", report, *harness.launch_arguments(FATES), "lose-a-thread")
    command = ["timeout", str(harness.TIME_LIMIT), "env", f"JGLASS_CACHE={cache}", f"TMPDIR={tmp_path}", *command]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as vm:
        screen = ""
        for line in vm.stderr:
            screen += line
            if line.startswith("建议"):
                break
        assert vm.poll() is None
        found = json.loads(report.read_text())
        vm.terminate()
    assert "持有者     Fates.KEPT" in screen
    assert "\x1b" not in screen[screen.index("jglass：") :]
    assert (found["verdict"], found["suspects"][0]["holder"], found["exit_status"]) == ("leak", "Fates.KEPT", None)
    assert stat.S_IMODE(report.stat().st_mode) == 0o600
    assert set(tmp_path.iterdir()) == {cache, report}
    assert stat.S_IMODE((cache / "indexes").stat().st_mode) == 0o700
    assert [file for file in (cache / "indexes").iterdir() if file.suffix != ".lock"] == []


def test_fail_on_leak_fails_on_steady_growth_with_memory_to_spare(tmp_path):
    outcome, report = run(tmp_path, "grow", "--fail-on-leak")
    assert (outcome.status, report["verdict"], report["failure"]) == (4, "leak", None)
    assert report["suspects"][0]["holder"] == "Fates.KEPT"
    assert report["suspects"][0]["allocated_at"] == [f"Fates.keep(Fates.java:{line_of('void keep')})"]


def test_fail_on_leak_passes_growth_that_levels_off(tmp_path):
    outcome, report = run(tmp_path, "level-off", "--fail-on-leak")
    assert (outcome.status, outcome.stderr, report["suspects"]) == (0, "", [])


def test_fail_allocation_throws_once_at_the_chosen_allocation_of_a_line(tmp_path):
    # The line's second allocation is the list's first array.
    outcome, _ = run(tmp_path, "recover", "--fail-allocation", f"Fates.java:{line_of('void keep')}:4")
    assert (outcome.stdout, outcome.status) == ("failed 3\n", 0)


def test_an_injected_error_blames_nobody(tmp_path):
    outcome, report = run(tmp_path, "grow", "--fail-allocation", "50")
    assert (outcome.status, report["suspects"], report["failure"]["is_injected"]) == (1, [], True)


def test_fail_allocation_says_when_it_found_nothing_to_fail(tmp_path):
    outcome, _ = run(tmp_path, "recover", "--fail-allocation", "Other.java:3")
    assert outcome.stderr == "jglass: --fail-allocation threw nothing: 0 allocations matched\n"
