"""What an index knows besides its columns: the classes, threads and roots, tied to nodes.

A node is an object's number in file order. Classes are objects too.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from jglass.hprof.file import Array
from jglass.hprof.layout import Layout
from jglass.hprof.model import Frame, JavaClass

NO_NODE = -1
ROOT = -2
"""The parent of a GC root."""
WORD = 8
"""Sizes are kept in units of the smallest object alignment."""


class Reach(IntEnum):
    """The strongest way in which an object is reachable."""

    STRONG = 0
    SOFT = 1
    WEAK = 2
    FINALIZER = 3
    PHANTOM = 4
    GARBAGE = 5


_REFERENCE_CLASSES = {
    "java.lang.ref.SoftReference": Reach.SOFT,
    "java.lang.ref.WeakReference": Reach.WEAK,
    "java.lang.ref.FinalReference": Reach.FINALIZER,
    "java.lang.ref.FinalizerReference": Reach.FINALIZER,
    "java.lang.ref.PhantomReference": Reach.PHANTOM,
}


def referent_strength(java_class: JavaClass) -> Reach:
    names = (ancestor.name for ancestor in java_class.lineage())
    return next((_REFERENCE_CLASSES[name] for name in names if name in _REFERENCE_CLASSES), Reach.STRONG)


class References(NamedTuple):
    """The instances of `java.lang.ref.Reference`, in ascending order, and how strongly each holds its referent."""

    nodes: Array
    strengths: Array


@dataclass
class JavaThread:
    node: int
    frames: tuple[Frame, ...]
    """Innermost first."""
    locals: list[tuple[int, int]] = field(default_factory=list)
    """The frame number and node of each object that the stack refers to."""

    def frame(self, number: int) -> Frame | None:
        return self.frames[number] if 0 <= number < len(self.frames) else None

    def field_targets(self, targets: list[int]) -> list[int]:
        """Of all that the thread's node refers to, what its fields do. The locals come last."""
        return targets[: len(targets) - len(self.locals)]

    @property
    def ran_out_of_memory(self) -> bool:
        """HotSpot puts the error's constructor on top of the stack of the thread that failed."""
        return bool(self.frames) and self.frames[0].method == "java.lang.OutOfMemoryError.<init>"


@dataclass
class Catalog:
    layout: Layout
    classes: list[JavaClass]
    class_nodes: Array
    """The node of each class, or NO_NODE."""
    class_totals: Array
    """The objects and words of each class."""
    reach_totals: Array
    """The objects and words of each reach."""
    threads: list[JavaThread]
    roots: dict[int, str]
    """The kind of each root node."""
    allocation_traces: dict[int, tuple[Frame, ...]]
    truncated: bool
    warnings: list[str]
