"""Words for a diagnosis: a screen for the terminal, and the JSON of `--report`."""

import re
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from jglass.analysis.results import Suspect, to_json
from jglass.diagnosis.results import Diagnosis, Failure, Judgement, Recursion, Report, Survived
from jglass.language import N_, _, ngettext
from jglass.views.document import Block, Heading, Line, Listing, Paragraph, printable, size
from jglass.views.explanation import VERDICTS, chain_listing
from jglass.views.findings import advice, evidence

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_LINES_SHOWN = 3
_STEPS_SHOWN = 4
_FRAMES_SHOWN = 8
_WIDTH, _MARGIN = 80, 11
_COMMON_PACKAGES = re.compile(r"(?<![\w.])java\.(lang|util|util\.concurrent)\.(?=[A-Z])")
_REQUESTS = (
    N_("a direct buffer"),
    N_("a native method stack"),
    N_("a thread's stack"),
    N_("an interned string"),
    N_("native memory"),
)
AREAS = {
    "heap": N_("Java heap"),
    "stack": N_("VM stack"),
    "threads": N_("Thread stacks"),
    "method-area": N_("Method area"),
    "direct": N_("Direct memory"),
}


class Terminal:
    """Tells the user on stderr, which the program may have closed."""

    def diagnosed(self, diagnosis: Diagnosis) -> None:
        from rich.console import Console

        console = Console(stderr=True, highlight=False, soft_wrap=True, markup=False, emoji=False)
        with suppress(OSError):
            console.print(f"\n{_title(diagnosis)}", style="bold")
            for label, texts in _rows(diagnosis):
                console.print(_labelled(console, label, texts))

    def survived(self, errors: list[Survived]) -> None:
        for area in dict.fromkeys(each.area for each in errors):
            _note(_survival_line([each for each in errors if each.area == area]))

    def compiling(self) -> None:
        _note(_("compiling the heap analyser for the diagnosis; this happens once"))

    def never_injected(self, allocations: int) -> None:
        _note(_("--fail-allocation threw nothing: {count:,} allocations matched").format(count=allocations))


def _note(text: str) -> None:
    with suppress(OSError):
        print(f"jglass: {printable(text)}", file=sys.stderr, flush=True)


def _labelled(console: "Console", label: str, texts: list[str]) -> "Text":
    """Wraps the texts beside their label. A long name stays whole, so that it can be searched for and clicked."""
    from rich.text import Text

    lines: list[Text] = []
    for text in map(printable, texts):
        longest = max((len(word) for word in text.split() if word.isascii()), default=0)
        lines += Text(text).wrap(console, max(min(console.width, _WIDTH) - _MARGIN, longest))
    for position, line in enumerate(lines):
        line.rstrip()
        margin = Text("" if position else label, "bold")
        margin.align("left", _MARGIN)
        lines[position] = Text.assemble(margin, line)
    return Text("\n").join(lines)


def _survival_line(errors: list[Survived]) -> str:
    """Those of one area, commonest first."""
    first = errors[0]
    text = _("survived {count:,} × {error} ({area}), caught at {line}")
    if len(errors) > 1:
        text = _("survived {count:,} × {error} ({area}), caught in {places} places")
    return text.format(
        count=sum(each.count for each in errors),
        error=first.error.partition(":")[0].removeprefix("java.lang."),
        area=_(AREAS[first.area]),
        line=first.caught_in.partition("(")[2].removesuffix(")"),
        places=len(errors),
    )


def survival_sentence(errors: Survived) -> str:
    text = ngettext(
        "the program survived {error}, caught {count:,} time in {place}",
        "the program survived {error}, caught {count:,} times in {place}",
        errors.count,
    )
    return text.format(error=errors.error, count=errors.count, place=errors.caught_in)


def _title(diagnosis: Diagnosis) -> str:
    verdict = _(VERDICTS[diagnosis.judgement.verdict])
    return _("jglass: {area}: {verdict}").format(area=_(AREAS[diagnosis.area]), verdict=verdict)


def _rows(diagnosis: Diagnosis) -> list[tuple[str, list[str]]]:
    """Labels, each with its texts."""
    judgement, failure = diagnosis.judgement, diagnosis.failure
    rows = [(_("Failure"), failure_sentences(diagnosis, failure) if failure else [])]
    if judgement.recursion:
        rows += _recursion_rows(judgement.recursion)
    elif judgement.suspects:
        rows += _suspect_rows(judgement.suspects)
    rows += [(_("Evidence"), [*map(evidence, judgement.findings)]), (_("To do"), [advice_for(diagnosis)])]
    return [(label, texts) for label, texts in rows if any(texts)]


