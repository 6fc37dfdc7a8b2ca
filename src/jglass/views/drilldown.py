"""Words and tables for the answers of the analyser's drill-down commands."""

from collections.abc import Iterator
from decimal import Decimal

from jglass.analysis.results import (
    NO_FRAME,
    Dominator,
    Duplicates,
    Loaders,
    ObjectDetail,
    QueryResult,
    RootPath,
    ThreadInfo,
    Value,
)
from jglass.language import N_, _, ngettext, translated
from jglass.views.document import Block, Column, Heading, Line, Listing, Paragraph, Table, size
from jglass.views.explanation import chain_listing, listed

_LOCALS_SHOWN = 3
_SMALLEST_LOCAL = 1024
_CHAINS_SHOWN = 3
_REACHABILITY = {
    "strong": N_("strongly reachable"),
    "soft": N_("softly reachable"),
    "weak": N_("weakly reachable"),
    "finalizer": N_("waiting to be finalized"),
    "phantom": N_("phantom-reachable"),
    "garbage": N_("garbage"),
}


def dominator_blocks(tree: list[Dominator]) -> list[Block]:
    def lines(branches: list[Dominator], indent: int) -> Iterator[Line]:
        for each in branches:
            text = f"{size(each.retained_bytes)} ({each.share:.0%}) {each.class_name}"
            yield Line(text, f"{each.id}, {translated(each.via)}" if each.via else str(each.id), indent)
            yield from lines(each.children, indent + 1)
            if others := each.other_children.objects:
                rest = _("{size} in {count:,} more").format(size=size(each.other_children.bytes), count=others)
                yield Line(rest, indent=indent + 1)

    return [Listing(list(lines(tree, 0))) if tree else Paragraph(_("It retains nothing but itself."))]


def path_blocks(found: RootPath) -> list[Block]:
    if not found.path:
        return [Paragraph(_("No GC root reaches this object: it is garbage."))]
    if found.holder is None:
        words = _("Nothing holds it strongly: it is {reachable}.").format(
            reachable=_(_REACHABILITY[found.reachability])
        )
    else:
        words = _("Held by {holder}.").format(holder=found.holder)
    return [Paragraph(words), chain_listing(found.path)]


def object_blocks(detail: ObjectDetail) -> list[Block]:
    facts = {
        _("Shallow {value}"): size(detail.shallow_bytes),
        _("retained {value}"): size(detail.retained_bytes),
        "{value}": _(_REACHABILITY[detail.reachability]),
        _("length {value}"): detail.length,
        _("dominated by {value}"): detail.dominator,
        _("allocated at {value}"): detail.allocated_at,
    }
    known = listed([words.format(value=value) for words, value in facts.items() if value is not None])
    blocks: list[Block] = [Heading(f"{detail.class_name} {detail.id}"), Paragraph(known)]
    if detail.text is not None:
        blocks.append(Paragraph(f'"{detail.text}"'))
    if detail.values:
        columns = [Column(_("Name")), Column(_("Type")), Column(_("Value")), Column(_("Retained"), True)]
        blocks.append(Table(columns, [_value_row(value) for value in detail.values]))
    lines = [Line(each.class_name, f"{each.id}, {translated(each.via)}") for each in detail.referrers]
    title = ngettext("{count:,} referrer", "{count:,} referrers", detail.referrer_count)
    return [*blocks, Heading(title.format(count=detail.referrer_count)), Listing(lines)]


def _value_row(value: Value) -> list[str]:
    shown = "" if value.value is None else str(value.value).lower()
    if value.text is not None:
        shown += f' "{value.text}"'
    return [value.name, value.type, shown, "" if value.retained_bytes is None else size(value.retained_bytes)]


