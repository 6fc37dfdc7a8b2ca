"""What the runtime does when generated code leaves to link, to allocate or to throw."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NoReturn

from jglass.areas.classes import Class, methods_by_address
from jglass.areas.handles import Handle, class_of, classes_by_address
from jglass.areas.layout import CELL_SIZE, SLOT_SIZE, FrameRecord, HandlerRecord
from jglass.areas.objects import Objects
from jglass.areas.stacks import end_of_frame
from jglass.areas.state import running, state
from jglass.areas.throwing import JavaError, Throw
from jglass.classfile.opcodes import Op
from jglass.codegen.memory import i32
from jglass.engine.decoder import Decoder
from jglass.engine.executor import ExitHandler
from jglass.engine.exits import EXCEPTIONS, Exit
from jglass.engine.quickening import Quickener
from jglass.engine.words import from_word, write_slots
from jglass.loading.initialization import Initializer
from jglass.loading.java import Java
from jglass.loading.members import fill_dispatch_table, not_implemented
from jglass.loading.names import describe_places
from jglass.loading.resolution import Resolver

_FAILURE_COST = 300
"""In loop turns. It makes a method whose checks fail hot, since compiled code throws far more cheaply."""


@dataclass(frozen=True)
class Traps:
    decoder: Decoder
    quickener: Quickener
    resolver: Resolver
    initializer: Initializer
    objects: Objects
    java: Java
    throwable_for: Callable[[JavaError], Handle]

    def handlers(self) -> dict[int, ExitHandler]:
        return {
            Exit.LINK_METHOD: lambda: self.decoder.link(methods_by_address[state.exit_a]),
            Exit.RESOLVE: self._resolve,
            Exit.RESOLVE_CATCH: self._resolve_catch,
            Exit.INITIALIZE: lambda: self.initializer.initialize(classes_by_address[state.exit_a]),
            Exit.SELECT: lambda: fill_dispatch_table(
                classes_by_address[state.exit_a], methods_by_address[state.exit_b]
            ),
            Exit.NEW_INSTANCE: lambda: self.java.allocate(classes_by_address[state.exit_a], state.exit_b).reference,
            Exit.NEW_ARRAY: self._new_array,
            Exit.NEW_MULTI_ARRAY: self._new_multi_array,
            Exit.STACK_OVERFLOW: lambda: _throw("StackOverflowError"),
            Exit.BAD_RECEIVER: _bad_receiver,
            Exit.MESSAGE: lambda: self.objects.string(_MESSAGES[state.exit_c]()).reference,
            **{failure: partial(_fail, failure) for failure in EXCEPTIONS},
        }

    def _resolve(self) -> None:
        frame = FrameRecord.from_address(running.frame)
        method = methods_by_address[frame.descriptor]
        self.quickener.quicken(method, (frame.pc - method.record.code) // CELL_SIZE)

    def _resolve_catch(self) -> None:
        """If the class cannot be resolved, the error takes the exception's place, as the frame's only operand."""
        handler = HandlerRecord.from_address(state.exit_a)
        klass = methods_by_address[FrameRecord.from_address(running.frame).descriptor].klass
        operand = end_of_frame(running.frame) - SLOT_SIZE
        try:
            handler.catch_class = self.resolver.class_at(klass, -handler.catch_class).address
        except JavaError as error:
            write_slots(operand, self.throwable_for(error), "L")

    def _new_array(self) -> int:
        return self.objects.array(classes_by_address[state.exit_a], state.exit_c, state.exit_b).reference

    def _new_multi_array(self) -> int:
        site, dimensions = divmod(state.exit_b, 256)
        lengths = [i32[(state.exit_c + SLOT_SIZE * index) >> 2] for index in range(dimensions)]
        return new_multi_array(self.objects, classes_by_address[state.exit_a], lengths, site).reference


def new_multi_array(objects: Objects, klass: Class, lengths: list[int], site: int | None = None) -> Handle:
    for length in lengths:
        if length < 0:
            _throw("NegativeArraySizeException", str(length))
    array = objects.array(klass, lengths[0], site)
    if klass.component and len(lengths) > 1:
        for index in range(lengths[0]):
            array[index] = new_multi_array(objects, klass.component, lengths[1:], site)
    return array


def _throw(name: str, message: str | None = None) -> NoReturn:
    raise Throw(name, message)


def _fail(failure: Exit) -> NoReturn:
    # JNI's functions fail here too, and may have no method under them.
    if method := methods_by_address.get(FrameRecord.from_address(running.frame).descriptor):
        method.record.countdown -= _FAILURE_COST
    _throw(EXCEPTIONS[failure], _MESSAGES[failure]() if failure in _MESSAGES else None)


def _describe_cast() -> str:
    actual, wanted = class_of(state.exit_a), classes_by_address[state.exit_b]
    return f"class {actual.java_name} cannot be cast to class {wanted.java_name} {describe_places(actual, wanted)}"


_MESSAGES: dict[int, Callable[[], str]] = {
    Exit.BAD_INDEX: lambda: f"Index {from_word(state.exit_a, 'I')} out of bounds for length {state.exit_b}",
    Exit.DIVISION_BY_ZERO: lambda: "/ by zero",
    Exit.NEGATIVE_SIZE: lambda: str(from_word(state.exit_a, "I")),
    Exit.BAD_CAST: _describe_cast,
    Exit.BAD_STORE: lambda: class_of(state.exit_a).java_name,
}


def _bad_receiver() -> NoReturn:
    actual, interface = class_of(state.exit_a), classes_by_address[state.exit_b]
    frame = FrameRecord.from_address(running.frame)
    method = methods_by_address[frame.descriptor]
    if method.info.code and method.info.code.bytecode[(frame.pc - method.record.code) // CELL_SIZE] == Op.INVOKESPECIAL:
        problem = f"must be the current class or a subtype of interface {interface.java_name}"
        _throw("IllegalAccessError", f"Receiver class {actual.java_name} {problem}")
    raise not_implemented(actual, interface)
