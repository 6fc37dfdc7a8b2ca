"""The page of `jglass lab --report`: the claims and what became of them, then each run as `jglass run` reports it."""

import pickle
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from jglass.lab.bench import Bench
from jglass.lab.experiment import RECORD, TRACE, Outcome
from jglass.lab.presentation import abridged, ending, explanations
from jglass.language import _
from jglass.views.document import Heading, Paragraph
from jglass.views.report.page import (
    Banner,
    Check,
    Excerpt,
    Folded,
    InnerPage,
    Output,
    Part,
    Section,
    SourceLine,
    report_html,
)
from jglass.views.report.run import run_sections
from jglass.views.sources import highlighted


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
    sections = [Section("", _verdict(trial))]
    for number, outcome in enumerate(trial.outcomes, 1):
        opening, *details = _run(trial, number, outcome)
        if number > 1 and details:
            opening.parts.append(Folded(_("This run's charts"), _flattened(details)))
        sections += [opening, *details] if number == 1 else [opening]
    return [*sections, *_lesson(trial)]


def _overview(trials: Sequence[Trial]) -> list[Section]:
    """Without the runs' charts, which would make the page too large to open."""
    passed = sum(trial.held for trial in trials)
    banner = Banner("good" if passed == len(trials) else "bad", f"{passed} / {len(trials)}", tally(trials))
    sections = [Section("", [banner])]
    for trial in trials:
        runs = [_run(trial, number, outcome)[0] for number, outcome in enumerate(trial.outcomes, 1)]
        details = Folded(f"jglass lab {trial.bench.experiment.name}", _flattened([*runs, *_lesson(trial)]))
        sections.append(Section("", [*_verdict(trial), details]))
    return sections


def _verdict(trial: Trial) -> list[Part]:
    badge = _("It held") if trial.held else _("It did not hold")
    banner = Banner("good" if trial.held else "bad", badge, _(trial.bench.experiment.title))
    return [banner, Paragraph(trial.obstacle)] if trial.obstacle else [banner, *_checks(trial)]


def _checks(trial: Trial) -> list[Check]:
    judged = [(claim, claim.judge(trial.outcomes)) for claim in trial.bench.experiment.claims]
    return [
        Check(all(each.held for each in findings), _(claim.text), [each.evidence for each in findings])
        for claim, findings in judged
    ]


def _run(trial: Trial, number: int, outcome: Outcome) -> list[Section]:
    """The first has its diagnosis and its output."""
    recorded = []
    with suppress(KeyError, EOFError, pickle.UnpicklingError):  # It was traced, or did not start, or was killed.
        recorded = run_sections(pickle.loads(outcome.files[RECORD]), ())
    command = Output([f"$ {trial.bench.command_line(trial.bench.experiment.runs[number - 1])}"])
    output = Output([line.expandtabs(4) for line in abridged(outcome.output)] + [f"└ {ending(outcome)}"])
    parts: list[Part] = [command, *recorded[0].parts, Folded(_("Output"), [output])] if recorded else [command, output]
    if TRACE in outcome.files:
        title = _("Step through it")
        parts = [command, Folded(_("Output"), [output])]
        recorded = [Section(""), Section(title, [InnerPage(title, outcome.files[TRACE].decode())])]
    return [Section(_("Run {number}").format(number=number), parts), *recorded[1:]]


def _lesson(trial: Trial) -> list[Section]:
    experiment = trial.bench.experiment
    lines = [SourceLine(number, line, []) for number, line in enumerate(highlighted(experiment.source), 1)]
    source = Section(_("The source"), [Excerpt(experiment.source.name, lines)], is_half=True)
    words = [Section(title, [*map(Paragraph, text.splitlines())]) for title, text in explanations(experiment)]
    return [source, Section("", _flattened(words), is_half=True)]


def _flattened(sections: Sequence[Section]) -> list[Part]:
    parts: list[Part] = []
    for section in sections:
        parts += [Heading(section.title), *section.parts] if section.title else section.parts
    return parts
