"""`python -m benchmarks.verdicts` runs all the labelled programs. Here are the ten models, and a sample."""

import pytest

from tests.diagnosis.truths import failures, fixed_forms, mistakes, run_with_report, truths

TIERS = {"compiled": [], "interpreted": ["-Xint"]}
SLOW_WHEN_FIXED = "ConnectorHost"
"""It then generates 3,300 proxy classes, so only the benchmark runs it."""
SAMPLE = ["CatchAll", "Heartbeats", "InternedNumbers", "SearchIndex", "UncachedProxies"]


@pytest.fixture(scope="module")
def fixed(tmp_path_factory):
    return fixed_forms(tmp_path_factory.mktemp("fixed"))


@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize("name", failures())
def test_the_first_suspect_is_the_cause_and_there_is_no_other(name, tier, tmp_path):
    truth = truths()[name]
    outcome, report = run_with_report(tmp_path, "--lang=en", *TIERS[tier], *truth.launch_arguments())
    assert mistakes(truth, report) == []
    screen = outcome.stderr[outcome.stderr.rindex("\njglass: ") :].strip().splitlines()
    assert any(truth.holder in line for line in screen)
    assert len(screen) <= 24
    assert max(map(len, screen)) <= 80


@pytest.mark.parametrize("tier", ["compiled", pytest.param("interpreted", marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("name", [name for name in failures() if name != SLOW_WHEN_FIXED])
def test_the_fixed_form_has_no_suspect(name, tier, fixed, tmp_path):
    outcome, report = run_with_report(tmp_path, *TIERS[tier], *fixed[name].launch_arguments())
    assert (outcome.status, outcome.stderr) == (0, "")
    assert (report["verdict"], report["suspects"]) == ("undetermined", [])


@pytest.mark.parametrize("name", SAMPLE)
def test_other_kinds_of_failure(name, tmp_path):
    truth = truths()[name]
    assert mistakes(truth, run_with_report(tmp_path, *truth.launch_arguments())[1]) == []
