"""Checks the heap without tracing it: walks every space, then tests every reference against what it found."""

from jglass.areas import layout
from jglass.areas.layout import CARD_SHIFT, CARD_TABLE, CLASS_OFFSET, MARK_OFFSET
from jglass.codegen.kernel_language import byte_at, entry, inline, kernel, rare, record_at, word_at
from jglass.gc import records
from jglass.gc.kernels.objects import (
    CARD_SIZE,
    HANDLE,
    address_of,
    class_of,
    each_slot,
    gc,
    object_on_card,
    size_of,
    through_handles,
)
from jglass.gc.kernels.roots import each_table_root, each_thread_root

verifier = record_at(records.VerifierRecord, records.VERIFIER_ADDRESS)


@rare
def _fail(fault: int, holder: int, slot: int, value: int) -> None:
    if not verifier.fault:
        verifier.fault, verifier.holder, verifier.slot, verifier.value = fault, holder, slot, value


@inline
def _is_handle(reference: int) -> bool:
    handle = reference << 3
    return verifier.handles_start <= handle < verifier.handles_top and word_at[handle + HANDLE.klass] != 0


@inline
def _is_object(address: int) -> bool:
    return address >= verifier.heap_start and byte_at[gc.bitmap + (address >> 6)] >> (address >> 3 & 7) & 1 != 0


@entry
def check_objects(address: int, top: int, indexed_top: int) -> None:
    """Checks each header of a space, and notes in the mark bitmap where each object starts."""
    while address < top and not verifier.fault:
        word = word_at[address + CLASS_OFFSET]
        if through_handles() and not (_is_handle(word) and address_of(word) == address):
            _fail(records.FAULT_HANDLE, address, address + CLASS_OFFSET, word)
            return
        klass = class_of(address)
        if klass & 7 or klass >> 31 or not byte_at[verifier.known_classes + (klass >> 3)]:
            _fail(records.FAULT_CLASS, address, address + CLASS_OFFSET, klass)
            return
        size = size_of(address, klass)
        if size < 16 or size & 7 or address + size > top:
            _fail(records.FAULT_SIZE, address, address, size)
            return
        if word_at[address + MARK_OFFSET] & layout.MARK_COLLECTOR_BITS:
            _fail(records.FAULT_MARK, address, address + MARK_OFFSET, word_at[address + MARK_OFFSET])
        if address < indexed_top:
            for card in range((address + CARD_SIZE - 1) & -CARD_SIZE, address + size, CARD_SIZE):
                if object_on_card(card) != address:
                    _fail(records.FAULT_CARD_OBJECT, address, card, object_on_card(card))
        byte_at[gc.bitmap + (address >> 6)] |= 1 << (address >> 3 & 7)
        address += size


@kernel
def _check_reference(slot: int, holder: int) -> None:
    reference = word_at[slot]
    if reference and ((through_handles() and not _is_handle(reference)) or not _is_object(address_of(reference))):
        _fail(records.FAULT_REFERENCE, holder, slot, reference)


@kernel
def _check_field(slot: int, holder: int) -> None:
    _check_reference(slot, holder)
    reference = word_at[slot]
    if reference and verifier.cards_are_kept and not verifier.fault:
        is_clean = not byte_at[CARD_TABLE + (slot >> CARD_SHIFT)]
        if is_clean and address_of(reference) < gc.old_start <= slot:
            _fail(records.FAULT_CARD, holder, slot, reference)


@kernel
def _check_table_root(slot: int, link: int) -> None:
    _check_reference(slot, 0)


@entry
def check_fields(address: int, top: int) -> None:
    while address < top:
        klass = class_of(address)
        each_slot(address, klass, _check_field)
        address += size_of(address, klass)


@entry
def check_roots() -> None:
    each_thread_root(_check_reference)
    each_table_root(_check_table_root)
