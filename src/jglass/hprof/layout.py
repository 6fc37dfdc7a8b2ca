"""The sizes that objects had in the heap. A dump gives only their fields, so the JVM's layout is worked out."""

from dataclasses import dataclass, replace

import numpy as np

from jglass.hprof.file import Array, DumpFile
from jglass.hprof.format import BasicType, HeapTag
from jglass.hprof.model import JavaClass

_LAYOUTS_OF_64_BITS = ((12, 4, 16), (16, 8, 24), (12, 8, 16), (16, 4, 24), (8, 4, 12), (8, 8, 12))
"""The sizes of a header, a reference and an array's header, likeliest first."""
_CONTENDED_PADDING = 128
_CONTENDED = {
    # class: (the releases, the fields that `@Contended` keeps on cache lines of their own)
    "java.lang.Thread": (
        range(8, 19),
        ("threadLocalRandomSeed", "threadLocalRandomProbe", "threadLocalRandomSecondarySeed"),
    ),
    "java.util.concurrent.ForkJoinPool": (range(15, 99), ("ctl", "parallelism")),
}


def _align(size: int, unit: int) -> int:
    return -(-size // unit) * unit


@dataclass(frozen=True)
class Layout:
    header_size: int
    reference_size: int
    array_base: int
    """Where the elements of a `byte[]` start."""
    word_size: int
    alignment: int = 8
    java_version: int = 0
    """The oldest release that the dump's classes allow, as far as layouts tell releases apart."""

    def array_start(self, element: BasicType) -> int:
        return _align(self.array_base, element.size(self.reference_size))

    def instance_size(self, java_class: JavaClass) -> int:
        return _align(self._fields_end(java_class), self.alignment)

    def mirror_size(self, java_class: JavaClass, class_class: JavaClass) -> int:
        """A `Class` object carries its class's static fields."""
        statics = sum(kind.size(self.reference_size) for name, kind, _ in java_class.statics if name[:1] != "<")
        return _align(self.instance_size(class_class) + statics, self.alignment)

    def _fields_end(self, java_class: JavaClass) -> int:
        end = self.header_size
        padded = False
        for owner in reversed(list(java_class.lineage())):
            sizes = [kind.size(self.reference_size) for _, kind in owner.fields]
            if padded:
                end = self._after_padding(end, owner)
            elif own := self._contended_size(owner):
                end = _align(end + sum(sizes) - own + _CONTENDED_PADDING, 8) + own + _CONTENDED_PADDING
                padded = True
            else:
                if self.java_version < 15:  # until then, a subclass never used the gaps among inherited fields
                    end = _align(end, self.reference_size)
                end += sum(sizes) + self._injected_size(owner)
        return end

    def _after_padding(self, end: int, owner: JavaClass) -> int:
        """Below a `@Contended` class no gap is filled: primitives follow by size, then references."""
        if self.java_version >= 15 and owner.superclass and not self._contended_size(owner.superclass):
            end += _CONTENDED_PADDING if owner.superclass.fields else 0
        kinds = sorted((kind for _, kind in owner.fields), key=lambda kind: -kind.size(0))
        for size in (kind.size(self.reference_size) for kind in kinds):
            end = _align(end, size) + size
        return end

    def _contended_size(self, owner: JavaClass) -> int:
        releases, names = _CONTENDED.get(owner.name, ((), ()))
        sizes = (kind.size(self.reference_size) for name, kind in owner.fields if name in names)
        return sum(sizes) if self.java_version in releases else 0

    def _injected_size(self, owner: JavaClass) -> int:
        """The fields that HotSpot adds to a class, and leaves out of dumps."""
        if self.java_version < 8:
            return 0
        word, reference = self.word_size, self.reference_size
        match owner.name:
            case "java.lang.ClassLoader" | "java.lang.Module" | "java.lang.invoke.MemberName":
                return word
            case "java.lang.Class":
                return 2 * word + 8 + (3 if self.java_version < 19 else 2) * reference
            case "java.lang.Thread":
                return word + 4 + 1 + 2
            case "java.lang.String":
                return 1 if self.java_version >= 15 else 0
        return 0


def _java_version(by_name: dict[str, JavaClass]) -> int:
    signs = (
        (19, "java.lang.Thread", "holder"),
        (15, "java.lang.Class", "classData"),
        (8, "java.lang.Thread", "threadLocalRandomSeed"),
    )
    for version, class_name, field_name in signs:
        if class_name in by_name and any(field.name == field_name for field in by_name[class_name].fields):
            return version
    return 0


def _from_unsafe(by_name: dict[str, JavaClass], id_size: int) -> Layout | None:
    for name in ("jdk.internal.misc.Unsafe", "sun.misc.Unsafe"):
        statics = {static.name: static.bits for static in by_name[name].statics} if name in by_name else {}
        base, scale = statics.get("ARRAY_BYTE_BASE_OFFSET"), statics.get("ARRAY_OBJECT_INDEX_SCALE")
        if base in (12, 16, 20, 24) and scale in (4, 8):
            return Layout(min(base - 4, 16), scale, base, id_size)
    return None


def infer_layout(dump: DumpFile, classes: list[JavaClass], ids: Array, offsets: Array) -> Layout:
    """From the constants in `Unsafe`, or else from the gaps between the addresses of a sample of objects."""
    by_name = {java_class.name: java_class for java_class in classes if not java_class.loader_id}
    id_bits = int(np.bitwise_or.reduce(ids))
    # A handful of addresses can share their low bits by chance.
    alignment = min(max(id_bits & -id_bits, 8), 256) if len(ids) >= 500 else 8
    if declared := _from_unsafe(by_name, dump.id_size):
        candidates = [declared]
    elif dump.id_size == 4:
        candidates = [Layout(8, 4, 12, 4)]
    else:
        candidates = [Layout(*sizes, 8) for sizes in _LAYOUTS_OF_64_BITS]
    candidates = [replace(each, alignment=alignment, java_version=_java_version(by_name)) for each in candidates]
    if len(candidates) == 1:
        return candidates[0]
    is_instance = dump.data[offsets[:-1]] == HeapTag.INSTANCE_DUMP
    class_ids = dump.ids(offsets[:-1][is_instance] + 5 + dump.id_size)
    gaps = set(zip(class_ids.tolist(), np.diff(ids)[is_instance].tolist(), strict=True))
    return max(candidates, key=lambda layout: sum((each.id, layout.instance_size(each)) in gaps for each in classes))
