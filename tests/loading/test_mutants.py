"""Damaged class files, all the way through the VM. A longer round: run `Mutants SEED COUNT` by hand."""

from pathlib import Path

from tests.harness import compile_folder, jglass


def test_every_mutant_runs_or_gives_a_java_error():
    outcome = jglass("-Xmx64m", "-cp", compile_folder(Path(__file__).with_name("mutants")), "Mutants", 1, 1500)
    assert (outcome.status, outcome.stderr) == (0, "")
    counts = {name: int(count) for name, count in map(str.split, outcome.stdout.splitlines())}
    assert sum(counts.values()) == 1500
    assert min(counts["ran"], counts["ClassFormatError"], counts["VerifyError"]) > 20
