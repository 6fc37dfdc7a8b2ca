"""The names of a native method's C function (JNI specification, "Resolving Native Method Names")."""

import re

_ESCAPES = {"/": "_", "_": "_1", ";": "_2", "[": "_3"}


def symbol_names(class_name: str, method_name: str, descriptor: str) -> list[str]:
    """The short one, and then the one for an overloaded method."""
    path, parameters = f"/{class_name}/{method_name}", descriptor[1 : descriptor.index(")")]
    if re.search("/[0-3]", path):  # It would read as an escape, so another method could have the same name.
        return []
    return [f"Java{_mangle(path)}", f"Java{_mangle(path)}__{_mangle(parameters)}"]


def _mangle(text: str) -> str:
    units = map(chr, memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H"))
    return "".join(
        unit if unit.isascii() and unit.isalnum() else _ESCAPES.get(unit, f"_0{ord(unit):04x}") for unit in units
    )
