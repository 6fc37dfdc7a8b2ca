"""What happened in a run, as plain values. Sizes are in bytes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Event:
    seconds: float
    """From the start of the VM to the end of the event."""


@dataclass(frozen=True)
class Collected(Event):
    kind: str
    """`young` or `full`."""
    cause: str
    outcome: str
    """`done`, or `abandoned` or `promotion failed` for a young collection that a full one had to follow."""
    duration: float
    before: dict[str, int]
    after: dict[str, int]
    """The use of `eden`, `from`, `to` and `old`."""


@dataclass(frozen=True)
class ClassLoaded(Event):
    """Of the classes that are not the JDK's."""

    name: str


@dataclass(frozen=True)
class ClassUnloaded(Event):
    name: str


@dataclass(frozen=True)
class AreaExhausted(Event):
    """The VM threw an `OutOfMemoryError` or a `StackOverflowError`, whether or not the program then caught it."""

    area: str
    error: str
    thread: str


@dataclass(frozen=True)
class Uncaught(Event):
    """An exception ended a thread."""

    class_name: str
    message: str | None
    thread: str
