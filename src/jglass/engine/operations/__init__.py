"""Java's operations: the steps of which bytecodes and intrinsics are made.

Each is declared once, with the code that it lowers to. The interpreter lowers an operation where a
definition calls it. The JIT first makes it a node of its graph, and optimises by what it is.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any

from jglass.areas import layout
from jglass.codegen.ir import Code, Module
from jglass.codegen.values import DOUBLE, FLOAT, INT, LONG, REF, Kind, Value
from jglass.engine.exits import Exit

JAVA_CONVENTION = "preserve_nonecc"

STACK_KINDS = {**dict.fromkeys("ZBCSI", INT), "J": LONG, "F": FLOAT, "D": DOUBLE, "L": REF}
"""The computational type (JVMS 2.11.1) for each letter of a descriptor."""


class Effect(Enum):
    PURE = auto()
    """The result follows from the arguments alone."""
    READS = auto()
    WRITES = auto()
    LEAVES = auto()
    """It may leave for the runtime, which may collect, run other threads or throw."""


class JavaCode(Code, ABC):
    """A function that runs on a Java stack."""

    def __init__(self, module: Module, name: str, parameters: Sequence[Kind], through_handles: bool) -> None:
        super().__init__(module, name, LONG, parameters, JAVA_CONVENTION)
        self.through_handles = through_handles
        self.state = self.view(layout.StateRecord, layout.STATE_ADDRESS)
        self.thread = self.view(layout.ThreadRecord, layout.THREAD_ADDRESS)

    @abstractmethod
    def leave(self, reason: Exit, *details: Value) -> Value:
        """Calls the runtime at a safepoint, and gives its 64-bit answer.

        The references that are still needed follow their objects, and an exception is passed on.
        """

    def switch_to_python(self, reason: Exit | Value, frame: Value, *details: Value) -> Value:
        """The bare switch, with `frame` as the thread's top frame."""
        words = [to_word(detail) for detail in details] + [self.undefined(LONG)] * (3 - len(details))
        why = reason if isinstance(reason, Value) else self.constant(LONG, reason)
        return self.call("leave", LONG, why, frame, *words, convention="preserve_mostcc")


def to_word(value: Value) -> Value:
    """A value as it is passed in a register: its bits, extended with zeroes."""
    return value.bits_as(LONG if value.kind.bits == 64 else INT).unsigned(LONG)


def from_word(word: Value, kind: Kind) -> Value:
    return word.unsigned(LONG if kind.bits == 64 else INT).bits_as(kind)


class Operation:
    def __init__(self, lower: Callable[..., Any], effect: Effect, result: Kind | Callable[..., Kind] | None) -> None:
        self.name = lower.__name__
        self.lower = lower
        self.effect = effect
        self.result = result
        """The result's kind, or a function from the arguments to it."""

    def __call__(self, *arguments: Any) -> Value:
        """An operation that takes no value is applied through a builder instead."""
        builder = next(argument for argument in arguments if isinstance(argument, Value)).builder
        return builder.apply(self, *arguments)

    def __repr__(self) -> str:
        return self.name


def operation(
    effect: Effect, result: Kind | Callable[..., Kind] | None = None
) -> Callable[[Callable[..., Any]], Operation]:
    return lambda lower: Operation(lower, effect, result)


class Subroutine(JavaCode):
    """A function with C's convention, which never leaves for the runtime."""

    def __init__(self, module: Module, name: str, result: Kind, parameters: Sequence[Kind], handles: bool) -> None:
        super().__init__(module, name, parameters, handles)
        self.result, self.convention = result, "ccc"

    def leave(self, reason: Exit, *details: Value) -> Value:
        raise AssertionError("a subroutine has no frame")


SUBROUTINES: list[Callable[[Module, bool], None]] = []


def out_of_line(result: Kind, *parameters: Kind) -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    """For a search that few runs of an operation need. It is compiled once, so the JIT spends no time on it."""

    def register(body: Callable[..., Value]) -> Callable[..., Value]:
        def define(module: Module, through_handles: bool) -> None:
            code = Subroutine(module, body.__name__, result, parameters, through_handles)
            code.finish(body(code, *code.parameters))

        SUBROUTINES.append(define)
        return lambda code, *arguments: code.call(body.__name__, result, *arguments)

    return register


def kind_of_letter(letter: str, *_: Any) -> Kind:
    return STACK_KINDS[letter]


def kind_given(kind: Kind, *_: Any) -> Kind:
    return kind
