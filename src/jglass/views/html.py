"""Renders a document as one HTML file that needs no network."""

import jinja2

from jglass.views.document import Document, printable


def render_html(document: Document) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("jglass.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["printable"] = printable
    environment.filters["kind"] = lambda block: type(block).__name__.lower()
    return environment.get_template("report.html").render(document=document)
