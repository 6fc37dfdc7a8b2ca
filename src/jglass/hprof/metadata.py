"""Reads the names, classes, stack traces and roots of a dump whose records have been scanned."""

import re
import struct
from functools import cache

import numpy as np

from jglass.hprof.file import Array, DamagedDump, DumpFile
from jglass.hprof.format import FIXED_SUB_RECORDS, TYPE_OF_DESCRIPTOR, BasicType, HeapTag, Tag
from jglass.hprof.model import Field, Frame, JavaClass, Root, Static
from jglass.hprof.scan import Records

_DEEPEST_HIERARCHY = 200
_TYPES = {kind.value: kind for kind in BasicType}
_ROOT_TAGS = {tag.value: tag for tag in HeapTag if tag.name.startswith("ROOT_")}
_UNKNOWN_FRAME = Frame("<unknown class>", "<unknown method>", "", 0)


def binary_name(internal: str) -> str:
    """`[[Ljava/lang/String;` is `java.lang.String[][]`. A hidden class is named as `Class.getName` names it."""
    element = internal.lstrip("[")
    dimensions = len(internal) - len(element)
    if dimensions and element.endswith(";"):
        element = element[1:-1]
    elif dimensions and element in TYPE_OF_DESCRIPTOR:
        element = TYPE_OF_DESCRIPTOR[element].name.lower()
    return re.sub(r"[+.](?=0x[0-9a-f]+$)", "/", element.replace("/", ".")) + "[]" * dimensions


