"""The constant pool (JVMS 4.4). Reading it only finds where each entry lies; entries are decoded when asked for."""

from struct import Struct

from jglass.classfile import mutf8
from jglass.classfile.errors import ClassFileError, format_error

CONSTANT_UTF8 = 1
CONSTANT_INTEGER = 3
CONSTANT_FLOAT = 4
CONSTANT_LONG = 5
CONSTANT_DOUBLE = 6
CONSTANT_CLASS = 7
CONSTANT_STRING = 8
CONSTANT_FIELDREF = 9
CONSTANT_METHODREF = 10
CONSTANT_INTERFACE_METHODREF = 11
CONSTANT_NAME_AND_TYPE = 12
CONSTANT_METHOD_HANDLE = 15
CONSTANT_METHOD_TYPE = 16
CONSTANT_DYNAMIC = 17
CONSTANT_INVOKE_DYNAMIC = 18
CONSTANT_MODULE = 19
CONSTANT_PACKAGE = 20

REF_GET_FIELD = 1
REF_GET_STATIC = 2
REF_PUT_FIELD = 3
REF_PUT_STATIC = 4
REF_INVOKE_VIRTUAL = 5
REF_INVOKE_STATIC = 6
REF_INVOKE_SPECIAL = 7
REF_NEW_INVOKE_SPECIAL = 8
REF_INVOKE_INTERFACE = 9

# Bytes that an entry takes with its tag, by tag. 0: the entry needs more thought, or the tag is unknown.
_SIZES = (0, 0, 0, 5, 5, 0, 0, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3) + (0,) * 235
_NUMBERS = {
    CONSTANT_INTEGER: Struct(">i"),
    CONSTANT_FLOAT: Struct(">f"),
    CONSTANT_LONG: Struct(">q"),
    CONSTANT_DOUBLE: Struct(">d"),
}
_two_indexes = Struct(">HH").unpack_from

# Unusable indexes point at this byte of the class file. It is the major version's high byte, so reads as tag 0.
_NO_ENTRY = 6


class ConstantPool:
    """Each accessor raises ClassFileError when the entry is not of its kind."""

    __slots__ = ("_data", "_members", "_offsets", "_texts", "end")

    def __init__(self, data: bytes) -> None:
        """Reads the pool of the class file `data`. Raises IndexError if the file ends inside it."""
        count = data[8] << 8 | data[9]
        offsets = [_NO_ENTRY] * count
        indexes = iter(range(1, count))
        sizes = _SIZES
        at = 10
        for index in indexes:
            offsets[index] = at
            tag = data[at]
            if tag == 1:
                at += data[at + 1] * 256 + data[at + 2] + 3
            elif size := sizes[tag]:
                at += size
            elif tag not in (CONSTANT_LONG, CONSTANT_DOUBLE):
                raise format_error(f"Unknown constant tag {tag}")
            elif next(indexes, None):
                at += 9
            else:
                raise format_error(f"Invalid constant pool entry {index}")
        self._data = data
        self._offsets = offsets
        self._texts: dict[int, str] = {}
        self._members: dict[int, tuple[int, str, str]] = {}
        self.end = at

    def __len__(self) -> int:
        return len(self._offsets)

    def tag(self, index: int) -> int:
        """0 for index 0, for the second half of a long or double, and past the end."""
        return self._data[self._offsets[index]] if index < len(self._offsets) else 0

    def tags(self) -> bytes:
        """The tag at every index."""
        return bytes(map(self._data.__getitem__, self._offsets))

    def all_utf8(self) -> list[bytes]:
        """The bytes of every Utf8 entry."""
        data = self._data
        return [data[at + 3 : at + 3 + data[at + 1] * 256 + data[at + 2]] for at in self._offsets if data[at] == 1]

    def utf8(self, index: int) -> str:
        text = self._texts.get(index)
        if text is None:
            data, at = self._data, self._find(index, CONSTANT_UTF8, CONSTANT_UTF8) + 2
            raw = data[at : at + data[at - 2] * 256 + data[at - 1]]
            text = self._texts[index] = raw.decode() if raw.isascii() else decode_text(raw)
        return text

    def class_name(self, index: int) -> str:
        return self._text_of(index, CONSTANT_CLASS)

    def string(self, index: int) -> str:
        return self._text_of(index, CONSTANT_STRING)

    def method_type(self, index: int) -> str:
        return self._text_of(index, CONSTANT_METHOD_TYPE)

    def number(self, index: int) -> int | float:
        at = self._find(index, CONSTANT_INTEGER, CONSTANT_DOUBLE)
        return _NUMBERS[self._data[at - 1]].unpack_from(self._data, at)[0]

    def bits(self, index: int) -> int:
        """The signed raw bits of a number, which keep the payload of a NaN."""
        at = self._find(index, CONSTANT_INTEGER, CONSTANT_DOUBLE)
        return int.from_bytes(self._data[at : at + _NUMBERS[self._data[at - 1]].size], signed=True)

    def name_and_type(self, index: int) -> tuple[str, str]:
        name, descriptor = _two_indexes(self._data, self._find(index, CONSTANT_NAME_AND_TYPE, CONSTANT_NAME_AND_TYPE))
        return self.utf8(name), self.utf8(descriptor)

    def member(self, index: int) -> tuple[int, str, str]:
        """`(class_index, name, descriptor)` of a field, method or interface method reference."""
        member = self._members.get(index)
        if member is None:
            owner, rest = _two_indexes(self._data, self._find(index, CONSTANT_FIELDREF, CONSTANT_INTERFACE_METHODREF))
            member = self._members[index] = owner, *self.name_and_type(rest)
        return member

    def name_and_type_index(self, index: int) -> int:
        """Of a member reference, a dynamic constant or a call site."""
        return _two_indexes(self._data, self._find(index, CONSTANT_FIELDREF, CONSTANT_INVOKE_DYNAMIC))[1]

    def method_handle(self, index: int) -> tuple[int, int]:
        """`(kind, member_index)`; the kind is one of `REF_*`."""
        data, at = self._data, self._find(index, CONSTANT_METHOD_HANDLE, CONSTANT_METHOD_HANDLE)
        return data[at], data[at + 1] << 8 | data[at + 2]

    def dynamic(self, index: int) -> tuple[int, str, str]:
        """`(bootstrap_index, name, descriptor)` of a dynamic constant or call site."""
        bootstrap, rest = _two_indexes(self._data, self._find(index, CONSTANT_DYNAMIC, CONSTANT_INVOKE_DYNAMIC))
        return bootstrap, *self.name_and_type(rest)

    def _text_of(self, index: int, tag: int) -> str:
        at = self._find(index, tag, tag)
        return self.utf8(self._data[at] << 8 | self._data[at + 1])

    def _find(self, index: int, first_tag: int, last_tag: int) -> int:
        """Where the entry's contents start."""
        try:
            at = self._offsets[index]
        except IndexError:
            raise invalid_index(index) from None
        if first_tag <= self._data[at] <= last_tag:
            return at + 1
        raise invalid_index(index)


def decode_text(raw: bytes) -> str:
    try:
        return mutf8.decode(raw)
    except UnicodeDecodeError:
        raise illegal_text() from None


def illegal_text() -> ClassFileError:
    return format_error("Illegal UTF8 string in constant pool")


def invalid_index(index: int) -> ClassFileError:
    return format_error(f"Invalid constant pool index {index}")
