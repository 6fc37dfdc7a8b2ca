"""Dumps the VM's heap as a standard hprof file. An object's stack trace is its allocation site."""

import ctypes
import errno
import os
from array import array
from contextlib import nullcontext
from dataclasses import dataclass
from gzip import GzipFile
from struct import pack
from tempfile import NamedTemporaryFile
from typing import BinaryIO

from jglass.areas import layout
from jglass.areas.classes import Class, Field, methods_by_address
from jglass.areas.handles import Handle, access, address_of, class_of, classes_by_address
from jglass.areas.heap import Heap, Space
from jglass.areas.method_area import MethodArea
from jglass.areas.sites import Sites
from jglass.areas.state import state
from jglass.areas.walker import Walker
from jglass.codegen import memory
from jglass.codegen.linker import Linker
from jglass.codegen.memory import MIB, u8, u32
from jglass.gc.collector import SerialCollector
from jglass.gc.tables import link_kernels
from jglass.hprof import format as hprof
from jglass.hprof.format import TYPE_OF_DESCRIPTOR, BasicType, HeapTag, Tag
from jglass.hprof.writer import EMPTY_TRACE, ID_SIZE, RecordWriter
from jglass.threads.lifecycle import Threads
from jglass.threads.thread import JavaThread

_SEGMENT_SIZE = MIB


