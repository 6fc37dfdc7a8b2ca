"""The checks that claims are made of. Runs are numbered from 1, as the lab shows them."""

import math
import re
from collections.abc import Sequence
from fnmatch import fnmatch
from typing import NamedTuple

from jglass.lab.experiment import Check, Finding, Outcome
from jglass.language import _


class Figure(NamedTuple):
    """The number that a pattern's group finds in a run's output, the last time that it matches."""

    pattern: str
    run: int = 1

    def read(self, outcomes: Sequence[Outcome]) -> float | None:
        found = re.findall(self.pattern, outcomes[self.run - 1].output, re.MULTILINE)
        return float(found[-1]) if found else None


def prints(pattern: str, run: int = 1) -> Check:
    def check(outcomes: Sequence[Outcome]) -> Finding:
        found = re.search(pattern, outcomes[run - 1].output, re.MULTILINE)
        return Finding(True, _in_run(run, found[0].strip())) if found else _missing(run)

    return check


def exits(status: int, run: int = 1) -> Check:
    def check(outcomes: Sequence[Outcome]) -> Finding:
        outcome = outcomes[run - 1]
        evidence = _("exit status {status}").format(status=outcome.status)
        return Finding(outcome.status == status and not outcome.timed_out, _in_run(run, evidence))

    return check


def dumps_the_heap(run: int = 1) -> Check:
    def check(outcomes: Sequence[Outcome]) -> Finding:
        files = outcomes[run - 1].files.items()
        dumps = [name for name, head in files if fnmatch(name, "*.hprof") and head.startswith(b"JAVA PROFILE")]
        return Finding(bool(dumps), _in_run(run, dumps[0] if dumps else _("no heap dump")))

    return check


def between(figure: Figure, least: float, most: float = math.inf) -> Check:
    def check(outcomes: Sequence[Outcome]) -> Finding:
        value = figure.read(outcomes)
        if value is None:
            return _missing(figure.run)
        line = [*re.finditer(figure.pattern, outcomes[figure.run - 1].output, re.MULTILINE)][-1][0]
        return Finding(least <= value <= most, _in_run(figure.run, line.strip()))

    return check


def ratio(figure: Figure, base: Figure, least: float, most: float = math.inf) -> Check:
    def check(outcomes: Sequence[Outcome]) -> Finding:
        above, below = figure.read(outcomes), base.read(outcomes)
        if above is None or not below:
            return _missing(figure.run if above is None else base.run)
        return Finding(least <= above / below <= most, f"{above:,.0f} / {below:,.0f} = {above / below:.3g}")

    return check


def doubles(pattern: str, run: int = 1) -> Check:
    """From this run to the next."""
    return ratio(Figure(pattern, run + 1), Figure(pattern, run), 1.8, 2.4)


def _in_run(run: int, text: str) -> str:
    return _("run {run}: {text}").format(run=run, text=text)


def _missing(run: int) -> Finding:
    return Finding(False, _in_run(run, _("the expected line did not appear")))
