"""How Python holds and reads Java objects. Null is `None`.

A handle follows its object through collections. An address or a memory view does not, so it must
not be kept across anything that may allocate, call Java or block.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from jglass.areas.layout import CARD_SHIFT, CARD_TABLE, ELEMENTS_OFFSET, HEADER_SIZE, ROOT_WEAK
from jglass.areas.roots import add_root, free_slots, grow, remove_root
from jglass.codegen import memory
from jglass.codegen.memory import u8, u32

if TYPE_CHECKING:
    from jglass.areas.classes import Class

classes_by_address: dict[int, Class] = {}

PRIMITIVES: dict[str, tuple[memoryview[Any], int]] = {
    "Z": (u8, 0),
    "B": (memory.i8, 0),
    "C": (memory.u16, 1),
    "S": (memory.i16, 1),
    "I": (memory.i32, 2),
    "F": (memory.f32, 2),
    "J": (memory.i64, 3),
    "D": (memory.f64, 3),
}
"""For each primitive type, a view of memory and the logarithm of its size."""


class access:
    """`through_handles` is `--object-access handle`. It is set before the first object is made."""

    through_handles = False


def address_of(reference: int) -> int:
    return (u32[reference << 1] if access.through_handles else reference) << 3


def class_of(reference: int) -> Class:
    return classes_by_address[u32[(reference << 1) + (1 if access.through_handles else 2)]]


def hold(reference: int) -> Handle | None:
    return Handle(reference) if reference else None


def reference_of(handle: Handle | None) -> int:
    return 0 if handle is None else u32[handle.slot]


def read(address: int, kind: str) -> Any:
    """The value at an aligned address, where `kind` is a letter of `ZBCSIFJDL`."""
    if kind == "L":
        reference = u32[address >> 2]
        return Handle(reference) if reference else None
    view, shift = PRIMITIVES[kind]
    return view[address >> shift]


def write(address: int, kind: str, value: Any) -> None:
    if kind == "L":
        u32[address >> 2] = 0 if value is None else u32[value.slot]
        u8[CARD_TABLE + (address >> CARD_SHIFT)] = 1
    else:
        view, shift = PRIMITIVES[kind]
        view[address >> shift] = value


def narrow(number: int, kind: str) -> int:
    """Wraps an integer into the range of one of `ZBCSIJ`, as a cast does."""
    if kind in "ZC":
        return number & (1 if kind == "Z" else 0xFFFF)
    half = 1 << ((8 << PRIMITIVES[kind][1]) - 1)
    return (number + half & 2 * half - 1) - half


class Handle:
    """A strong root for as long as Python keeps it. `handle["name"]` is a field, and `handle[0]` an element."""

    __slots__ = ("slot",)

    def __init__(self, reference: int) -> None:
        self.slot = slot = free_slots.pop() if free_slots else grow()
        u32[slot] = reference

    def __del__(self) -> None:
        u32[self.slot] = 0
        free_slots.append(self.slot)

    def __eq__(self, other: object) -> bool:
        """Java's `==`. Objects move, so a handle has no hash."""
        return isinstance(other, Handle) and u32[self.slot] == u32[other.slot]

    def __repr__(self) -> str:
        return f"<{self.klass.name} at {self.address:#x}>"

    @property
    def reference(self) -> int:
        return u32[self.slot]

    # Natives spend most of their time in these few methods, so they do not call `address_of` and `class_of`.

    @property
    def address(self) -> int:
        reference = u32[self.slot]
        return (u32[reference << 1] if access.through_handles else reference) << 3

    @property
    def klass(self) -> Class:
        return classes_by_address[u32[(u32[self.slot] << 1) + (1 if access.through_handles else 2)]]

    @property
    def length(self) -> int:
        return u32[(self.address >> 2) + 3]

    def __getitem__(self, key: str | int) -> Any:
        if type(key) is str:
            field = self.klass.instance_fields[key]
            return read(self.address + field.offset, field.kind)
        return read(*self._element(key))

    def __setitem__(self, key: str | int, value: Any) -> None:
        if type(key) is str:
            field = self.klass.instance_fields[key]
            write(self.address + field.offset, field.kind, value)
        else:
            write(*self._element(key), value)

    def _element(self, index: Any) -> tuple[int, str]:
        klass, address = self.klass, self.address
        if not 0 <= index < u32[(address >> 2) + 3]:
            raise IndexError(index)
        return address + ELEMENTS_OFFSET + (index << klass.record.element_shift), klass.element_kind

    def elements(self) -> memoryview[Any]:
        """A primitive array's elements, in place."""
        view, shift = PRIMITIVES[self.klass.element_kind]
        start = (self.address + ELEMENTS_OFFSET) >> shift
        return view[start : start + self.length]

    def bytes(self) -> memoryview:
        """A primitive array's bytes, in place."""
        start = self.address + ELEMENTS_OFFSET
        return u8[start : start + (u32[(start >> 2) - 1] << self.klass.record.element_shift)]

    def copy_fields_from(self, other: Handle) -> None:
        """Both are small instances of one class."""
        target, source, size = self.address, other.address, self.klass.record.instance_size
        u8[target + HEADER_SIZE : target + size] = u8[source + HEADER_SIZE : source + size]
        u8[CARD_TABLE + (target >> CARD_SHIFT)] = u8[CARD_TABLE + ((target + size - 1) >> CARD_SHIFT)] = 1

    def to_list(self) -> list[Any]:
        return [self[index] for index in range(self.length)]


class ClassRoot(Handle):
    """A root that belongs to a class, and is removed when the class is unloaded. See `Class.keep`."""

    __slots__ = ()

    def __init__(self, reference: int, link: int) -> None:
        self.slot = add_root(reference, link)

    def __del__(self) -> None:
        pass


class WeakHandle:
    """Follows an object without keeping it alive."""

    __slots__ = ("slot",)

    def __init__(self, handle: Handle) -> None:
        self.slot = add_root(handle.reference, ROOT_WEAK)

    def __del__(self) -> None:
        remove_root(self.slot)

    def get(self) -> Handle | None:
        return hold(u32[self.slot])
