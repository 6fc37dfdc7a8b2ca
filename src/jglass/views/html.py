"""Renders pages, each as one HTML file that needs no network. Their templates extend `templates/page.html`."""

import functools
from typing import Any

import jinja2

from jglass.language import translate_templates
from jglass.views.document import printable


def render_page(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("jglass.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    translate_templates(environment)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["printable"] = printable
    environment.filters["kind"] = lambda block: type(block).__name__.lower()
    return environment
