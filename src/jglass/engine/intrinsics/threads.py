"""The clocks, and notifying a monitor on which nobody waits."""

import time
from functools import partial

from jglass.areas.layout import HASH_OFFSET, HASH_WAITERS, SLOT_SIZE
from jglass.codegen.values import BOOL, INT, LONG, Value
from jglass.engine.frame import Call
from jglass.engine.intrinsics import intrinsic
from jglass.engine.operations import Effect, JavaCode, operation
from jglass.engine.operations.monitors import is_held
from jglass.engine.operations.objects import address_of, setting


@operation(Effect.WRITES, LONG)
def read_clock(code: JavaCode, clock: Value) -> Value:
    """In nanoseconds. It counts as a write, so that the JIT neither moves nor merges two readings."""
    timespec = code.scratch(16)
    code.call("clock_gettime", INT, clock, timespec)
    return code.load(LONG, timespec) * 1_000_000_000 + code.load(LONG, timespec, 8)


def now(clock: int, unit: int, call: Call) -> Value:
    call.assume(setting(call.builder, "has_real_clock").differs(0))
    return read_clock(call.constant(clock)) / unit


intrinsic("java/lang/System", "nanoTime()J", static=True)(partial(now, time.CLOCK_MONOTONIC, 1))
intrinsic("java/lang/System", "currentTimeMillis()J", static=True)(partial(now, time.CLOCK_REALTIME, 1_000_000))


@operation(Effect.READS, BOOL)
def is_held_without_waiters(code: JavaCode, reference: Value) -> Value:
    """Only the lock that the thread took last is looked at."""
    last = code.load(LONG, code.thread.locks_top, -SLOT_SIZE, "locks").shift_right_unsigned(32)
    hash_word = code.load(INT, address_of(code, reference), HASH_OFFSET, "object/hash")
    return last.equals(reference.unsigned(LONG)) & (hash_word & HASH_WAITERS).equals(0)


@intrinsic("java/lang/Object", "notify()V", "notifyAll()V")
def notify(call: Call, this: Value) -> None:
    call.assume(is_held_without_waiters(this))


@intrinsic("java/lang/Thread", "holdsLock(Ljava/lang/Object;)Z", static=True)
def holds_lock(call: Call, value: Value) -> Value:
    return is_held(call.not_null(value)).unsigned(INT)


@intrinsic("jdk/internal/misc/VM", "getNanoTimeAdjustment(J)J", static=True)
def nanos_since(call: Call, seconds: Value) -> Value:
    call.assume(seconds.below(1 << 32))
    return now(time.CLOCK_REALTIME, 1, call) - seconds * 1_000_000_000
