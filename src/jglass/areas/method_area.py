"""The method area: the classes that are loaded, the memory of their records, and what they are charged."""

from typing import NamedTuple

from jglass.areas.budget import Budget
from jglass.areas.classes import Class, Loader, methods_by_address
from jglass.areas.eras import EraTraits
from jglass.areas.handles import classes_by_address
from jglass.areas.heap import Space
from jglass.areas.metaspace import ORDINARY, SMALL, Account, Footprint
from jglass.areas.protocols import ClassEvents, Collector
from jglass.areas.roots import remove_root
from jglass.areas.throwing import AreaFull
from jglass.codegen.arena import Arena
from jglass.codegen.memory import GIB, KIB, MIB

_RECORD_SPACE = 512 * MIB
_RECORDS_FULL = _RECORD_SPACE * 3 // 4
"""No class is added beyond this. The rest is for the methods of those that are there."""
_CEILING = GIB
"""Holds when no limit is given, since a class costs Python several times what it is charged."""
_LIBRARY_RESERVE = 256 * KIB
"""The last of the area is the JDK's alone, so that the classes that report its failure can be loaded."""


class Sizes(NamedTuple):
    """A full collection first runs when `initial` bytes are committed. A `maximum` of None is no limit."""

    initial: int
    maximum: int | None


class MethodArea:
    """`strings` is the space of the interned strings that count against it, which is empty but in era `jdk6`."""

    def __init__(self, collector: Collector, budget: Budget, era: EraTraits, sizes: Sizes, strings: Space) -> None:
        self.arena = Arena(_RECORD_SPACE)
        self.name, self.short_name = era.method_area_full, era.method_area_name
        self.threshold, self.limit = sizes
        self.class_bytes = 0
        self.pool_entry_bytes = 0
        """The string pool's own table, which counts where its strings do."""
        self.record_bytes = 0
        """The part of `class_bytes` that the classes' own records and virtual tables take."""
        self.loaded_count = self.unloaded_count = self.unloaded_bytes = 0
        self.loading_seconds = 0.0
        """Since the start. Array classes do not count."""
        self.listeners: list[ClassEvents] = []
        self._collector, self._budget, self._era, self._strings = collector, budget, era, strings
        self._initial = sizes.initial
        self._committed_to_classes = 0

    @property
    def classes(self) -> list[Class]:
        return list(classes_by_address.values())

    @property
    def string_bytes(self) -> int:
        return self._strings.used + self.pool_entry_bytes

    @property
    def used(self) -> int:
        return self.class_bytes + self.string_bytes

    @property
    def committed(self) -> int:
        """What the limit applies to."""
        return self._committed_to_classes + self.string_bytes

    @property
    def ceiling(self) -> int:
        return _CEILING if self.limit is None else self.limit

    def has_room(self, size: int, for_library: bool) -> bool:
        limit = self.ceiling
        reserve = 0 if for_library else min(_LIBRARY_RESERVE, limit // 16)
        return size + reserve <= min(limit - self.committed, self._budget.free) and self.arena.used < _RECORDS_FULL

    def make_room(self, size: int, what: str, for_library: bool = False) -> None:
        """Collects until `size` more bytes may be committed, or fails."""
        if self.committed + size > self.threshold or not self.has_room(size, for_library):
            self._collector.collect(self._era.method_area_cause)
            self.threshold = max(self._initial, (self.committed + size) * 5 // 3)
        if not self.has_room(size, for_library):
            self._collector.collect(self._era.method_area_last_cause, clear_soft_references=True)
        if not self.has_room(size, for_library):
            raise AreaFull("method-area", self.name, size, what)

    def open_account(self, for_one_class: bool) -> Account:
        return Account(None if self._era.has_permanent_generation else SMALL if for_one_class else ORDINARY)

    def account_of(self, loader: Loader) -> Account:
        if loader.account is None:
            owner = loader.object
            is_for_reflection = owner is not None and owner.klass.name == "jdk/internal/reflect/DelegatingClassLoader"
            loader.account = self.open_account(is_for_reflection)
        return loader.account

    def charge(self, klass: Class, account: Account, footprint: Footprint) -> None:
        """After `make_room` for the account's growth."""
        klass.account, klass.footprint = account, footprint
        self._book(klass, account, footprint)

    def _book(self, klass: Class, account: Account, change: Footprint) -> None:
        growth = account.add(change)
        self._committed_to_classes += growth
        self._budget.used += growth
        self.class_bytes += change.size
        self.record_bytes += change.klass
        klass.loader.charged += change.size

    def free(self, klass: Class) -> None:
        if klass.account:
            self._book(klass, klass.account, Footprint(-klass.footprint.klass, -klass.footprint.other))
        del classes_by_address[klass.address]
        for method in klass.methods.values():
            del methods_by_address[method.address]
        for root in klass.roots:
            remove_root(root.slot)
        for block in klass.blocks:
            self.arena.free(*block)
        # Breaking the cycles frees the Python objects now, not at some later collection of Python's.
        vars(klass).clear()
