"""The registry of roots: the one table through which Python, classes and compiled code hold objects."""

from jglass.areas.layout import ROOT_CAPACITY, ROOT_STRONG
from jglass.areas.state import state
from jglass.codegen.memory import reserve_low, u32

_GROWTH = 256

state.roots_start = state.roots_end = reserve_low(8 * ROOT_CAPACITY) >> 2
free_slots: list[int] = []
"""Each is null and `ROOT_STRONG`."""


def grow() -> int:
    """Takes a slot when there is no free one."""
    first = state.roots_end
    if first + _GROWTH > state.roots_start + ROOT_CAPACITY:
        raise MemoryError("the root table is full")
    state.roots_end += _GROWTH
    free_slots.extend(range(first + _GROWTH - 1, first, -1))
    return first


def add_root(reference: int, link: int) -> int:
    slot = free_slots.pop() if free_slots else grow()
    u32[slot] = reference
    u32[slot + ROOT_CAPACITY] = link
    return slot


def remove_root(slot: int) -> None:
    u32[slot] = 0
    u32[slot + ROOT_CAPACITY] = ROOT_STRONG
    free_slots.append(slot)
