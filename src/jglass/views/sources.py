"""Finds a program's source files, and colours them for a page."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from jglass.views.document import printable

StyledLine = list[tuple[str, str]]
"""Pieces of text, each after its style."""


def find_source(path: str, folders: Sequence[Path]) -> Path | None:
    """A class file may name any file as its source, so only one that lies within the folders is believed."""
    relative = PurePosixPath(path)
    if relative.is_absolute() or ".." in relative.parts or relative.suffix not in (".java", ".kt", ".scala", ".groovy"):
        return None
    places = (folder / name for name in (relative, relative.name) for folder in folders)
    return next((file for file in places if os.path.isfile(file) and os.access(file, os.R_OK)), None)


def highlighted(file: Path) -> list[StyledLine]:
    return _highlight(file.read_text("utf-8-sig", "replace"))


@functools.lru_cache(32)
def _highlight(source: str) -> list[StyledLine]:
    from pygments.lexers.jvm import JavaLexer
    from pygments.token import Token

    styles = {Token.Keyword: "keyword", Token.Comment: "comment", Token.Literal: "literal"}
    lines: list[StyledLine] = [[]]
    for token, text in JavaLexer(stripnl=False, tabsize=4).get_tokens(source):
        style = next((style for kind, style in styles.items() if token in kind), "")
        first, *others = printable_lines(text)
        lines[-1].append((style, first))
        lines += [[(style, piece)] for piece in others]
    return lines[:-1]


def printable_lines(text: str) -> list[str]:
    return [printable(line) for line in text.replace("\t", "    ").split("\n")]
