"""What a diagnosis finds, as plain values. The words for them are in `jglass.views.diagnosis`."""

from dataclasses import dataclass, field
from typing import Literal

from jglass.analysis.results import Region, Suspect, Verdict

Area = Literal["heap", "stack", "threads", "method-area", "direct"]
Fate = Literal["uncaught", "wrapped", "swallowed", "caught", "exited"]
"""What became of an error. `exited` says that the program ended with a failure soon after it, and
`caught` that the application caught it and left the area full."""


@dataclass(frozen=True)
class Failure:
    """An `OutOfMemoryError` or a `StackOverflowError`, at the moment when it was thrown."""

    area: Area
    error: str
    thread: str
    line: str | None
    """The application's innermost frame."""
    request: str
    request_bytes: int
    used_bytes: int
    limit_bytes: int
    option: str
    """The option that sets the limit."""
    caught_in: str | None
    """The frame whose handler was waiting for it."""
    is_injected: bool = False


@dataclass(frozen=True)
class Finding:
    """One piece of evidence: the rule that applied, and what it applied to. Facts named `*_bytes` are sizes."""

    rule: str
    facts: dict[str, int | str] = field(default_factory=dict)


@dataclass(frozen=True)
class Recursion:
    turn: list[str]
    """The frames of one turn of the cycle, innermost first."""
    turns: int
    entry: list[str]
    """The frames that led into the cycle, innermost first."""
    depth: int
    frame_bytes: int


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    findings: list[Finding]
    """The last one decided the verdict."""
    suspects: list[Suspect] = field(default_factory=list)
    """Their sizes are in bytes of the area that is judged."""
    recursion: Recursion | None = None
    retained: Region | None = None
    """The heap at that moment, if it was examined and a page is to show it."""


@dataclass(frozen=True)
class Diagnosis:
    area: Area
    judgement: Judgement
    failure: Failure | None = None
    """None for growth that `--fail-on-leak` found before memory ran out."""
    fate: Fate | None = None


@dataclass(frozen=True)
class Survived:
    """Errors that one handler caught."""

    area: Area
    error: str
    caught_in: str
    count: int


@dataclass(frozen=True)
class Moment:
    """The use of every area, in bytes but for the two counts."""

    seconds: float
    allocated: int
    """Since the VM started."""
    eden: int
    survivor: int
    old: int
    heap_capacity: int
    method_area: int
    code_cache: int
    stacks: int
    direct: int
    classes: int
    threads: int


@dataclass(frozen=True)
class Pause:
    seconds: float
    kind: str
    cause: str
    duration: float
    before_bytes: int
    after_bytes: int
    spaces_before: dict[str, int]
    spaces_after: dict[str, int]
    """Under `eden`, `survivor` and `old`."""
    bytes_by_age: list[int]
    """Of the survivor space, by the number of collections survived."""


@dataclass(frozen=True)
class History:
    """A long run is thinned evenly. The counts and `pause_seconds` are of all of it."""

    seconds: float
    young_collections: int
    full_collections: int
    pause_seconds: float
    moments: list[Moment]
    pauses: list[Pause]
    live_bytes: dict[str, list[int]]
    """For the application's lines that held most, what each of `pauses` left."""
    limits: dict[str, int]
    """Of the areas that have one, under `heap` and the names in `Moment`."""
    first_error_seconds: float | None
    is_thinned: bool
    """Whether `pauses` leaves any out."""
    errors: dict[Area, int] = field(default_factory=dict)
    """How many were thrown in each area, whatever became of them."""


@dataclass(frozen=True)
class Report:
    exit_status: int | None
    """None while the program is still running."""
    diagnoses: list[Diagnosis]
    survived: list[Survived]
    history: History


def finding(rule: str, **facts: int | str) -> Finding:
    return Finding(rule, facts)


def suspect_without_chain(holder: str, accumulates: str, objects: int, size: int, lines: list[str]) -> Suspect:
    """For what a method asked for or is keeping by itself, with no object in between."""
    return Suspect(holder, "local", accumulates, objects, size, 0, 0.0, 1, [], lines[0] if lines else None, lines, [])
