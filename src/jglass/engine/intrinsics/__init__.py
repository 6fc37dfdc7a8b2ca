"""Methods of the JDK that both tiers run as staged code, in place of a native or of their bytecode."""

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeVar

from jglass.codegen.values import Value

Definition = Callable[..., Value | None]
D = TypeVar("D", bound=Definition)


class Intrinsic(NamedTuple):
    descriptor: str
    static: bool
    define: Definition
    """Takes a `Call`, and then the arguments, the receiver first."""


_registered: dict[str, Intrinsic] = {}


def intrinsic(owner: str, *signatures: str, static: bool = False) -> Callable[[D], D]:
    def register(definition: D) -> D:
        for signature in signatures:
            _registered[f"{owner}.{signature}"] = Intrinsic(signature[signature.index("(") :], static, definition)
        return definition

    return register


@cache
def intrinsic_table() -> dict[str, Intrinsic]:
    """By `class.name(descriptor)`."""
    for family in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{family.name}")
    return _registered
