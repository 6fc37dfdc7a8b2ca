"""Reads the objects that the program's variables lead to, and knows each again after it has moved.

Nothing here allocates in the Java heap or keeps an object alive, so looking changes nothing.
"""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from jglass.areas import layout
from jglass.areas.classes import Class, Field, class_of_mirror
from jglass.areas.handles import Handle, WeakHandle, access, address_of, read
from jglass.areas.heap import Heap
from jglass.areas.objects import text_of
from jglass.areas.string_pool import StringPool
from jglass.classfile.descriptors import source_name
from jglass.classfile.disassembly import float_text
from jglass.codegen.memory import u32
from jglass.vm.trace.model import Instance, Slot

MOST_OBJECTS = 48
_MOST_SLOTS = 10
_MOST_SEARCHED = 256
_MOST_LET_GO = 9
_LONGEST_TEXT = 60
_BOXES = {
    f"java/lang/{name}" for name in ("Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double")
}
_TEXT_FIELDS = {"java/lang/Thread": "name", "java/lang/Throwable": "detailMessage"}


def simple_name(descriptor: str) -> str:
    """Without its package, or the address in a hidden class's name."""
    return re.sub(r".*\.", "", re.sub(r"[+/.]0x[0-9a-f]+", "", source_name(descriptor)))


class ObjectReader:
    """For each step, call `slot` for the program's variables and then `take_objects`."""

    def __init__(self, heap: Heap, pool: StringPool, is_traced: Callable[[Class], bool]) -> None:
        self._heap, self._pool, self._is_traced = heap, pool, is_traced
        self._alive: dict[int, WeakHandle] = {}
        self._numbers: dict[int, int] = {}
        """By reference, so it holds only until the next collection."""
        self._last_number = 0
        self._texts: dict[int, str] = {}
        self._fields: dict[Class, list[Field]] = {}
        self._reached: dict[int, Handle] = {}
        self._shown: dict[int, int] = {}
        """Where each object of the last step was."""

    def objects_moved(self) -> tuple[int, int]:
        """Gives how many of those that were last shown have moved, and how many are gone."""
        self._alive = {number: weak for number, weak in self._alive.items() if u32[weak.slot]}
        self._numbers = {u32[weak.slot]: number for number, weak in self._alive.items()}
        self._texts = {number: text for number, text in self._texts.items() if number in self._alive}
        kept = [number for number in self._shown if number in self._alive]
        moved = sum(address_of(u32[self._alive[number].slot]) != self._shown[number] for number in kept)
        return moved, len(self._shown) - len(kept)

    def slot(self, name: str, descriptor: str, value: Any, follow: bool = True) -> Slot:
        kind = simple_name(descriptor)
        if value is None:
            return Slot(name, kind, "null")
        if not isinstance(value, Handle):
            return Slot(name, kind, _primitive_text(value, descriptor))
        number = self._numbers.get(value.reference, 0)
        if follow and number not in self._reached and len(self._reached) < MOST_OBJECTS:
            if not number:
                number = self._numbers[value.reference] = self._last_number = self._last_number + 1
                self._alive[number] = WeakHandle(value)
            self._reached[number] = value
        return Slot(name, kind, f"@{number}" if number else "@…", number)

    def take_objects(self) -> list[Instance]:
        """Those that the slots lead to, the nearest first, and some that were shown before and are not collected."""
        found: list[Instance] = []
        while len(found) < len(self._reached):
            found += [self._read(number, handle, True) for number, handle in list(self._reached.items())[len(found) :]]
        let_go = [number for number in self._shown if number not in self._reached and number in self._alive]
        for number in let_go[:_MOST_LET_GO]:
            found.append(self._read(number, Handle(u32[self._alive[number].slot]), False))
        self._shown = {instance.number: instance.address for instance in found}
        self._reached.clear()
        return found

    def _read(self, number: int, handle: Handle, is_held: bool) -> Instance:
        klass, address = handle.klass, handle.address
        kind, text, interned = simple_name(klass.descriptor), _name_of(handle), False
        if klass.name == "java/lang/String" and handle["value"]:
            text = self._texts.get(number) or self._texts.setdefault(number, text_of(handle))
            interned = self._pool.find(text) == handle
        if klass.component:
            count, element = handle.length, klass.descriptor[1:]
            kind = kind.replace("[]", f"[{count}]", 1)
            slots = [self.slot(f"[{at}]", element, handle[at], is_held) for at in _shown_elements(handle)]
        else:
            fields = self._fields_of(klass)
            count, slots = len(fields), [self.field(field, address, is_held) for field in fields[:_MOST_SLOTS]]
        return Instance(
            number=number,
            type=kind,
            class_address=klass.address,
            space=next(name for name, space in self._heap.spaces.items() if space.start <= address < space.top),
            address=address,
            handle=handle.reference << layout.REFERENCE_SHIFT if access.through_handles else 0,
            age=(u32[(address + layout.MARK_OFFSET) >> 2] & layout.MARK_AGE_MASK) >> layout.MARK_AGE_SHIFT,
            text=text[: _LONGEST_TEXT - 1] + "…" if text and len(text) > _LONGEST_TEXT else text,
            interned=interned,
            slots=tuple(slots),
            omitted=count - len(slots),
            is_held=is_held,
        )

    def field(self, field: Field, address: int, follow: bool = True) -> Slot:
        return self.slot(field.name, field.descriptor, read(address + field.offset, field.kind), follow)

    def _fields_of(self, klass: Class) -> list[Field]:
        if klass not in self._fields:
            self._fields[klass] = list(self._open_fields(klass))
        return self._fields[klass]

    def _open_fields(self, klass: Class) -> Iterator[Field]:
        """The JDK's objects are closed boxes, but for those that carry the program's data."""
        for owner in reversed(list(klass.superclasses())):
            carries_data = owner.name in _BOXES or owner.package.startswith("java/util")
            if carries_data or not owner.loader.trusted or self._is_traced(owner):
                yield from (field for field in owner.fields if field.info and not field.is_static)


def _shown_elements(array: Handle) -> list[int]:
    """In a long array of references, such as a hash table, the first few would often all be null."""
    indexes = range(min(array.length, _MOST_SEARCHED))
    skips_nulls = array.length > _MOST_SLOTS and array.klass.descriptor[1] in "L["
    return list(islice((at for at in indexes if not skips_nulls or array[at] is not None), _MOST_SLOTS))


def _name_of(handle: Handle) -> str | None:
    if handle.klass.name == "java/lang/Class":
        return class_of_mirror(handle).source_name
    for owner in handle.klass.superclasses():
        if field := owner.declared_field(_TEXT_FIELDS.get(owner.name, "")):
            name = read(handle.address + field.offset, "L")
            return name and text_of(name)
    return None


def _primitive_text(value: int | float, descriptor: str) -> str:
    if descriptor == "Z":
        return "true" if value else "false"
    if descriptor == "C":
        return f"'{chr(int(value) & 0xFFFF)}'"
    text = float_text(value) if descriptor == "F" else str(value)
    return text.replace("inf", "Infinity").replace("nan", "NaN")
