"""Words and tables for what grew between two dumps."""

from jglass.analysis.results import Difference, HolderChange
from jglass.language import _
from jglass.views.document import Block, Column, Heading, Paragraph, Table, size
from jglass.views.explanation import chain_listing


def difference_blocks(found: Difference) -> list[Block]:
    blocks: list[Block] = [Paragraph(live_heap_sentence(found)), Paragraph(growth_sentence(found))]
    blocks += [chain_listing(change.path) for change in grown(found)[:1]]
    if found.holders:
        blocks += [Heading(_("By holder")), holder_table(found)]
    if found.classes:
        blocks += [Heading(_("By class")), class_table(found)]
    return blocks


def grown(found: Difference) -> list[HolderChange]:
    return [change for change in found.holders if change.growth_bytes > 0]


def live_heap_sentence(found: Difference) -> str:
    words = _("The live heap went from {before} to {after}.")
    return words.format(before=size(found.live_bytes_before), after=size(found.live_bytes_after))


def growth_sentence(found: Difference) -> str:
    for most in grown(found):
        return _("{holder} grew most, by {size}.").format(holder=most.holder, size=size(most.growth_bytes))
    return _("No holder grew.")


def holder_table(found: Difference) -> Table:
    rows = [
        [size(h.growth_bytes, True), f"{h.objects_before:,}", f"{h.objects_after:,}", h.holder, h.accumulates]
        for h in found.holders
    ]
    return Table([*_numbers(), Column(_("Holder")), Column(_("Accumulates"))], rows)


def class_table(found: Difference) -> Table:
    rows = [
        [size(c.growth_bytes, True), f"{c.objects_before:,}", f"{c.objects_after:,}", c.class_name]
        for c in found.classes
    ]
    return Table([*_numbers(), Column(_("Class"))], rows)


def _numbers() -> list[Column]:
    return [Column(title, True) for title in (_("Growth"), _("Objects before"), _("Objects after"))]
