"""The docs' `sh` blocks are run, and their links are followed."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from tests import dependencies
from tests.harness import hotspot, run_command

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def commands_of(page):
    """A line that starts with a space continues the one before. `scripts/test` is what runs this test."""
    blocks = re.findall(r"(?ms)^```sh\n(.*?)^```", page.read_text(encoding="utf-8"))
    commands = [command.strip() for block in blocks for command in re.findall(r"(?m)^\S.*(?:\n +.*)*", block)]
    return [command.removeprefix("scripts/") for command in commands if not command.startswith("scripts/test")]


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    path = tmp_path_factory.mktemp("docs") / "app.hprof"
    hotspot("-Xmx32m", "-XX:+HeapDumpOnOutOfMemoryError", f"-XX:HeapDumpPath={path}", ROOT / "examples/Shop.java")
    return path


@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page)], ids=name_of)
def test_the_commands_work(page, dump, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / dump.name).symlink_to(dump)
    prelude = 'jglass() { "$PYTHON" -m jglass "$@"; }; set -o pipefail\n'
    environment = {"PYTHON": sys.executable, "JAVA_HOME": str(dependencies.jdk().home)}
    for command in commands_of(page):
        outcome = run_command(["bash", "-c", prelude + command], cwd=tmp_path, environment=environment)
        stated = re.search(r"# exits (\d+)", command)
        assert outcome.status == (int(stated[1]) if stated else 0), f"{command}\n{outcome.stderr}"
        assert "Traceback" not in outcome.stderr


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^ *```.*?^ *```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{path}#{anchor}")
    assert not broken


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