class Metadata:
    def __init__(self, dump: DumpFile, records: Records) -> None:
        self._dump = dump
        self._records = records
        self._id = "Q" if dump.id_size == 8 else "I"
        starts, ends = self._bodies(Tag.UTF8, dump.id_size)
        self._symbol_rows = dict(zip(dump.ids(starts).tolist(), range(len(starts)), strict=True))
        self._symbol_starts, self._symbol_ends = (starts + dump.id_size).tolist(), ends.tolist()
        self._name_by_id: dict[int, str] = {}
        self._name_by_serial: dict[int, str] = {}
        for serial, class_id, _, name_id in self._unpack(Tag.LOAD_CLASS, f">I{self._id}I{self._id}"):
            self._name_by_id[class_id] = self._name_by_serial[serial] = binary_name(self._symbol(name_id))

    def _bodies(self, tag: Tag, least: int) -> tuple[Array, Array]:
        starts, ends = self._records.bodies(tag)
        if len(short := starts[ends - starts < least]):
            raise DamagedDump(int(short[0]), f"a {tag.name} record is too short")
        return starts, ends

    def _unpack(self, tag: Tag, layout: str) -> list[tuple[int, ...]]:
        record = struct.Struct(layout)
        return [record.unpack_from(self._dump.bytes, start) for start in self._bodies(tag, record.size)[0].tolist()]

    def _symbol(self, symbol_id: int) -> str:
        row = self._symbol_rows.get(symbol_id)
        if row is None:
            return f"<unnamed 0x{symbol_id:x}>" if symbol_id else ""
        encoded = self._dump.bytes[self._symbol_starts[row] : self._symbol_ends[row]]
        if encoded.isascii():
            return encoded.decode()
        try:  # modified UTF-8 encodes each half of a surrogate pair by itself
            halves = encoded.replace(b"\xc0\x80", b"\0").decode(errors="surrogatepass")
        except UnicodeDecodeError:
            return encoded.decode(errors="replace")
        return halves.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")

    def traces(self) -> dict[int, tuple[Frame, ...]]:
        """The stack traces that have frames, by serial."""
        dump = self._dump

        @cache  # thousands of virtual threads stand at the same few lines
        def frame(method: int, _descriptor: int, source: int, class_serial: int, line: int) -> Frame:
            class_name = self._name_by_serial.get(class_serial, _UNKNOWN_FRAME.class_name)
            return Frame(class_name, self._symbol(method), self._symbol(source), line)

        frames = {record[0]: frame(*record[1:]) for record in self._unpack(Tag.STACK_FRAME, f">4{self._id}Ii")}
        traces = {}
        distinct: dict[tuple[Frame, ...], tuple[Frame, ...]] = {}
        starts, ends = self._bodies(Tag.STACK_TRACE, 12)
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            serial, _, count = struct.unpack_from(">III", dump.bytes, start)
            if start + 12 + count * dump.id_size > end:
                raise DamagedDump(start, "a stack trace has more frames than its record")
            if count:
                frame_ids = struct.unpack_from(f">{count}{self._id}", dump.bytes, start + 12)
                trace = tuple(frames.get(frame_id, _UNKNOWN_FRAME) for frame_id in frame_ids)
                traces[serial] = distinct.setdefault(trace, trace)
        return traces

    def roots(self, offsets: Array) -> list[Root]:
        dump = self._dump
        offsets = offsets[np.isin(dump.data[offsets], list(_ROOT_TAGS))]
        tags, tails = dump.data[offsets], offsets + 1 + dump.id_size
        extra = np.array([FIXED_SUB_RECORDS[_ROOT_TAGS[tag]][1] if tag in _ROOT_TAGS else 0 for tag in range(256)])[
            tags
        ]
        serials = np.where(extra >= 4, dump.numbers(tails, 4).astype(np.int64), -1)
        details = np.where(extra == 8, dump.numbers(tails + 4, 4).astype(np.int64), -1)
        columns = map(_ROOT_TAGS.__getitem__, tags.tolist()), dump.ids(offsets + 1).tolist()
        return list(map(Root, *columns, serials.tolist(), details.tolist()))

    def classes(self, offsets: Array) -> list[JavaClass]:
        """The dumped classes, superclasses first, then those that have only a name."""
        offsets = offsets[self._dump.data[offsets] == HeapTag.CLASS_DUMP]
        parsed = [(offset, *self._class_dump(offset)) for offset in offsets.tolist()]
        by_id = {java_class.id: java_class for _, java_class, _ in parsed if java_class.id}
        for _, java_class, super_id in parsed:
            java_class.superclass = by_id.get(super_id)
        depths = {}
        for offset, java_class, _ in parsed:
            for depth, _ in enumerate(java_class.lineage()):
                if depth > _DEEPEST_HIERARCHY:
                    raise DamagedDump(offset, "a class is its own superclass")
            depths[java_class] = depth
        undumped = [JavaClass(key, name) for key, name in self._name_by_id.items() if key and key not in by_id]
        return sorted(by_id.values(), key=depths.__getitem__) + undumped

    def _class_dump(self, offset: int) -> tuple[JavaClass, int]:
        dump, id_size = self._dump, self._dump.id_size
        class_id, _, super_id, loader, signers, domain = struct.unpack_from(
            f">{self._id}I4{self._id}", dump.bytes, offset + 1
        )
        name = self._name_by_id.get(class_id, f"<unnamed class 0x{class_id:x}>")
        java_class = JavaClass(class_id, name, None, loader, signers, domain)
        position = offset + 9 + 7 * id_size

        def entries(key_size: int, has_value: bool) -> list[tuple[int, BasicType, int]]:
            nonlocal position
            table = []
            count = dump.number(position, 2)
            position += 2
            for _ in range(count):
                key, kind = dump.number(position, key_size), _TYPES[dump.bytes[position + key_size]]
                width = kind.size(id_size) if has_value else 0
                position += key_size + 1 + width
                table.append((key, kind, dump.number(position - width, width)))
            return table

        java_class.constant_ids = [bits for _, kind, bits in entries(2, True) if kind is BasicType.OBJECT]
        java_class.statics = [Static(self._symbol(key), kind, bits) for key, kind, bits in entries(id_size, True)]
        java_class.fields = [Field(self._symbol(key), kind) for key, kind, _ in entries(id_size, False)]
        return java_class, super_id
