"""Where tracing starts: the threads and the root table."""

from collections.abc import Callable

from jglass.areas import layout
from jglass.areas.layout import ROOT_CAPACITY, THREAD_ADDRESS, ThreadRecord
from jglass.areas.walker_kernels import SlotVisitor, caller_of, each_frame_root, each_slot_between
from jglass.codegen.kernel_language import Records, inline, word_at
from jglass.codegen.records import offsets
from jglass.gc.kernels.objects import gc, state

THREAD = offsets(ThreadRecord)
PENDING_REFERENCES = layout.STATE_ADDRESS + offsets(layout.StateRecord).pending_references
LINK_DISTANCE = 4 * ROOT_CAPACITY
threads = Records(ThreadRecord)


@inline
def thread_number(index: int) -> int:
    """The address of a thread's current record."""
    home = word_at[gc.threads + 4 * index]
    return THREAD_ADDRESS if home == threads[THREAD_ADDRESS].home else home


@inline
def each_frame(visit: Callable[[int], None]) -> None:
    for index in range(gc.thread_count):
        frame = threads[thread_number(index)].frame
        while frame:
            visit(frame)
            frame = caller_of(frame)


@inline
def each_thread_root(visit: SlotVisitor) -> None:
    """And the list that awaits the reference handler. The visitor is given the frame that holds the slot, or 0."""
    visit(PENDING_REFERENCES, 0)
    for index in range(gc.thread_count):
        thread = thread_number(index)
        visit(thread + THREAD.exception, 0)
        each_slot_between(threads[thread].locks, threads[thread].locks_top, visit, 0)
        frame = threads[thread].frame
        while frame:
            each_frame_root(frame, visit, frame)
            frame = caller_of(frame)


@inline
def each_table_root(visit: SlotVisitor) -> None:
    """The slots of the root table that are not null. The visitor is given each one's link."""
    for index in range(state.roots_start, state.roots_end):
        if word_at[4 * index]:
            visit(4 * index, word_at[4 * index + LINK_DISTANCE])
