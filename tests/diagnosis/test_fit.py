import json
import sys
from pathlib import Path

from tests import dependencies, harness

NEEDS = Path(__file__).with_name("programs") / "Needs.java"


def fit(*options, flags=(), stdin=""):
    jdk = dependencies.jdk(17).home
    command = [sys.executable, "-m", "jglass", "fit", *options, "--input", "-", "--jdk", jdk, "-Xint", *flags]
    return harness.run_command([*command, *harness.launch_arguments(NEEDS)], stdin=stdin, time_limit=400)


def test_it_raises_a_limit_that_is_too_low_and_is_not_fooled_by_a_swallowed_error():
    outcome = fit("--json", "--only", "heap", flags=["-Xms4m", "-Xmx4m"], stdin="8 10")
    found = json.loads(outcome.stdout)
    [smallest] = found["smallest"]
    assert smallest["option"] in ("-Xmx10m", "-Xmx12m")
    collections = [each["young_collections"] + each["full_collections"] for each in found["collecting"]]
    assert collections[0] > collections[-1]


def test_a_program_that_fails_anyway_is_refused_in_its_own_words():
    outcome = fit(stdin="eight")
    assert outcome.status == 1
    assert "memory to spare" in outcome.stderr
    assert "InputMismatchException" in outcome.stderr
