"""All that the collector knows of an object: where it is, how large it is, and where its references lie."""

from collections.abc import Callable

from jglass.areas import layout
from jglass.areas.layout import CARD_SHIFT, CARD_TABLE, ELEMENTS_OFFSET, ClassRecord, StateRecord
from jglass.areas.walker_kernels import SlotVisitor
from jglass.codegen.kernel_language import Records, build_option, byte_at, inline, long_at, prefetch, record_at, word_at
from jglass.codegen.records import offsets
from jglass.gc.records import COLLECTOR_ADDRESS, LONG_ARRAY, QUEUE_ADDRESS, QUEUE_LENGTH, CollectorRecord

HANDLE = offsets(layout.HandleRecord)
CARD_SIZE = 1 << CARD_SHIFT
FORWARDED = 4
"""In the mark word of an object that has been copied. The copy's reference has replaced its hash."""
STAYED = 8
"""In the mark word of a live young object that found no room. The full collection that must follow clears it."""
assert layout.MARK_COLLECTOR_BITS == FORWARDED | STAYED

gc = record_at(CollectorRecord, COLLECTOR_ADDRESS)
state = record_at(StateRecord, layout.STATE_ADDRESS)
classes = Records(ClassRecord)


@build_option
def through_handles() -> bool:
    raise NotImplementedError


@inline
def address_of(reference: int) -> int:
    """Of a reference other than null."""
    return (word_at[(reference << 3) + HANDLE.instance] if through_handles() else reference) << 3


@inline
def reference_to(address: int) -> int:
    return word_at[address + layout.CLASS_OFFSET] if through_handles() else address >> 3


@inline
def class_of(address: int) -> int:
    word = word_at[address + layout.CLASS_OFFSET]
    return word_at[(word << 3) + HANDLE.klass] if through_handles() else word


@inline
def size_of(address: int, klass: int) -> int:
    shape = classes[klass].shape
    if shape == layout.SHAPE_PRIMITIVE_ARRAY or shape == layout.SHAPE_REFERENCE_ARRAY:
        return (ELEMENTS_OFFSET + (word_at[address + layout.LENGTH_OFFSET] << classes[klass].element_shift) + 7) & -8
    if shape == layout.SHAPE_MIRROR:
        return word_at[address + layout.MIRROR_SIZE_OFFSET]
    return classes[klass].instance_size


@inline
def end_of(address: int) -> int:
    return address + size_of(address, class_of(address))


@inline
def elements_end(array: int) -> int:
    return array + ELEMENTS_OFFSET + 4 * word_at[array + layout.LENGTH_OFFSET]


@inline
def each_word(start: int, end: int, visit: SlotVisitor, holder: int) -> None:
    """Last to first, so that what a visitor pushes on a stack comes off it in order."""
    while end > start:
        end -= 4
        visit(end, holder)


@inline
def each_strong_slot(address: int, klass: int, visit: SlotVisitor) -> None:
    """Every reference in an object but `Reference.referent`."""
    shape = classes[klass].shape
    if shape == layout.SHAPE_REFERENCE_ARRAY:
        each_word(address + ELEMENTS_OFFSET, elements_end(address), visit, address)
    elif shape != layout.SHAPE_PRIMITIVE_ARRAY:
        table, left = classes[klass].reference_offsets, classes[klass].reference_count
        while left:
            left -= 1
            visit(address + word_at[table + 4 * left], address)
        if shape == layout.SHAPE_MIRROR:
            statics = address + state.statics_offset
            each_word(statics, statics + 4 * word_at[address + layout.MIRROR_STATIC_REFERENCES_OFFSET], visit, address)


@inline
def each_slot(address: int, klass: int, visit: SlotVisitor) -> None:
    each_strong_slot(address, klass, visit)
    if classes[klass].shape >= layout.SHAPE_SOFT:
        visit(address + state.referent_offset, address)


@inline
def put_off_long_array(address: int, klass: int) -> bool:
    if classes[klass].shape != layout.SHAPE_REFERENCE_ARRAY or word_at[address + layout.LENGTH_OFFSET] <= LONG_ARRAY:
        return False
    top = gc.long_arrays_top
    long_at[top] = address + ELEMENTS_OFFSET
    long_at[top + 8] = elements_end(address)
    gc.long_arrays_top = top + 16
    return True


@inline
def each_put_off_element(visit: SlotVisitor) -> bool:
    """Visits the next few elements of the arrays that were put off. False if there are none."""
    top = gc.long_arrays_top - 16
    if top < gc.long_arrays:
        return False
    start, end = long_at[top], long_at[top + 8]
    if end - start > 4 * LONG_ARRAY:
        end = long_at[top] = start + 4 * LONG_ARRAY
    else:
        gc.long_arrays_top = top
    each_word(start, end, visit, 0)
    return True


@inline
def push(value: int) -> None:
    top = gc.stack_top
    long_at[top] = value
    gc.stack_top = top + 8


@inline
def fetch_object(address: int) -> None:
    """Half of all small objects straddle two cache lines."""
    prefetch(address)
    prefetch(address + 31)


@inline
def drain(fetch: Callable[[int], None], process: Callable[[int], None], visit_element: SlotVisitor) -> None:
    """Empties the stack. Each entry first waits in a short queue, while memory fetches its object."""
    head = tail = 0
    while True:
        while tail - head < QUEUE_LENGTH and gc.stack_top > gc.stack:
            gc.stack_top -= 8
            value = long_at[QUEUE_ADDRESS + 8 * (tail & QUEUE_LENGTH - 1)] = long_at[gc.stack_top]
            fetch(value)
            tail += 1
        if head < tail:
            process(long_at[QUEUE_ADDRESS + 8 * (head & QUEUE_LENGTH - 1)])
            head += 1
        elif not each_put_off_element(visit_element):
            return


@inline
def dirty_card(slot: int) -> None:
    byte_at[CARD_TABLE + (slot >> CARD_SHIFT)] = 1


@inline
def object_on_card(address: int) -> int:
    return word_at[gc.card_objects + 4 * (address >> CARD_SHIFT)] << 3


@inline
def note_on_cards(start: int, end: int) -> None:
    """Records an old object, so that a scan can begin at any card whose first byte it covers."""
    card = (start + CARD_SIZE - 1) >> CARD_SHIFT
    while card << CARD_SHIFT < end:
        word_at[gc.card_objects + 4 * card] = start >> 3
        card += 1


@inline
def free_handle(handle: int) -> None:
    word_at[handle + HANDLE.instance] = state.free_handle
    word_at[handle + HANDLE.klass] = 0
    state.free_handle = handle >> 3
