"""Words for what `jglass fit` found."""

from jglass.diagnosis.fit import Fit
from jglass.language import _
from jglass.views.diagnosis import AREAS
from jglass.views.document import Block, Column, Heading, Line, Listing, Paragraph, Table, size


def fit_blocks(fit: Fit) -> list[Block]:
    lines = [
        Line(each.option, _(AREAS[each.area]) + (_(": the least that can be asked for") if each.is_least else ""))
        for each in fit.smallest
    ]
    blocks: list[Block] = [
        Heading(_("The smallest limits in which the program ends well")),
        Listing(lines),
        Paragraph(
            _("Found in {runs} runs. Leave a margin: another input or timing may need more.").format(runs=fit.runs)
        ),
    ]
    if not fit.collecting:
        return blocks
    titles = [_("Java heap"), _("Young collections"), _("Full collections"), _("Time collecting"), _("Of the run")]
    rows = [
        [
            size(each.heap_bytes),
            f"{each.young_collections:,}",
            f"{each.full_collections:,}",
            f"{each.pause_seconds * 1000:,.1f} ms",
            f"{each.pause_seconds / each.seconds:.1%}",
        ]
        for each in fit.collecting
    ]
    table = Table([Column(title, numeric=True) for title in titles], rows)
    return [*blocks, Heading(_("Collection time as the heap grows")), table]
