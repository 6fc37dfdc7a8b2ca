"""The checks that claims are made of. Runs are numbered from 1, as the lab shows them."""

import json
import math
import re
from collections.abc import Sequence
from fnmatch import fnmatch
from typing import NamedTuple

from jglass.lab.experiment import DIAGNOSIS, Check, Finding, Outcome
from jglass.language import _


class Figure(NamedTuple):
    """The number that a pattern's group finds in a run's output, the last time that it matches."""

    pattern: str
    run: int = 1

    def read(self, outcomes: Sequence[Outcome]) -> float | None:
        found = re.findall(self.pattern, outcomes[self.run - 1].output, re.MULTILINE)
        return float(found[-1]) if found else None


def prints(pattern: str, run: int = 1) -> Check:
    """A match of several lines is shown by its first and its last."""

    def check(outcomes: Sequence[Outcome]) -> Finding:
        found = re.search(pattern, outcomes[run - 1].output, re.MULTILINE)
        if not found:
            return _missing(run)
        first, *others = (" ".join(line.split()) for line in found[0].splitlines())
        return Finding(True, _in_run(run, " … ".join([first, *others[-1:]])))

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


def diagnosed(path: str, pattern: str, run: int = 1) -> Check:
    """`path` leads into the run's JSON report, as `suspects.0.holder` does. A `*` in it is any item of a list."""
    name = next(key for key in reversed(path.split(".")) if key.isidentifier())

    def check(outcomes: Sequence[Outcome]) -> Finding:
        values = [json.loads(outcomes[run - 1].files.get(DIAGNOSIS, b"null"))]
        for key in path.split("."):
            values = [item for value in values for item in _items_at(value, key)]
        if not values:
            return Finding(False, _in_run(run, _("the diagnosis has no {item}").format(item=name)))
        matching = [value for value in values if re.search(pattern, str(value))]
        return Finding(bool(matching), _in_run(run, f"{name}: {(matching or values)[0]}"))

    return check


def _items_at(value: object, key: str) -> list[object]:
    if isinstance(value, list):
        return [item for index, item in enumerate(value) if key in ("*", str(index))]
    return [value[key]] if isinstance(value, dict) and key in value else []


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
