"""The signature polymorphic methods through which the library's lambda forms call.

Each finds the method to run from its first or last argument, and that method takes over the call.
"""

from collections.abc import Callable

from jglass.codegen.values import Value
from jglass.engine.exits import Exit
from jglass.engine.frame import Checks
from jglass.engine.operations.objects import class_of, load_field, setting
from jglass.engine.operations.types import either_method


def _follow(call: Checks, letter: str, holder: Value, offset: str) -> Value:
    return load_field(letter, holder, setting(call.builder, offset))


def invoke_basic(call: Checks, handle: Value, last: Value) -> Value:
    form = _follow(call, "L", handle, "handle_form_offset")
    return link_to_static(call, handle, _follow(call, "L", form, "form_entry_offset"))


def link_to_static(call: Checks, first: Value, member: Value) -> Value:
    return _follow(call, "I", member, "member_target_offset")


def link_to_special(call: Checks, receiver: Value, member: Value) -> Value:
    return link_to_static(call, call.not_null(receiver), member)


def link_to_selected(call: Checks, receiver: Value, member: Value) -> Value:
    """The library takes a default method that a class inherits for a virtual one, so either table may hold it."""
    method, klass = link_to_special(call, receiver, member), class_of(receiver)
    target = either_method(klass, method)
    call.require(target.differs(0), Exit.SELECT, klass, method)
    return target


LINKERS: dict[str, Callable[[Checks, Value, Value], Value]] = {
    "invokeBasic": invoke_basic,
    "linkToStatic": link_to_static,
    "linkToSpecial": link_to_special,
    "linkToVirtual": link_to_selected,
    "linkToInterface": link_to_selected,
}
