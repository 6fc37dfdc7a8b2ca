"""What the lab shows in the terminal. Everything goes through `Text`, so no output is taken for markup."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.console import Console
from rich.syntax import Syntax
from rich.text import Text

from jglass.lab.experiment import Claim, Experiment, Finding, Outcome
from jglass.language import _
from jglass.views.document import printable

_FRAMES_SHOWN = 3
_LINES_SHOWN = 90
_WIDEST = 100
# Chinese has no spaces. A line may break between its characters, but not before a mark that closes.
_UNBREAKABLE = re.compile(r"\s*(?:[\u4e00-\u9fff]|[^\s\u4e00-\u9fff，。：；、]+|\S)[，。：；、）]*")


class Presenter:
    def __init__(self) -> None:
        self.console = Console(highlight=False)
        self.console.width = min(self.console.width, _WIDEST)

    def catalogue(self, areas: Mapping[str, Sequence[Experiment]]) -> None:
        for area, experiments in areas.items():
            self.heading(_(area))
            for each in experiments:
                self._hanging(f"  {each.name:18}", "cyan", _(each.title))
        self.console.print()
        self.paragraph(_("Run one with `jglass lab NAME`, or check them all with `jglass lab --all`."), indent="")

    def introduce(self, experiment: Experiment) -> None:
        self.console.print(Text(f"{experiment.name}: {_(experiment.title)}", "bold"))
        self.heading(experiment.source.name)
        source = experiment.source.read_text(encoding="utf-8").rstrip()
        self.console.print(
            Syntax(source, "java", theme="ansi_dark", background_color="default", line_numbers=True, word_wrap=True)
        )
        self.heading(_("The claims"))
        for number, claim in enumerate(experiment.claims, 1):
            self._hanging(f"  {number}. ", "", _(claim.text))

    def command(self, title: str, line: str) -> None:
        self.heading(title)
        self.console.print(Text(f"  $ {printable(line)}", "cyan"), soft_wrap=True)

    def outcome(self, outcome: Outcome) -> None:
        for line in abridged(outcome.output):
            self._hanging("  │ ", "dim", printable(line.replace("\t", "    ")), margin="  ┆ ")
        self.console.print(Text(f"  └ {ending(outcome)}", "dim"))

    def verdict(self, claim: Claim, findings: Sequence[Finding]) -> None:
        self._hanging(*_mark(all(finding.held for finding in findings)), _(claim.text))
        for each in findings:
            self._hanging("      ", "", printable(each.evidence), "dim" if each.held else "red")

    def summary_row(self, experiment: Experiment, held: bool, seconds: float) -> None:
        mark, style = _mark(held)
        self._hanging(f"{mark}{experiment.name:16}{seconds:5.1f} s  ", style, _(experiment.title))

    def explain(self, experiment: Experiment) -> None:
        for title, text in explanations(experiment):
            self.heading(title)
            self.paragraph(text)

    def heading(self, text: str) -> None:
        self.console.print(Text(f"\n{text}", "bold"))

    def paragraph(self, text: str, indent: str = "  ") -> None:
        for line in text.splitlines():
            self._hanging(indent, "", line)

    def _hanging(self, label: str, label_style: str, text: str, style: str = "", margin: str = "") -> None:
        """The text wraps beside its label, and then beside `margin`."""
        for line in _wrapped(text, self.console.width - len(label)):
            self.console.print(Text.assemble((label, label_style), (line, style)))
            label = margin or " " * len(label)


def ending(outcome: Outcome) -> str:
    text = _("stopped after {seconds:.0f} s") if outcome.timed_out else _("exit status {status} after {seconds:.1f} s")
    return text.format(status=outcome.status, seconds=outcome.seconds)


def explanations(experiment: Experiment) -> list[tuple[str, str]]:
    """Each under its title."""
    sections = (
        (_("What it means"), experiment.meaning),
        (_("A common mistake"), experiment.myth),
        (_("What to change"), experiment.to_try),
    )
    return [(title, _(text)) for title, text in sections if text]


def _wrapped(text: str, width: int) -> Iterator[str]:
    line, indent = "", " " * (len(text) - len(text.lstrip()))
    for piece in _UNBREAKABLE.findall(text):
        if line and cell_len(line + piece) > width:
            yield line
            line, piece = indent, piece.lstrip()
        line += piece
    yield line


def _mark(held: bool) -> tuple[str, str]:
    return ("  ✓ ", "green") if held else ("  ✗ ", "bold red")


def abridged(output: str) -> list[str]:
    """Long stack traces keep their first frames and their last, and a long output its two ends."""
    lines: list[str] = []
    for is_frame, group in groupby(output.splitlines(), key=lambda line: bool(re.match(r"\tat ", line))):
        run = list(group)
        lines += _ends(run, _FRAMES_SHOWN - 1, 1, "\t") if is_frame else run
    return _ends(lines, _LINES_SHOWN // 2, _LINES_SHOWN // 2, "")


def _ends(lines: list[str], first: int, last: int, indent: str) -> list[str]:
    left_out = len(lines) - first - last
    if left_out < 2:
        return lines
    return [*lines[:first], indent + _("… {count} more lines").format(count=left_out), *lines[-last:]]
