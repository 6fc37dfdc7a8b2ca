"""The tags and sizes of the hprof format, for readers and writers. All numbers in a dump are big-endian."""

from enum import IntEnum

MAGIC = b"JAVA PROFILE "
HEADER = MAGIC + b"1.0.2\0"
"""Followed by the size of an id (u4) and the time of the dump in milliseconds (u8)."""
LONGEST_RECORD = (1 << 32) - 1
RECORD_HEADER_SIZE = 9
"""A tag (u1), microseconds since the header's time (u4) and the length of the body (u4)."""

NO_LINE = 0
UNKNOWN_LINE = -1
COMPILED_METHOD = -2
NATIVE_METHOD = -3


class Tag(IntEnum):
    """Top-level records."""

    UTF8 = 0x01  # id, bytes
    LOAD_CLASS = 0x02  # u4 class serial, id class, u4 trace serial, id name
    UNLOAD_CLASS = 0x03
    STACK_FRAME = 0x04  # id frame, id method name, id descriptor, id source file, u4 class serial, i4 line
    STACK_TRACE = 0x05  # u4 trace serial, u4 thread serial, u4 count, id frames (innermost first)
    ALLOC_SITES = 0x06
    HEAP_SUMMARY = 0x07
    START_THREAD = 0x0A
    END_THREAD = 0x0B
    HEAP_DUMP = 0x0C
    CPU_SAMPLES = 0x0D
    CONTROL_SETTINGS = 0x0E
    HEAP_DUMP_SEGMENT = 0x1C
    HEAP_DUMP_END = 0x2C


class HeapTag(IntEnum):
    """Sub-records of a heap dump. They carry no length."""

    ROOT_UNKNOWN = 0xFF  # id
    ROOT_JNI_GLOBAL = 0x01  # id, id handle
    ROOT_JNI_LOCAL = 0x02  # id, u4 thread serial, u4 frame number
    ROOT_JAVA_FRAME = 0x03  # id, u4 thread serial, u4 frame number
    ROOT_NATIVE_STACK = 0x04  # id, u4 thread serial
    ROOT_STICKY_CLASS = 0x05  # id
    ROOT_THREAD_BLOCK = 0x06  # id, u4 thread serial
    ROOT_MONITOR_USED = 0x07  # id
    ROOT_THREAD_OBJECT = 0x08  # id, u4 thread serial, u4 trace serial
    # id, u4 trace serial, id super, id loader, id signers, id protection domain, two reserved ids, u4 payload size,
    # u2 constants (u2 index, u1 type, value), u2 statics (id name, u1 type, value), u2 fields (id name, u1 type)
    CLASS_DUMP = 0x20
    INSTANCE_DUMP = 0x21  # id, u4 trace serial, id class, u4 payload size, fields (subclass first)
    OBJECT_ARRAY_DUMP = 0x22  # id, u4 trace serial, u4 length, id array class, ids
    PRIMITIVE_ARRAY_DUMP = 0x23  # id, u4 trace serial, u4 length, u1 type, values
    # Android's additions (version 1.0.3).
    ROOT_INTERNED_STRING = 0x89
    ROOT_FINALIZING = 0x8A
    ROOT_DEBUGGER = 0x8B
    ROOT_REFERENCE_CLEANUP = 0x8C
    ROOT_VM_INTERNAL = 0x8D
    ROOT_JNI_MONITOR = 0x8E
    UNREACHABLE = 0x90
    PRIMITIVE_ARRAY_NODATA = 0xC3
    HEAP_DUMP_INFO = 0xFE


FIXED_SUB_RECORDS: dict[HeapTag, tuple[int, int]] = {
    HeapTag.ROOT_UNKNOWN: (1, 0),
    HeapTag.ROOT_JNI_GLOBAL: (2, 0),
    HeapTag.ROOT_JNI_LOCAL: (1, 8),
    HeapTag.ROOT_JAVA_FRAME: (1, 8),
    HeapTag.ROOT_NATIVE_STACK: (1, 4),
    HeapTag.ROOT_STICKY_CLASS: (1, 0),
    HeapTag.ROOT_THREAD_BLOCK: (1, 4),
    HeapTag.ROOT_MONITOR_USED: (1, 0),
    HeapTag.ROOT_THREAD_OBJECT: (1, 8),
    HeapTag.ROOT_INTERNED_STRING: (1, 0),
    HeapTag.ROOT_FINALIZING: (1, 0),
    HeapTag.ROOT_DEBUGGER: (1, 0),
    HeapTag.ROOT_REFERENCE_CLEANUP: (1, 0),
    HeapTag.ROOT_VM_INTERNAL: (1, 0),
    HeapTag.ROOT_JNI_MONITOR: (1, 8),
    HeapTag.UNREACHABLE: (1, 0),
    HeapTag.PRIMITIVE_ARRAY_NODATA: (1, 9),
    HeapTag.HEAP_DUMP_INFO: (1, 4),
}
"""The sub-records of constant size: how many ids, and how many other bytes, follow the tag."""


class BasicType(IntEnum):
    """The type of a field, or of a primitive array's elements."""

    OBJECT = 2
    BOOLEAN = 4
    CHAR = 5
    FLOAT = 6
    DOUBLE = 7
    BYTE = 8
    SHORT = 9
    INT = 10
    LONG = 11

    def size(self, reference_size: int) -> int:
        return reference_size if self is BasicType.OBJECT else 1 << (self & 3)


TYPE_OF_DESCRIPTOR: dict[str, BasicType] = {
    "L": BasicType.OBJECT,
    "[": BasicType.OBJECT,
    "Z": BasicType.BOOLEAN,
    "C": BasicType.CHAR,
    "F": BasicType.FLOAT,
    "D": BasicType.DOUBLE,
    "B": BasicType.BYTE,
    "S": BasicType.SHORT,
    "I": BasicType.INT,
    "J": BasicType.LONG,
}
"""By the first character of a field descriptor."""

PRIMITIVE_TYPES = tuple(kind for kind in BasicType if kind is not BasicType.OBJECT)


def instance_header_size(id_size: int) -> int:
    """From an INSTANCE_DUMP's tag to its first field; the same as from an OBJECT_ARRAY_DUMP's to its first element."""
    return 9 + 2 * id_size


def primitive_array_header_size(id_size: int) -> int:
    return 10 + id_size
