"""What a report is made of, and how it becomes one HTML file. Each kind of part has a macro of its name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, NamedTuple

from markupsafe import Markup

from jglass.language import LANGUAGES, language, speaking
from jglass.views.document import Block, Heading
from jglass.views.html import render_page
from jglass.views.sources import StyledLine

Tone = Literal["bad", "doubtful", "good"]
Role = Literal["root", "step", "held", "pile"]


@dataclass(frozen=True)
class Banner:
    tone: Tone
    badge: str
    headline: str


@dataclass(frozen=True)
class Tiles:
    figures: list[tuple[str, str]]
    """Each with its caption."""


@dataclass(frozen=True)
class Points:
    texts: list[str]


@dataclass(frozen=True)
class Callout:
    text: str


@dataclass(frozen=True)
class Check:
    held: bool
    text: str
    evidence: list[str]


class Link(NamedTuple):
    """A box of a chain, with the arrow that leads to it."""

    via: str
    title: str
    note: str
    full_name: str
    role: Role


@dataclass(frozen=True)
class Chain:
    links: list[Link]


class SourceLine(NamedTuple):
    number: int
    pieces: StyledLine
    notes: list[str]


@dataclass(frozen=True)
class Excerpt:
    file: str
    lines: list[SourceLine]


@dataclass(frozen=True)
class Output:
    lines: list[str]


@dataclass(frozen=True)
class Chart:
    """Drawn by the script `templates/report/KIND.js`. Text in `data` must have been made printable."""

    kind: Literal["timeline", "lines", "bars"]
    label: str
    data: dict[str, Any]


@dataclass(frozen=True)
class Map:
    label: str
    data: dict[str, Any]
    legend: dict[str, str]


@dataclass(frozen=True)
class InnerPage:
    label: str
    html: str


@dataclass(frozen=True)
class Folded:
    title: str
    parts: Sequence["Part"]


Part = Block | Banner | Tiles | Points | Callout | Check | Chain | Excerpt | Output | Chart | Map | InnerPage | Folded


@dataclass(frozen=True)
class Section:
    title: str
    parts: list[Part] = field(default_factory=list)
    is_half: bool = False
    """Two such sections stand side by side on a wide screen."""


def sections_of(blocks: Sequence[Block]) -> list[Section]:
    sections = [Section("")]
    for block in blocks:
        if isinstance(block, Heading):
            sections.append(Section(block.text))
        else:
            sections[-1].parts.append(block)
    return [section for section in sections if section.title or section.parts]


def report_html(title: str, compose: Callable[[], list[Section]]) -> str:
    """`compose` is called once for each language. The page opens in the current one."""
    editions = {}
    for lang in sorted(LANGUAGES, key=language().__ne__):
        with speaking(lang):
            editions[lang] = Markup(render_page("report/sections.html", sections=compose()))
    has_charts = any("data-chart=" in edition for edition in editions.values())
    return render_page("report.html", title=title, editions=editions, plotly=_plotly() if has_charts else "")


def _plotly() -> Markup:
    """Only its script is wanted, and the package is slow to import."""
    spec = find_spec("plotly")
    assert spec and spec.origin
    return Markup((Path(spec.origin).parent / "package_data/plotly.min.js").read_text(encoding="utf-8"))
