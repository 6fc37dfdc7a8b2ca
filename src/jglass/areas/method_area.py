"""The method area: the classes that are loaded, the memory of their records, and what they are charged."""

from jglass.areas.budget import Budget
from jglass.areas.classes import Class, methods_by_address
from jglass.areas.handles import classes_by_address
from jglass.areas.protocols import ClassEvents, Collector
from jglass.areas.roots import remove_root
from jglass.areas.throwing import AreaFull
from jglass.codegen.arena import Arena
from jglass.codegen.memory import MIB

_RECORD_SPACE = 512 * MIB


class MethodArea:
    """`name` is what its `OutOfMemoryError` says. A full collection first runs when `threshold` bytes are used."""

    def __init__(self, collector: Collector, budget: Budget, name: str, threshold: int, limit: int | None) -> None:
        self.arena = Arena(_RECORD_SPACE)
        self.name, self.threshold, self.limit = name, threshold, limit
        self.used = 0
        self.unloaded_count = 0
        self.listeners: list[ClassEvents] = []
        self._collector, self._budget = collector, budget

    @property
    def classes(self) -> list[Class]:
        return list(classes_by_address.values())

    def charge(self, size: int, what: str) -> None:
        if self.used + size > self.threshold:
            self._collector.collect("Metadata GC Threshold")
            self.threshold = max(self.threshold, (self.used + size) * 5 // 3)
        if not self._take(size):
            self._collector.collect("Metadata GC Clear Soft References", clear_soft_references=True)
            if not self._take(size):
                raise AreaFull("method-area", self.name, size, what)
        self.used += size

    def _take(self, size: int) -> bool:
        return (self.limit is None or self.used + size <= self.limit) and self._budget.take(size)

    def refund(self, size: int) -> None:
        self.used -= size
        self._budget.give_back(size)

    def free(self, klass: Class) -> None:
        self.refund(klass.charged)
        klass.loader.charged -= klass.charged
        del classes_by_address[klass.address]
        for method in klass.methods.values():
            del methods_by_address[method.address]
        for root in klass.roots:
            remove_root(root.slot)
        for block in klass.blocks:
            self.arena.free(*block)
        # Breaking the cycles frees the Python objects now, not at some later collection of Python's.
        vars(klass).clear()
