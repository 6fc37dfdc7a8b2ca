"""Metaspace is handed to each loader in chunks, so a loader with one small class costs several times its size."""

from typing import NamedTuple

from jglass.codegen.memory import KIB, align


class Footprint(NamedTuple):
    """What a class is charged: the class itself with its dispatch tables, and everything else."""

    klass: int = 0
    other: int = 0

    @property
    def size(self) -> int:
        return self.klass + self.other


class Chunks(NamedTuple):
    """The sizes, in KiB, of the chunks that an owner gets in turn for each part. The last size repeats."""

    klass: tuple[int, ...]
    other: tuple[int, ...]


ORDINARY = Chunks((2, 2, 4, 8, 16), (4, 4, 4, 8, 16))
SMALL = Chunks((1,), (1,))
"""For an owner that will hold one class: a hidden class that can be unloaded alone, or a reflection accessor."""


class Account:
    """What one owner holds. Without `chunks` it commits just what it uses, as in the permanent generation."""

    __slots__ = ("_chunks", "used")

    def __init__(self, chunks: Chunks | None) -> None:
        self._chunks = chunks
        self.used = Footprint()

    def growth(self, by: Footprint) -> int:
        """How much more is committed once `by` is added."""
        return self._committed(self._after(by)) - self._committed(self.used)

    def add(self, by: Footprint) -> int:
        growth, self.used = self.growth(by), self._after(by)
        return growth

    def _after(self, by: Footprint) -> Footprint:
        return Footprint(self.used.klass + by.klass, self.used.other + by.other)

    def _committed(self, used: Footprint) -> int:
        return used.size if self._chunks is None else sum(map(_in_chunks, used, self._chunks))


def _in_chunks(size: int, chunks: tuple[int, ...]) -> int:
    committed = 0
    for chunk in chunks:
        if committed >= size:
            return committed
        committed += chunk * KIB
    return committed + align(max(size - committed, 0), chunks[-1] * KIB)
