"""An experiment's own flags, with the learner's laid over them."""

import re
from collections.abc import Sequence

_OPEN_JAVA_LANG = "--add-opens=java.base/java.lang=ALL-UNNAMED"
_SHARED_WITH_JAVA = ("--add-", "--enable-", "--class-path")


def merge(own: str, overrides: Sequence[str], needs_cglib: bool = False) -> list[str]:
    """A flag of the learner's replaces the experiment's, and takes with it those that would then conflict."""
    replaced = {_setting(flag) for flag in overrides}
    flags = own.split()
    if era := _era(overrides):
        old, new = ("Perm", "Metaspace") if era == "modern" else ("Metaspace", "Perm")
        flags = [re.sub(rf"^(-XX:(?:Max)?){old}Size", rf"\1{new}Size", flag) for flag in flags]
    for maximum, others in (("-Xmx", ("-Xms", "-Xmn")), ("MaxPermSize", ("PermSize",))):
        if maximum in replaced:
            replaced.update(others)
    flags = [flag for flag in flags if _setting(flag) not in replaced] + list(overrides)
    is_modern = (_era(flags) or ("jdk6" if any("PermSize=" in flag for flag in flags) else "modern")) == "modern"
    return [_OPEN_JAVA_LANG, *flags] if needs_cglib and is_modern else flags


def unknown_to_hotspot(flags: Sequence[str]) -> str | None:
    """The first of jglass's own options."""
    own = (flag for flag in flags if flag.startswith("--") and not flag.startswith(_SHARED_WITH_JAVA))
    return next((flag.partition("=")[0] for flag in own), None)


def _setting(flag: str) -> str:
    """What a flag sets, without the value. Logs add up, so each stands for itself."""
    if flag.startswith("-Xlog"):
        return flag
    found = re.match(r"-XX:[+-]?(\w+)|(-Xm[sxn]|-Xss)|([^=]*)", flag)
    return found[found.lastindex or 0] if found else flag


def _era(flags: Sequence[str]) -> str | None:
    found = re.findall(r"(?:^| )--era[ =](\w+)", " ".join(flags))
    return found[-1] if found else None
