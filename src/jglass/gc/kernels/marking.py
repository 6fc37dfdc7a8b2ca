"""The first half of a full collection: marks what is reachable in a bitmap, and decides which classes live.

A class that can be unloaded lives if its mirror is marked. Its instances and its running methods
mark the mirror, and the mirror marks the chain of roots that the class owns.
"""

from jglass.areas import layout
from jglass.areas.layout import MARK_OFFSET, ROOT_LAST_OF_CLASS, ROOT_STRONG, ROOT_WEAK
from jglass.areas.walker_kernels import methods, scope_count, scope_method
from jglass.codegen.kernel_language import entry, fill_bytes, inline, kernel, long_at, rare, word_at
from jglass.gc.kernels.census import count
from jglass.gc.kernels.objects import (
    STAYED,
    address_of,
    class_of,
    classes,
    drain,
    each_strong_slot,
    fetch_object,
    gc,
    push,
    put_off_long_array,
    size_of,
    state,
)
from jglass.gc.kernels.references import discover, process_references
from jglass.gc.kernels.roots import LINK_DISTANCE, each_frame, each_table_root, each_thread_root
from jglass.gc.records import BLOCK_SHIFT, OLD_TALLY, REGION_SHIFT

_CLASS_LIVES = 1 << 31
"""Set in the links of a live class's roots while marking runs."""
_ANYWHERE = (1 << 32) - 1


@inline
def bitmap_cell(address: int) -> int:
    return gc.bitmap + 8 * (address >> BLOCK_SHIFT)


@inline
def bit_number(address: int) -> int:
    return address >> 3 & 63


@inline
def is_marked(address: int) -> bool:
    return long_at[bitmap_cell(address)] >> bit_number(address) & 1 != 0


@inline
def reach_cell(address: int) -> int:
    return gc.region_reach + 4 * (address >> REGION_SHIFT)


@inline
def _mark(slot: int, holder: int) -> None:
    """Sets only an object's first bit, which does not need the object itself to be in the cache yet."""
    reference = word_at[slot]
    if reference:
        reach = (reference - (gc.old_start >> 3)) & _ANYWHERE
        gc.reach = reach if reach > gc.reach else gc.reach
        address = address_of(reference)
        if not is_marked(address):
            long_at[bitmap_cell(address)] |= 1 << bit_number(address)
            push(address)


@inline
def _mark_whole(address: int, size: int) -> None:
    first, last = bitmap_cell(address), bitmap_cell(address + size - 8)
    from_first, through_last = -1 << bit_number(address), (2 << bit_number(address + size - 8)) - 1
    if first == last:
        long_at[first] |= from_first & through_last
    else:
        long_at[first] |= from_first
        long_at[last] |= through_last
        if last > first + 8:
            fill_bytes(first + 8, 0xFF, last - first - 8)


@inline
def _keep_class(klass: int) -> None:
    if classes[klass].first_root and classes[klass].mirror:
        _mark(classes[klass].mirror, 0)


@rare
def _mark_class_roots(mirror: int) -> None:
    klass = word_at[mirror + layout.MIRROR_CLASS_OFFSET]
    if klass and gc.unloading:
        index = classes[klass].first_root
        while index > ROOT_LAST_OF_CLASS:
            slot = 4 * index
            index = word_at[slot + LINK_DISTANCE] & ~_CLASS_LIVES
            if word_at[slot]:
                word_at[slot + LINK_DISTANCE] |= _CLASS_LIVES
                _mark(slot, 0)


@inline
def _scan(address: int) -> None:
    klass, mark = class_of(address), word_at[address + MARK_OFFSET]
    shape, size = classes[klass].shape, size_of(address, klass)
    if mark & STAYED:
        word_at[address + MARK_OFFSET] = mark & ~STAYED
    _mark_whole(address, size)
    count(mark, size, OLD_TALLY, 1)
    _keep_class(klass)

    gc.reach = word_at[reach_cell(address)]
    if put_off_long_array(address, klass):
        gc.reach = _ANYWHERE
    else:
        each_strong_slot(address, klass, _mark)
    if shape == layout.SHAPE_MIRROR:
        _mark_class_roots(address)
    elif shape >= layout.SHAPE_SOFT:
        if discover(address, shape):
            gc.reach = _ANYWHERE  # It may yet be linked to any other pending reference.
        else:
            _mark(address + state.referent_offset, address)
    word_at[reach_cell(address)] = gc.reach


@rare
def _trace() -> None:
    drain(fetch_object, _scan, _mark)


@kernel
def _keep_running_classes(frame: int) -> None:
    for scope in range(scope_count(frame)):
        _keep_class(methods[scope_method(frame, scope)].klass)


@inline
def _mark_if_strong(slot: int, link: int) -> None:
    if link == ROOT_STRONG or (link != ROOT_WEAK and not gc.unloading):
        _mark(slot, 0)


@inline
def _is_dead(reference: int) -> bool:
    return not is_marked(address_of(reference))


@inline
def _clear_if_dead(slot: int, link: int) -> None:
    if link & _CLASS_LIVES:
        word_at[slot + LINK_DISTANCE] = link & ~_CLASS_LIVES
    elif _is_dead(word_at[slot]) or (link >= ROOT_LAST_OF_CLASS and gc.unloading):
        word_at[slot] = 0


@entry
def mark_live_objects() -> None:
    each_thread_root(_mark)
    each_frame(_keep_running_classes)
    each_table_root(_mark_if_strong)
    _trace()
    process_references(_is_dead, _mark, _trace)
    each_table_root(_clear_if_dead)
