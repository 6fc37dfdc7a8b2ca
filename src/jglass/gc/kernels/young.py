"""The young collection: copies what is reachable out of Eden and From, depth first.

The stack holds slots that refer to young objects. Afterwards a card is dirty if it has a slot that still does.
"""

from jglass.areas import layout
from jglass.areas.layout import CARD_SHIFT, CARD_TABLE, HEAP_END, MARK_AGE_MASK, MARK_AGE_SHIFT, MARK_OFFSET, ROOT_WEAK
from jglass.codegen.kernel_language import byte_at, entry, inline, kernel, long_at, move_bytes, prefetch, rare, word_at
from jglass.gc.kernels.census import count
from jglass.gc.kernels.objects import (
    CARD_SIZE,
    FORWARDED,
    HANDLE,
    STAYED,
    address_of,
    class_of,
    classes,
    dirty_card,
    drain,
    each_slot,
    each_strong_slot,
    each_word,
    elements_end,
    end_of,
    fetch_object,
    free_handle,
    gc,
    note_on_cards,
    object_on_card,
    push,
    put_off_long_array,
    reference_to,
    size_of,
    state,
    through_handles,
)
from jglass.gc.kernels.references import discover, process_references
from jglass.gc.kernels.roots import each_table_root, each_thread_root
from jglass.gc.records import AGES_ADDRESS, OLD_TALLY, YOUNG_TALLY

_BATCH = 256


@inline
def _is_young(reference: int) -> bool:
    return reference != 0 and address_of(reference) < gc.old_start


@inline
def _is_condemned(address: int) -> bool:
    """Whether an object is in Eden or From."""
    return address < gc.old_start and not gc.to_start <= address < gc.to_end


@inline
def _note(slot: int, holder: int) -> None:
    if _is_young(word_at[slot]):
        push(slot)


@inline
def _copy(target: int, source: int, size: int) -> None:
    """Two moves of a fixed size, which may overlap, are much quicker than a call or a loop."""
    if size <= 32:
        move_bytes(target, source, 16)
        move_bytes(target + size - 16, source + size - 16, 16)
    elif size <= 64:
        move_bytes(target, source, 32)
        move_bytes(target + size - 32, source + size - 32, 32)
    else:
        move_bytes(target, source, size)


@inline
def _evacuate(address: int) -> int:
    """Where a condemned object lives from now on. The first time, it is copied and its slots are noted."""
    mark = word_at[address + MARK_OFFSET]
    if mark & (FORWARDED | STAYED):
        return word_at[address] << 3 if mark & FORWARDED else address
    klass = class_of(address)
    size = size_of(address, klass)
    age = (mark & MARK_AGE_MASK) >> MARK_AGE_SHIFT
    if age < gc.tenuring_threshold and gc.to_top + size <= gc.to_end:
        target = gc.to_top
        gc.to_top = target + size
        if mark & MARK_AGE_MASK != MARK_AGE_MASK:
            mark += 1 << MARK_AGE_SHIFT
            age += 1
        long_at[AGES_ADDRESS + 8 * age] += size
        count(mark, size, YOUNG_TALLY, 1)
    elif gc.old_top + size <= gc.old_limit:
        target = gc.old_top
        gc.old_top = target + size
        note_on_cards(target, target + size)
        count(mark, size, OLD_TALLY, 1)
    else:
        target = address
        mark |= STAYED
        gc.promotion_failed = True

    if target != address:
        prefetch(target + 512)
        _copy(target, address, size)
        if through_handles():
            word_at[(reference_to(address) << 3) + HANDLE.instance] = target >> 3
            gc.references_rewritten += 1
        else:
            long_at[address] = FORWARDED << 32 | target >> 3
    word_at[target + MARK_OFFSET] = mark

    if not put_off_long_array(target, klass):
        each_strong_slot(target, klass, _note)
        if classes[klass].shape >= layout.SHAPE_SOFT:
            _note_referent(target, classes[klass].shape)
    return target


@rare
def _note_referent(address: int, shape: int) -> None:
    slot = address + state.referent_offset
    if _is_young(word_at[slot]) and not discover(address, shape):
        push(slot)


@inline
def _fetch_target(slot: int) -> None:
    fetch_object(address_of(word_at[slot]))


@inline
def _update(slot: int) -> None:
    address = address_of(word_at[slot])
    if _is_condemned(address):
        address = _evacuate(address)
        if not through_handles():
            word_at[slot] = address >> 3
            gc.references_rewritten += 1
    if address < gc.old_start <= slot < HEAP_END:
        dirty_card(slot)


@rare
def _trace() -> None:
    drain(_fetch_target, _update, _note)


@inline
def _trace_if_plenty() -> None:
    """Gathering slots first lets their objects be fetched together. Not gathering them all bounds the stack."""
    if gc.stack_top - gc.stack > 8 * _BATCH:
        _trace()


@kernel
def _scan_card(start: int, end: int) -> None:
    """An instance is scanned whole even if it reaches past the card, which does no harm."""
    address = object_on_card(start)
    while address < end:
        klass = class_of(address)
        if classes[klass].shape == layout.SHAPE_REFERENCE_ARRAY:
            first, last = address + layout.ELEMENTS_OFFSET, elements_end(address)
            each_word(first if first > start else start, last if last < end else end, _note, address)
        else:
            each_slot(address, klass, _note)
        address += size_of(address, klass)
    _trace_if_plenty()


@inline
def _are_clean(cards: int) -> bool:
    """Tests 64 cards at once."""
    dirty = 0
    for offset in range(0, 64, 8):
        dirty |= long_at[cards + offset]
    return dirty == 0


@entry
def scan_cards(start: int, top: int) -> None:
    """Notes the slots on the dirty cards of an old space, which had this top when the collection began."""
    for group in range(start, top, 64 * CARD_SIZE):
        if _are_clean(CARD_TABLE + (group >> CARD_SHIFT)):
            continue
        for address in range(group, group + 64 * CARD_SIZE, CARD_SIZE):
            card = CARD_TABLE + (address >> CARD_SHIFT)
            if byte_at[card] and address < top:
                if address + CARD_SIZE <= top:
                    byte_at[card] = 0
                    _scan_card(address, address + CARD_SIZE)
                else:
                    _scan_card(address, top)  # It stays dirty, as objects just promoted may share it.


@inline
def _trace_root(slot: int, frame: int) -> None:
    if _is_young(word_at[slot]):
        push(slot)
        _trace_if_plenty()


@inline
def _trace_unless_weak(slot: int, link: int) -> None:
    if link != ROOT_WEAK:
        _trace_root(slot, 0)


@inline
def _is_dead(reference: int) -> bool:
    address = address_of(reference)
    return _is_condemned(address) and not word_at[address + MARK_OFFSET] & (FORWARDED | STAYED)


@inline
def _settle_if_weak(slot: int, link: int) -> None:
    if link == ROOT_WEAK:
        if _is_dead(word_at[slot]):
            word_at[slot] = 0
        else:
            _trace_root(slot, 0)


@entry
def scavenge() -> None:
    """All of the collection that follows the cards."""
    each_thread_root(_trace_root)
    each_table_root(_trace_unless_weak)
    _trace()
    process_references(_is_dead, _note, _trace)
    each_table_root(_settle_if_weak)
    _trace()


@entry
def free_dead_handles(address: int, top: int) -> None:
    """Those of the objects that were left behind in a space."""
    while address < top:
        handle, following = reference_to(address), end_of(address)
        if address_of(handle) == address:
            free_handle(handle << 3)
        address = following
