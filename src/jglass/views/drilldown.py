"""Words and tables for the answers of the analyser's drill-down commands."""

from collections.abc import Iterator
from decimal import Decimal

from jglass.analysis.results import (
    NO_FRAME,
    Difference,
    Dominator,
    Duplicates,
    Loaders,
    ObjectDetail,
    QueryResult,
    RootPath,
    ThreadInfo,
    Value,
)
from jglass.views.document import Block, Column, Heading, Line, Listing, Paragraph, Table, counted, size
from jglass.views.explanation import chain_listing

_LOCALS_SHOWN = 3
_SMALLEST_LOCAL = 1024
_CHAINS_SHOWN = 3


def dominator_blocks(tree: list[Dominator]) -> list[Block]:
    def lines(branches: list[Dominator], indent: int) -> Iterator[Line]:
        for each in branches:
            text = f"{size(each.retained_bytes)} ({each.share:.0%}) {each.class_name}"
            yield Line(text, f"{each.id}, {each.via}" if each.via else str(each.id), indent)
            yield from lines(each.children, indent + 1)
            if others := each.other_children.objects:
                yield Line(f"{size(each.other_children.bytes)} in {others:,} more", indent=indent + 1)

    return [Listing(list(lines(tree, 0))) if tree else Paragraph("It retains nothing but itself.")]


def path_blocks(found: RootPath) -> list[Block]:
    if not found.path:
        return [Paragraph("No GC root reaches this object: it is garbage.")]
    if found.holder is None:
        return [
            Paragraph(f"Nothing holds it strongly. Its reachability is {found.reachability}."),
            chain_listing(found.path),
        ]
    return [Paragraph(f"Held by {found.holder}."), chain_listing(found.path)]


def object_blocks(detail: ObjectDetail) -> list[Block]:
    facts = [f"Shallow {size(detail.shallow_bytes)}", f"retained {size(detail.retained_bytes)}"]
    facts.append(f"reachability {detail.reachability}")
    optional = {"length": detail.length, "dominated by": detail.dominator, "allocated at": detail.allocated_at}
    facts += [f"{words} {value}" for words, value in optional.items() if value is not None]
    blocks: list[Block] = [Heading(f"{detail.class_name} {detail.id}"), Paragraph(", ".join(facts) + ".")]
    if detail.text is not None:
        blocks.append(Paragraph(f'"{detail.text}"'))
    if detail.values:
        columns = [Column("Name"), Column("Type"), Column("Value"), Column("Retained", True)]
        blocks.append(Table(columns, [_value_row(value) for value in detail.values]))
    lines = [Line(each.class_name, f"{each.id}, {each.via}") for each in detail.referrers]
    return [*blocks, Heading(counted(detail.referrer_count, "referrer")), Listing(lines)]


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
        failed = ", and ran out of memory" if first.out_of_memory else ""
        blocks.append(Heading(f'"{first.name}" {first.id} retains {size(first.retained_bytes)}{failed}'))
        if more := first.same_stack.objects - 1:
            names = [f'"{each.name}"' for each in others[:5]] + ["..."] * (more > len(others[:5]))
            total = size(first.same_stack.bytes - first.retained_bytes)
            blocks.append(
                Paragraph(f"{counted(more, 'more thread')} with this stack, retaining {total}: {', '.join(names)}")
            )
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
    return blocks or [Paragraph("The dump has no threads.")]


def loader_blocks(found: Loaders) -> list[Block]:
    columns = [Column("Loader"), Column("Id"), *(Column(title, True) for title in ("Classes", "Objects", "Retained"))]
    rows = [
        [
            each.class_name,
            str(each.id or ""),
            f"{each.classes:,}",
            f"{each.objects:,}",
            size(each.retained_bytes),
            each.pinned_by or ("the JVM" if each.reachability == "strong" else f"nothing ({each.reachability})"),
        ]
        for each in found.loaders
    ]
    blocks: list[Block] = [Heading(counted(found.count, "class loader")), Table([*columns, Column("Pinned by")], rows)]
    pinned = {each.pinned_by: each for each in reversed(found.loaders) if each.pinned_by}
    for each in sorted(pinned.values(), key=lambda each: -each.retained_bytes)[:_CHAINS_SHOWN]:
        blocks += [Heading(f"How {each.pinned_by} pins {each.class_name}"), chain_listing(each.path)]
    if found.repeated_classes:
        repeated = [[f"{len(each.loaders):,}", each.class_name] for each in found.repeated_classes]
        blocks += [
            Heading("Classes loaded more than once"),
            Table([Column("Loaders", True), Column("Class")], repeated),
        ]
    return blocks


def duplicate_blocks(found: Duplicates) -> list[Block]:
    blocks: list[Block] = []
    columns = [Column("Wasted", True), Column("Copies", True), Column("Class"), Column("Example"), Column("Contents")]
    for key, title, wastes in (
        ("strings", "Equal strings", found.strings),
        ("arrays", "Equal arrays", found.arrays),
        ("empty_collections", "Empty collections", found.empty_collections),
    ):
        rows = [[size(w.wasted_bytes), f"{w.copies:,}", w.class_name, str(w.example), w.contents or ""] for w in wastes]
        blocks.append(Heading(f"{title} waste {size(found.wasted_bytes[key])}"))
        if rows:
            blocks.append(Table(columns, rows))
    return blocks


def difference_blocks(found: Difference) -> list[Block]:
    sentence = f"The live heap went from {size(found.live_bytes_before)} to {size(found.live_bytes_after)}."
    if found.holders and found.holders[0].growth_bytes > 0:
        sentence += f" {found.holders[0].holder} grew most, by {size(found.holders[0].growth_bytes)}."
    numbers = [Column("Growth", True), Column("Objects before", True), Column("Objects after", True)]
    holders = [
        [size(h.growth_bytes, True), f"{h.objects_before:,}", f"{h.objects_after:,}", h.holder, h.accumulates]
        for h in found.holders
    ]
    classes = [
        [size(c.growth_bytes, True), f"{c.objects_before:,}", f"{c.objects_after:,}", c.class_name]
        for c in found.classes
    ]
    return [
        Paragraph(sentence),
        Heading("By holder"),
        Table([*numbers, Column("Holder"), Column("Accumulates")], holders),
        Heading("By class"),
        Table([*numbers, Column("Class")], classes),
    ]


def query_blocks(result: QueryResult, limit: int) -> list[Block]:
    rows = result.rows[:limit]
    columns = [
        Column(name, any(type(row[at]) in (int, float, Decimal) for row in rows))
        for at, name in enumerate(result.columns)
    ]
    table = Table(columns, [["NULL" if cell is None else str(cell) for cell in row] for row in rows])
    return [table, *left_out(len(result.rows), limit)]


def left_out(rows: int, limit: int) -> list[Block]:
    return [Paragraph(f"{counted(rows - limit, 'more row')}; --top shows more.")] if rows > limit else []
