import re
from pathlib import Path

import jinja2
import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

import jglass
from jglass.errors import JglassError
from jglass.language import CATALOGUE, _, language, ngettext, set_language, translate_templates

PLACEHOLDER = re.compile(r"\{\w*(?:[.!:\[][^{}]*)?\}|%\(\w+\)[sd]")


@pytest.fixture(autouse=True)
def plain_locale(monkeypatch):
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(variable, raising=False)
    yield
    set_language(None)


def marked_texts():
    methods = [("**.py", "python"), ("**/templates/**.html", "jinja2.ext:babel_extract")]
    options = {"**/templates/**.html": {"trimmed": "true", "silent": "false"}}
    for file, line, text, *_rest in extract_from_dir(Path(jglass.__file__).parent, methods, options):
        yield f"{file}:{line}", text


def test_every_marked_text_has_a_translation_with_the_same_placeholders():
    with CATALOGUE.open("rb") as source:
        catalogue = read_po(source, abort_invalid=True)
    faults = []
    for place, text in marked_texts():
        entry = catalogue.get(text)
        english = text[-1] if isinstance(text, tuple) else text
        chinese = entry and (entry.string[0] if entry.pluralizable else entry.string)
        if not chinese or entry.pluralizable != isinstance(text, tuple):
            faults.append(f"{place}: no translation of {text!r}")
        elif set(PLACEHOLDER.findall(english)) != set(PLACEHOLDER.findall(chinese)):
            faults.append(f"{place}: {chinese!r} lacks the placeholders of {english!r}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, "en"),
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "fr:zh_TW:en"}, "zh"),
    ],
)
def test_the_locale_decides_unless_a_language_is_chosen(monkeypatch, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert language() == expected
    set_language("en")
    assert _("Java heap") == "Java heap"
    set_language("zh-CN")
    assert _("Java heap") == "Java 堆"


def test_a_text_without_translation_stays_english():
    set_language("zh")
    assert ngettext("one moon", "moons", 2) == "moons"


def test_an_unknown_language_is_refused():
    with pytest.raises(JglassError, match="en, zh"):
        set_language("tlh")


def test_templates_are_translated_and_values_stay_escaped():
    environment = jinja2.Environment(autoescape=True)
    translate_templates(environment)
    set_language("zh")
    page = environment.from_string(
        '{% trans %}Java heap{% endtrans %} {{ _("<{x}>").format(x=name) }} {{ language() }}'
    )
    assert page.render(name="<b>") == "Java 堆 &lt;&lt;b&gt;&gt; zh"
