"""What a native has answered since the last collection, so that its intrinsic can answer again without leaving."""

from enum import IntEnum, auto
from typing import Any

from jglass.areas.handles import Handle, hold
from jglass.areas.state import state
from jglass.codegen.memory import reserve_low, u32, zero

ENTRY_SIZE = 16
"""A question, its two arguments, and the answer's reference. An entry whose question is 0 is free."""
TABLE_SIZE = 4096 * ENTRY_SIZE
_MOST_ANSWERS = TABLE_SIZE // ENTRY_SIZE // 2


class Question(IntEnum):
    CLASS_FOR_NAME = auto()
    """The initialised class that a loader gives for a name with this hash."""
    NAME_ASKED_FOR = auto()
    """That name, since others have the same hash."""
    TRACE_ELEMENT = auto()
    """A finished `StackTraceElement` for a method and a bytecode index, to be copied."""
    BOX_CLASS = auto()
    """The class that boxes the elements of a class of primitive arrays."""


def first_probe(first: Any, second: Any) -> Any:
    """An offset in the table. The arguments are Python's integers, or staged ones."""
    return (first * 31 + second) * 0x61C88647 >> 14 & TABLE_SIZE - ENTRY_SIZE


class RecentAnswers:
    """An open-addressed table. It is no root, so it is emptied whenever objects move."""

    def __init__(self) -> None:
        state.recent_answers = reserve_low(TABLE_SIZE)
        self._count = 0

    def recall(self, question: Question, first: int, second: int = 0) -> Handle | None:
        return hold(u32[self._find(question, first, second) + 3])

    def remember(self, question: Question, first: int, second: int, answer: Handle) -> None:
        if self._count >= _MOST_ANSWERS:
            self.forget_all()
        at = self._find(question, first, second)
        u32[at], u32[at + 1], u32[at + 2], u32[at + 3] = question, first, second & 0xFFFFFFFF, answer.reference
        self._count += 1

    def forget_all(self) -> None:
        if self._count:
            zero(state.recent_answers, TABLE_SIZE)
            self._count = 0

    def _find(self, question: Question, first: int, second: int) -> int:
        offset, wanted = first_probe(first, second), [question, first, second & 0xFFFFFFFF]
        while u32[at := (state.recent_answers + offset) >> 2] and u32[at : at + 3].tolist() != wanted:
            offset = (offset + ENTRY_SIZE) % TABLE_SIZE
        return at
