"""Calls, by how the target is found once the reference is resolved."""

from jglass.areas.layout import MethodRecord
from jglass.codegen.values import Kind, Value
from jglass.engine import cells
from jglass.engine.bytecodes import define
from jglass.engine.exits import Exit
from jglass.engine.frame import Checks, Frame
from jglass.engine.operations import STACK_KINDS
from jglass.engine.operations.objects import class_of, constant_object, metadata
from jglass.engine.operations.types import interface_method, is_subtype, virtual_method


def select(frame: Checks, klass: Value, method: Value, interface: bool) -> Value:
    """Method selection (JVMS 5.4.6). The runtime does it once for each class and method, and fills the table."""
    if interface:
        target = interface_method(klass, method)
    else:
        target = virtual_method(klass, metadata(MethodRecord, "selector", method))
    frame.require(target.differs(0), Exit.SELECT, klass, method)
    return target


def invoke_static(result: Kind | None, frame: Frame) -> None:
    frame.invoke(frame.operand(cells.OPERAND), result)


def invoke_direct(result: Kind | None, frame: Frame) -> None:
    """A constructor, or a private, final or super method."""
    frame.not_null(frame.receiver())
    invoke_static(result, frame)


def invoke_checked(result: Kind | None, frame: Frame) -> None:
    """A direct call whose receiver the verifier has left to be checked here."""
    receiver, interface = frame.not_null(frame.receiver()), frame.operand(cells.RECEIVER_INTERFACE)
    frame.check(is_subtype(class_of(receiver), interface), Exit.BAD_RECEIVER, receiver, interface)
    invoke_static(result, frame)


def invoke_selected(interface: bool, result: Kind | None, frame: Frame) -> None:
    receiver, method = frame.not_null(frame.receiver()), frame.operand(cells.OPERAND)
    frame.invoke_selected(receiver, lambda klass: select(frame, klass, method, interface), result)


def invoke_linked(has_receiver: bool, result: Kind | None, frame: Frame) -> None:
    """`invokedynamic`, or a signature polymorphic call: the library linked it to an adapter and its appendix."""
    frame.push(constant_object(frame.operand(cells.APPENDIX)))
    (invoke_direct if has_receiver else invoke_static)(result, frame)


for letter in "VIJFDL":
    result = STACK_KINDS.get(letter)
    define(f"invoke.static.{letter}.3", 3, invoke_static, result)
    define(f"invoke.linked.{letter}.3", 3, invoke_linked, True, result)
    define(f"invoke.linked.{letter}.5", 5, invoke_linked, False, result)
    for length in (3, 5):
        define(f"invoke.direct.{letter}.{length}", length, invoke_direct, result)
        define(f"invoke.checked.{letter}.{length}", length, invoke_checked, result)
        define(f"invoke.virtual.{letter}.{length}", length, invoke_selected, False, result)
        define(f"invoke.interface.{letter}.{length}", length, invoke_selected, True, result)
