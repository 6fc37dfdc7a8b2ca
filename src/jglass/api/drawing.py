"""How results draw themselves in a notebook."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from jglass.api.events import AreaExhausted, ClassLoaded, ClassUnloaded, Collected, Event, Uncaught
from jglass.language import N_, _
from jglass.views.diagnosis import diagnosis_blocks
from jglass.views.document import Block, Column, Heading, Line, Listing, Paragraph, Table, size

if TYPE_CHECKING:
    from jglass.api.results import Areas, Run

_MOST_ROWS = 30
_LONGEST_LINE = 500
_AREAS = {
    "eden": N_("Eden"),
    "from": N_("From survivor"),
    "to": N_("To survivor"),
    "old": N_("Old generation"),
    "method-area": N_("Method area"),
    "code-cache": N_("Code cache"),
    "direct": N_("Direct memory"),
    "stacks": N_("Thread stacks"),
}


def fragment(blocks: list[Block], page: str | None = None) -> str:
    """A whole `page` goes below the blocks, in a frame that keeps its styles and scripts from the notebook's."""
    from jglass.views.html import render_page

    return render_page("notebook.html", blocks=blocks, page=page)


def ending(run: Run) -> str:
    if run.timed_out:
        text = _("{program} was stopped at its time limit, after {seconds:.1f} s")
    else:
        text = _("{program} exited with status {status} after {seconds:.1f} s")
    return text.format(program=run.program, status=run.exit_status, seconds=run.seconds)


def run_blocks(run: Run) -> list[Block]:
    blocks: list[Block] = [Heading(ending(run))]
    for name, text in (("stdout", run.stdout), ("stderr", run.stderr)):
        if text:
            lines = text.rstrip("\n").rsplit("\n", _MOST_ROWS)
            shown = [Line(line[:_LONGEST_LINE].rstrip("\r").expandtabs(4)) for line in lines[-_MOST_ROWS:]]
            earlier = lines[0].count("\n") + 1 if len(lines) > _MOST_ROWS else 0
            blocks += [Paragraph(name), Listing([*map(Line, _more(earlier)), *shown])]
    for diagnosis in run.diagnoses:
        blocks += diagnosis_blocks(diagnosis)
    return [*blocks, area_table(run.areas)] if run.areas else blocks


def area_table(areas: Areas) -> Table:
    figures = (_("Used"), _("Peak"), _("Capacity"), _("Limit"))
    rows = [
        [
            _(_AREAS[name]),
            *map(size, (area.used, area.peak, area.capacity)),
            "–" if area.limit is None else size(area.limit),
        ]
        for name, area in areas.items()
    ]
    return Table([Column(_("Area")), *(Column(title, numeric=True) for title in figures)], rows)


def event_blocks(events: Sequence[Event]) -> list[Block]:
    """The last ones, since a run's end is what needs explaining."""
    rows = [[f"{event.seconds:.3f} s", _event_text(event)] for event in events[-_MOST_ROWS:]]
    table = Table([Column(_("Time"), numeric=True), Column(_("Event"))], rows)
    return [*map(Paragraph, _more(len(events) - len(rows))), table]


def _more(count: int) -> list[str]:
    return [_("... {count:,} more").format(count=count)] if count else []


def _event_text(event: Event) -> str:
    match event:
        case Collected():
            kind = _("Young collection ({cause})") if event.kind == "young" else _("Full collection ({cause})")
            before, after = (size(sum(spaces.values())) for spaces in (event.before, event.after))
            return f"{kind.format(cause=event.cause)}: {before} → {after}, {1000 * event.duration:.1f} ms"
        case ClassLoaded():
            return _("{name} was loaded").format(name=event.name)
        case ClassUnloaded():
            return _("{name} was unloaded").format(name=event.name)
        case AreaExhausted():
            return _('{error}, thrown in thread "{thread}".').format(error=event.error, thread=event.thread)
    assert isinstance(event, Uncaught)
    error = ": ".join(filter(None, (event.class_name, event.message)))
    return _('{error}, uncaught in thread "{thread}".').format(error=error, thread=event.thread)
