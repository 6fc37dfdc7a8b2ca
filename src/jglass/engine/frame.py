"""What a definition of a bytecode or an intrinsic may ask of its frame.

A definition runs once, while code is being generated. The interpreter's frame answers with loads and
stores of slots, and the JIT's with nodes of its graph, so no definition knows which tier it serves.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

from jglass.codegen.values import INT, Builder, Kind, Value
from jglass.engine.exits import Exit

SLOT = Kind("slot", "i64", 64)
"""Whatever one slot holds, which may be half of a long or double."""


class Checks(ABC):
    """None of these may follow a side effect, because the instruction may be run again."""

    builder: Builder

    def constant(self, number: float, kind: Kind = INT) -> Value:
        return self.builder.constant(kind, number)

    @abstractmethod
    def check(self, condition: Value, failure: Exit, *details: Value) -> None:
        """Throws the exception that `failure` names unless the condition holds."""

    @abstractmethod
    def require(self, condition: Value, remedy: Exit, *details: Value) -> None:
        """Unless the condition holds, has the runtime make it hold, and starts again."""

    @abstractmethod
    def site(self) -> Value:
        """The allocation site of an object made here."""

    def not_null(self, reference: Value) -> Value:
        self.check(reference.differs(0), Exit.NULL_POINTER)
        return reference


class Call(Checks):
    """The frame of an intrinsic."""

    @abstractmethod
    def assume(self, condition: Value) -> None:
        """Unless the condition holds, leaves the whole call to the method's bytecode or native."""

    @abstractmethod
    def calling_frame(self) -> Value:
        """The frame that called. Only a real call has one, so the JIT makes this one."""

    def known_caller_class(self) -> Value | None:
        """The class that called the calling method, if inlining has shown it."""
        return None


class Frame(Checks):
    """The frame of a bytecode (JVMS 2.6)."""

    @abstractmethod
    def operand(self, word: int, kind: Kind = INT) -> Value:
        """A word of this instruction; see `cells`."""

    @abstractmethod
    def push(self, value: Value) -> None: ...

    @abstractmethod
    def pop(self, kind: Kind) -> Value: ...

    @abstractmethod
    def pop_dimensions(self, count: Value) -> Value:
        """Pops that many ints, and gives the address of slots that hold them."""

    @abstractmethod
    def receiver(self) -> Value:
        """The first argument of this instruction's call, left on the operand stack."""

    @abstractmethod
    def local(self, index: Value, kind: Kind) -> Value: ...

    @abstractmethod
    def set_local(self, index: Value, value: Value) -> None: ...

    @abstractmethod
    def observe_class(self, reference: Value) -> None:
        """Records the class of an object in the profile, or speculates on what was recorded."""

    @abstractmethod
    def branch(self, condition: Value) -> None: ...

    @abstractmethod
    def jump(self, cell: Value) -> None: ...

    @abstractmethod
    def switch(self, key: Value, dense: bool) -> None: ...

    @abstractmethod
    def invoke(self, method: Value, result: Kind | None) -> None:
        """Pops this instruction's arguments, calls the method, and pushes its result."""

    @abstractmethod
    def invoke_selected(self, receiver: Value, select: Callable[[Value], Value], result: Kind | None) -> None:
        """Invokes the method that `select` gives for the receiver's class."""

    @abstractmethod
    def locked_object(self) -> Value:
        """What this synchronized method locked on entry, which the frame now gives up."""

    @abstractmethod
    def return_value(self, value: Value | None) -> None: ...

    @abstractmethod
    def throw(self, exception: Value) -> None: ...
