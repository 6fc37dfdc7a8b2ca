"""The unboxing and widening (JLS 5.1.2) that reflection applies to arguments and array elements."""

from typing import Any

from jglass.areas.classes import Class
from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.loading.java import BOXED_KINDS

_WIDENS_TO = {"Z": "Z", "B": "BSIJFD", "C": "CIJFD", "S": "SIJFD", "I": "IJFD", "J": "JFD", "F": "FD", "D": "D"}


def widen(value: Any, kind: str | None, target: str) -> Any:
    if kind is None or target not in _WIDENS_TO.get(kind, ""):
        raise Throw("IllegalArgumentException", "argument type mismatch")
    return float(value) if target in "FD" else value


def assignable(value: Handle | None, target: Class, mismatch: str = "argument type mismatch") -> Any:
    """An object as a value of the type."""
    if not target.is_primitive:
        if value and not value.klass.is_subtype_of(target):
            raise Throw("IllegalArgumentException", mismatch)
        return value
    if value is None:
        raise Throw("IllegalArgumentException")
    kind = BOXED_KINDS.get(value.klass.name)
    return widen(kind and value["value"], kind, target.descriptor)
