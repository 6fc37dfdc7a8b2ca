"""The page that steps through a recording."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from markupsafe import Markup

from jglass.language import in_every_language
from jglass.views.document import printable
from jglass.views.html import render_page
from jglass.views.sources import find_source, highlighted, printable_lines
from jglass.views.trace_texts import INSTRUCTION_TEXTS, TEXTS
from jglass.vm.trace.model import Recording


def render_trace(recording: Recording, source_folders: Sequence[Path]) -> str:
    packer = _Packer()
    packer.pack((tuple(recording.methods), tuple(recording.steps)))
    paths = sorted({method.source for method in recording.methods if method.source})
    data = {
        "shapes": packer.shapes,
        "nodes": packer.nodes,
        "output": ["\n".join(printable_lines(piece)) for piece in recording.output],
        "complete": recording.is_complete,
        "sources": [
            (printable(path), highlighted(file)) for path in paths if (file := find_source(path, source_folders))
        ],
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
