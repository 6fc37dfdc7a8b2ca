"""The options of `jglass run` that java does not have, in one table that serves parsing and `--help`."""

import os
import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from jglass.cli.xx_flags import parse_size
from jglass.errors import JglassError
from jglass.options import AllocationFault, Era, ObjectAccess


class OwnOption(NamedTuple):
    help: str
    placeholder: str = ""  # empty for a switch
    convert: Callable[[str], Any] = str  # raises ValueError
    expects: str = ""


def _positive(text: str) -> int:
    if not 0 < (number := int(text)) < 1 << 63:
        raise ValueError(text)
    return number


def _language(text: str) -> str:
    if not (found := re.fullmatch(r"(en|zh)([-_].*)?", text.lower())):
        raise ValueError(text)
    return found[1]


def _file_to_write(suffixes: tuple[str, ...], text: str) -> str:
    """The suffix keeps a forgotten value from taking the program's own file for the one to write."""
    path = os.path.abspath(text)
    if not path.lower().endswith(suffixes) or not os.path.isdir(os.path.dirname(path)):
        raise ValueError(text)
    return path


def _folders(text: str) -> tuple[str, ...]:
    folders = tuple(map(os.path.abspath, text.split(os.pathsep)))
    if not all(map(os.path.isdir, folders)):
        raise ValueError(text)
    return folders


def _allocation_fault(text: str) -> AllocationFault:
    if place := re.fullmatch(r"(.+\.\w+):(\d+)(?::(\d+))?", text):
        return AllocationFault(_positive(place[3] or "1"), os.path.basename(place[1]), _positive(place[2]))
    return AllocationFault(_positive(text))


OPTIONS = {
    "--jdk": OwnOption("the JDK whose class library runs (else JAVA_HOME, else PATH)", "DIR"),
    "--era": OwnOption("the memory model: jdk6, jdk7 or modern", "ERA", Era, "jdk6, jdk7 or modern"),
    "--object-access": OwnOption("what a reference is: direct or handle", "KIND", ObjectAccess, "direct or handle"),
    "--process-memory": OwnOption("one budget for all the memory areas", "SIZE", parse_size, "a size such as 512m"),
    "--watch": OwnOption("show every area live in the terminal"),
    "--report": OwnOption(
        "write a report to a .json or .html file; may be repeated",
        "FILE",
        partial(_file_to_write, (".json", ".html")),
        "a .json or .html file in a folder that exists",
    ),
    "--source-path": OwnOption("where a page finds the .java files, if not under src", "DIRS", _folders, "folders"),
    "--allocation-profile": OwnOption(
        "write sampled allocations as collapsed stacks, for a flame graph",
        "FILE",
        partial(_file_to_write, (".collapsed", ".folded", ".txt")),
        "a .collapsed, .folded or .txt file in a folder that exists",
    ),
    "--lang": OwnOption("the language of jglass's own texts: en or zh", "LANG", _language, "en or zh"),
    "--no-diagnosis": OwnOption("leave a memory error unexplained, as java does"),
    "--fail-on-leak": OwnOption("exit with a failure if memory grows steadily"),
    "--fail-allocation": OwnOption(
        "throw OutOfMemoryError at allocation N, or at File.java:LINE[:N]",
        "WHERE",
        _allocation_fault,
        "a count, File.java:LINE or File.java:LINE:COUNT",
    ),
    "--deterministic": OwnOption("repeat a run exactly, threads included"),
    "--seed": OwnOption("choose another deterministic run; implies --deterministic", "N", int, "a whole number"),
    "--gc-every": OwnOption("collect at every Nth allocation", "N", _positive, "a number above 0"),
    "--verify-heap": OwnOption("check the whole heap at each collection"),
}
WITH_VALUE = tuple(name for name, option in OPTIONS.items() if option.placeholder)


def convert(name: str, text: str | None) -> Any:
    """The value of `name=text`, or of a bare `name` if `text` is None."""
    option = OPTIONS[name]
    if (text is None) == bool(option.placeholder):
        raise JglassError(f"{name} takes {'a' if option.placeholder else 'no'} value")
    if text is None:
        return True
    try:
        return option.convert(text)
    except ValueError as error:
        raise JglassError(f"{name} takes {option.expects}, not '{text}'") from error
