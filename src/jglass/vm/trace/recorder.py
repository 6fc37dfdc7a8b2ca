"""Takes a picture of the VM before each instruction of the program, and after each collection."""

import codecs
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from jglass.areas.classes import Class, Method, methods_by_address
from jglass.areas.layout import SLOT_SIZE, FrameRecord
from jglass.areas.state import running, state
from jglass.engine.executor import ExitHandler
from jglass.engine.exits import Exit
from jglass.engine.stepping import Stepper
from jglass.engine.words import SLOT_READERS
from jglass.gc.events import Collection, Outcome
from jglass.threads.thread import JavaThread
from jglass.vm.machine import Machine
from jglass.vm.trace.classes import ClassReader
from jglass.vm.trace.frames import FrameReader
from jglass.vm.trace.model import Collected, Event, Recording, Space, Step
from jglass.vm.trace.objects import ObjectReader

T = TypeVar("T")

STEPS_IN_A_TURN = 12
"""A usual turn is longer than a whole recording, and threads would never be seen to alternate."""
_MOST_THREADS = 8
_MOST_OUTPUT = 100_000
_WRITE = "java/io/FileOutputStream.writeBytes([BIIZ)V"


class Recorder:
    """An attachment for a machine that only interprets. `deliver` gets the recording once, at `limit` or at the end.

    `into` names the library's classes and packages that are stepped into, where the program calls them.
    """

    def __init__(self, machine: Machine, deliver: Callable[[Recording], None], limit: int, into: Sequence[str]) -> None:
        self._deliver, self._limit = deliver, limit
        self._into = tuple(name.replace(".", "/") + ending for name in into for ending in "/$;")
        self._scheduler, self._heap, self._pool = machine.scheduler, machine.heap, machine.string_pool
        self._recording = Recording(machine.options.target)
        self._objects = ObjectReader(machine.heap, machine.string_pool, self._is_traced)
        self._frames = FrameReader(machine.walker, self._objects, self._is_traced, self._recording.methods)
        self._classes = ClassReader(self._objects, self._is_traced)
        self._thread_numbers: dict[JavaThread, int] = {}
        self._shared: dict[object, object] = {}
        self._has_started = self._has_ended = False
        self._steps_in_turn = self._output_length = 0
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode

        handlers = machine.executor.handlers
        self._stepper = Stepper(machine.symbols, handlers, self._wants, self._before_instruction)
        self._restore_natives = partial(handlers.update, {Exit.NATIVE: handlers[Exit.NATIVE]})
        handlers[Exit.NATIVE] = partial(self._call_native, handlers[Exit.NATIVE])
        machine.method_area.listeners.append(self._classes)
        machine.collector.after.append(self._after_collection)
        machine.at_exit.append(lambda: self._record(Event.END))

    def _is_traced(self, klass: Class) -> bool:
        return _is_programs(klass) or (not klass.is_hidden and klass.descriptor.startswith(self._into, 1))

    def _wants(self, method: Method) -> bool:
        if not self._has_started and _is_programs(method.klass):
            self._has_started = True
            for earlier in methods_by_address.values():
                if self._is_traced(earlier.klass):
                    self._stepper.cover(earlier)
        return self._has_started and self._is_traced(method.klass)

    def _before_instruction(self) -> None:
        # The library also runs its classes for itself and for the VM, as when a class is loaded.
        for method, _, _ in self._frames.activations(self._scheduler.current) if self._into else ():
            if _is_programs(method.klass):
                break
            if not self._is_traced(method.klass):
                return
        self._steps_in_turn += 1
        if self._steps_in_turn > STEPS_IN_A_TURN:
            self._steps_in_turn = 0
            self._scheduler.yield_now()
        self._record(Event.INSTRUCTION)

    def _call_native(self, call: ExitHandler) -> int | None:
        if self._has_started:
            caller = FrameRecord.from_address(running.frame - FrameRecord.from_address(running.frame).caller_distance)
            if caller.descriptor and _is_programs(methods_by_address[caller.descriptor].klass):
                self._record(Event.NATIVE)
            elif repr(methods_by_address[state.exit_a]) == _WRITE:
                self._note_output(state.exit_b)
        return call()

    def _note_output(self, arguments: int) -> None:
        stream, array, start, length = (
            SLOT_READERS[kind](arguments + SLOT_SIZE * at) for at, kind in enumerate("LLII")
        )
        if array and stream["fd"]["fd"] in (1, 2) and self._output_length < _MOST_OUTPUT:
            data = bytes(array.bytes()[start : start + min(length, _MOST_OUTPUT)])
            self._output_length += len(data)
            self._recording.output.append(self._decode(data))

    def _after_collection(self, collection: Collection) -> None:
        if collection.outcome is Outcome.DONE and self._recording.steps and not self._has_ended:
            moved, freed = self._objects.objects_moved()
            self._record(Event.COLLECTION, Collected(collection.kind.value, collection.cause, moved, freed))

    def _record(self, event: Event, collection: Collected | None = None) -> None:
        if self._has_ended:
            return
        steps = self._recording.steps
        if steps or event is not Event.END:
            steps.append(self._step(event, collection))
        if event is Event.END or len(steps) >= self._limit:
            self._has_ended, self._recording.is_complete = True, event is Event.END
            self._stepper.close()
            self._restore_natives()
            self._deliver(self._recording)

    def _step(self, event: Event, collection: Collected | None) -> Step:
        current, alive = self._scheduler.current, self._scheduler.threads
        if event is Event.INSTRUCTION:
            self._thread_numbers.setdefault(current, len(self._thread_numbers) + 1)
        # The running thread comes first, so that its objects are shown when there is no room for all.
        candidates = [each for each in self._thread_numbers if alive.get(each.stack.address) is each]
        candidates.sort(key=lambda each: each is not current)
        threads = [self._frames.thread(self._thread_numbers[each], each) for each in candidates[:_MOST_THREADS]]
        is_stepped = event is Event.INSTRUCTION
        klass = methods_by_address[FrameRecord.from_address(running.frame).descriptor].klass if is_stepped else None
        classes = self._classes.classes(klass if klass and _is_programs(klass) else None)
        return Step(
            event=event,
            collection=collection,
            thread=self._thread_numbers.get(current, 0),
            threads=self._share(
                each._replace(frames=self._share(each.frames)) for each in sorted(filter(None, threads))
            ),
            objects=self._share(sorted(self._objects.take_objects())),
            classes=self._share(classes),
            spaces=self._share(Space(name, space.used, space.capacity) for name, space in self._heap.spaces.items()),
            interned_count=len(self._pool),
            printed=len(self._recording.output),
        )

    def _share(self, values: Iterable[T]) -> tuple[T, ...]:
        """Most of a step is as it was in the step before, and is kept once."""
        shared = tuple(self._shared.setdefault(value, value) for value in values)
        return self._shared.setdefault(shared, shared)  # type: ignore[return-value]


def _is_programs(klass: Class) -> bool:
    """A class that `javac -g:none` made names no source file, and is known by lying in a folder."""
    source = klass.source or ""
    return klass.is_application or (source.startswith("file:") and source.endswith("/") and not klass.is_hidden)
