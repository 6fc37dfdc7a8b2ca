"""Finds where the records and the heap's sub-records start. What passes here lies wholly inside the dump."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from jglass.hprof.file import Array, DamagedDump, DumpFile
from jglass.hprof.format import FIXED_SUB_RECORDS, RECORD_HEADER_SIZE, BasicType, HeapTag, Tag
from jglass.hprof.kernel import inlined, kernel, read_id, u2, u4

PIECE_BYTES = 8 << 20
"""How much of the heap one call scans. Its pages are released afterwards."""

_RECORDS_AT_ONCE = 1 << 16
_SMALLEST_OBJECT_RECORD = 14
_SMALLEST_ROOT_RECORD = 5
_MORE, _DONE, _CUT_SHORT, _BAD_TAG, _BAD_TYPE = 0, 1, -1, -2, -3


@dataclass(frozen=True)
class Records:
    """The top-level records, in file order. The body of a heap record that is cut short ends with the file."""

    tags: Array
    starts: Array
    ends: Array
    truncated: bool
    heaps: int
    """How many the file holds. Only the records of the first are listed."""

    def bodies(self, *tags: Tag) -> tuple[Array, Array]:
        chosen = np.isin(self.tags, tags)
        return self.starts[chosen], self.ends[chosen]


@dataclass(frozen=True)
class Piece:
    """A stretch of the heap: its objects (classes among them), and the offsets of its classes and roots."""

    start: int
    end: int
    ids: Array
    offsets: Array
    classes_and_roots: Array
    trace_serials: tuple[int, int]
    """The lowest and highest stack trace serial of its instances and arrays."""
    rest: tuple[Array, Array] | None
    """The segments that are still to scan."""


@kernel
def _scan_records(data: Array, position: int, known: Array, found: Array) -> tuple[int, int, int]:
    size = len(data)
    limit = position + 64 * PIECE_BYTES
    count = 0
    while position < size:
        if count == len(found) or position > limit:
            return count, position, _MORE
        tag = data[position]
        if not known[tag]:
            return count, position, _BAD_TAG
        start = position + RECORD_HEADER_SIZE
        if start > size:
            return count, position, _CUT_SHORT
        end = start + u4(data, position + 5)
        is_heap = tag == Tag.HEAP_DUMP.value or tag == Tag.HEAP_DUMP_SEGMENT.value
        if tag == Tag.HEAP_DUMP.value and end < size:
            end += (size - end) >> 32 << 32  # the length of a heap in one record wraps at 4 GiB
        if is_heap and end == start < size and HeapTag.CLASS_DUMP.value <= data[end] <= 0x23:
            end = size + 1  # older JVMs fill in the length afterwards, and this one was stopped before it did
        if end <= size or is_heap:
            found[count, 0], found[count, 1], found[count, 2] = tag, start, min(end, size)
            count += 1
        if end > size:
            return count, position, _CUT_SHORT
        position = end
    return count, position, _DONE


def scan_records(dump: DumpFile) -> Records:
    known = np.isin(np.arange(256), list(Tag))
    blocks = []
    position, status = dump.first_record, _MORE
    while status == _MORE:
        found = np.empty((_RECORDS_AT_ONCE, 3), np.int64)
        count, position, status = _scan_records(dump.data, position, known, found)
        blocks.append(found[:count])
        dump.release()
    if status == _BAD_TAG:
        raise DamagedDump(position, f"0x{dump.data[position]:02x} is not a record's tag")
    tags, starts, ends = np.concatenate(blocks).T
    unfinished = Tag.HEAP_DUMP_SEGMENT in tags and Tag.HEAP_DUMP_END not in tags
    # The hprof agent of old JDKs appends a heap each time it is asked for one.
    is_heap = np.isin(tags, (Tag.HEAP_DUMP, Tag.HEAP_DUMP_SEGMENT))
    closes = np.isin(tags, (Tag.HEAP_DUMP, Tag.HEAP_DUMP_END))
    heap_number: Array = np.cumsum(closes) - closes
    heaps: Array = np.unique(heap_number[is_heap])
    kept = ~is_heap | np.isin(heap_number, heaps[:1])
    return Records(tags[kept], starts[kept], ends[kept], status == _CUT_SHORT or unfinished, len(heaps))


@inlined
def _class_dump_end(data: Array, position: int, end: int, id_size: int, type_sizes: Array) -> int:
    position += 9 + 7 * id_size
    for table in range(3):  # constants, statics, instance fields
        if position + 2 > end:
            return end + 1
        entries = u2(data, position)
        position += 2
        for _ in range(entries):
            position += (2 if table == 0 else id_size) + 1
            if position > end:
                return position
            size = type_sizes[data[position - 1]]
            if size == 0:
                return _BAD_TYPE
            if table < 2:
                position += size
    return position


@inlined
def _sub_record_end(data: Array, position: int, end: int, id_size: int, fixed_sizes: Array, type_sizes: Array) -> int:
    """Past `end` if the sub-record does not fit, and negative if it is malformed."""
    tag = data[position]
    if tag == HeapTag.INSTANCE_DUMP.value:
        body = position + 9 + 2 * id_size
        return body if body > end else body + u4(data, body - 4)
    if tag == HeapTag.PRIMITIVE_ARRAY_DUMP.value:
        body = position + 10 + id_size
        if body > end:
            return body
        element = data[body - 1]
        if type_sizes[element] == 0 or element == BasicType.OBJECT.value:
            return _BAD_TYPE
        return body + u4(data, body - 5) * type_sizes[element]
    if tag == HeapTag.OBJECT_ARRAY_DUMP.value:
        body = position + 9 + 2 * id_size
        return body if body > end else body + u4(data, position + 5 + id_size) * id_size
    if tag == HeapTag.CLASS_DUMP.value:
        return _class_dump_end(data, position, end, id_size, type_sizes)
    return position + fixed_sizes[tag] if fixed_sizes[tag] else _BAD_TAG


@kernel
def _scan_heap(
    data: Array,
    id_size: int,
    starts: Array,
    ends: Array,
    fixed_sizes: Array,
    type_sizes: Array,
    ids: Array,
    offsets: Array,
    others: Array,
) -> tuple[int, int, int, int, int, int, int]:
    objects = other_count = position = 0
    lowest_serial, highest_serial = 1 << 32, 0
    limit = starts[0] + PIECE_BYTES
    for segment in range(len(starts)):
        position, end = starts[segment], ends[segment]
        while position < end:
            if position >= limit:
                return _MORE, segment, position, objects, other_count, lowest_serial, highest_serial
            following = _sub_record_end(data, position, end, id_size, fixed_sizes, type_sizes)
            if following < 0 or following > end:
                status = following if following < 0 else _CUT_SHORT
                return status, segment, position, objects, other_count, lowest_serial, highest_serial
            tag = data[position]
            if fixed_sizes[tag] == 0:
                ids[objects] = read_id(data, position + 1, id_size)
                offsets[objects] = position
                objects += 1
            if fixed_sizes[tag] or tag == HeapTag.CLASS_DUMP.value:
                others[other_count] = position
                other_count += 1
            else:
                serial = u4(data, position + 1 + id_size)
                lowest_serial, highest_serial = min(lowest_serial, serial), max(highest_serial, serial)
            position = following
    return _DONE, len(starts), position, objects, other_count, lowest_serial, highest_serial


class HeapScanner:
    """Cuts the heap into batches of segments, which threads can scan at once."""

    def __init__(self, dump: DumpFile, records: Records) -> None:
        self._dump = dump
        self._truncated = records.truncated
        self._starts, self._ends = records.bodies(Tag.HEAP_DUMP, Tag.HEAP_DUMP_SEGMENT)
        self._fixed_sizes = np.zeros(256, np.int64)
        for tag, (ids, other_bytes) in FIXED_SUB_RECORDS.items():
            self._fixed_sizes[tag] = 1 + ids * dump.id_size + other_bytes
        self._type_sizes = np.zeros(256, np.int64)
        for kind in BasicType:
            self._type_sizes[kind] = kind.size(dump.id_size)

    def batches(self) -> Iterator[tuple[Array, Array]]:
        first = 0
        while first < len(self._starts):
            last = max(first + 1, int(np.searchsorted(self._ends, self._starts[first] + PIECE_BYTES)))
            yield self._starts[first:last], self._ends[first:last]
            first = last

    def scan(self, batch: tuple[Array, Array]) -> Piece:
        dump, (starts, ends) = self._dump, batch
        ids, offsets = np.empty((2, PIECE_BYTES // _SMALLEST_OBJECT_RECORD + 1), np.int64)
        others = np.empty(PIECE_BYTES // _SMALLEST_ROOT_RECORD + 1, np.int64)
        status, segment, position, objects, other_count, lowest, highest = _scan_heap(
            dump.data, dump.id_size, starts, ends, self._fixed_sizes, self._type_sizes, ids, offsets, others
        )
        if status == _BAD_TAG:
            raise DamagedDump(position, f"0x{dump.data[position]:02x} is not a heap sub-record's tag")
        if status == _BAD_TYPE:
            raise DamagedDump(position, "a field or array has an unknown type")
        if status == _CUT_SHORT and not (self._truncated and ends[segment] == dump.size):
            raise DamagedDump(position, "a sub-record runs past the end of its segment")
        rest = (np.append(position, starts[segment + 1 :]), ends[segment:]) if status == _MORE else None
        start = int(starts[0])
        dump.release(start, position)
        return Piece(
            start, position, ids[:objects], offsets[:objects], others[:other_count].copy(), (lowest, highest), rest
        )
