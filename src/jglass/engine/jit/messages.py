"""The plain data that passes between the VM and its compiler's process. Classes and methods are record addresses."""

from ctypes import Structure
from typing import NamedTuple

from jglass.codegen.records import I64, record

METHOD_ENTRY = -1
"""In place of the bytecode index of on-stack replacement."""

SMALL_METHOD = 35
"""Even quick code inlines a method of so few bytes."""

Guess = tuple[int, int, str]
"""Something that code speculates on: the method, the bytecode index, and what is hoped for there."""


class Settings(NamedTuple):
    memory: int
    """A file descriptor through which the VM's memory can be read."""
    symbols: dict[str, int]
    through_handles: bool
    deterministic: bool
    eliminate_allocations: bool
    eliminate_locks: bool


class Request(NamedTuple):
    method: int
    bci: int
    quick: bool
    """Little inlining and no optimisation, in a fifth of the time. The code counts, as the interpreter does."""
    attempts: int
    """How often it has been compiled in this way before."""
    wrong_guesses: list[Guess]
    """Those that the worker has not heard of yet."""
    classes_were_unloaded: bool


class Question(NamedTuple):
    """The name of a method of `Answers`, and its arguments."""

    name: str
    arguments: tuple[int | str, ...]


class ClassAnswer(NamedTuple):
    name: str
    class_file: bytes | None
    loader: int
    """0 for the boot loader."""
    offsets: dict[tuple[str, str], int]
    """Of the fields that it declares, by name and descriptor."""


class MethodAnswer(NamedTuple):
    name: str
    descriptor: str


class Reading(NamedTuple):
    """What was read of the heap while Java ran. The VM reads it again before it installs the code.

    Each reading of a reference that is not null gives the next of the unit's constant objects.
    """

    holder: int
    """The index of a constant object, or -1 if `offset` is the address of a root slot."""
    offset: int
    letter: str
    value: int
    """The bits of a primitive, or the class of an object."""


# A side exit lists where each value is. The places are:
CONSTANT, BUFFER, FRAME, ROOT, VIRTUAL = range(5)


class Source(NamedTuple):
    letter: str
    """One of `IJL`."""
    place: int
    number: int
    """The bits, or an index into the buffer, the frame's words, the constant objects or the virtual objects."""


class VirtualObject(NamedTuple):
    klass: int
    site: int
    length: int
    """-1 unless it is an array."""
    locks: int
    fields: list[tuple[int, str, Source]]


class InterpreterFrame(NamedTuple):
    method: int
    bci: int
    caller_site: int
    """0 is the site at which the unit was entered."""
    result: str
    """In a frame that is calling: the letter of `VIJL` for what the call returns."""
    locked: Source | None
    slots: list[Source | None]
    """The locals, and then the operand stack."""


class ExitPlan(NamedTuple):
    frames: list[InterpreterFrame]
    """The outermost first."""
    objects: list[VirtualObject]
    throws: bool
    """The innermost frame unwinds: with its only operand if it has one, or else with the thread's exception."""


@record
class ResumeRecord(Structure):
    """How to carry on in one of the frames that a side exit has rebuilt. The next record is its callee's."""

    has_callee: I64
    locals: I64
    frame: I64
    top: I64
    result_shift: I64
    """Into the half of its slot."""
    next_top: I64
    next_pc: I64


class Statistics(NamedTuple):
    inlined_methods: int
    bytecode_size: int
    eliminated_allocations: int
    eliminated_locks: int
    hoisted_checks: int
    seconds: float


class Unit(NamedTuple):
    image: bytes
    is_quick: bool
    takes_slots: bool
    """The method has too many parameters for registers, so this is its slot entry."""
    readings: list[Reading]
    identities: list[tuple[int, int, bool]]
    """Pairs of constant objects, and whether they were taken to be the same."""
    roots: list[int]
    """The constant objects that the code or its exits use. The code imports `root.N`, the address of a slot."""
    classes: list[int]
    """Those it mentions that could be unloaded."""
    exits: list[tuple[Guess | None, int]]
    """For each way out, what was guessed wrong and the index of its plan."""
    plans: list[bytes]
    """Each a pickled `ExitPlan`. Few are ever needed."""
    site_word: int
    """Which word of the frame keeps the site at which the unit was entered, or 0 if the thread still has it."""
    statistics: Statistics


class Refusal(NamedTuple):
    reason: str
    try_again: bool = False
    is_fault: bool = False
    """The compiler itself is at fault, and `reason` is its traceback."""
