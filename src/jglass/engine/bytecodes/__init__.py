"""The one definition of each instruction (JVMS 6.5), from which both tiers are generated.

These are instructions as decoded and resolved: `iload_0` and `wide iload` are both `load`, and
`getfield` is one instruction for each type of field. A name ends in the length in bytes where that varies.
"""

import importlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from jglass.engine.frame import Frame


class Instruction(NamedTuple):
    name: str
    length: int
    define: Callable[[Frame], None]
    backward: bool = False
    """It may close a loop, so it counts, polls and offers on-stack replacement."""


_registered: dict[str, Instruction] = {}


def define(name: str, length: int, definition: Callable[..., None], *arguments: Any, backward: bool = False) -> None:
    """Registers an instruction. Its definition is called with `arguments` and then the frame."""
    _registered[name] = Instruction(name, length, partial(definition, *arguments), backward)


def instruction(name: str, length: int = 1) -> Callable[[Callable[[Frame], None]], None]:
    return lambda definition: define(name, length, definition)


@cache
def instruction_set() -> dict[str, Instruction]:
    for family in ("stack", "arithmetic", "control", "objects", "calls"):
        importlib.import_module(f"{__name__}.{family}")
    return _registered
