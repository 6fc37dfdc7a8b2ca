"""English and Chinese, from one gettext catalogue.

Mark a text with `_("Held by {holder}").format(holder=...)`, and add its translation to `CATALOGUE`. A template does
the same after `translate_templates`. Placeholders are named, since Chinese orders them differently.
"""

import functools
import gettext
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from jglass.errors import JglassError

if TYPE_CHECKING:
    from jinja2 import Environment

LANGUAGES = ("en", "zh")
CATALOGUE = Path(__file__).parent / "locale" / "zh" / "LC_MESSAGES" / "jglass.po"

_chosen: str | None = None


def set_language(lang: str | None) -> None:
    """Speak `lang`, such as `zh` or `en_GB`, from now on. None follows the locale."""
    global _chosen
    if lang is not None and _language_of(lang) not in LANGUAGES:
        raise JglassError(f"jglass does not speak {lang!r}. Choose from: {', '.join(LANGUAGES)}.")
    _chosen = lang and _language_of(lang)


@contextmanager
def speaking(lang: str) -> Iterator[None]:
    global _chosen
    before, _chosen = _chosen, lang
    try:
        yield
    finally:
        _chosen = before


def language() -> str:
    """The one of `LANGUAGES` that texts are given in."""
    if _chosen:
        return _chosen
    variables = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # in gettext's order
    preferred = next(filter(None, map(os.environ.get, variables)), "").split(":")
    return next((name for name in map(_language_of, preferred) if name in LANGUAGES), "en")


def _(text: str) -> str:
    return _translations(language()).gettext(text)


def in_every_language(text: str) -> dict[str, str]:
    """For a page that lets its reader choose."""
    return {lang: _translations(lang).gettext(text) for lang in LANGUAGES}


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translations(language()).ngettext(singular, plural, count)


def N_(text: str) -> str:
    """Mark a text that is written down before the language is known. Pass it through `_` to show it."""
    return text


class _Phrase(str):
    template: str
    values: dict[str, object]


def phrase(template: str, **values: object) -> str:
    """English text for a result, which scripts may compare. `translated` gives it in the reader's language."""
    text = _Phrase(template.format(**values))
    text.template, text.values = template, values
    return text


def translated(text: str) -> str:
    """Any text that `phrase` did not make stays as it is."""
    return _(text.template).format(**text.values) if isinstance(text, _Phrase) else text


def translate_templates(environment: "Environment") -> None:
    """Give a Jinja environment `_`, `ngettext` and `{% trans %}`."""
    environment.add_extension("jinja2.ext.i18n")
    environment.policies["ext.i18n.trimmed"] = True
    environment.globals.update(gettext=_, ngettext=ngettext, language=language)


def _language_of(locale: str) -> str:
    return locale.lower().replace("-", "_").partition(".")[0].partition("_")[0]


@functools.cache
def _translations(lang: str) -> gettext.NullTranslations:
    if lang == "en":
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with CATALOGUE.open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
