"""The analyser's commands: their JSON, their reports, and what becomes of text from a dump."""

import json
import re
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner

from jglass.cli.commands import jglass
from tests.hprof.dumps import DumpBuilder, shop

COMMANDS = [
    ["explain"],
    ["histogram", "--sort", "retained"],
    ["dominators"],
    ["path", "{target}"],
    ["object", "{target}"],
    ["threads"],
    ["loaders"],
    ["duplicates"],
    ["diff", "{dump}"],
    ["sql", "SELECT name FROM classes UNION ALL SELECT value FROM strings"],
]
HOSTILE = "<script>[bold]'); DROP TABLE x; --{{7*7}}\x1b[2J\u202e"


@pytest.fixture
def run(tmp_path):
    def run(*arguments, status=0):
        result = CliRunner().invoke(
            jglass, list(map(str, arguments)), env={"JGLASS_CACHE": str(tmp_path / "cache")}, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def dump(tmp_path):
    return shop().write(tmp_path / "shop.hprof")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *dict(attributes)}

    def handle_data(self, data):
        self.text += data


def test_the_shapes_that_scripts_rely_on(run, dump):
    explanation = json.loads(run("explain", dump, "--json").stdout)
    assert [explanation[key] for key in ("format", "area", "verdict")] == [1, "heap", "undetermined"]
    first = explanation["suspects"][0]
    assert (first["holder"], first["accumulates"], first["retained_bytes"]) == ("Shop.ORDERS", "Shop$Order", 109_216)
    assert [step["class"] for step in first["path"]] == ["class Shop", "java.lang.Object[]"]
    rows = json.loads(run("histogram", dump, "--json", "--top", 1).stdout)
    assert {"class": "Shop$Order", "objects": 100, "shallow_bytes": 2400, "retained_bytes": 108_800} in rows


def test_contents_appear_only_when_asked_for(run, dump, tmp_path):
    for report in (tmp_path / "report.html", tmp_path / "report.json"):
        assert "s3cret" not in run("explain", dump, "--report", report).output + report.read_text()
        assert "Shop.ORDERS" in report.read_text() and not report.stat().st_mode & 0o077
    assert "s3cret" in run("explain", dump, "--contents").stdout


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_text_from_a_dump_stays_text(run, command, tmp_path):
    builder = DumpBuilder()
    loader = builder.instance(builder.add_class(HOSTILE + "Loader"))
    hostile = builder.add_class(HOSTILE, loader=loader)
    target = builder.array([builder.instance(hostile) for _ in range(99)] + [builder.text(HOSTILE) for _ in range(2)])
    builder.add_thread(HOSTILE, [(HOSTILE, HOSTILE, 1)], [(0, target)])
    dump = builder.write(tmp_path / "hostile.hprof")
    values = {"{target}": hex(target), "{dump}": shop().write(tmp_path / "other.hprof")}
    arguments = [command[0], dump, *(values.get(word, word) for word in command[1:])]

    text = run(*arguments, "--report", tmp_path / "report.html").stdout
    page = Page(tmp_path / "report.html")
    for shown in (text, page.text):
        assert "<script>[bold]'); DROP TABLE x; --{{7*7}}\\x1b[2J\\u202e" in shown
        assert "\x1b" not in shown
    assert not page.tags & {"link", "src", "href"} and "<script>[bold]" not in (tmp_path / "report.html").read_text()
    as_json = run(*arguments, "--json").stdout
    assert json.loads(as_json) and json.dumps(HOSTILE)[1:-1] in as_json


def test_a_truncated_dump_warns_every_time(run, dump):
    dump.write_bytes(dump.read_bytes()[:50_000])
    for _ in range(2):
        result = run("histogram", dump, "--json")
        assert "truncated" in result.stderr and json.loads(result.stdout)


@pytest.mark.parametrize("command", COMMANDS[:-1], ids=lambda command: command[0])
def test_every_command_speaks_chinese_but_json_stays_english(run, dump, command):
    values = {"{target}": "Shop.ORDERS", "{dump}": dump}
    arguments = [command[0], dump, *(values.get(word, word) for word in command[1:])]
    chinese = run(*arguments, "--lang", "zh").stdout
    assert not chinese.isascii() and not re.search(r"\b(the|of|is|by|root|retains|more)\b", chinese)
    assert run(*arguments, "--lang", "zh", "--json").stdout == run(*arguments, "--json").stdout


def test_export_lists_its_files(run, dump, tmp_path):
    assert str(tmp_path / "out/objects.parquet") in json.loads(run("export", dump, tmp_path / "out", "--json").stdout)


def test_errors_and_narrow_encodings_keep_text_as_text(run, tmp_path):
    builder = DumpBuilder()
    builder.add_class("Café中", statics={"TEXT": builder.text("\x1b[2J" * 999)})
    dump = builder.write(tmp_path / "odd.hprof")
    assert "\x1b" not in run("sql", dump, "SELECT error(value) FROM strings", status=1).stderr
    narrow = CliRunner(charset="latin-1").invoke(
        jglass, ["explain", str(dump)], env={"JGLASS_CACHE": str(tmp_path / "cache")}
    )
    assert "Café\\u4e2d.TEXT" in narrow.stdout


def test_errors_are_messages(run, dump, tmp_path):
    assert "No such file" in run("explain", tmp_path / "absent.hprof", status=1).stderr
    assert "not a regular file" in run("explain", tmp_path, status=1).stderr
    assert ".html or .json" in run("explain", dump, "--report", tmp_path / "report.txt", status=2).stderr
    misnamed = dump.rename(tmp_path / "dump.json")
    assert "overwrite the dump" in run("explain", misnamed, "--report", misnamed, status=2).stderr
