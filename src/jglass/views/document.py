"""A report as a list of blocks, which the terminal and the HTML page each render in their own way."""

import re
from dataclasses import dataclass, field

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Line:
    """A line of a chain, a stack or a tree."""

    text: str
    note: str = ""
    indent: int = 0


@dataclass(frozen=True)
class Listing:
    lines: list[Line]


@dataclass(frozen=True)
class Column:
    title: str
    numeric: bool = False


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    rows: list[list[str]]


Block = Heading | Paragraph | Listing | Table


@dataclass(frozen=True)
class Document:
    title: str
    blocks: list[Block] = field(default_factory=list)


def printable(text: str) -> str:
    """Text from a dump may hold control characters, which must not reach a terminal or reorder a page."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def size(count: int, signed: bool = False) -> str:
    sign = "+" if signed else ""
    for unit, scale in (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if abs(count) >= scale:
            return f"{count / scale:{sign}.1f} {unit}"
    return f"{count:{sign}} B"
