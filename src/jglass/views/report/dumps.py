"""The reports of `explain` and `diff`."""

from collections.abc import Sequence
from pathlib import Path

from jglass.analysis.results import Difference, Explanation, Region, Suspect
from jglass.language import _, translated
from jglass.views import difference, explanation
from jglass.views.document import Paragraph, printable, size
from jglass.views.report.excerpts import Excerpts
from jglass.views.report.page import Banner, Chart, Part, Points, Section, Tiles, sections_of
from jglass.views.report.pictures import (
    TONES,
    chain_picture,
    map_section,
    suspect_chain,
    suspect_tiles,
    without_packages,
)

_SMALLEST_GROWTH_IN_FULL = 0.1
"""As a part of the largest."""


def explanation_sections(found: Explanation, retained: Region, source_folders: Sequence[Path]) -> list[Section]:
    excerpts, suspects = Excerpts(source_folders), found.suspects[: explanation.SUSPECTS_IN_FULL]
    sections = [Section("", _verdict(found))]
    for rank, suspect in enumerate(suspects, 1):
        sections.append(Section(explanation.suspect_title(rank, suspect), _suspect(suspect)))
        excerpts.mark_suspect(suspect)
    sections += [*sections_of(explanation.smaller_holder_blocks(found)), map_section(_("Retained memory"), retained)]
    if thread := found.failing_thread:
        any(excerpts.mark_frame(each.frame, _("the request that failed")) for each in thread.frames)
        sections += sections_of(explanation.failing_thread_blocks(thread))
    heap: list[Part] = [*explanation.summary_blocks(found.summary)]
    heap.append(explanation.histogram_table(found.largest_classes, "class"))
    return [*sections, *excerpts.sections(), Section(_("The heap"), heap)]


def _verdict(found: Explanation) -> list[Part]:
    headline, figures = _("No one holder has much of the heap."), []
    for first in found.suspects[:1]:
        headline = _("{holder} holds {share:.0%} of the live heap").format(holder=first.holder, share=first.share)
        figures = suspect_tiles(first)
    figures.append((size(found.summary.reachability["strong"].bytes), _("live heap")))
    banner = Banner(TONES[found.verdict], explanation.verdict_title(found), without_packages(headline))
    return [banner, Tiles(figures), Points([translated(sentence) for sentence in found.evidence])]


def _suspect(suspect: Suspect) -> list[Part]:
    parts: list[Part] = [Paragraph(explanation.holding_sentences(suspect))]
    if suspect.path:
        parts.append(suspect_chain(suspect))
    return [*parts, *explanation.origin_blocks(suspect)]


def difference_sections(found: Difference, retained: Region, source_folders: Sequence[Path]) -> list[Section]:
    grown, excerpts = difference.grown(found), Excerpts(source_folders)
    growth = size(found.live_bytes_after - found.live_bytes_before, signed=True)
    figures = [(size(found.live_bytes_before), _("live before")), (size(found.live_bytes_after), _("live after"))]
    banner = Banner("doubtful" if grown else "good", growth, without_packages(difference.growth_sentence(found)))
    sections = [Section("", [banner, Tiles(figures)])]
    for change in grown[: explanation.SUSPECTS_IN_FULL]:
        if change.growth_bytes >= _SMALLEST_GROWTH_IN_FULL * grown[0].growth_bytes:
            chain = chain_picture(
                change.path, change.holder, change.objects_after, change.accumulates, change.bytes_after
            )
            sections.append(Section(f"{change.holder}: {size(change.growth_bytes, signed=True)}", [chain]))
            excerpts.mark_field(change.holder)
    if found.holders:
        sections.append(Section(_("By holder"), [_holder_bars(found), difference.holder_table(found)]))
    sections += [map_section(_("Retained memory in the later dump"), retained), *excerpts.sections()]
    return [*sections, Section(_("By class"), [difference.class_table(found)])] if found.classes else sections


def _holder_bars(found: Difference) -> Chart:
    data = {
        "names": [printable(without_packages(change.holder)) for change in found.holders],
        "before": {"name": _("Before"), "bytes": [change.bytes_before for change in found.holders]},
        "after": {"name": _("After"), "bytes": [change.bytes_after for change in found.holders]},
        "growth": [size(change.growth_bytes, signed=True) for change in found.holders],
    }
    return Chart("bars", _("By holder"), data)
