"""The one reader of frames, for stack traces, dumps and the collector's roots."""

from collections.abc import Callable

from jglass.areas.layout import (
    CELL_SIZE,
    FRAME_COMPILED,
    METHOD_CONSTRUCTOR,
    METHOD_FILLS_TRACE,
    METHOD_HIDDEN,
    METHOD_NATIVE,
    METHOD_PASSES_CALL_ON,
    SLOT_SIZE,
    STATE_ADDRESS,
    ClassRecord,
    FrameRecord,
    MethodRecord,
    SafepointRecord,
    StateRecord,
)
from jglass.codegen.kernel_language import Records, entry, inline, kernel, long_at, record_at, word_at
from jglass.codegen.records import offsets

SlotVisitor = Callable[[int, int], None]
"""Takes the address of a reference, which may be null, and a value that its caller passes through."""

FRAME = offsets(FrameRecord)
HIGH_HALF = 4
frames, methods, safepoints = Records(FrameRecord), Records(MethodRecord), Records(SafepointRecord)
classes, state = Records(ClassRecord), record_at(StateRecord, STATE_ADDRESS)


@inline
def is_compiled(frame: int) -> bool:
    descriptor = frames[frame].descriptor
    return descriptor != 0 and safepoints[descriptor].frame_kind == FRAME_COMPILED


@inline
def caller_of(frame: int) -> int:
    """0 for a thread's first frame."""
    if is_compiled(frame):
        distance = safepoints[frames[frame].descriptor].caller_distance
    else:
        distance = frames[frame].caller_distance
    return frame - distance if distance else 0


@inline
def scope_count(frame: int) -> int:
    """How many methods are running in a frame: none in a bridge, and several where some were inlined."""
    descriptor = frames[frame].descriptor
    if is_compiled(frame):
        return safepoints[descriptor].scope_count
    return 1 if descriptor else 0


@inline
def scope_method(frame: int, scope: int) -> int:
    descriptor = frames[frame].descriptor
    return word_at[safepoints[descriptor].scopes + 8 * scope] if is_compiled(frame) else descriptor


@inline
def scope_index(frame: int, scope: int) -> int:
    """The bytecode index, or -1 in a native method."""
    method = methods[scope_method(frame, scope)]
    if method.flags & METHOD_NATIVE:
        return -1
    if is_compiled(frame):
        return word_at[safepoints[frames[frame].descriptor].scopes + 8 * scope + 4]
    pc = frames[frame].pc
    return (pc - method.code) // CELL_SIZE if pc else 0


@inline
def each_slot_between(start: int, end: int, visit: SlotVisitor, context: int) -> None:
    while start < end:
        visit(start + HIGH_HALF, context)
        start += SLOT_SIZE


@inline
def each_frame_root(frame: int, visit: SlotVisitor, context: int) -> None:
    descriptor = frames[frame].descriptor
    if is_compiled(frame):
        safepoint = safepoints[descriptor]
        for index in range(safepoint.reference_count):
            visit(frame - word_at[safepoint.reference_distances + 4 * index], context)
    elif descriptor:
        each_slot_between(frame - SLOT_SIZE * methods[descriptor].local_slots, frame, visit, context)
        each_slot_between(frame + FRAME.end, frame + frames[frame].top_distance, visit, context)
        visit(frame + FRAME.locked, context)


# The answers for Python go into a buffer: its capacity, its length, and then the values. The length
# goes on counting past the capacity, so the caller learns how much room to try again with.


@kernel
def _append(buffer: int, value: int) -> None:
    length = long_at[buffer + 8]
    if length < long_at[buffer]:
        long_at[buffer + 16 + 8 * length] = value
    long_at[buffer + 8] = length + 1


@kernel
def _append_reference(slot: int, buffer: int) -> None:
    if word_at[slot]:
        _append(buffer, word_at[slot])


@entry
def list_frames(buffer: int, frame: int, limit: int, skip_hidden: bool) -> None:
    while frame and limit:
        for scope in range(scope_count(frame)):
            method = scope_method(frame, scope)
            if limit and not (skip_hidden and methods[method].flags & METHOD_HIDDEN):
                _append(buffer, method)
                _append(buffer, scope_index(frame, scope))
                _append(buffer, frame)
                limit -= 1
        frame = caller_of(frame)


@entry
def list_references(buffer: int, frame: int) -> None:
    each_frame_root(frame, _append_reference, buffer)


# Intrinsics call these two as well, on the Java stack.


@entry
def find_caller_class(frame: int, first_scope: int, flags: int) -> int:
    """Of the first method, from this scope of `frame` outwards, whose class has all these flags; or 0."""
    while frame:
        for scope in range(first_scope, scope_count(frame)):
            method = scope_method(frame, scope)
            klass = methods[method].klass
            if not methods[method].flags & METHOD_PASSES_CALL_ON and classes[klass].flags & flags == flags:
                return klass
        if scope_count(frame):
            first_scope = 0
        frame = caller_of(frame)
    return 0


@inline
def _extends(klass: int, ancestor: int) -> bool:
    while klass and klass != ancestor:
        klass = classes[klass].superclass
    return klass != 0


@entry
def write_backtrace(out: int, frame: int, throwable_class: int) -> int:
    """Writes each method and its bytecode index, unless `out` is 0, leaving out the frames that make the exception.

    Gives their number, inverted if one of their classes may be unloaded.
    """
    count = mortal = 0
    making = METHOD_FILLS_TRACE | METHOD_CONSTRUCTOR
    while frame and count < state.trace_limit:
        for scope in range(scope_count(frame)):
            method = scope_method(frame, scope)
            flags = methods[method].flags
            if flags & making and _extends(throwable_class, methods[method].klass):
                making = flags & making | METHOD_CONSTRUCTOR
            elif not flags & METHOD_HIDDEN and count < state.trace_limit:
                if out:
                    word_at[out + 8 * count], word_at[out + 8 * count + 4] = method, scope_index(frame, scope)
                making = 0
                mortal |= classes[methods[method].klass].first_root
                count += 1
        frame = caller_of(frame)
    return ~count if mortal else count
