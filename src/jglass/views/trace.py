"""The page that steps through a recording."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Any

from markupsafe import Markup
from pygments.lexers import JavaLexer
from pygments.token import Token

from jglass.language import in_every_language
from jglass.views.document import printable
from jglass.views.html import render_page
from jglass.views.trace_texts import INSTRUCTION_TEXTS, TEXTS
from jglass.vm.trace.model import Recording

_TOKEN_STYLES = {Token.Keyword: "keyword", Token.Comment: "comment", Token.Literal: "literal"}


def render_trace(recording: Recording, source_folders: Sequence[Path]) -> str:
    packer = _Packer()
    packer.pack((tuple(recording.methods), tuple(recording.steps)))
    paths = sorted({method.source for method in recording.methods if method.source})
    data = {
        "shapes": packer.shapes,
        "nodes": packer.nodes,
        "output": ["\n".join(_printable_lines(piece)) for piece in recording.output],
        "complete": recording.is_complete,
        "sources": [(printable(path), _highlighted(file)) for path in paths if (file := _find(path, source_folders))],
        "texts": {key: in_every_language(text) for key, text in TEXTS.items()},
        "explanations": [(pattern, in_every_language(text)) for pattern, text in INSTRUCTION_TEXTS.items()],
    }
    d3 = Markup(files("xstatic.pkg.d3").joinpath("data/d3.js").read_text(encoding="utf-8"))
    return render_page("trace.html", program=recording.program, data=data, d3=d3)


class _Packer:
    """Writes each distinct tuple once, as its shape and its items. An item that is a tuple is `[its node's index]`."""

    def __init__(self) -> None:
        self.shapes: dict[str, tuple[str, ...]] = {}
        self.nodes: list[list[Any]] = []
        self._indexes: dict[tuple[str, tuple[Any, ...]], int] = {}
        self._seen: dict[int, int] = {}
        """By identity, which spares a second walk through what the steps share."""

    def pack(self, value: Any) -> Any:
        if not isinstance(value, tuple):
            return printable(value) if isinstance(value, str) else value
        if id(value) not in self._seen:
            shape = ""
            if fields := getattr(value, "_fields", None):
                self.shapes[shape := type(value).__name__] = fields
            items = tuple(map(self.pack, value))
            self._seen[id(value)] = index = self._indexes.setdefault((shape, items), len(self.nodes))
            if index == len(self.nodes):
                self.nodes.append([shape, *items])
        return (self._seen[id(value)],)


def _find(path: str, folders: Sequence[Path]) -> Path | None:
    """A class file may name any file as its source, so only one that lies within the folders is believed."""
    relative = PurePosixPath(path)
    if ".." in relative.parts or relative.suffix not in (".java", ".kt", ".scala", ".groovy"):
        return None
    places = (folder / name for folder in folders for name in (relative, relative.name))
    return next((file for file in places if file.is_file()), None)


def _highlighted(file: Path) -> list[list[tuple[str, str]]]:
    """Each line as pieces of text, with their styles."""
    lines: list[list[tuple[str, str]]] = [[]]
    for token, text in JavaLexer(stripnl=False, tabsize=4).get_tokens(file.read_text("utf-8-sig", "replace")):
        style = next((style for kind, style in _TOKEN_STYLES.items() if token in kind), "")
        first, *others = _printable_lines(text)
        lines[-1].append((style, first))
        lines += [[(style, piece)] for piece in others]
    return lines[:-1]


def _printable_lines(text: str) -> list[str]:
    return [printable(line) for line in text.replace("\t", "    ").split("\n")]
