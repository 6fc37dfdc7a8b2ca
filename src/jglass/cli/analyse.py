"""The commands that analyse heap dumps."""

from __future__ import annotations

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from jglass.analysis.results import Grouping
from jglass.cli.answers import Answer, analyser_command, source_path_option, top_option
from jglass.views import drilldown
from jglass.views.difference import difference_blocks
from jglass.views.document import Paragraph
from jglass.views.explanation import explanation_blocks, histogram_table

if TYPE_CHECKING:
    from jglass.analysis.heap import Heap
    from jglass.views.report.page import Section


@analyser_command("explain", example="app.hprof --report app.html")
@top_option(10)
@click.option("--contents", is_flag=True, help="Show the contents of a few elements. They may be secret.")
@source_path_option
def explain(heap: Heap, top: int, contents: bool, source_folders: list[Path]) -> Answer:
    """Say what filled the heap, and which field holds it."""
    explanation = heap.explain(top, contents=contents)
    retained = cache(heap.retained_map)

    def sections() -> list[Section]:
        from jglass.views.report.dumps import explanation_sections

        return explanation_sections(explanation, retained(), source_folders)

    return Answer(explanation, explanation_blocks, sections)


@analyser_command("histogram", example="app.hprof --by package --sort retained")
@click.option("--by", type=click.Choice(get_args(Grouping)), default="class", show_default=True)
@click.option("--sort", type=click.Choice(["shallow", "retained", "objects"]), default="shallow", show_default=True)
@top_option(25)
def histogram(heap: Heap, by: Grouping, sort: str, top: int) -> Answer:
    """Count objects and bytes by class, package or loader.

    JSON has every row, whatever --top says.
    """
    rows = heap.histogram(by)
    rows.sort(key=lambda row: -getattr(row, sort if sort == "objects" else f"{sort}_bytes"))
    return Answer(rows, lambda rows: [histogram_table(rows[:top], by), *drilldown.left_out(len(rows), top)])


@analyser_command("dominators", example="app.hprof Shop.CACHE")
@click.argument("target", required=False)
@click.option("--depth", type=click.IntRange(1, 100), default=3, show_default=True, help="How many levels to open.")
@top_option(10)
def dominators(heap: Heap, target: str | None, depth: int, top: int) -> Answer:
    """Show the objects that retain most, as a tree.

    With TARGET (an id such as 0x7f3a10, Class.staticField, or a class's name), show what that object retains.
    """
    tree = heap.dominators(heap.find(target) if target else None, depth=depth, limit=top)
    return Answer(tree, drilldown.dominator_blocks)


@analyser_command("path", example="app.hprof com.shop.Order")
@click.argument("target")
@click.option("--unfold", is_flag=True, help="Show every object, with collections' internals.")
def path(heap: Heap, target: str, unfold: bool) -> Answer:
    """Show the chain from a GC root to an object.

    TARGET is an id such as 0x7f3a10, Class.staticField, or a class's name, for its largest instance.
    """
    found = heap.path(heap.find(target), fold=not unfold)
    return Answer(found, drilldown.path_blocks)


@analyser_command("object", example="app.hprof 0x7f3a10")
@click.argument("target")
@top_option(20)
def object_(heap: Heap, target: str, top: int) -> Answer:
    """Show an object's fields, contents and referrers.

    TARGET is an id such as 0x7f3a10, Class.staticField, a class's name, for its largest instance, or "class NAME".
    """
    detail = heap.object(heap.find(target), top)
    return Answer(detail, drilldown.object_blocks)


@analyser_command("threads", example="app.hprof")
@top_option(100)
def threads(heap: Heap, top: int) -> Answer:
    """Show the threads' stacks, and what their locals retain.

    Threads with the same stack are shown once. JSON lists --top of them.
    """
    found = heap.threads(top)
    return Answer(found, drilldown.thread_blocks)


@analyser_command("loaders", example="app.hprof")
@top_option(20)
def loaders(heap: Heap, top: int) -> Answer:
    """Show what pins each class loader, and classes loaded twice."""
    found = heap.loaders(top)
    return Answer(found, drilldown.loader_blocks)


@analyser_command("duplicates", example="app.hprof --top 30")
@top_option(10)
def duplicates(heap: Heap, top: int) -> Answer:
    """Find equal strings, equal arrays and empty collections."""
    found = heap.duplicates(top)
    return Answer(found, drilldown.duplicate_blocks)


@analyser_command("diff", example="monday.hprof tuesday.hprof", dumps=("before", "after"))
@top_option(10)
@source_path_option
def diff(before: Heap, after: Heap, top: int, source_folders: list[Path]) -> Answer:
    """Find the holder that grew between two dumps."""
    found = before.diff(after, top)
    retained = cache(after.retained_map)

    def sections() -> list[Section]:
        from jglass.views.report.dumps import difference_sections

        return difference_sections(found, retained(), source_folders)

    return Answer(found, difference_blocks, sections)


@analyser_command("sql", example='app.hprof "DESCRIBE objects"')
@click.argument("query")
@top_option(100)
def sql(heap: Heap, query: str, top: int) -> Answer:
    """Query a dump in DuckDB's SQL.

    The tables are classes, objects, fields, refs, roots, threads, frames and strings; "DESCRIBE objects" lists a
    table's columns. JSON has every row, whatever --top says.
    """
    result = heap.sql(query)
    return Answer(result, partial(drilldown.query_blocks, limit=top))


@analyser_command("export", example="app.hprof tables/")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--contents", is_flag=True, help="Also write the values of fields and strings. They may be secret.")
def export(heap: Heap, folder: Path, contents: bool) -> Answer:
    """Write a dump's tables as Parquet files."""
    files = heap.export(folder, contents=contents)
    return Answer(files, lambda files: [Paragraph(str(file)) for file in files])
