"""Python's side of slots, and of the 64-bit words in which results travel. Kinds are letters of `ZBCSIJFDL`."""

from collections.abc import Callable
from struct import Struct
from typing import Any

from jglass.areas.handles import Handle, narrow
from jglass.areas.layout import SLOT_SIZE
from jglass.codegen.memory import f32, i32, u32, u64

_FLOAT, _DOUBLE = Struct("<f"), Struct("<d")


def _read_reference(slot: int) -> Handle | None:
    reference = u32[(slot >> 2) + 1]
    return Handle(reference) if reference else None


def _read_long(slot: int) -> int:
    return u32[slot >> 2] | i32[(slot >> 2) + 2] << 32


SLOT_READERS: dict[str, Callable[[int], Any]] = {
    **dict.fromkeys("BCSI", lambda slot: i32[slot >> 2]),
    "Z": lambda slot: i32[slot >> 2] != 0,
    "F": lambda slot: f32[slot >> 2],
    "J": _read_long,
    "D": lambda slot: from_word(_read_long(slot), "D"),
    "L": _read_reference,
}


def write_slots(slot: int, value: Any, kind: str) -> int:
    """Gives the address of the next slot."""
    word = to_word(value, kind)
    if kind in "JD":
        u64[slot >> 3], u64[(slot >> 3) + 1] = word & 0xFFFFFFFF, word >> 32
        return slot + 2 * SLOT_SIZE
    u64[slot >> 3] = word << 32 if kind == "L" else word
    return slot + SLOT_SIZE


def to_word(value: Any, kind: str) -> int:
    """An integer that is too large wraps."""
    if kind == "L":
        return 0 if value is None else u32[value.slot]
    if kind == "V":
        return 0
    if kind in "FD":
        return int.from_bytes((_FLOAT if kind == "F" else _DOUBLE).pack(value), "little")
    return value & (0xFFFFFFFFFFFFFFFF if kind == "J" else 0xFFFFFFFF)


def from_word(word: int, kind: str) -> Any:
    if kind == "L":
        return Handle(word & 0xFFFFFFFF) if word & 0xFFFFFFFF else None
    if kind == "V":
        return None
    if kind in "FD":
        return (_FLOAT if kind == "F" else _DOUBLE).unpack_from(word.to_bytes(8, "little", signed=word < 0))[0]
    return narrow(word, kind)
