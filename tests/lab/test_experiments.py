"""Every claim of every experiment, judged as `jglass lab` judges it."""

import pytest

from jglass.lab.bench import Bench
from jglass.lab.experiment import Outcome
from jglass.lab.experiments import EXPERIMENTS
from tests import dependencies


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_claim_holds(name):
    experiment = EXPERIMENTS[name]
    bench = Bench(experiment, dependencies.jdk(), cglib=dependencies.class_path("cglib"))
    outcomes = [bench.on_jglass(run) for run in experiment.runs]
    findings = [(claim.text, finding) for claim in experiment.claims for finding in claim.judge(outcomes)]
    failed = [(text, finding.evidence) for text, finding in findings if not finding.held]
    assert findings and not failed, "\n".join(outcome.output[-3000:] for outcome in outcomes)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_no_claim_holds_of_a_run_that_did_nothing(name):
    experiment = EXPERIMENTS[name]
    outcomes = [Outcome("", 0, 0, {})] * len(experiment.runs)
    assert not [claim.text for claim in experiment.claims if all(each.held for each in claim.judge(outcomes))]


def test_the_sources_fit_80_columns_beside_their_line_numbers():
    lines = [line for each in EXPERIMENTS.values() for line in each.source.read_text(encoding="utf-8").splitlines()]
    assert not [line for line in lines if len(line) > 75]
