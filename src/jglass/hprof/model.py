"""The small parts of a dump as values: classes, stack frames and roots."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from jglass.hprof.format import NATIVE_METHOD, BasicType, HeapTag


class Field(NamedTuple):
    name: str
    type: BasicType


class Static(NamedTuple):
    name: str
    type: BasicType
    bits: int


class Slot(NamedTuple):
    """An instance field, with its place in an instance's payload."""

    owner: "JavaClass"
    name: str
    type: BasicType
    offset: int


@dataclass(eq=False)
class JavaClass:
    id: int
    """0 for a class that objects need and the dump leaves out."""
    name: str
    """The binary name, with arrays as in source."""
    superclass: "JavaClass | None" = None
    loader_id: int = 0
    signers_id: int = 0
    protection_domain_id: int = 0
    constant_ids: list[int] = field(default_factory=list)
    statics: list[Static] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)

    @property
    def is_array(self) -> bool:
        return self.name.endswith("[]")

    @property
    def package(self) -> str:
        return self.name.rpartition(".")[0]

    def lineage(self) -> Iterator["JavaClass"]:
        """This class, then its superclasses."""
        current: JavaClass | None = self
        while current is not None:
            yield current
            current = current.superclass

    def extends(self, *names: str) -> bool:
        return any(ancestor.name in names for ancestor in self.lineage())

    def slots(self, id_size: int) -> Iterator[Slot]:
        offset = 0
        for owner in self.lineage():
            for name, kind in owner.fields:
                yield Slot(owner, name, kind, offset)
                offset += kind.size(id_size)

    def slot(self, name: str, id_size: int) -> Slot | None:
        """Of two fields with one name, the superclass's: callers want the JDK's, which a subclass may hide."""
        return {slot.name: slot for slot in self.slots(id_size)}.get(name)


class Frame(NamedTuple):
    class_name: str
    method_name: str
    source: str
    line: int

    @property
    def method(self) -> str:
        return f"{self.class_name}.{self.method_name}"

    def __str__(self) -> str:
        if self.line == NATIVE_METHOD:
            return f"{self.method}(Native Method)"
        source = self.source or "Unknown Source"
        return f"{self.method}({source}:{self.line})" if self.line > 0 else f"{self.method}({source})"


class Root(NamedTuple):
    tag: HeapTag
    id: int
    thread_serial: int
    """-1 for a root of no thread."""
    detail: int
    """The frame number of a local, or the stack trace serial of a thread."""
