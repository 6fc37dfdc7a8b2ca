"""Loader constraints (JVMS 5.3.4): two classes that share a field or a method must mean the same by its types."""

import re
from functools import lru_cache
from weakref import WeakSet

from jglass.areas.classes import Class, Loader
from jglass.areas.throwing import Throw
from jglass.loading.names import describe_loader


def constrain(descriptor: str, first: Class, second: Class, action: str) -> None:
    """Imposes the constraints for each class that the descriptor names. `action` is what the error was doing."""
    one, other = first.loader, second.loader
    if one is other:
        return
    for name in constrained_names(descriptor):
        if name in one.classes and one.classes[name] is other.classes.get(name):
            continue
        group = one.constraints.get(name) or WeakSet([one])
        if other in group:
            continue
        joining = other.constraints.get(name) or WeakSet([other])
        if len({loader.classes[name] for loader in (*group, *joining) if name in loader.classes}) > 1:
            raise Throw(
                "LinkageError",
                f"loader constraint violation: when {action} the class loader {describe_loader(one)} of "
                f"{first.java_name} and the class loader {describe_loader(other)} of {second.java_name} have "
                f"different Class objects for the type {name.replace('/', '.')} used in the signature",
            )
        if len(group) < len(joining):
            group, joining = joining, group
        group |= joining
        for loader in (one, other, *joining):
            loader.constraints[name] = group


@lru_cache(maxsize=4096)
def constrained_names(descriptor: str) -> tuple[str, ...]:
    """Only the JDK's loaders may define a class in `java.*`, so there is but one of each name."""
    return tuple(name for name in re.findall("L([^;]*);", descriptor) if not name.startswith("java/"))


def check_constraints(loader: Loader, name: str, klass: Class | None) -> None:
    """Before the loader is recorded as an initiating loader of the class, which is None if it is yet to be made."""
    for partner in loader.constraints.get(name, ()):
        if (existing := partner.classes.get(name, klass)) is not klass:
            assert existing is not None
            kind = "interface" if existing.is_interface else "class"
            raise Throw(
                "LinkageError",
                f"loader constraint violation: loader {describe_loader(loader)} wants to load {kind} "
                f"{existing.java_name}. A different {kind} with the same name was previously loaded by "
                f"{describe_loader(existing.loader)}.",
            )
