"""What the compiler does, as `-XX:+PrintCompilation` shows it, and that its troubles never reach the program."""

import re
import subprocess
from pathlib import Path

import psutil
import pytest

from tests import harness

PROGRAMS = Path(__file__).with_name("programs")
STAGES = PROGRAMS / "Stages.java"
FLAGS = ("-Xbatch", "-XX:CompileThreshold=1000", "-XX:+PrintCompilation")


def results(output):
    return re.findall(r"(?m)^result .*", output)


def run(program, *flags):
    outcome = harness.jglass(*FLAGS, *flags, *harness.launch_arguments(program))
    assert (outcome.status, results(outcome.stdout)) == (0, results(harness.expected(program).stdout)), outcome.stderr
    assert not re.search("COMPILER FAULT|process ended", outcome.stdout)
    return outcome.stdout


def events(output, method):
    """Of the units that are entered by a call."""
    return re.findall(rf"(?m)^ *\d+ +\d+    {method} \(\d+ bytes\)   (.*)", output)


@pytest.fixture(scope="module")
def stages():
    return run(STAGES)


def test_hot_code_is_compiled_quickly_and_then_optimised(stages):
    quick, optimized = [event for event in events(stages, "Stages::total") if "bytes of" in event][:2]
    assert re.fullmatch(r"\d+ bytes of quick code in \d+ ms; .*", quick)
    assert re.fullmatch(r"\d+ bytes of code in \d+ ms; inlined 1, .*", optimized)


def test_a_running_loop_is_replaced(stages):
    assert re.search(r"(?m)^ *\d+ +\d+ %  Stages::last @ \d+ \(\d+ bytes\)   \d+ bytes of", stages)


def test_a_new_subclass_invalidates_the_code_that_inlined_its_superclass(stages):
    story = "\n".join(events(stages.split("result")[1], "Stages::total"))
    assert re.search(r"side exit at Stages::total @ \d+: one receiver.*\nmade not entrant\n\d+ bytes of", story)


@pytest.mark.parametrize("flag", ["+DoEscapeAnalysis", "-DoEscapeAnalysis", "-EliminateAllocations", "-EliminateLocks"])
def test_an_object_that_does_not_escape_costs_nothing_unless_a_switch_is_off(flag):
    output = run(PROGRAMS / "LockedTemporaries.java", f"-XX:{flag}")
    last = re.findall(r"LockedTemporaries::sum .* allocations eliminated (\d+), locks eliminated (\d+)", output)[-1]
    is_on = flag[0] == "+"
    assert [count != "0" for count in last] == [is_on, is_on]
    assert ("\ncollections 0\n" in output) == is_on


def test_a_call_may_take_every_register():
    assert "bytes of code" in events(run(PROGRAMS / "ManyArguments.java"), "ManyArguments::pass")[-1]


def test_a_full_code_cache_leaves_the_rest_to_the_interpreter():
    output = run(STAGES, "-XX:ReservedCodeCacheSize=4k", "-XX:CompileThreshold=300")
    assert "bytes of" in output
    assert "not compiled: the code cache is full" in output


def test_a_killed_compiler_is_replaced():
    command = harness.jglass_command(*FLAGS, *harness.launch_arguments(STAGES))
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as vm:
        first = next(line for line in vm.stdout if line.startswith("result"))
        (worker,) = psutil.Process(vm.pid).children()
        worker.kill()
        vm.stdin.close()
        rest = vm.stdout.read()
    assert (vm.returncode, results(first + rest)) == (0, results(harness.expected(STAGES).stdout))
    assert re.search(r"(?s)not compiled: the compiler's process ended.*Stages::last .* bytes of", rest)
