"""Field and method descriptors (JVMS 4.3). They must be well formed: the format check sees to that."""

from functools import lru_cache

PRIMITIVE_NAMES = {
    "Z": "boolean",
    "B": "byte",
    "C": "char",
    "S": "short",
    "I": "int",
    "J": "long",
    "F": "float",
    "D": "double",
    "V": "void",
}

# Bounded, so that a program that generates classes without end does not grow the VM's own memory.
CACHE_SIZE = 1 << 14


@lru_cache(CACHE_SIZE)
def parse_method(descriptor: str) -> tuple[tuple[str, ...], str]:
    """The field descriptors of the parameters, and that of the result (or "V")."""
    parameters = []
    start = end = 1
    while (letter := descriptor[end]) != ")":
        end = descriptor.index(";", end) + 1 if letter == "L" else end + 1
        if letter != "[":
            parameters.append(descriptor[start:end])
            start = end
    return tuple(parameters), descriptor[end + 1 :]


@lru_cache(CACHE_SIZE)
def kinds(descriptor: str) -> tuple[str, str]:
    """One letter of ZBCSIJFDL for each parameter, and the result's letter or V. Arrays are L."""
    parameters, result = parse_method(descriptor)
    return "".join([parameter[0] for parameter in parameters]).replace("[", "L"), result[0].replace("[", "L")


@lru_cache(CACHE_SIZE)
def argument_slots(descriptor: str) -> int:
    """Local variables that the parameters take, without a receiver."""
    letters = kinds(descriptor)[0]
    return len(letters) + letters.count("J") + letters.count("D")


def source_name(field_descriptor: str) -> str:
    """The type as Java source spells it: "int[]", "java.lang.String"."""
    element = field_descriptor.lstrip("[")
    name = PRIMITIVE_NAMES.get(element) or element[1:-1].replace("/", ".")
    return name + "[]" * (len(field_descriptor) - len(element))
