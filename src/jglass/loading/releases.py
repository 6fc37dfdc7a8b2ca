"""What the VM does differently for each JDK. Natives need no entry: their signatures tell the JDKs apart."""

from collections.abc import Callable
from typing import Any, NamedTuple

from jglass.areas.classes import Class


class MainKind(NamedTuple):
    is_static: bool
    takes_arguments: bool


class Release(NamedTuple):
    main_kind: Callable[[Class], MainKind]
    """Reads from `LauncherHelper` which `main` it has chosen."""
    missing_field: str
    """The message of a `NoSuchFieldError`."""
    main_group_constructor: tuple[Any, ...]
    """Its descriptor, and the arguments before the parent and the name."""


_17 = Release(
    main_kind=lambda helper: MainKind(is_static=True, takes_arguments=True),
    missing_field="{name}",
    main_group_constructor=("(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V", None),
)
_21 = _17._replace(
    main_kind=lambda helper: MainKind(not helper["mainType"] & 1, not helper["mainType"] & 2),
    missing_field="Class {owner} does not have member field '{type} {name}'",
)
_25 = _21._replace(
    main_kind=lambda helper: MainKind(helper["isStaticMain"], not helper["noArgMain"]),
    main_group_constructor=("(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",),
)
RELEASES = {17: _17, 21: _21, 25: _25}
