"""Thin locks. A bit of the header says that an object is locked, and its owner's list says by whom."""

from jglass.areas.layout import MARK_CONTENDED, MARK_LOCKED, MARK_OFFSET, SLOT_SIZE
from jglass.codegen.values import BOOL, INT, LONG, REF, Value
from jglass.engine.exits import Exit
from jglass.engine.operations import Effect, JavaCode, operation, out_of_line
from jglass.engine.operations.objects import address_of

_REENTERED = 1


@operation(Effect.READS, BOOL)
def is_held(code: JavaCode, reference: Value) -> Value:
    """Whether the running thread has locked the object."""
    return is_among_locks(code, reference)


@out_of_line(BOOL, REF)
def is_among_locks(code: JavaCode, reference: Value) -> Value:
    found = code.variable(code.constant(BOOL, 0))
    with code.block() as done, code.each(code.thread.locks, code.thread.locks_top, SLOT_SIZE) as entry:
        found.set(code.load(LONG, entry, 0, "locks").equals(reference.unsigned(LONG) << 32))
        code.jump_if(found, done)
    return found.get()


@operation(Effect.LEAVES)
def monitor_enter(code: JavaCode, reference: Value) -> None:
    address, top = address_of(code, reference), code.thread.locks_top
    mark = code.load(INT, address, MARK_OFFSET, "object/mark")
    first_entry = reference.unsigned(LONG) << 32

    def record(entry: Value) -> None:
        code.store(entry, top, 0, "locks")
        code.thread.locks_top = top + SLOT_SIZE
        code.jump(done)

    with code.block() as done:
        with code.when(top < code.thread.locks_end, likely=True):
            with code.when((mark & MARK_LOCKED).equals(0), likely=True):
                code.store(mark | MARK_LOCKED, address, MARK_OFFSET, "object/mark")
                record(first_entry)
            with code.when(is_held.lower(code, reference)):
                record(first_entry | _REENTERED)
        code.leave(Exit.MONITOR_ENTER, reference)


@operation(Effect.LEAVES)
def monitor_exit(code: JavaCode, reference: Value) -> None:
    address, last = address_of(code, reference), code.thread.locks_top - SLOT_SIZE
    mark = code.load(INT, address, MARK_OFFSET, "object/mark")
    entry, first_entry = code.load(LONG, last, 0, "locks"), reference.unsigned(LONG) << 32
    with code.block() as done:
        with code.when(entry.equals(first_entry) & (mark & MARK_CONTENDED).equals(0), likely=True):
            code.store(mark & ~MARK_LOCKED, address, MARK_OFFSET, "object/mark")
            code.thread.locks_top = last
            code.jump(done)
        with code.when(entry.equals(first_entry | _REENTERED), likely=True):
            code.thread.locks_top = last
            code.jump(done)
        code.leave(Exit.MONITOR_EXIT, reference)
