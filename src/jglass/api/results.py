"""What `jglass.run` gives back. Sizes are in bytes, and times in seconds."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from jglass.analysis.results import Suspect, Verdict
from jglass.api import drawing
from jglass.api.events import Event
from jglass.diagnosis import results
from jglass.errors import JglassError
from jglass.views.diagnosis import advice_for, diagnosis_blocks
from jglass.views.files import write_private
from jglass.views.findings import evidence

E = TypeVar("E", bound=Event)
Wanted = TypeVar("Wanted", bound=Event)

_LINES_IN_AN_ERROR = 40


@dataclass(frozen=True)
class Area:
    """As it was when the program ended."""

    used: int
    capacity: int
    limit: int | None
    """What the capacity may grow to. None if only the process's budget bounds it."""
    peak: int
    """The highest use that was seen: at any collection for the heap's spaces, and in the history for the others."""


class Areas(dict[str, Area]):
    """Under `eden`, `from`, `to`, `old`, `method-area`, `code-cache`, `direct` and `stacks`."""

    def _repr_html_(self) -> str:
        return drawing.fragment([drawing.area_table(self)])


class Events(list[E]):
    """Oldest first."""

    left_out = 0
    """How many came before these, in a run with too many to keep."""

    def of(self, kind: type[Wanted]) -> "Events[Wanted]":
        return Events(event for event in self if isinstance(event, kind))

    def _repr_html_(self) -> str:
        return drawing.fragment(drawing.event_blocks(self))


@dataclass(frozen=True, repr=False)
class Diagnosis(results.Diagnosis):
    """Why an area ran out, or grows."""

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def suspects(self) -> list[Suspect]:
        return self.judgement.suspects

    @property
    def holder(self) -> str | None:
        return self.suspects[0].holder if self.suspects else None

    @property
    def line(self) -> str | None:
        """Where most of what is held was allocated, or else where the request failed."""
        lines = self.suspects[0].allocated_at if self.suspects else []
        return lines[0] if lines else self.failure.line if self.failure else None

    @property
    def evidence(self) -> list[str]:
        return list(map(evidence, self.judgement.findings))

    @property
    def advice(self) -> str:
        return advice_for(self)

    def __repr__(self) -> str:
        return f"Diagnosis(area={self.area!r}, verdict={self.verdict!r}, holder={self.holder!r}, line={self.line!r})"

    def _repr_html_(self) -> str:
        return drawing.fragment(diagnosis_blocks(self))


@dataclass(frozen=True)
class Page:
    """What `--report FILE.html` writes."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_private(path, self.html)

    def _repr_html_(self) -> str:
        return drawing.fragment([], self.html)


@dataclass(frozen=True)
class Run:
    """All after `timed_out` is empty if the VM did not start, or was killed."""

    program: str
    exit_status: int
    """Negative if a signal killed the VM."""
    stdout: str = field(repr=False)
    stderr: str = field(repr=False)
    seconds: float
    timed_out: bool
    diagnoses: list[Diagnosis] = field(default_factory=list)
    survived: list[results.Survived] = field(default_factory=list, repr=False)
    areas: Areas = field(default_factory=Areas, repr=False)
    events: Events[Event] = field(default_factory=Events, repr=False)
    history: results.History | None = field(default=None, repr=False)

    @property
    def ok(self) -> bool:
        return self.exit_status == 0 and not self.timed_out

    @property
    def diagnosis(self) -> Diagnosis | None:
        """The first, if there is any."""
        return self.diagnoses[0] if self.diagnoses else None

    def check(self) -> "Run":
        """Itself if it is `ok`. Otherwise raises `JglassError`, with the end of what the program wrote."""
        if self.ok:
            return self
        said = (self.stderr or self.stdout).splitlines()[-_LINES_IN_AN_ERROR:]
        raise JglassError("\n".join([drawing.ending(self), *said, *map(repr, self.diagnoses)]))

    def page(self, *source_folders: str | os.PathLike[str]) -> Page:
        """The run's report, with its charts, and with lines from any sources that the folders hold."""
        from jglass.views.report.run import run_html

        if self.history is None:
            raise JglassError(f"there is nothing to draw: {drawing.ending(self)}")
        report = results.Report(self.exit_status, [*self.diagnoses], self.survived, self.history)
        return Page(run_html(report, os.path.basename(self.program), [*map(Path, source_folders)]))

    def _repr_html_(self) -> str:
        return drawing.fragment(drawing.run_blocks(self))