def diagnosis_blocks(diagnosis: Diagnosis) -> list[Block]:
    blocks: list[Block] = [Heading(_title(diagnosis))]
    for label, (first, *rest) in _rows(diagnosis):
        blocks.append(Paragraph(_("{label}: {text}").format(label=label, text=first)))
        blocks += [Listing([Line(text) for text in rest])] if rest else []
    return blocks


def also_growing(suspect: Suspect) -> str:
    return _("Also growing: {holding}").format(holding=f"{suspect.holder}: {_holding(suspect)}")


def advice_sentences(diagnosis: Diagnosis) -> list[str]:
    words = advice_for(diagnosis)
    return [_("What to do: {advice}").format(advice=words)] if words else []


def failure_sentences(diagnosis: Diagnosis, failure: Failure) -> list[str]:
    fates = {
        "uncaught": _('{error}, uncaught in thread "{thread}".'),
        "wrapped": _('{error} in thread "{thread}", passed on inside another exception.'),
        "swallowed": _('{error} in thread "{thread}", swallowed by {catcher}.'),
        "caught": _('{error} in thread "{thread}", caught by {catcher}. The area stayed full.'),
        "exited": _('{error} in thread "{thread}", after which the program ended.'),
    }
    thrown = fates[diagnosis.fate or "uncaught"].format(
        error=failure.error, thread=failure.thread, catcher=failure.caught_in
    )
    limit = size(failure.limit_bytes) + (f" ({failure.option})" if failure.option else "")
    use = _("{used} of {limit} is in use.").format(used=size(failure.used_bytes), limit=limit)
    if not failure.request_bytes:
        return [thrown, use]
    request = _("No room for {what} ({size}) at {line}") if failure.line else _("No room for {what} ({size})")
    what = _(failure.request) if failure.request in _REQUESTS else failure.request
    return [thrown, use, request.format(size=size(failure.request_bytes), what=what, line=failure.line)]


def _holding(suspect: Suspect) -> str:
    total = size(suspect.retained_bytes + suspect.shared_bytes)
    return f"{suspect.objects:,} × {suspect.accumulates}, {total}"


def _suspect_rows(suspects: list[Suspect]) -> list[tuple[str, list[str]]]:
    first, lines = suspects[0], suspects[0].allocated_at
    steps = [_COMMON_PACKAGES.sub("", line.text) for line in chain_listing(first.path).lines]
    if len(steps) > 1 and first.path[1].via.startswith("static "):
        del steps[0]  # The field's name has its class in it.
    return [
        (_("Holder"), [first.holder, _holding(first), *map(also_growing, suspects[1:])]),
        (_("Chain"), _shortened(steps, _STEPS_SHOWN)),
        (
            _("Made at"),
            lines if len(lines) <= _LINES_SHOWN + 1 else [*lines[:_LINES_SHOWN], _more(len(lines) - _LINES_SHOWN)],
        ),
    ]


def _recursion_rows(recursion: Recursion) -> list[tuple[str, list[str]]]:
    repeats = _("These frames repeat {turns:,} times:").format(turns=recursion.turns)
    return [
        (_("Cycle"), [repeats, *_shortened(recursion.turn, _FRAMES_SHOWN)]),
        (_("Entry"), _shortened(recursion.entry, _STEPS_SHOWN)),
    ]


def _shortened(lines: list[str], most: int) -> list[str]:
    half = most // 2
    return lines if len(lines) <= most + 1 else [*lines[:half], _more(len(lines) - 2 * half), *lines[-half:]]


def _more(count: int) -> str:
    return _("... {count:,} more").format(count=count)


def advice_for(diagnosis: Diagnosis) -> str:
    findings, failure = diagnosis.judgement.findings, diagnosis.failure
    return advice(findings[-1], failure.option if failure else "-Xmx") if findings else ""


def report_json(report: Report) -> dict[str, Any]:
    """The first diagnosis in the shape of `explain --json`, with the rest of the run beside it."""
    first, *later = report.diagnoses or [Diagnosis("heap", Judgement("undetermined", []))]
    rest = {"later": list(map(_diagnosis_json, later)), "survived": to_json(report.survived)}
    return {
        "format": 1,
        **_diagnosis_json(first),
        **rest,
        "exit_status": report.exit_status,
        "history": to_json(report.history),
    }


def _diagnosis_json(diagnosis: Diagnosis) -> dict[str, Any]:
    return {
        "area": diagnosis.area,
        **{key: value for key, value in to_json(diagnosis.judgement).items() if key != "retained"},
        "evidence": list(map(evidence, diagnosis.judgement.findings)),
        "advice": advice_for(diagnosis),
        "failure": to_json(diagnosis.failure),
        "fate": diagnosis.fate,
    }
