"""The signature polymorphic methods through which the library's lambda forms call.

Each finds the method to run from its first or last argument, and that method takes over the call.
"""

from collections.abc import Callable
from functools import partial

from jglass.areas.layout import STATE_ADDRESS, StateRecord
from jglass.codegen.values import Value
from jglass.engine.bytecodes.calls import select
from jglass.engine.frame import Checks
from jglass.engine.operations.objects import class_of, load_field, metadata


def _follow(call: Checks, letter: str, holder: Value, offset: str) -> Value:
    return load_field(letter, holder, metadata(StateRecord, offset, call.constant(STATE_ADDRESS)))


def invoke_basic(call: Checks, handle: Value, last: Value) -> Value:
    form = _follow(call, "L", handle, "handle_form_offset")
    return link_to_static(call, handle, _follow(call, "L", form, "form_entry_offset"))


def link_to_static(call: Checks, first: Value, member: Value) -> Value:
    return _follow(call, "I", member, "member_target_offset")


def link_to_special(call: Checks, receiver: Value, member: Value) -> Value:
    return link_to_static(call, call.not_null(receiver), member)


def link_to_selected(interface: bool, call: Checks, receiver: Value, member: Value) -> Value:
    method = link_to_special(call, receiver, member)
    return select(call, class_of(receiver), method, interface)


LINKERS: dict[str, Callable[[Checks, Value, Value], Value]] = {
    "invokeBasic": invoke_basic,
    "linkToStatic": link_to_static,
    "linkToSpecial": link_to_special,
    "linkToVirtual": partial(link_to_selected, False),
    "linkToInterface": partial(link_to_selected, True),
}
