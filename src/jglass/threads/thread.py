"""One Java thread: its stack, the greenlet that serves its natives, and its `java.lang.Thread`."""

from collections import defaultdict
from enum import IntEnum
from time import perf_counter_ns

from greenlet import greenlet

from jglass.areas.handles import Handle
from jglass.areas.objects import text_of
from jglass.areas.stacks import Stack


class Status(IntEnum):
    """The values of `Thread.threadStatus`, which are JVMTI's."""

    NEW = 0
    RUNNABLE = 0x5
    SLEEPING = 0xE1
    WAITING = 0x191
    TIMED_WAITING = 0x1A1
    PARKED = 0x291
    TIMED_PARKED = 0x2A1
    BLOCKED = 0x401
    TERMINATED = 0x2


class JavaThread:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.object = Handle(0)
        stack.record.thread_object = self.object.slot << 2
        self.greenlet: greenlet
        self.is_daemon = False
        self.status = Status.RUNNABLE
        self.start_site = 0
        """The application's line that started it."""
        self.is_urgent = False
        self.patience = 0
        """How many more turns it may compute before it joins the threads that do nothing else."""
        self.is_suspended = False
        self.wakes_on_interrupt = False
        self.deadline: int | None = None
        self.has_permit = False
        """`LockSupport`'s."""
        self.monitor: Handle | None = None
        """The object that it waits on, or waits to lock."""
        self.is_virtual = False
        self.is_held = False
        """By `Thread.suspend`."""
        self.stopped_by: Handle | None = None
        """What `Thread.stop` wants thrown at its next poll."""
        self.cpu_time = 0
        """In nanoseconds, up to the start of its current turn."""
        self.allocated = 0
        """See `Scheduler.allocated_bytes`."""
        self.started = self.status_since = perf_counter_ns()
        self.status_counts: defaultdict[Status, int] = defaultdict(int)
        self.status_nanos: defaultdict[Status, int] = defaultdict(int)
        """How often it has had each status, and for how long, up to `status_since`."""

    @property
    def name(self) -> str:
        name = self.object["name"] if self.object.reference else None
        return "main" if name is None else text_of(name)

    @property
    def is_interrupted(self) -> bool:
        return bool(self.object["interrupted"])

    def take_interrupt(self) -> bool:
        interrupted = self.is_interrupted
        self.object["interrupted"] = False
        return interrupted

    def set_status(self, status: Status) -> None:
        now = perf_counter_ns()
        self.status_nanos[self.status] += now - self.status_since
        self.status_counts[status] += status is not self.status
        self.status, self.status_since = status, now
        if fields := thread_fields(self.object):
            fields["threadStatus"] = status


def thread_fields(thread: Handle) -> Handle | None:
    """Where a thread's status, priority and stack size are. From JDK 21 on, they are in a holder."""
    field = thread.klass.instance_fields.get("holder")
    return thread["holder"] if field and field.klass.name == "java/lang/Thread" else thread