@dataclass
class HeapDumper:
    heap: Heap
    collector: SerialCollector
    method_area: MethodArea
    threads: Threads
    walker: Walker
    sites: Sites
    linker: Linker

    def __post_init__(self) -> None:
        kernels = link_kernels(self.linker, "dumper", ["dumping"])
        self._write_objects = kernels.function("write_objects", 5)
        self._write_header = kernels.function("write_header", 4)
        self._write_elements = kernels.function("write_elements", 4)

    def dump(
        self,
        path: str | os.PathLike[str],
        collect: bool = True,
        failing: JavaThread | None = None,
        gzip_level: int = 0,
        replace: bool = False,
    ) -> int:
        """Gives the file's size, or raises `OSError`. Only its owner may read it.

        The stack trace serial of an object is its site's number plus one. As on HotSpot, the stack of the
        `failing` thread has the constructor of `OutOfMemoryError` on top.
        """
        _refuse_if_taken(path, replace)
        if collect:
            self.collector.collect("Heap Dump Initiated GC")
        folder, name = os.path.split(os.path.abspath(path))
        with NamedTemporaryFile(dir=folder, prefix=f".{name}.", delete=False) as file:
            try:
                with GzipFile("", "wb", gzip_level, file) if gzip_level else nullcontext(file.file) as stream:
                    self.write(stream, failing)  # type: ignore[arg-type]
                file.flush()
                _refuse_if_taken(path, replace)  # Another VM may have been given the same path.
                os.rename(file.name, path)
            except BaseException:
                os.unlink(file.name)
                raise
            return file.tell()

    def write(self, file: BinaryIO, failing: JavaThread | None = None) -> None:
        out, classes = RecordWriter(file), self.method_area.classes
        described = [klass for klass in classes if klass.mirror.reference and not klass.is_primitive]
        serials = {klass: out.load_class(klass.mirror.address, klass.name) for klass in described}
        sub_records = [_class_dump(out, klass) for klass in described]
        self._trace_sites(out, {klass.java_name: serial for klass, serial in serials.items()})
        for serial, thread in enumerate(self.threads.alive(), 1):
            sub_records += self._thread_roots(out, serials, serial, thread, thread is failing)
        sub_records += self._global_roots(described)
        out.write_descriptions()
        out.record(Tag.HEAP_DUMP_SEGMENT, b"".join(sub_records))
        self._write_heap(out, classes)
        out.record(Tag.HEAP_DUMP_END, b"")

    def _trace_sites(self, out: RecordWriter, serials: dict[str, int]) -> None:
        out.trace(EMPTY_TRACE, 0, ())
        for number, site in self.sites.by_number.items():
            if site.class_name not in serials:  # A site outlives its class.
                serials[site.class_name] = out.load_class(0, site.class_name.replace(".", "/"))
            frame = out.frame(site.method_name, site.descriptor, site.file, serials[site.class_name], site.line)
            out.trace(EMPTY_TRACE + number, 0, [frame])

    def _thread_roots(
        self, out: RecordWriter, serials: dict[Class, int], serial: int, thread: JavaThread, has_failed: bool
    ) -> list[bytes]:
        record, trace = thread.stack.record, EMPTY_TRACE + self.sites.last_number + serial
        roots = [pack(">BQII", HeapTag.ROOT_THREAD_OBJECT, thread.object.address, serial, trace)]
        rows, frames = self.walker.frames(record.frame), []
        if has_failed:
            error = classes_by_address[state.out_of_memory_class]
            frames.append(out.frame("<init>", "()V", error.file.source_file, serials[error], hprof.NO_LINE))
        for depth, (address, bci, frame) in enumerate(zip(rows[::3], rows[1::3], rows[2::3], strict=True)):
            method = methods_by_address[address]
            line = hprof.NATIVE_METHOD if bci < 0 else method.line_of(bci)
            frames.append(
                out.frame(method.name, method.descriptor, method.klass.file.source_file, serials[method.klass], line)
            )
            # A compiled frame's references go to its outermost method.
            held = [] if rows[3 * depth + 5 : 3 * depth + 6] == [frame] else self.walker.references(frame)
            if not method.klass.permanent:
                held.append(method.klass.mirror.reference)
            roots += [
                pack(">BQII", HeapTag.ROOT_JAVA_FRAME, address_of(each), serial, len(frames) - 1) for each in held
            ]
        out.trace(trace, serial, frames)
        locks = memory.u64[record.locks >> 3 : record.locks_top >> 3]
        return roots + [pack(">BQ", HeapTag.ROOT_MONITOR_USED, address_of(entry >> 32)) for entry in locks]

    def _global_roots(self, classes: list[Class]) -> list[bytes]:
        start, end = state.roots_start, state.roots_end
        links = u32[start + layout.ROOT_CAPACITY : end + layout.ROOT_CAPACITY]
        held = {reference for reference, link in zip(u32[start:end], links, strict=True) if link == layout.ROOT_STRONG}
        held.add(state.pending_references)
        # As in HotSpot, the class path's classes are held by their loader, and threads are roots of their own kind.
        held -= {
            0,
            *(klass.mirror.reference for klass in classes),
            *(each.object.reference for each in self.threads.alive()),
        }
        sticky = [klass.mirror.address for klass in classes if klass.permanent and not klass.loader.number]
        return [pack(">BQ", HeapTag.ROOT_STICKY_CLASS, address) for address in sticky] + [
            pack(">BQQ", HeapTag.ROOT_JNI_GLOBAL, address_of(reference), 0) for reference in held
        ]

    def _write_heap(self, out: RecordWriter, classes: list[Class]) -> None:
        arena, plans = self.method_area.arena, {klass: _plan(klass) for klass in classes}
        table_size = (arena.end - arena.start) // 2
        table, buffer = memory.reserve(table_size), memory.reserve(2 * _SEGMENT_SIZE)
        try:
            for klass, plan in plans.items():
                memory.u64[(table + (klass.address - arena.start) // 2) >> 3] = plan.buffer_info()[0]
            for space in self.heap.spaces.values():
                self._write_space(out, space, table - arena.start // 2, buffer)
        finally:
            memory.unmap(table, table_size)
            memory.unmap(buffer, 2 * _SEGMENT_SIZE)

    def _write_space(self, out: RecordWriter, space: Space, plans: int, buffer: int) -> None:
        cursor = ctypes.c_int64(space.start)
        while cursor.value < space.top:
            end = self._write_objects(ctypes.addressof(cursor), space.top, plans, buffer, buffer + _SEGMENT_SIZE)
            if end > buffer:
                out.record(Tag.HEAP_DUMP_SEGMENT, u8[buffer:end])
            elif cursor.value < space.top:
                cursor.value += self._write_long_array(out, cursor.value, buffer)

    def _write_long_array(self, out: RecordWriter, address: int, buffer: int) -> int:
        """In a segment of its own, cut short if it is longer than a record can be. Gives its size in the heap."""
        class_word = u32[(address + layout.CLASS_OFFSET) >> 2]
        klass = class_of(class_word if access.through_handles else address >> layout.REFERENCE_SHIFT)
        kind, shift = TYPE_OF_DESCRIPTOR[klass.element_kind], klass.record.element_shift
        length, width = u32[(address + layout.LENGTH_OFFSET) >> 2], kind.size(ID_SIZE)
        count = min(length, (hprof.LONGEST_RECORD - hprof.instance_header_size(ID_SIZE)) // width)
        end = self._write_header(address, count, kind, buffer)
        out.begin(Tag.HEAP_DUMP_SEGMENT, end - buffer + count * width)
        out.file.write(u8[buffer:end])
        for first in range(0, count, step := _SEGMENT_SIZE // width):
            start = address + layout.ELEMENTS_OFFSET + (first << shift)
            out.file.write(u8[buffer : self._write_elements(start, min(step, count - first), kind, buffer)])
        return memory.align(layout.ELEMENTS_OFFSET + (length << shift), layout.OBJECT_ALIGNMENT)


def _own_fields(klass: Class) -> list[Field]:
    injected = [field for field in klass.instance_fields.values() if field.klass is klass and field.info is None]
    return [field for field in klass.fields if not field.is_static] + injected


def _plan(klass: Class) -> "array[int]":
    """See `write_objects`."""
    if klass.component:
        return array("I", [TYPE_OF_DESCRIPTOR[klass.element_kind]])
    fields = [
        (field.offset, TYPE_OF_DESCRIPTOR[field.kind]) for each in klass.superclasses() for field in _own_fields(each)
    ]
    size = sum(kind.size(ID_SIZE) for _, kind in fields)
    return array("I", [0, size, len(fields), *(offset << 8 | kind for offset, kind in fields)])


def _id(value: Handle | None) -> int:
    return value.address if value and value.reference else 0


def _refuse_if_taken(path: str | os.PathLike[str], replace: bool) -> None:
    if os.path.lexists(path) and not (replace and os.path.isfile(path)):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), os.fspath(path))


def _class_dump(out: RecordWriter, klass: Class) -> bytes:
    """The format has no place for a mirror's own fields or its resolved constants, so they go among the statics."""
    mirror = klass.mirror

    def static(name: str, kind: BasicType, address: int) -> bytes:
        if kind is BasicType.OBJECT:
            reference = u32[address >> 2]
            return pack(">QBQ", out.symbol(name), kind, reference and address_of(reference))
        return pack(">QB", out.symbol(name), kind) + u8[address : address + kind.size(ID_SIZE)].tobytes()[::-1]

    base = mirror.address
    statics = [
        static(each.name, TYPE_OF_DESCRIPTOR[each.kind], base + each.offset) for each in klass.fields if each.is_static
    ]
    for name, field in mirror.klass.instance_fields.items():
        if field.kind == "L" and name != "classLoader" and u32[(base + field.offset) >> 2]:
            statics.append(static(f"<{name}>", BasicType.OBJECT, base + field.offset))
    statics += [static("<resolved_references>", BasicType.OBJECT, root.slot << 2) for root in klass.roots[1:]]
    del statics[0xFFFF:]
    fields = [pack(">QB", out.symbol(field.name), TYPE_OF_DESCRIPTOR[field.kind]) for field in _own_fields(klass)]
    links = klass.superclass.mirror if klass.superclass else None, klass.loader.object, None, mirror["protectionDomain"]
    payload = 0 if klass.component else _plan(klass)[1]
    trace = EMPTY_TRACE + (u32[(base + layout.MARK_OFFSET) >> 2] >> layout.MARK_SITE_SHIFT)
    head = pack(">BQI6QIHH", HeapTag.CLASS_DUMP, base, trace, *map(_id, links), 0, 0, payload, 0, len(statics))
    return b"".join([head, *statics, pack(">H", len(fields)), *fields])