def thread_blocks(threads: list[ThreadInfo]) -> list[Block]:
    """Threads with the same stack are shown once, by the one that retains most."""
    alike: dict[tuple[str, ...], list[ThreadInfo]] = {}
    for thread in threads:
        alike.setdefault(tuple(frame.frame for frame in thread.frames if frame.frame != NO_FRAME), []).append(thread)
    blocks: list[Block] = []
    for first, *others in alike.values():
        title = (
            _("{thread} retains {size}, and ran out of memory") if first.out_of_memory else _("{thread} retains {size}")
        )
        blocks.append(Heading(title.format(thread=f'"{first.name}" {first.id}', size=size(first.retained_bytes))))
        if more := first.same_stack.objects - 1:
            names = [f'"{each.name}"' for each in others[:5]] + ["..."] * (more > len(others[:5]))
            total = size(first.same_stack.bytes - first.retained_bytes)
            words = ngettext(
                "{count:,} more thread with this stack, retaining {size}: {names}",
                "{count:,} more threads with this stack, retaining {size}: {names}",
                more,
            )
            blocks.append(Paragraph(words.format(count=more, size=total, names=listed(names))))
        lines = []
        for frame in first.frames:
            lines.append(Line(f"at {frame.frame}"))
            lines += [
                Line(f"{size(local.retained_bytes)} {local.class_name}", str(local.id), 2)
                for local in frame.locals[:_LOCALS_SHOWN]
                if local.retained_bytes >= _SMALLEST_LOCAL and local.id != first.id
            ]
        if lines:
            blocks.append(Listing(lines))
    return blocks or [Paragraph(_("The dump has no threads."))]


def loader_blocks(found: Loaders) -> list[Block]:
    columns = [Column(_("Loader")), Column(_("Id"))]
    columns += [Column(title, True) for title in (_("Classes"), _("Objects"), _("Retained"))]
    rows = [
        [
            each.class_name,
            str(each.id or ""),
            f"{each.classes:,}",
            f"{each.objects:,}",
            size(each.retained_bytes),
            each.pinned_by or _unpinned(each.reachability),
        ]
        for each in found.loaders
    ]
    title = ngettext("{count:,} class loader", "{count:,} class loaders", found.count).format(count=found.count)
    blocks: list[Block] = [Heading(title), Table([*columns, Column(_("Pinned by"))], rows)]
    pinned = {each.pinned_by: each for each in reversed(found.loaders) if each.pinned_by}
    for each in sorted(pinned.values(), key=lambda each: -each.retained_bytes)[:_CHAINS_SHOWN]:
        title = _("How {holder} pins {loader}").format(holder=each.pinned_by, loader=each.class_name)
        blocks += [Heading(title), chain_listing(each.path)]
    if found.repeated_classes:
        repeated = [[f"{len(each.loaders):,}", each.class_name] for each in found.repeated_classes]
        blocks += [
            Heading(_("Classes loaded more than once")),
            Table([Column(_("Loaders"), True), Column(_("Class"))], repeated),
        ]
    return blocks


def _unpinned(reachability: str) -> str:
    if reachability == "strong":
        return _("the JVM")
    return _("nothing ({reachable})").format(reachable=_(_REACHABILITY[reachability]))


def duplicate_blocks(found: Duplicates) -> list[Block]:
    blocks: list[Block] = []
    columns = [
        Column(_("Wasted"), True),
        Column(_("Copies"), True),
        *map(Column, (_("Class"), _("Example"), _("Contents"))),
    ]
    for key, title, wastes in (
        ("strings", _("Equal strings waste {size}"), found.strings),
        ("arrays", _("Equal arrays waste {size}"), found.arrays),
        ("empty_collections", _("Empty collections waste {size}"), found.empty_collections),
    ):
        rows = [[size(w.wasted_bytes), f"{w.copies:,}", w.class_name, str(w.example), w.contents or ""] for w in wastes]
        blocks.append(Heading(title.format(size=size(found.wasted_bytes[key]))))
        if rows:
            blocks.append(Table(columns, rows))
    return blocks


def query_blocks(result: QueryResult, limit: int) -> list[Block]:
    rows = result.rows[:limit]
    columns = [
        Column(name, any(type(row[at]) in (int, float, Decimal) for row in rows))
        for at, name in enumerate(result.columns)
    ]
    table = Table(columns, [["NULL" if cell is None else str(cell) for cell in row] for row in rows])
    return [table, *left_out(len(result.rows), limit)]


def left_out(rows: int, limit: int) -> list[Block]:
    words = ngettext("{count:,} more row; --top shows more.", "{count:,} more rows; --top shows more.", rows - limit)
    return [Paragraph(words.format(count=rows - limit))] if rows > limit else []
