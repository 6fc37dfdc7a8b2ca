"""What the lower packages need from the higher ones. The `vm` package wires them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from jglass.areas.classes import Class, Method


class Collector(Protocol):
    def allocate(self, size: int) -> int:
        """The address of `size` zeroed bytes, after collecting if need be, or 0 if the heap is full.

        With handles, it also sees to it that there is a free one.
        """

    def allocate_permanent(self, size: int) -> int:
        """The same, in the permanent generation of era `jdk6`."""

    def collect(self, cause: str, clear_soft_references: bool = False) -> None:
        """A full collection."""


class JavaCalls(Protocol):
    def call(self, method: Method, *arguments: Any) -> Any:
        """Runs a method to its end, with no virtual selection. What it throws is raised as `Thrown`."""


class Parking(Protocol):
    def wait_for(self, key: object) -> None:
        """Lets other threads run until one of them calls `wake(key)`."""

    def wake(self, key: object) -> None: ...


class ClassEvents(Protocol):
    def loaded(self, klass: Class) -> None: ...

    def unloaded(self, classes: Sequence[Class]) -> None:
        """Called before their records are freed."""
