"""Renders a document in the terminal. Everything goes through `Text`, so nothing in it is taken for markup."""

import io

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from jglass.views.document import Document, Heading, Listing, Paragraph, Table, printable

_PIPE_WIDTH = 10_000


def print_document(document: Document, *, stderr: bool = False) -> None:
    console = Console(stderr=stderr, highlight=False)
    if isinstance(console.file, io.TextIOWrapper):
        console.file.reconfigure(errors="backslashreplace")
    if not console.is_terminal:
        console.width = _PIPE_WIDTH  # a name broken across lines could not be searched for
    for position, block in enumerate(document.blocks):
        match block:
            case Heading(text):
                console.print(Text("\n" * bool(position) + printable(text), "bold"))
            case Paragraph(text):
                console.print(Text(printable(text)))
            case Listing(lines):
                rows = (
                    Text.assemble("  " * (line.indent + 1), printable(line.text), (_note(line.note), "dim"))
                    for line in lines
                )
                console.print(Text("\n").join(rows), soft_wrap=True)
            case Table():
                console.print(_table(block))


def _note(text: str) -> str:
    return f"  {printable(text)}" if text else ""


def _table(block: Table) -> RichTable:
    table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in block.columns:
        title = Text(printable(column.title))
        table.add_column(title, justify="right" if column.numeric else "left", no_wrap=column.numeric, overflow="fold")
    for row in block.rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table
