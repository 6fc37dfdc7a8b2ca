"""Runs Java code from Python, and serves it each time that it leaves."""

import ctypes
from collections.abc import Callable
from typing import Any

from jglass.areas import layout
from jglass.areas.classes import Method
from jglass.areas.handles import Handle
from jglass.areas.stacks import end_of_frame
from jglass.areas.state import running, state
from jglass.areas.throwing import JavaError, Throw, Thrown
from jglass.classfile.descriptors import kinds
from jglass.codegen.switch import UPCALL_BYTES
from jglass.engine.exits import Exit
from jglass.engine.words import from_word, write_slots

ExitHandler = Callable[[], int | None]
"""Reads the exit's details from `state`, before anything else runs. Answers with a word, or raises a `JavaError`."""


class Executor:
    def __init__(self, symbols: dict[str, int]) -> None:
        word = ctypes.c_uint64
        self._start = ctypes.CFUNCTYPE(ctypes.c_int, word, word, word)(symbols["start"])
        self._resume = ctypes.CFUNCTYPE(ctypes.c_int, word)(symbols["resume"])
        state.unlinked_entry, state.adapter_entry = symbols["link_method"], symbols["from_registers"]
        self.handlers: dict[int, ExitHandler] = {}
        self.exits = [0] * len(Exit)
        """How often Java code has left for each reason."""
        self.throwable_for: Callable[[JavaError], Handle]

    def call(self, method: Method, *arguments: Any) -> Any:
        frame, machine_sp = running.frame, running.machine_sp
        first = slot = end_of_frame(frame)
        if machine_sp - first < layout.STACK_MARGIN + UPCALL_BYTES:
            raise Throw("StackOverflowError")
        letters, result = kinds(method.descriptor)
        for letter, value in zip(letters if method.is_static else "L" + letters, arguments, strict=True):
            slot = write_slots(slot, value, letter)

        handlers, exits, resume = self.handlers, self.exits, self._resume
        reason = self._start(method.address, first, frame)
        while reason:
            exits[reason] += 1
            try:
                answer = handlers[reason]()
            except JavaError as error:
                answer, running.exception = 0, self.throwable_for(error).reference
            except RecursionError:  # Python's frames are the native method stack.
                answer, running.exception = 0, self.throwable_for(Throw("StackOverflowError")).reference
            reason = resume(answer or 0)

        running.frame, running.machine_sp = frame, machine_sp
        if exception := running.exception:
            running.exception = 0
            raise Thrown(Handle(exception))
        return from_word(state.exit_a, result)
