"""Unmodified programs and libraries give HotSpot's results."""

import os
import re
from pathlib import Path

import pytest

from tests import dependencies, harness

SOURCES = Path(__file__).with_name("real_programs")
LIBRARIES = ("rhino", "h2", "junit", "guava", "jackson", "cglib")
RHINO = "org.mozilla.javascript.tools.shell.Main"
PROGRAMS = {
    "rhino-compiling": (0, [RHINO, "-opt", "9", SOURCES / "script.js"]),
    "rhino-interpreting": (0, [RHINO, "-opt", "-1", SOURCES / "script.js"]),
    "h2": (0, ["Database"]),
    "junit-guava": (1, ["org.junit.runner.JUnitCore", "GuavaChecks"]),
    "jackson": (0, ["Json"]),
    "cglib": (0, ["--add-opens", "java.base/java.lang=ALL-UNNAMED", "Intercepted"]),
    "http": (0, ["Http"]),
}


def run_on_both(tmp_path, *arguments):
    """HotSpot's outcome and then jglass's. Each has a working folder of its name."""
    for run in (harness.hotspot, harness.jglass):
        (folder := tmp_path / run.__name__).mkdir()
        yield run(*arguments, cwd=folder)


def untimed(stdout):
    return re.sub(r"(?m)^Time: .*", "", stdout)


@pytest.mark.parametrize("name", PROGRAMS)
def test_prints_what_hotspot_prints(name, tmp_path):
    status, arguments = PROGRAMS[name]
    jars = dependencies.class_path(*LIBRARIES)
    class_path = f"{harness.compile_folder(SOURCES, jars)}{os.pathsep}{jars}"
    wanted, actual = run_on_both(tmp_path, "-cp", class_path, *arguments)
    assert wanted.stdout and wanted.status == status, wanted.stderr
    assert (untimed(actual.stdout), actual.status) == (untimed(wanted.stdout), status), actual.stderr


def test_javac_writes_identical_class_files(tmp_path):
    sources = [*sorted(SOURCES.glob("*.java")), harness.CONFORMANCE / "ModernLanguage.java"]
    options = ["-g", "-proc:none", "-encoding", "UTF-8", "-cp", dependencies.class_path(*LIBRARIES), "-d", "."]
    for outcome in run_on_both(tmp_path, "-m", "jdk.compiler/com.sun.tools.javac.Main", *options, *sources):
        assert outcome.status == 0, outcome.stderr
    wanted, actual = (
        {file.name: file.read_bytes() for file in (tmp_path / vm).iterdir()} for vm in ("hotspot", "jglass")
    )
    assert len(wanted) > len(sources)
    assert actual == wanted
