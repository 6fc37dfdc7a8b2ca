"""A run over time: every area with the collections, and live bytes by allocating line."""

from collections.abc import Collection
from typing import Any

from jglass.diagnosis.results import History
from jglass.language import N_, _
from jglass.views.document import Column, Paragraph, Table, printable, size
from jglass.views.report.page import Chart, Folded, Part, Section
from jglass.views.report.pictures import without_packages

_LINES_DRAWN = 6
_SMALLEST_DRAWN = 0.01
"""As a part of the largest."""
_SPACES = {"old": N_("Old generation"), "survivor": N_("Survivor"), "eden": N_("Eden")}
_OTHER_AREAS = {
    "method_area": N_("Method area"),
    "code_cache": N_("Code cache"),
    "stacks": N_("Thread stacks"),
    "direct": N_("Direct memory"),
}
_COLLECTIONS = {"young": N_("Young collection"), "full": N_("Full collection")}


def timeline_section(history: History) -> Section:
    title, collections = _("Every area over time"), history.young_collections + history.full_collections
    data = {
        **_time_axis(history),
        "heap": _heap(history),
        "areas": [_area(history, key, name) for key, name in _OTHER_AREAS.items()],
        "moments": [moment.seconds for moment in history.moments],
        "pauseTitle": _("Pauses"),
        "pauses": [_pauses(history, kind, name) for kind, name in _COLLECTIONS.items()],
    }
    parts: list[Part] = [Chart("timeline", title, data)]
    if history.is_thinned:
        words = _("{shown:,} of {count:,} collections are shown, spread evenly over the run.")
        parts.append(Paragraph(words.format(shown=len(history.pauses), count=collections)))
    if history.pauses:
        parts.append(Folded(_("The collections as a table"), [_pause_table(history)]))
    return Section(title, parts, is_half=bool(history.live_bytes))


def _time_axis(history: History) -> dict[str, Any]:
    error = {"name": _("Error"), "seconds": history.first_error_seconds}
    return {"seconds": history.seconds, "error": None if history.first_error_seconds is None else error}


def _heap(history: History) -> dict[str, Any]:
    """With every collection at hand, the saw's teeth are exact. With only some, they would mislead."""
    points = [(moment.seconds, {space: getattr(moment, space) for space in _SPACES}) for moment in history.moments]
    for pause in () if history.is_thinned else history.pauses:
        points += [(pause.seconds, pause.spaces_before), (pause.seconds + pause.duration, pause.spaces_after)]
    points.sort(key=lambda point: point[0])
    return {
        "title": _with_limit(_("Java heap"), history.limits["heap"]),
        "seconds": [round(seconds, 6) for seconds, _spaces in points],
        "spaces": [
            {"key": key, "name": _(name), "bytes": [spaces[key] for _seconds, spaces in points]}
            for key, name in _SPACES.items()
        ],
        "capacity": {"name": _("Capacity"), "bytes": [moment.heap_capacity for moment in history.moments]},
    }


def _area(history: History, key: str, name: str) -> dict[str, Any]:
    limit = history.limits.get(key)
    used = [getattr(moment, key) for moment in history.moments]
    return {"key": key, "name": _(name), "title": _with_limit(_(name), limit), "limit": limit, "bytes": used}


def _with_limit(name: str, limit: int | None) -> str:
    return name if limit is None else _("{area} (limit {size})").format(area=name, size=size(limit))


def _pauses(history: History, kind: str, name: str) -> dict[str, Any]:
    pauses = [pause for pause in history.pauses if pause.kind == kind]
    return {
        "key": kind,
        "name": _(name),
        "seconds": [pause.seconds for pause in pauses],
        "milliseconds": [round(1000 * pause.duration, 3) for pause in pauses],
        "notes": [f"{pause.cause}: {size(pause.before_bytes)} → {size(pause.after_bytes)}" for pause in pauses],
    }


def _pause_table(history: History) -> Table:
    numbers = (Column(title, True) for title in (_("Time"), _("Pause"), _("Before"), _("After")))
    rows = [
        [
            *(f"{pause.seconds:.3f} s", f"{1000 * pause.duration:.1f} ms"),
            *(size(pause.before_bytes), size(pause.after_bytes), _(_COLLECTIONS[pause.kind]), pause.cause),
        ]
        for pause in history.pauses
    ]
    return Table([*numbers, Column(_("Kind")), Column(_("Cause"))], rows)


def line_sections(history: History, blamed: Collection[str]) -> list[Section]:
    """None if no collection counted anything of the application's."""
    if not history.live_bytes:
        return []
    title = _("Live bytes by allocating line")
    least = _SMALLEST_DRAWN * max(map(max, history.live_bytes.values()))
    lines = [
        {"name": printable(without_packages(line)), "bytes": series, "isBlamed": line in blamed}
        for line, series in list(history.live_bytes.items())[:_LINES_DRAWN]
        if max(series) >= least or line in blamed
    ]
    data = {**_time_axis(history), "collections": [pause.seconds for pause in history.pauses], "lines": lines}
    rows = [[size(max(series)), size(series[-1]), line] for line, series in history.live_bytes.items()]
    table = Table([Column(_("Most"), True), Column(_("Last"), True), Column(_("Line"))], rows)
    words = _("Counted at each collection. A young one takes all of the old generation to be live.")
    parts: list[Part] = [Chart("lines", title, data), Paragraph(words), Folded(_("The lines as a table"), [table])]
    return [Section(title, parts, is_half=True)]
