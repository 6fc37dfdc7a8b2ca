"""Verification types (JVMS 4.10.1.2), and when one may stand for another.

A type is a string: a field descriptor, with "I" for all the small integers, or one of the constants here. A long or
double takes two slots, the second being HIGH. Types are interned as they are made, since a name may be 64 KiB long
and fill every slot.
"""

from functools import cached_property
from sys import intern

from jglass.classfile.effects import (
    ANY_ARRAY,
    ANY_REFERENCE,
    BYTE_OR_BOOLEAN_ARRAY,
    HIGH,
    NULL,
    OBJECT,
    SLOT_KINDS,
    class_descriptor,
)
from jglass.classfile.flags import ACC_INTERFACE
from jglass.classfile.model import ClassFile
from jglass.loading.verifier.hierarchy import Hierarchy

TOP = "."
UNINITIALIZED_THIS = "Uthis"
THROWABLE = "Ljava/lang/Throwable;"

# A frame has one local more than the method does. It is CONSTRUCTED, or TOP while a constructor has yet to call
# another. The specification's flagThisUninit then needs no rules of its own: those of any local are the right ones.
CONSTRUCTED = "constructed"

_ARRAY_INTERFACES = ("Ljava/lang/Cloneable;", "Ljava/io/Serializable;")
_SPELLINGS = {
    TOP: "top",
    HIGH: "second half of a long or double",
    "I": "integer",
    "F": "float",
    "J": "long",
    "D": "double",
    NULL: "null",
    UNINITIALIZED_THIS: "uninitializedThis",
    ANY_REFERENCE: "reference type",
    ANY_ARRAY: "array type",
    BYTE_OR_BOOLEAN_ARRAY: "'[B' or '[Z'",
}


def uninitialized(new_bci: int) -> str:
    return f"U{new_bci}"


def slots_of(*descriptors: str) -> list[str]:
    slots = []
    for descriptor in descriptors:
        if descriptor[0] in "L[":
            slots.append(descriptor)
        else:
            slots += SLOT_KINDS[descriptor]
    return slots


def spell(type_: str) -> str:
    """As HotSpot's messages have it."""
    if type_ in _SPELLINGS:
        return _SPELLINGS[type_]
    if type_[0] in "UR":
        return f"uninitialized {type_[1:]}" if type_[0] == "U" else "returnAddress"
    return f"'{type_[1:-1] if type_[0] == 'L' else type_}'"


class TypeSystem:
    """The types as one class sees them."""

    def __init__(self, classfile: ClassFile, hierarchy: Hierarchy) -> None:
        self.classfile = classfile
        self.this = class_descriptor(classfile.name)
        self._hierarchy = hierarchy
        self._assignable: dict[tuple[str, str], bool] = {}

    def is_assignable(self, source: str, target: str) -> bool:
        answer = self._assignable.get((source, target))
        if answer is None:
            answer = self._assignable[source, target] = self._decide(source, target)
        return answer

    def _decide(self, source: str, target: str) -> bool:
        if target in (source, TOP):
            return True
        if target == ANY_REFERENCE:
            return source[0] in "L[U"
        if source[0] not in "L[" or target[0] not in "L[":
            return False
        if source == NULL or target == OBJECT:
            return True
        if target == NULL:
            return False
        if target == ANY_ARRAY:
            return source[0] == "["
        if target == BYTE_OR_BOOLEAN_ARRAY:
            return source in ("[B", "[Z")
        if target[0] == "[":
            return source[0] == "[" and self._decide(source[1:], target[1:])
        if source[0] == "[":  # HotSpot's older verifier lets an array, too, stand for any interface
            return target in _ARRAY_INTERFACES or (self.classfile.major <= 50 and self._is_interface(target[1:-1]))
        # Any object may stand for an interface: invokeinterface checks at run time.
        return self._is_interface(target[1:-1]) or self._is_subclass(source[1:-1], target[1:-1])

    def merge(self, a: str, b: str) -> str:
        """The most specific type that both may stand for (JVMS 4.10.2.2)."""
        if a == b:
            return a
        if a[0] not in "L[" or b[0] not in "L[":
            return TOP
        if NULL in (a, b):
            return b if a == NULL else a
        if a[0] == b[0] == "[" and a[1] in "L[" and b[1] in "L[":
            return intern("[" + self.merge(a[1:], b[1:]))
        if "[" in (a[0], b[0]):
            return next((side for side in (a, b) if side in _ARRAY_INTERFACES), OBJECT)
        if OBJECT not in (a, b):
            sides = a[1:-1], b[1:-1]
            lineage = {sides[1], *self._superclass_names(sides[1])}
            for name in (sides[0], *self._superclass_names(sides[0])):
                if name in lineage and all(self._is_subclass(side, name) for side in sides):
                    return class_descriptor(name)
        return OBJECT

    def is_protected_access(self, owner: str, name: str, descriptor: str) -> bool:
        """Whether the member may be used only through objects of the current class (JVMS 4.10.1.8)."""
        return owner in self.superclass_names and self._hierarchy.is_protected_elsewhere(owner, name, descriptor)

    @cached_property
    def superclass_names(self) -> set[str]:
        return set(self._superclass_names(self.classfile.name))

    def _superclass_names(self, name: str) -> list[str]:
        if name != self.classfile.name:
            return self._hierarchy.superclass_names(name)
        parent = self.classfile.super_name
        return [parent, *self._hierarchy.superclass_names(parent)] if parent else []

    def _is_interface(self, name: str) -> bool:
        if name == self.classfile.name:
            return bool(self.classfile.access & ACC_INTERFACE)
        return self._hierarchy.is_interface(name)

    def _is_subclass(self, name: str, ancestor: str) -> bool:
        if name == ancestor:
            return True
        start = self.classfile.super_name if name == self.classfile.name else name
        return start is not None and (start == ancestor or self._hierarchy.is_subclass(start, ancestor))
