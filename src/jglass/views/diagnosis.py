"""Words for a diagnosis: a screen for the terminal, and the JSON of `--report`."""

import sys
from contextlib import suppress
from typing import Any

from jglass.analysis.results import Suspect, to_json
from jglass.diagnosis.results import Diagnosis, Failure, Judgement, Recursion, Report, Survived
from jglass.language import N_, _, ngettext
from jglass.views.document import Block, Document, Heading, Line, Listing, Paragraph, printable, size
from jglass.views.explanation import VERDICTS, chain_listing
from jglass.views.findings import advice, evidence

_LINES_SHOWN = 4
_STEPS_SHOWN = 8
_FRAMES_SHOWN = 10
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
        from jglass.views.terminal import print_document

        with suppress(OSError):
            print(file=sys.stderr)
            print_document(Document("", diagnosis_blocks(diagnosis)), stderr=True)

    def survived(self, errors: Survived) -> None:
        _note(survival_sentence(errors))

    def compiling(self) -> None:
        _note(_("compiling the heap analyser for the diagnosis; this happens once"))

    def never_injected(self, allocations: int) -> None:
        _note(_("--fail-allocation threw nothing: {count:,} allocations matched").format(count=allocations))


def _note(text: str) -> None:
    with suppress(OSError):
        print(f"jglass: {printable(text)}", file=sys.stderr, flush=True)


def survival_sentence(errors: Survived) -> str:
    text = ngettext(
        "the program survived {error}, caught {count:,} time in {place}",
        "the program survived {error}, caught {count:,} times in {place}",
        errors.count,
    )
    return text.format(error=errors.error, count=errors.count, place=errors.caught_in)


def diagnosis_blocks(diagnosis: Diagnosis) -> list[Block]:
    judgement, failure = diagnosis.judgement, diagnosis.failure
    title = _("jglass: {area}: {verdict}").format(area=_(AREAS[diagnosis.area]), verdict=_(VERDICTS[judgement.verdict]))
    blocks: list[Block] = [Heading(title)]
    if failure:
        blocks += map(Paragraph, failure_sentences(diagnosis, failure))
    if judgement.recursion:
        blocks += _recursion_blocks(judgement.recursion)
    elif judgement.suspects:
        blocks += _suspect_blocks(judgement.suspects[0])
    blocks += [Paragraph(also_growing(each)) for each in judgement.suspects[1:]]
    blocks += [Paragraph(_("Evidence:")), Listing([Line(evidence(each)) for each in judgement.findings])]
    return [*blocks, *map(Paragraph, advice_sentences(diagnosis))]


def also_growing(suspect: Suspect) -> str:
    return _("Also growing: {holding}").format(holding=_holding(suspect))


def advice_sentences(diagnosis: Diagnosis) -> list[str]:
    words = advice_for(diagnosis)
    return [_("What to do: {advice}").format(advice=words)] if words else []


def failure_sentences(diagnosis: Diagnosis, failure: Failure) -> list[str]:
    fates = {
        "uncaught": _('{error}, uncaught in thread "{thread}".'),
        "wrapped": _('{error} in thread "{thread}", passed on inside another exception.'),
        "swallowed": _('{error} in thread "{thread}", swallowed by {catcher}.'),
        "exited": _('{error} in thread "{thread}", after which the program ended.'),
    }
    thrown = fates[diagnosis.fate or "uncaught"].format(
        error=failure.error, thread=failure.thread, catcher=failure.caught_in
    )
    limit = size(failure.limit_bytes) + (f" ({failure.option})" if failure.option else "")
    use = _("{used} of {limit} is in use.").format(used=size(failure.used_bytes), limit=limit)
    if not failure.request_bytes:
        return [thrown, use]
    request = _("The request that failed: {size} for {what}").format(
        size=size(failure.request_bytes), what=failure.request
    )
    return [thrown, use, f"{request}, {failure.line}" if failure.line else request]


def _holding(suspect: Suspect) -> str:
    total = size(suspect.retained_bytes + suspect.shared_bytes)
    return f"{suspect.holder}: {suspect.objects:,} × {suspect.accumulates}, {total}"


def _suspect_blocks(suspect: Suspect) -> list[Block]:
    blocks: list[Block] = [Paragraph(_("Holder: {holding}").format(holding=_holding(suspect)))]
    if suspect.path:
        steps = [Line(line.text, indent=line.indent) for line in chain_listing(suspect.path).lines]
        blocks.append(Listing(_shortened(steps, _STEPS_SHOWN)))
    if lines := suspect.allocated_at:
        shown = [Line(line) for line in lines[:_LINES_SHOWN]]
        blocks += [Paragraph(_("Allocated at:")), Listing([*shown, *_more(len(lines) - _LINES_SHOWN)])]
    return blocks


def _recursion_blocks(recursion: Recursion) -> list[Block]:
    turn, entry = ([Line(f"at {frame}") for frame in frames] for frames in (recursion.turn, recursion.entry))
    blocks: list[Block] = [
        Paragraph(_("This cycle repeats {turns:,} times:").format(turns=recursion.turns)),
        Listing(_shortened(turn, _FRAMES_SHOWN)),
    ]
    return [*blocks, Paragraph(_("Entered from:")), Listing(_shortened(entry, _LINES_SHOWN))] if entry else blocks


def _shortened(lines: list[Line], most: int) -> list[Line]:
    half = most // 2
    return lines if len(lines) <= most + 1 else [*lines[:half], *_more(len(lines) - 2 * half), *lines[-half:]]


def _more(count: int) -> list[Line]:
    return [Line(_("... {count:,} more").format(count=count))] if count > 0 else []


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
