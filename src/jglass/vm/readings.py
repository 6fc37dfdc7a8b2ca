"""The state of a running VM at one moment, as plain values that another process can draw. Sizes are in bytes."""

from typing import NamedTuple

from jglass.gc.events import Collection


class Gauge(NamedTuple):
    name: str
    used: int
    capacity: int
    limit: int | None
    """What the capacity may grow to. None if only the process's budget bounds it."""


class Line(NamedTuple):
    """A line that allocates. The figures are estimates, from samples of the heap."""

    place: str | None
    """None for what the JDK allocates on its own behalf."""
    total: int
    per_second: int


class Reading(NamedTuple):
    program: str
    uptime: float
    is_last: bool
    areas: dict[str, Gauge]
    """As `Figures.areas` names them."""
    class_count: int
    string_count: int
    thread_count: int
    deepest_stacks: list[Gauge]
    bytes_by_age: tuple[int, ...]
    tenuring_threshold: int
    young_count: int
    full_count: int
    paused_seconds: float
    collections: list[Collection]
    """The latest, oldest first."""
    busiest_lines: list[Line]
