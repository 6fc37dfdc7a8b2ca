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
from jglass.loading.verifier.rejection import Budget, Rejection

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


def _spell(type_: str) -> str:
    if type_ in _SPELLINGS:
        return _SPELLINGS[type_]
    if type_[0] in "UR":
        return f"uninitialized {type_[1:]}" if type_[0] == "U" else "returnAddress"
    return f"'{type_[1:-1] if type_[0] == 'L' else type_}'"


class TypeSystem:
    """The types as one class sees them."""

    def __init__(self, classfile: ClassFile, hierarchy: Hierarchy, budget: Budget) -> None:
        self.classfile = classfile
        self.this = class_descriptor(classfile.name)
        self._hierarchy = hierarchy
        self._assignable: dict[tuple[str, str], bool] = {}
        self._budget = budget
        self._unions: dict[frozenset[str], str] = {}
        self._members: dict[str, frozenset[str]] = {}

    def is_assignable(self, source: str, target: str) -> bool:
        answer = self._assignable.get((source, target))
        if answer is None:
            answer = self._assignable[source, target] = self._decide(source, target)
        return answer

    def _decide(self, source: str, target: str) -> bool:
        if target in (source, TOP):
            return True
        if source in self._members:
            self._budget.spend(len(self._members[source]) * Budget.PER_CALL)
            return all(self._decide(member, target) for member in sorted(self._members[source]))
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
        """The type of a slot that holds `a` on one path and `b` on another.

        JVMS 4.10.2.2 takes their common superclass. Their union may stand for just the same types, and loads no class
        for a slot that is never read again.
        """
        if a[0] not in "L[" or b[0] not in "L[":
            return a if a == b else TOP
        return self._union(self.members(a) | self.members(b))

    def members(self, type_: str) -> frozenset[str]:
        return self._members.get(type_) or frozenset((type_,))

    def component(self, array: str) -> str:
        """What `aaload` yields. The result means nothing unless `array` holds references."""
        return self._union(frozenset(intern(each[1:]) if each[0] == "[" else NULL for each in self.members(array)))

    def _union(self, members: frozenset[str]) -> str:
        members -= {NULL}
        if len(members) < 2:
            return next(iter(members), NULL)
        self._budget.spend(len(members) * Budget.PER_CALL)
        union = self._unions.setdefault(members, f"Lunion{len(self._unions)}")
        self._members.setdefault(union, members)
        return union

    def spell(self, type_: str) -> str:
        """As HotSpot's messages have it."""
        return " or ".join(sorted(map(_spell, self.members(type_))))

    def mismatch(self, problem: str, found: str, place: str, wanted: str) -> Rejection:
        reason = f"Type {self.spell(found)} (current frame, {place}) is not assignable to {_spell(wanted)}"
        return Rejection(problem, reason)

    def is_protected_access(self, owner: str, name: str, descriptor: str) -> bool:
        """Whether the member may be used only through objects of the current class (JVMS 4.10.1.8)."""
        return owner in self.superclass_names and self._hierarchy.is_protected_elsewhere(owner, name, descriptor)

    @cached_property
    def superclass_names(self) -> set[str]:
        parent = self.classfile.super_name
        return {parent, *self._hierarchy.superclass_names(parent)} if parent else set()

    def _is_interface(self, name: str) -> bool:
        if name == self.classfile.name:
            return bool(self.classfile.access & ACC_INTERFACE)
        return self._hierarchy.is_interface(name)

    def _is_subclass(self, name: str, ancestor: str) -> bool:
        if name == ancestor:
            return True
        start = self.classfile.super_name if name == self.classfile.name else name
        return start is not None and (start == ancestor or self._hierarchy.is_subclass(start, ancestor))
