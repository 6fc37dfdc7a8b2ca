"""The life of a Java thread, from `Thread.start` to the notification of those that join it."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from jglass.areas.handles import Handle
from jglass.areas.layout import SLOT_SIZE
from jglass.areas.stacks import Stacks
from jglass.areas.state import running
from jglass.areas.throwing import AreaFull, JavaError
from jglass.codegen.memory import KIB, PAGE, align, u32
from jglass.loading.java import Java
from jglass.threads.monitors import Monitors
from jglass.threads.scheduler import Scheduler
from jglass.threads.thread import JavaThread, Status, thread_fields

THREAD = "java/lang/Thread"
_SMALLEST_STACK = 96 * KIB
_NORMAL_PRIORITY = 5
_BOOT = "boot"
_VIRTUAL_THREAD = "java/lang/ThreadBuilders$BoundVirtualThread"
_VIRTUAL_STACK_CHARGE = 2 * KIB
"""On HotSpot a virtual thread reserves no stack, so the budget must not run out where a program has many."""


class Threads:
    """`no_room` is the message of the error for a thread that cannot be made."""

    def __init__(
        self,
        scheduler: Scheduler,
        monitors: Monitors,
        stacks: Stacks,
        java: Java,
        throwable_for: Callable[[JavaError], Handle],
        stack_size: int,
        no_room: str,
    ) -> None:
        self._scheduler, self._monitors, self._stacks, self._java = scheduler, monitors, stacks, java
        self._throwable_for, self._stack_size, self._no_room = throwable_for, stack_size, no_room
        self._user_threads = 0
        self.system_group: Handle
        self.main_group: Handle
        self.has_booted = False
        self.uncaught_observers: list[Callable[[JavaThread, Handle], None]] = []
        """Told of each exception that ends a thread, after Java's own handler."""

    def of(self, java_object: Handle) -> JavaThread | None:
        """None unless it is alive."""
        return self._scheduler.threads.get(java_object["eetop"])

    def alive(self) -> list[JavaThread]:
        """The platform threads."""
        threads = [thread for thread in self._scheduler.threads.values() if not thread.is_virtual]
        return [thread for thread in threads if thread.object.reference and thread.object["eetop"]]

    def spawn(
        self, body: Callable[[], None], stack_size: int = 0, is_virtual: bool = False, urgent: bool = False
    ) -> JavaThread:
        """A thread that has no `java.lang.Thread` yet."""
        size = max(align(stack_size, PAGE), _SMALLEST_STACK) if stack_size > 0 else self._stack_size
        stack = self._stacks.create(size, _VIRTUAL_STACK_CHARGE if is_virtual else size)
        if stack is None:
            raise AreaFull("threads", self._no_room, size, "a thread's stack")
        return self._scheduler.start(stack, body, urgent)

    def start(self, java_object: Handle) -> None:
        fields = thread_fields(java_object)
        assert fields is not None
        is_virtual = java_object.klass.name == _VIRTUAL_THREAD
        spawn = partial(self.spawn, self._run, fields["stackSize"], is_virtual)
        try:
            thread = spawn()
        except AreaFull:
            # With a core each, those just started would by now have ended, or have reached the place where they stay.
            self._scheduler.let_new_threads_run()
            thread = spawn()
        thread.is_virtual = is_virtual
        thread.start_site = thread.stack.record.site = running.site
        self._bind(thread, java_object, bool(fields["daemon"]))

    def attach(self, name: str | None, group: Handle, daemon: bool) -> None:
        """Gives the running thread its object, which is current before its constructor runs."""
        java_object = self._java.allocate(THREAD)
        if fields := thread_fields(java_object):
            fields["priority"] = _NORMAL_PRIORITY
        self._bind(self._scheduler.current, java_object, daemon)
        second = "Runnable" if name is None else "String"
        self._java.call(java_object, f"<init>(Ljava/lang/ThreadGroup;Ljava/lang/{second};)V", group, name)
        fields = thread_fields(java_object)
        assert fields is not None
        fields["daemon"] = daemon
        self._scheduler.current.set_status(Status.RUNNABLE)

    def _bind(self, thread: JavaThread, java_object: Handle, daemon: bool) -> None:
        u32[thread.object.slot] = java_object.reference
        java_object["eetop"] = thread.stack.address
        thread.is_daemon = daemon
        self._user_threads += not daemon
        thread.set_status(Status.RUNNABLE)

    def _run(self) -> None:
        java_object = self._scheduler.current.object
        stopped = "stillborn" in self._java.klass(THREAD).instance_fields and java_object["stillborn"]
        self.run_to_end((lambda: None) if stopped else partial(self._java.call, java_object, "run()V"))

    def run_to_end(self, body: Callable[[], object]) -> bool:
        """Runs the current thread's work, and ends its `Thread`. False if an exception ended it."""
        thread, uncaught = self._scheduler.current, None
        try:
            body()
        except JavaError as error:
            uncaught = self._throwable_for(error)
        if uncaught:
            self._report(thread, uncaught)
        with suppress(JavaError):
            self._java.call(thread.object, "exit()V", declared_in=THREAD)
        while running.locks_top > running.locks:  # Only unbalanced bytecode or JNI leaves a lock behind.
            self._monitors.exit(Handle(u32[(running.locks_top - SLOT_SIZE + 4) >> 2]))
        self._monitors.enter(thread.object)
        thread.set_status(Status.TERMINATED)
        thread.object["eetop"] = 0
        self._monitors.notify(thread.object, everyone=True)
        self._monitors.exit(thread.object)
        self._user_threads -= not thread.is_daemon
        if not self._user_threads:
            self._scheduler.wake(self)
        return uncaught is None

    def _report(self, thread: JavaThread, uncaught: Handle) -> None:
        try:
            self._java.call(
                thread.object, "dispatchUncaughtException(Ljava/lang/Throwable;)V", uncaught, declared_in=THREAD
            )
        except JavaError as error:
            name = self._throwable_for(error).klass.java_name
            message = f'\nException: {name} thrown from the UncaughtExceptionHandler in thread "{thread.name}"\n'
            with suppress(OSError):
                os.write(2, message.encode(errors="replace"))
        for observer in self.uncaught_observers:
            observer(thread, uncaught)

    def announce_boot(self) -> None:
        self.has_booted = True
        self._scheduler.wake(_BOOT)

    def wait_for_boot(self) -> None:
        while not self.has_booted:
            self._scheduler.wait_for(_BOOT)

    def wait_for_user_threads(self) -> None:
        while self._user_threads:
            self._scheduler.wait_for(self)
