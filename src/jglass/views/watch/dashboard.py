"""Lays out one reading. Everything goes through `Text`, so no name is taken for markup."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice, repeat
from typing import Literal

from rich.console import Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from jglass.gc.events import Collection, Kind, heap_usage
from jglass.language import N_, _
from jglass.views.document import printable
from jglass.vm.readings import Gauge, Reading

_WIDE = 150
"""From this many columns on, all the parts stand side by side."""
_ROWS = 8
_NEARLY_FULL = 0.9
_LEAST_RATE = 100
"""In bytes a second. Less would read as nothing."""
_OLDEST = 15
_LEVELS = "▁▂▃▄▅▆▇█"
_YOUNG = ("eden", "from", "to")
_HEAP = (*_YOUNG, "old")
_AREAS = {
    "eden": (N_("Eden"), "green"),
    "from": (N_("From"), "cyan"),
    "to": (N_("To"), "cyan"),
    "old": (N_("Old"), "yellow"),
    "method-area": (N_("Method area"), "magenta"),
    "code-cache": (N_("Code cache"), "magenta"),
    "direct": (N_("Direct"), "blue"),
}


def dashboard(reading: Reading, width: int) -> RenderableType:
    """Its height depends only on `width`."""
    progress = _("{seconds:.1f} s · {classes:,} classes").format(seconds=reading.uptime, classes=reading.class_count)
    title = Text.assemble(("jglass ", "bold blue"), (printable(reading.program), "bold"), " ", progress)
    if width >= _WIDE:
        grid = _grid(9, 7, 10, 7)
        collections = Group(_collections(reading, _ROWS - 4), _ages(reading))
        grid.add_row(_areas(reading), _stacks(reading, _ROWS - 1), collections, _lines(reading, _ROWS - 1))
    else:
        grid = _grid(3, 2)
        grid.add_row(_areas(reading), Group(_stacks(reading, _ROWS - 4), _ages(reading)))
        grid.add_row(_collections(reading, 4), _lines(reading, 4))
    return Group(Rule(title, align="left", style="dim"), grid)


def _grid(*ratios: int) -> Table:
    return Table.grid(*(Column(ratio=ratio) for ratio in ratios), padding=(0, 2), expand=True)


def _rows(columns: Sequence[Column], rows: Iterable[Sequence[RenderableType]], count: int) -> Table:
    table = Table.grid(*columns, padding=(0, 1), expand=True)
    for row in islice(chain(rows, repeat([" "])), count):
        table.add_row(*row)
    return table


def _column(justify: Literal["left", "right"] = "left", width: int | None = None, ratio: int | None = None) -> Column:
    return Column(justify=justify, width=width, ratio=ratio, no_wrap=True)


def _heading(title: str, detail: str) -> Text:
    return Text.assemble((title, "bold"), " ", (detail, "dim"), no_wrap=True, overflow="ellipsis")


def _size(count: int) -> str:
    """In at most five characters, and in the units of -Xmx."""
    scale, unit = next(((1 << bits, unit) for bits, unit in ((30, "G"), (20, "M")) if count >= 1 << bits), (1024, "K"))
    return f"{count / scale:.{1 if count and count < 99.9 * scale else 0}f}{unit}"


def _gauge(gauge: Gauge, colour: str, warns: bool = True) -> tuple[ProgressBar, Text]:
    style = "red" if warns and gauge.limit and gauge.used > _NEARLY_FULL * gauge.limit else colour
    bar = ProgressBar(gauge.capacity or 1, gauge.used, complete_style=style, finished_style=style, style="bright_black")
    return bar, Text.assemble(_size(gauge.used), (f"/{_size(gauge.capacity):<5}", "dim"))


def _areas(reading: Reading) -> RenderableType:
    rows = []
    for key, (label, colour) in _AREAS.items():
        gauge = reading.areas[key]
        if key not in _HEAP and gauge.limit is not None:  # These take memory as they need it.
            gauge = gauge._replace(capacity=gauge.limit)
        limit = "≤∞" if gauge.limit is None else f"≤{_size(gauge.limit)}" if gauge.limit > gauge.capacity else ""
        is_young = key in _YOUNG  # They are meant to fill.
        rows.append((Text(_(label), colour), *_gauge(gauge, colour, not is_young), Text(limit, "dim")))
    pool = (Text(_("String pool"), "magenta"), Text(_("{count:,} strings").format(count=reading.string_count)))
    return Group(
        _rows((_column(width=12), _column(ratio=1), _column("right", 11), _column()), rows, len(rows)),
        _rows((_column(width=12), _column(ratio=1)), [pool], 1),
    )


def _stacks(reading: Reading, count: int) -> RenderableType:
    rows = [(Text(printable(stack.name)), *_gauge(stack, "blue")) for stack in reading.deepest_stacks]
    return Group(
        _heading(_("Stacks"), _("threads: {count:,}").format(count=reading.thread_count)),
        _rows((_column(ratio=3), _column(ratio=2), _column("right", 11)), rows, count),
    )


def _ages(reading: Reading) -> RenderableType:
    sizes = [*reading.bytes_by_age[1:], *repeat(0, _OLDEST)][:_OLDEST]
    marks = (_LEVELS[size * (len(_LEVELS) - 1) // max(sizes)] * 2 if size else "  " for size in sizes)
    axis = "".join(f"{age:<4}" for age in range(1, _OLDEST + 1, 2)).rstrip()
    return Group(
        _heading(_("Ages"), _("promoted at {age}").format(age=reading.tenuring_threshold)),
        Text("".join(marks), "cyan", no_wrap=True, overflow="crop"),
        Text(axis, "dim", no_wrap=True, overflow="crop"),
    )


def _collections(reading: Reading, count: int) -> RenderableType:
    totals = _("{young:,} young, {full:,} full, {share:.0%} paused").format(
        young=reading.young_count, full=reading.full_count, share=reading.paused_seconds / reading.uptime
    )
    columns = (_column("right"), _column(), _column(width=11), _column("right"), _column(ratio=1))
    return Group(
        _heading(_("Collections"), totals), _rows(columns, map(_collection, reading.collections[-count:]), count)
    )


def _collection(collection: Collection) -> tuple[Text, ...]:
    before, after = heap_usage(collection.before).used, heap_usage(collection.after).used
    return (
        Text(str(collection.id), "dim"),
        Text(_("Young"), "green") if collection.kind is Kind.YOUNG else Text(_("Full"), "bold yellow"),
        Text(f"{_size(before):>5}→{_size(after):<5}"),
        Text(f"{1000 * collection.duration:.1f} ms"),
        Text(collection.cause, "dim"),
    )


def _lines(reading: Reading, count: int) -> RenderableType:
    rows = [
        (
            Text(_size(line.total) if reading.is_last else f"{_size(line.per_second)}/s", "green"),
            Text(printable(line.place)) if line.place else Text(_("the JDK itself"), "dim"),
        )
        for line in reading.busiest_lines
        if reading.is_last or line.per_second >= _LEAST_RATE
    ]
    return Group(
        _heading(_("Allocating lines"), _("estimated")), _rows((_column("right"), _column(ratio=1)), rows, count)
    )
