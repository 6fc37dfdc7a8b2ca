"""The native records that the collector's kernels share with its Python side."""

from ctypes import Structure

from jglass.areas.layout import SPACES_ADDRESS
from jglass.codegen.records import I64, record

COLLECTOR_ADDRESS = SPACES_ADDRESS + 0x100
VERIFIER_ADDRESS = SPACES_ADDRESS + 0x300
AGES_ADDRESS = SPACES_ADDRESS + 0x400
"""For each age, the bytes of that age that the last young collection copied to the survivor space."""
AGE_COUNT = 16
QUEUE_ADDRESS = SPACES_ADDRESS + 0x500
QUEUE_LENGTH = 64
"""Tracing prefetches this many objects ahead."""

BLOCK_SHIFT = 9
"""One word of the mark bitmap covers a block."""
REGION_SHIFT = 15
LONG_ARRAY = 64
"""Arrays of more references than this are traced a piece at a time, so they cannot flood the stack."""


@record
class CollectorRecord(Structure):
    # Side tables. Those that follow the heap are biased, so that a shifted heap address indexes them.
    bitmap: I64
    """A bit for every eight bytes of each marked object. It is clear between collections."""
    block_targets: I64
    """For each block, the reference that its first marked eight bytes move to."""
    region_reach: I64
    """For each region, the farthest reference that an object that starts in it holds.

    It counts from the start of the old generation and wraps around, so young objects are the farthest.
    """
    card_objects: I64
    """For each card of the old and permanent generations, the object that covers its first byte."""
    stack: I64
    stack_top: I64
    long_arrays: I64
    long_arrays_top: I64
    """Pairs of addresses, the start and end of elements that are yet to be traced."""
    discovered: I64
    discovered_top: I64
    """The `java.lang.ref.Reference`s whose referents have not been followed."""

    threads: I64
    thread_count: I64
    old_start: I64

    discovering: I64
    oldest_soft_timestamp: I64
    """A soft reference that was last used before this is as good as weak."""
    soft_references_kept: I64
    references_rewritten: I64

    to_start: I64
    to_top: I64
    to_end: I64
    old_top: I64
    old_limit: I64
    tenuring_threshold: I64
    promotion_failed: I64

    unloading: I64
    reach: I64
    dense_end: I64
    """The old generation has no gap below this, so nothing there moves."""

    tallies: I64
    """For each allocation site, a tally of old objects and one of young: their number << 32 | their bytes / 8."""
    site_is_listed: I64
    sites: I64
    sites_top: I64
    """Every site that has had a tally."""


OLD_TALLY, YOUNG_TALLY, TALLIES_SIZE = 0, 8, 16

FAULT_CLASS, FAULT_SIZE, FAULT_MARK, FAULT_HANDLE, FAULT_REFERENCE, FAULT_CARD, FAULT_CARD_OBJECT = range(1, 8)


@record
class VerifierRecord(Structure):
    known_classes: I64
    """A byte for every eight bytes of low memory, set where a `ClassRecord` starts."""
    heap_start: I64
    handles_start: I64
    handles_top: I64
    cards_are_kept: I64
    fault: I64
    """The first that was found, or 0."""
    holder: I64
    slot: I64
    value: I64
