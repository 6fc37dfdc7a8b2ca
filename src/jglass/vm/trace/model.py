"""A recorded run, as values. Objects, methods and threads are named by numbers that last for the whole recording."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from jglass.classfile.disassembly import Instruction


class Event(StrEnum):
    INSTRUCTION = "instruction"  # it is about to run
    NATIVE = "native"  # the program has just entered a native method
    COLLECTION = "collection"  # it has just ended
    END = "end"


class Slot(NamedTuple):
    """A local variable, an operand, a field or an element."""

    name: str
    type: str
    text: str
    target: int = 0
    """The object that it refers to, if that is shown."""


class Frame(NamedTuple):
    method: int
    bci: int
    """-1 in a native method."""
    locals: tuple[tuple[int, Slot], ...]
    """Each with the index of its slot."""
    operands: tuple[Slot, ...]
    """The deepest first."""
    returns_to: str
    """Empty if the VM made the call."""
    folded: int
    """How many of the library's frames above it this one also stands for."""


class Thread(NamedTuple):
    number: int
    name: str
    status: str
    pc: int | None
    """None in a native method, where it is undefined (JVMS 2.5.1)."""
    method: int
    """The one that `pc` is in."""
    frames: tuple[Frame, ...]
    """The innermost first."""
    depth: int
    omitted: int
    """Frames below those that are shown."""


class Instance(NamedTuple):
    number: int
    type: str
    class_address: int
    space: str
    address: int
    handle: int
    """Its handle's address, or 0 if references are direct."""
    age: int
    text: str | None
    """A string's characters, or a name."""
    interned: bool
    slots: tuple[Slot, ...]
    omitted: int
    is_held: bool
    """False once no frame, static field or constant of the program leads to it."""


class Constant(NamedTuple):
    """A reference in a runtime constant pool."""

    number: int
    kind: str
    symbolic: str
    direct: str
    """Empty until it is resolved."""
    target: int


class LoadedClass(NamedTuple):
    """A library class has only its name and address."""

    name: str
    address: int
    is_traced: bool
    is_initialized: bool
    statics: tuple[Slot, ...]
    constants: tuple[Constant, ...]


class Space(NamedTuple):
    name: str
    used: int
    capacity: int


class Collected(NamedTuple):
    kind: str
    cause: str
    moved: int
    freed: int
    """These two count the objects that the step before shows."""


class Step(NamedTuple):
    event: Event
    collection: Collected | None
    thread: int
    """The one that is running."""
    threads: tuple[Thread, ...]
    objects: tuple[Instance, ...]
    classes: tuple[LoadedClass, ...]
    spaces: tuple[Space, ...]
    interned_count: int
    printed: int
    """How many pieces of `Recording.output` there are so far."""

    @property
    def running(self) -> Thread | None:
        return next((thread for thread in self.threads if thread.number == self.thread), None)


class MethodListing(NamedTuple):
    name: str
    """Such as `Point.move(int, int)`."""
    class_name: str
    class_address: int
    source: str
    """Its file's path below the root of the sources, or empty."""
    instructions: tuple[Instruction, ...]
    """Empty unless it is stepped."""


@dataclass
class Recording:
    program: str
    steps: list[Step] = field(default_factory=list)
    methods: list[MethodListing] = field(default_factory=list)
    output: list[str] = field(default_factory=list)
    is_complete: bool = True
    """False if it stopped at the limit of steps."""
