"""How an experiment is declared. Its texts are marked with `N_`, and translated when they are shown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(__file__).with_name("programs")
DIAGNOSIS = "diagnosis.json"
RECORD = "report.pickle"
TRACE = "trace.html"
"""These two are among a run's files if the lab is to write a page."""


class Run(NamedTuple):
    """One run of the program. If it would never end, it gets SIGTERM a second after a line matches `stop_at`."""

    flags: str = ""
    arguments: str = ""
    stop_at: str | None = None
    diagnosed: bool = False
    """Whether the claims read its diagnosis."""


class Outcome(NamedTuple):
    """`output` is stdout and stderr together. `files` are those that the run left; of a dump, only its start."""

    output: str
    status: int
    seconds: float
    files: Mapping[str, bytes]
    timed_out: bool = False


class Finding(NamedTuple):
    held: bool
    evidence: str


Check = Callable[[Sequence[Outcome]], Finding]


class Claim:
    """It holds if each of its checks does."""

    def __init__(self, text: str, *checks: Check) -> None:
        self.text, self._checks = text, checks

    def judge(self, outcomes: Sequence[Outcome]) -> list[Finding]:
        return [check(outcomes) for check in self._checks]


@dataclass(frozen=True, kw_only=True)
class Experiment:
    name: str
    title: str
    program: str
    """The class in `programs/`."""
    runs: Sequence[Run]
    claims: Sequence[Claim]
    meaning: str
    to_try: str
    myth: str = ""
    """A common claim that is false, and the truth."""
    harm_on_hotspot: str = ""
    """Why it must not be run there."""
    needs_cglib: bool = False
    command: str = "run"
    """The jglass command that starts it."""

    @property
    def source(self) -> Path:
        return PROGRAMS / f"{self.program}.java"
