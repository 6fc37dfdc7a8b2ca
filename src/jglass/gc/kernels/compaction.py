"""The second half of a full collection: slides the marked objects together, keeping their order.

An object's new address is its block's target plus the marked bytes before it in the block. That needs
no header, so one pass both rewrites references and moves objects.
"""

from jglass.areas.layout import SpaceRecord
from jglass.codegen.kernel_language import (
    Records,
    count_ones,
    entry,
    fill_bytes,
    inline,
    kernel,
    long_at,
    move_bytes,
    trailing_zeros,
    word_at,
)
from jglass.gc.kernels.marking import bit_number, bitmap_cell, is_marked, reach_cell
from jglass.gc.kernels.objects import (
    HANDLE,
    class_of,
    each_slot,
    end_of,
    free_handle,
    gc,
    note_on_cards,
    object_on_card,
    size_of,
    state,
    through_handles,
)
from jglass.gc.kernels.roots import each_table_root, each_thread_root
from jglass.gc.records import BLOCK_SHIFT, REGION_SHIFT

_BLOCK, _REGION = 1 << BLOCK_SHIFT, 1 << REGION_SHIFT
_LONGEST_RUN = 4096
"""Neighbours move together, but soon enough to be still in the cache."""
spaces = Records(SpaceRecord)


@inline
def _marked_before(address: int) -> int:
    """The marked bytes between the start of a block and an address in it."""
    return 8 * count_ones(long_at[bitmap_cell(address)] & (1 << bit_number(address)) - 1)


@inline
def _new_address(address: int) -> int:
    return (word_at[gc.block_targets + 4 * (address >> BLOCK_SHIFT)] << 3) + _marked_before(address)


@inline
def _next_where(address: int, end: int, flip: int) -> int:
    """The first address from here that is marked, or with a `flip` of -1 is not. `end` if there is none."""
    bits = (long_at[bitmap_cell(address)] ^ flip) & -1 << bit_number(address)
    block = address & -_BLOCK
    while not bits:
        block += _BLOCK
        if block >= end:
            return end
        bits = long_at[bitmap_cell(block)] ^ flip
    found = block + 8 * trailing_zeros(bits)
    return found if found < end else end


@entry
def first_gap(start: int, end: int) -> int:
    return _next_where(start, end, -1)


@entry
def marked_bytes(start: int, end: int) -> int:
    total = _marked_before(end) - _marked_before(start)
    for cell in range(bitmap_cell(start), bitmap_cell(end), 8):
        total += 8 * count_ones(long_at[cell])
    return total


@kernel
def _end_of_what_fits(start: int, end: int, room: int) -> int:
    """The objects that start in one block share its target, so they fit together or not at all."""
    address = first_of_block = _next_where(start, end, 0)
    while address < end:
        if address >> BLOCK_SHIFT != first_of_block >> BLOCK_SHIFT:
            first_of_block = address
        following = end_of(address)
        room -= following - address
        if room < 0:
            return first_of_block
        address = _next_where(following, end, 0)
    return end


@entry
def plan(start: int, end: int, destination: int) -> int:
    """Gives as many as fit of a range's objects a place in a space. Returns where the rest begin."""
    target = spaces[destination].compacted_top
    room, needed = spaces[destination].limit - target, marked_bytes(start, end)
    if needed > room:
        end = _end_of_what_fits(start, end, room)
        needed = marked_bytes(start, end)
    spaces[destination].compacted_top = target + needed
    target -= _marked_before(start)
    for block in range(start & -_BLOCK, end, _BLOCK):
        word_at[gc.block_targets + 4 * (block >> BLOCK_SHIFT)] = target >> 3
        target += 8 * count_ones(long_at[bitmap_cell(block)])
    return end


@inline
def _adjust(slot: int, holder: int) -> None:
    address = word_at[slot] << 3
    if address and not gc.old_start <= address < gc.dense_end:
        target = _new_address(address)
        word_at[slot] = target >> 3
        gc.references_rewritten += target != address


@entry
def adjust_roots() -> None:
    each_thread_root(_adjust)
    each_table_root(_adjust)


@entry
def adjust_handles(start: int, top: int) -> None:
    """With handles, this is all the rewriting there is. The dead ones are freed."""
    state.free_handle = 0
    for handle in range(top - HANDLE.end, start - 1, -HANDLE.end):
        if word_at[handle + HANDLE.klass] and is_marked(word_at[handle + HANDLE.instance] << 3):
            _adjust(handle + HANDLE.instance, 0)
        else:
            free_handle(handle)


@entry
def adjust_dense_prefix() -> None:
    """Skips each region whose objects refer only to the prefix, which is most of a heap that has settled."""
    for region in range(gc.old_start, gc.dense_end, _REGION):
        if word_at[reach_cell(region)] << 3 >= gc.dense_end - gc.old_start:
            address = object_on_card(region)
            if address < region:
                address = end_of(address)
            while address < region + _REGION and address < gc.dense_end:
                klass = class_of(address)
                each_slot(address, klass, _adjust)
                address += size_of(address, klass)


@entry
def compact(start: int, end: int) -> None:
    """Adjusts and moves the objects of a range that `plan` sent to one space."""
    address = _next_where(start, end, 0)
    while address < end:
        run, target = address, _new_address(address)
        while True:
            klass = class_of(address)
            size = size_of(address, klass)
            if not through_handles():
                each_slot(address, klass, _adjust)
            if target >= gc.old_start:
                note_on_cards(target + address - run, target + address - run + size)
            address += size
            if address - run >= _LONGEST_RUN or address >= end or not is_marked(address):
                break
        if target != run:
            move_bytes(target, run, address - run)
        address = _next_where(address, end, 0)


@entry
def clear_marks(start: int, end: int) -> None:
    if start < end:
        fill_bytes(bitmap_cell(start), 0, bitmap_cell(end - 8) + 8 - bitmap_cell(start))
        fill_bytes(reach_cell(start), 0, reach_cell(end - 8) + 4 - reach_cell(start))
