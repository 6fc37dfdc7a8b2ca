"""The references that lie in the root table: global, weak, and the local ones for which a frame had no room."""

from dataclasses import dataclass, field
from typing import TypeVar

from jglass.areas.handles import Handle, WeakHandle
from jglass.natives.jni.records import ROOT_TABLE_END
from jglass.natives.jni.requests import Pointer, serves

H = TypeVar("H", Handle, WeakHandle)
_INVALID, _LOCAL, _GLOBAL, _WEAK = range(4)


@dataclass(frozen=True)
class References:
    """Each table is keyed by `jobject`. Deleting a reference twice, or as the wrong kind, does nothing."""

    _global: dict[int, Handle] = field(init=False, default_factory=dict)
    _weak: dict[int, WeakHandle] = field(init=False, default_factory=dict)
    _spilled: dict[int, dict[int, Handle]] = field(init=False, default_factory=dict)
    """By the floor of their local frame."""

    @serves("NewGlobalRef")
    def new_global(self, value: Handle | None) -> int:
        return 0 if value is None else _keep(self._global, value)

    @serves("DeleteGlobalRef")
    def delete_global(self, jobject: Pointer) -> None:
        self._global.pop(jobject, None)

    @serves("NewWeakGlobalRef")
    def new_weak(self, value: Handle | None) -> int:
        return 0 if value is None else _keep(self._weak, WeakHandle(value))

    @serves("DeleteWeakGlobalRef")
    def delete_weak(self, jobject: Pointer) -> None:
        self._weak.pop(jobject, None)

    @serves("spill")
    def spill(self, reference: Pointer, floor: Pointer) -> int:
        return _keep(self._spilled.setdefault(floor, {}), Handle(reference))

    @serves("DeleteLocalRef")
    def delete_spilled(self, jobject: Pointer) -> None:
        for table in self._spilled.values():
            table.pop(jobject, None)

    @serves("release_spilled")
    def release(self, lowest: Pointer, highest: Pointer) -> None:
        for floor in [floor for floor in self._spilled if lowest <= floor <= highest]:
            del self._spilled[floor]

    @serves("GetObjectRefType")
    def kind(self, jobject: Pointer) -> int:
        if jobject >= ROOT_TABLE_END or any(jobject in table for table in self._spilled.values()):
            return _LOCAL
        return _GLOBAL if jobject in self._global else _WEAK if jobject in self._weak else _INVALID


def _keep(table: dict[int, H], handle: H) -> int:
    table[handle.slot << 2] = handle
    return handle.slot << 2
