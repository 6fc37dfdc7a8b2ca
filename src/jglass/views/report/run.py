"""The report of a run: its diagnosis, its history, and what its memory held."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, repeat
from pathlib import Path

from jglass.analysis.results import Region
from jglass.diagnosis.results import Diagnosis, History, Recursion, Report
from jglass.language import _
from jglass.views import diagnosis as words
from jglass.views.document import Paragraph, size
from jglass.views.explanation import VERDICTS
from jglass.views.findings import evidence
from jglass.views.report.excerpts import Excerpts
from jglass.views.report.history import line_sections, timeline_section
from jglass.views.report.page import Banner, Callout, Chain, Link, Part, Points, Role, Section, Tiles, Tone, report_html
from jglass.views.report.pictures import TONES, map_section, region_map, suspect_chain, suspect_tiles, without_packages

_LINES_MARKED = 3
_SMALLEST_MARKED = 0.05
"""As a part of the largest."""
_FRAMES_DRAWN = 8


def run_html(report: Report, program: str, source_folders: Sequence[Path] = ()) -> str:
    def sections() -> list[Section]:
        excerpts = Excerpts(source_folders)
        return [*run_sections(report, excerpts), *excerpts.sections()]

    return report_html(program, sections)


def run_sections(report: Report, excerpts: Excerpts) -> list[Section]:
    """The lines that they speak of are marked in `excerpts`."""
    history = report.history
    figures = chain([_run_figures(history)], repeat([]))
    sections = [Section("", _diagnosis(each, next(figures), excerpts)) for each in report.diagnoses]
    sections = sections or [_no_diagnosis(report)]
    sections[0].parts.extend(Callout(words.survival_sentence(errors)) for errors in report.survived)
    suspects = (suspect for each in report.diagnoses if each.area == "heap" for suspect in each.judgement.suspects)
    blamed = {line for suspect in suspects for line in suspect.allocated_at[:1]}
    sections += [timeline_section(history), *line_sections(history, blamed)]
    if retained := next((each.judgement.retained for each in report.diagnoses if each.judgement.retained), None):
        sections.append(map_section(_("Retained memory"), retained))
    elif history.live_bytes:
        sections.append(_peak_section(history))
    peaks = [(line, max(series)) for line, series in history.live_bytes.items()]
    for line, peak in peaks[:_LINES_MARKED]:
        if peak >= _SMALLEST_MARKED * peaks[0][1]:
            excerpts.mark_frame(line, _("up to {size} live").format(size=size(peak)))
    return sections


def _no_diagnosis(report: Report) -> Section:
    badge = _("Exit status {status}").format(status=report.exit_status)
    headline = _("The program survived its memory errors") if report.survived else _("No memory error was thrown")
    peak = max(moment.eden + moment.survivor + moment.old for moment in report.history.moments)
    peak = max([peak, *(pause.before_bytes for pause in report.history.pauses)])
    figures = [(size(report.history.moments[-1].allocated), _("allocated")), (size(peak), _("most heap in use"))]
    tone: Tone = "doubtful" if report.exit_status or report.survived else "good"
    return Section("", [Banner(tone, badge, headline), Tiles(figures + _run_figures(report.history))])


def _run_figures(history: History) -> list[tuple[str, str]]:
    return [
        (f"{history.seconds:,.1f} s", _("run time")),
        (f"{history.young_collections:,} + {history.full_collections:,}", _("young + full collections")),
        (f"{1000 * history.pause_seconds:,.0f} ms", _("in pauses")),
    ]


def _diagnosis(diagnosis: Diagnosis, run_figures: list[tuple[str, str]], excerpts: Excerpts) -> list[Part]:
    judgement, failure = diagnosis.judgement, diagnosis.failure
    badge = _("{area}: {verdict}").format(area=_(words.AREAS[diagnosis.area]), verdict=_(VERDICTS[judgement.verdict]))
    headline, figures = failure.error if failure else "", []
    pictures: list[Part] = []
    if recursion := judgement.recursion:
        headline = _("A cycle of calls repeats {turns:,} times").format(turns=recursion.turns)
        figures = [(f"{recursion.depth:,}", _("frames")), (size(recursion.frame_bytes), _("for each frame"))]
        pictures.append(_cycle(recursion))
        for frame in recursion.turn[:_FRAMES_DRAWN]:
            excerpts.mark_frame(frame, _("part of the cycle"))
    elif judgement.suspects:
        first = judgement.suspects[0]
        figures = suspect_tiles(first)
        if first.path:
            held = f"{first.objects:,} × {first.accumulates}"
            headline = _("{holder} holds {objects}").format(holder=first.holder, objects=held)
            pictures.append(suspect_chain(first))
            for suspect in judgement.suspects:
                excerpts.mark_suspect(suspect)
    points = words.failure_sentences(diagnosis, failure) if failure else []
    points += [*map(evidence, judgement.findings), *map(words.also_growing, judgement.suspects[1:])]
    if failure:
        excerpts.mark_frame(failure.line, _("the request that failed"))
    advice = [Callout(sentence) for sentence in words.advice_sentences(diagnosis)]
    banner = Banner(TONES[judgement.verdict], badge, without_packages(headline))
    return [banner, Tiles(figures + run_figures), *pictures, Points(points), *advice]


def _cycle(recursion: Recursion) -> Chain:
    """From the call that enters the cycle, once round it."""

    def link(frame: str, role: Role, via: str = "") -> Link:
        method, _bracket, place = frame.partition("(")
        return Link(via, without_packages(method), place.rstrip(")"), frame, role)

    turn = recursion.turn[::-1]
    links = [link(frame, "root") for frame in recursion.entry[:1]]
    links += [link(frame, "held") for frame in turn[:_FRAMES_DRAWN]]
    skipped = _("... {count:,} more").format(count=len(turn) - _FRAMES_DRAWN) if len(turn) > _FRAMES_DRAWN else ""
    return Chain([*links, link(turn[0], "pile", skipped)._replace(note=f"× {recursion.turns:,}")])


def _peak_section(history: History) -> Section:
    """Without a failure no one has examined the heap, but the collector has counted it by line."""
    totals = [sum(column) for column in zip(*history.live_bytes.values(), strict=True)]
    peak = totals.index(max(totals))
    by_method: defaultdict[str, list[Region]] = defaultdict(list)
    for line, series in sorted(history.live_bytes.items(), key=lambda item: -item[1][peak]):
        method, _bracket, place = line.partition("(")
        if series[peak]:
            by_method[method].append(Region(place.rstrip(")"), "data", 1, series[peak], None, []))
    methods = [
        Region(method, "application", 1, sum(line.retained_bytes for line in lines), None, lines)
        for method, lines in by_method.items()
    ]
    methods.sort(key=lambda method: -method.retained_bytes)
    title = _("Live memory at its peak")
    sentence = _("What the application's lines had live at {seconds:.1f} s, by method. Choose a box to zoom in.")
    picture = region_map(title, Region("", "root", 1, totals[peak], None, methods), _("All lines"), {})
    return Section(title, [Paragraph(sentence.format(seconds=history.pauses[peak].seconds)), picture])
