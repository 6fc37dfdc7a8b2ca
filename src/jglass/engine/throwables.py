"""Makes Java's exceptions for the VM, and records where each was thrown."""

from array import array
from collections.abc import Callable

from jglass.areas.classes import Method, methods_by_address
from jglass.areas.handles import Handle
from jglass.areas.heap import Heap
from jglass.areas.layout import ELEMENTS_OFFSET, METHOD_HIDDEN
from jglass.areas.objects import Objects
from jglass.areas.state import running, state
from jglass.areas.string_pool import StringPool
from jglass.areas.throwing import AreaFull, JavaError, Throw, Thrown
from jglass.areas.walker import Walker
from jglass.loading.java import Java

_OUT_OF_MEMORY = "java/lang/OutOfMemoryError"
_STACK_OVERFLOW = "java/lang/StackOverflowError"
_SPARE_ERRORS = 4
_SPARE_FRAMES = 32
_ROOM_FOR_AN_ERROR = 32 << 10
_NO_LIMIT = 1 << 29


class Throwables:
    """A backtrace is an `int[]` of methods and bytecode indexes.

    If one of its classes could be unloaded, it is an `Object[]` of that and the mirrors that prevent it.
    """

    def __init__(self, java: Java, objects: Objects, pool: StringPool, heap: Heap, walker: Walker, depth: int) -> None:
        self._java, self._objects, self._pool, self._heap, self._walker = java, objects, pool, heap, walker
        state.trace_limit = depth or _NO_LIMIT
        self._spare_errors: list[Handle] = []
        self._heap_space: Handle | None = None
        self.observers: list[Callable[[Throw, Handle], None]] = []
        """Told of each `OutOfMemoryError` and `StackOverflowError` while its frames are still on the stack."""

    def prepare(self) -> None:
        """Sets aside what the errors need for when there is no heap or stack to make them with."""
        self._java.klass(_STACK_OVERFLOW)
        state.out_of_memory_class = self._java.klass(_OUT_OF_MEMORY).address
        self._heap_space = self._pool.literal("Java heap space")
        while len(self._spare_errors) <= _SPARE_ERRORS:
            error = self._java.allocate(_OUT_OF_MEMORY, site=0)
            error["backtrace"] = self._objects.array(self._objects.array_classes["I"], 2 * _SPARE_FRAMES, site=0)
            self._spare_errors.append(error)

    def make(self, error: JavaError) -> Handle:
        """If making the exception fails, the result is the exception that says why."""
        if isinstance(error, Thrown):
            return error.throwable
        assert isinstance(error, Throw)
        try:
            if not isinstance(error, AreaFull) and error.name != _STACK_OVERFLOW:
                return self._construct(error)
            throwable = self._without_java(error)
        except JavaError as failure:
            if self._heap_space is None:
                raise
            return self.make(failure)
        for observer in self.observers:
            observer(error, throwable)
        return throwable

    def _construct(self, error: Throw) -> Handle:
        cause = error.cause and self.make(error.cause)
        if cause and error.message is None:
            return self._java.new(error.name, "(Ljava/lang/Throwable;)V", cause)
        arguments = ("()V",) if error.message is None else ("(Ljava/lang/String;)V", error.message)
        throwable = self._java.new(error.name, *arguments)
        if cause:
            throwable["cause"] = cause
        if error.name == "java/lang/NullPointerException" and self._is_in_hidden_frame():
            throwable["extendedMessageState"] = 2  # The first visible frame is not the one that met null.
        return throwable

    def _is_in_hidden_frame(self) -> bool:
        top = self._walker.frames(running.frame, 1)
        return bool(top and methods_by_address[top[0]].record.flags & METHOD_HIDDEN)

    def _without_java(self, error: Throw) -> Handle:
        """No constructor runs, since that takes stack and heap."""
        heap_is_full = (
            isinstance(error, AreaFull)
            and error.area == "heap"
            and max(self._heap.eden.free, self._heap.old.free) < _ROOM_FOR_AN_ERROR
        )
        if not (heap_is_full and self._spare_errors) and error.message != "Java heap space":
            throwable = self._java.allocate(error.name)
            throwable["detailMessage"] = error.message and self._objects.string(error.message)
            self.fill_in(throwable)
            return throwable
        return self._spare_error()

    def _spare_error(self) -> Handle:
        """The last one is never used up, so it has no trace."""
        if not self._spare_errors:
            raise MemoryError
        is_last = len(self._spare_errors) == 1
        error = self._spare_errors[0] if is_last else self._spare_errors.pop()
        error["detailMessage"] = self._heap_space
        if not is_last:
            rows = self._walker.frames(running.frame, _SPARE_FRAMES, skip_hidden=True)
            frames = [pair for pair in zip(rows[::3], rows[1::3], strict=True) if _is_permanent(pair[0])]
            error["backtrace"].elements()[: 2 * len(frames)] = array("i", [word for pair in frames for word in pair])
            error["depth"] = len(frames)
        return error

    def restock(self) -> None:
        """Replaces the spare errors that were used, if there is room again."""
        if 0 < len(self._spare_errors) <= _SPARE_ERRORS and self._heap.eden.free > _ROOM_FOR_AN_ERROR:
            self.prepare()

    def fill_in(self, throwable: Handle) -> None:
        walk, where = self._walker.write_backtrace, (running.frame, throwable.klass.address)
        count = walk(0, *where)
        depth = max(count, ~count)
        backtrace = self._objects.array(self._objects.array_classes["I"], 2 * depth)
        walk(backtrace.address + ELEMENTS_OFFSET, *where)
        if count < 0:
            classes = {methods_by_address[method].klass: None for method in backtrace.elements()[::2]}
            mortal = [klass for klass in classes if not klass.permanent]
            backtrace = self._java.value([backtrace, *mortal], "[Ljava/lang/Object;")
        throwable["backtrace"], throwable["depth"] = backtrace, depth


def _is_permanent(method: int) -> bool:
    return methods_by_address[method].klass.permanent


def frames_of(backtrace: Handle | None, depth: int) -> list[tuple[Method, int]]:
    """Each method and bytecode index of a backtrace, innermost first."""
    if backtrace is None:
        return []
    words = (backtrace[0] if backtrace.klass.element_kind == "L" else backtrace).elements()[: 2 * depth].tolist()
    return [(methods_by_address[method], bci) for method, bci in zip(words[::2], words[1::2], strict=True)]
