"""Unmodified programs and libraries give HotSpot's results."""

import os
import re
import shutil
import sys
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
    "modules": (0, ["Modules"]),
}
ON_NEWER_LIBRARIES = [("junit-guava", 21), ("cglib", 25), ("http", 25)]


def run_on_both(tmp_path, *arguments, version=17):
    """HotSpot's outcome and then jglass's. Each has a working folder of its name."""
    for run in (harness.hotspot, harness.jglass):
        (folder := tmp_path / run.__name__).mkdir()
        yield run(*arguments, cwd=folder, version=version)


def untimed(stdout):
    return re.sub(r"(?m)^Time: .*", "", stdout)


@pytest.mark.parametrize(("name", "version"), [*((name, 17) for name in PROGRAMS), *ON_NEWER_LIBRARIES])
def test_prints_what_hotspot_prints(name, version, tmp_path):
    status, arguments = PROGRAMS[name]
    jars = dependencies.class_path(*LIBRARIES)
    class_path = f"{harness.compile_folder(SOURCES, jars)}{os.pathsep}{jars}"
    wanted, actual = run_on_both(tmp_path, "-cp", class_path, *arguments, version=version)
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


def test_maven_runs_a_projects_tests_on_jglass(tmp_path):
    project = shutil.copytree(SOURCES / "maven", tmp_path / "project")
    java_home = [sys.executable, "-m", "jglass", "java-home", tmp_path / "home", "--jdk", dependencies.jdk().home]
    java = harness.run_command(java_home).stdout.strip()
    outcome = harness.hotspot("-XX:TieredStopAtLevel=1", *dependencies.maven(), "test", f"-Djvm={java}", cwd=project)
    assert outcome.status == 0, outcome.stdout
    assert "Tests run: 3, Failures: 0, Errors: 0, Skipped: 0" in outcome.stdout
