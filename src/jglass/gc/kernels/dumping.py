"""Writes the heap's objects as the sub-records of an hprof heap dump, with addresses as their ids."""

from jglass.areas import layout
from jglass.codegen.kernel_language import byte_at, byte_swap, entry, inline, long_at, move_bytes, word_at
from jglass.gc.kernels.objects import address_of, class_of, classes, size_of
from jglass.hprof import format as hprof

INSTANCE_DUMP = int(hprof.HeapTag.INSTANCE_DUMP)
OBJECT_ARRAY_DUMP = int(hprof.HeapTag.OBJECT_ARRAY_DUMP)
PRIMITIVE_ARRAY_DUMP = int(hprof.HeapTag.PRIMITIVE_ARRAY_DUMP)
OBJECT = int(hprof.BasicType.OBJECT)
LONGEST_HEADER = hprof.instance_header_size(8)


@inline
def put(out: int, value: int, size: int) -> int:
    """Big-endian. It may overwrite the eight bytes at `out`."""
    long_at[out] = byte_swap(value << (64 - 8 * size))
    return out + size


@inline
def put_value(out: int, address: int, kind: int) -> int:
    if kind == OBJECT:
        reference = word_at[address]
        return put(out, address_of(reference) if reference else 0, 8)
    size = 1 << (kind & 3)
    if size == 8:
        return put(out, long_at[address], 8)
    # The aligned word is read, since the last field of the heap's last object has nothing mapped after it.
    return put(out, word_at[address & -4] >> 8 * (address & 3), size)


@entry
def write_elements(address: int, count: int, kind: int, out: int) -> int:
    stride = 4 if kind == OBJECT else 1 << (kind & 3)
    if stride == 1:
        move_bytes(out, address, count)
        return out + count
    for index in range(count):
        out = put_value(out, address + stride * index, kind)
    return out


@entry
def write_header(address: int, length: int, kind: int, out: int) -> int:
    """`kind` is that of an array's elements. For an instance it is 0, and `length` is its fields' size."""
    byte_at[out] = INSTANCE_DUMP if kind == 0 else OBJECT_ARRAY_DUMP if kind == OBJECT else PRIMITIVE_ARRAY_DUMP
    out = put(out + 1, address, 8)
    out = put(out, (word_at[address + layout.MARK_OFFSET] >> layout.MARK_SITE_SHIFT) + 1, 4)
    class_id = address_of(word_at[classes[class_of(address)].mirror])
    if kind == 0:
        return put(put(out, class_id, 8), length, 4)
    out = put(out, length, 4)
    return put(out, class_id, 8) if kind == OBJECT else put(out, kind, 1)


@entry
def write_objects(cursor: int, end: int, plans: int, out: int, out_end: int) -> int:
    """Writes from the object at `long_at[cursor]` until one does not fit, and leaves that one's address there.

    `long_at[plans + class record / 2]` leads to words that describe the class: the type of its elements,
    or else 0, the size of its fields, their number, and each one's offset << 8 | type.
    """
    address = long_at[cursor]
    while address < end:
        klass = class_of(address)
        plan = long_at[plans + (klass >> 1)]
        kind = word_at[plan]
        if kind:
            length = word_at[address + layout.LENGTH_OFFSET]
            if out + LONGEST_HEADER + length * (8 if kind == OBJECT else 1 << (kind & 3)) > out_end:
                break
            out = write_elements(
                address + layout.ELEMENTS_OFFSET, length, kind, write_header(address, length, kind, out)
            )
        elif not is_dumped_as_class(address, klass):
            if out + LONGEST_HEADER + word_at[plan + 4] > out_end:
                break
            out = write_header(address, word_at[plan + 4], 0, out)
            for index in range(word_at[plan + 8]):
                field = word_at[plan + 12 + 4 * index]
                out = put_value(out, address + (field >> 8), field & 0xFF)
        address += size_of(address, klass)
    long_at[cursor] = address
    return out


@inline
def is_dumped_as_class(address: int, klass: int) -> bool:
    if classes[klass].shape != layout.SHAPE_MIRROR:
        return False
    return classes[word_at[address + layout.MIRROR_CLASS_OFFSET]].flags & layout.CLASS_PRIMITIVE == 0
