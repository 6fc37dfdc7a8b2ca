"""The page of `jglass lab --report`: the claims and what became of them, then each run as `jglass run` reports it."""

import pickle
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from jglass.diagnosis.results import Report
from jglass.lab.bench import Bench
from jglass.lab.experiment import PROGRAMS, RECORD, TRACE, Outcome
from jglass.lab.presentation import abridged, ending, explanations
from jglass.language import _
from jglass.views.document import Heading, Paragraph
from jglass.views.report.excerpts import Excerpts
from jglass.views.report.page import (
    Banner,
    Check,
    Folded,
    InnerPage,
    Output,
    Part,
    Points,
    Section,
    report_html,
)
from jglass.views.report.run import run_sections


class Trial(NamedTuple):
    bench: Bench
    outcomes: Sequence[Outcome]
    """Empty if it could not be run."""
    obstacle: str = ""

    @property
    def held(self) -> bool:
        return not self.obstacle and all(check.held for check in _checks(self))


def lab_html(trials: Sequence[Trial]) -> str:
    if len(trials) == 1:
        return report_html(f"lab {trials[0].bench.experiment.name}", partial(_in_full, trials[0]))
    return report_html("lab", partial(_overview, trials))


def tally(trials: Sequence[Trial]) -> str:
    passed = sum(trial.held for trial in trials)
    return _("Every claim held in {passed} of {count} experiments.").format(passed=passed, count=len(trials))


def _in_full(trial: Trial) -> list[Section]:
    sections, excerpts = [Section("", _verdict(trial))], Excerpts([PROGRAMS])
    for number in range(1, len(trial.outcomes) + 1):
        opening, *details = _run(trial, number, excerpts if number == 1 else Excerpts(()))
        if number > 1 and details:
            opening.parts.append(Folded(_("This run's charts"), _flattened(details)))
        sections += [opening, *details] if number == 1 else [opening]
    return [*sections, *_lesson(trial, excerpts)]


def _overview(trials: Sequence[Trial]) -> list[Section]:
    """Without the runs' charts, which would make the page too large to open."""
    passed = sum(trial.held for trial in trials)
    banner = Banner("good" if passed == len(trials) else "bad", f"{passed} / {len(trials)}", tally(trials))
    sections = [Section("", [banner])]
    for trial in trials:
        runs = [_run(trial, number, Excerpts(()))[0] for number in range(1, len(trial.outcomes) + 1)]
        parts = _flattened([*runs, *_lesson(trial, Excerpts(()))])
        sections.append(Section("", [*_verdict(trial), Folded(f"jglass lab {trial.bench.experiment.name}", parts)]))
    return sections


def _verdict(trial: Trial) -> list[Part]:
    badge = _("Every claim held") if trial.held else _("A claim did not hold")
    banner = Banner("good" if trial.held else "bad", badge, _(trial.bench.experiment.title))
    return [banner, Paragraph(trial.obstacle)] if trial.obstacle else [banner, *_checks(trial)]


def _checks(trial: Trial) -> list[Check]:
    judged = [(claim, claim.judge(trial.outcomes)) for claim in trial.bench.experiment.claims]
    return [
        Check(all(each.held for each in findings), _(claim.text), [each.evidence for each in findings])
        for claim, findings in judged
    ]


def _run(trial: Trial, number: int, excerpts: Excerpts) -> list[Section]:
    """The first has its diagnosis and its output."""
    run, outcome = trial.bench.experiment.runs[number - 1], trial.outcomes[number - 1]
    command = Output([f"$ {trial.bench.command_line(run)}"])
    output = Output([line.expandtabs(4) for line in abridged(outcome.output)] + [f"└ {ending(outcome)}"])
    parts: list[Part] = [command, output]
    details: list[Section] = []
    if TRACE in outcome.files:
        title = _("Step through it")
        parts = [command, Folded(_("Output"), [output])]
        details = [Section(title, [InnerPage(title, outcome.files[TRACE].decode())])]
    elif report := _recorded(outcome):
        opening, *details = run_sections(report, excerpts)
        if report.diagnoses:
            parts = [command, *opening.parts, Folded(_("Output"), [output])]
    return [Section(_("Run {number}").format(number=number), parts), *details]


def _recorded(outcome: Outcome) -> Report | None:
    try:
        report: Report = pickle.loads(outcome.files[RECORD])
    except (KeyError, EOFError, pickle.UnpicklingError):  # The VM did not start, or was killed.
        return None
    return report


def _lesson(trial: Trial, excerpts: Excerpts) -> list[Section]:
    experiment = trial.bench.experiment
    source = Section(_("The source"), [excerpts.whole(experiment.source)], is_half=True)
    words = [Section(title, [Points(text.splitlines())]) for title, text in explanations(experiment)]
    return [source, Section("", _flattened(words), is_half=True)]


def _flattened(sections: Sequence[Section]) -> list[Part]:
    parts: list[Part] = []
    for section in sections:
        parts += [Heading(section.title), *section.parts] if section.title else section.parts
    return parts
