"""Runs Java programs on jglass and on HotSpot, so that a test is one `.java` file and needs no expected output."""

import atexit
import difflib
import functools
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests import dependencies

CONFORMANCE = Path(__file__).with_name("conformance")
JGLASS = [sys.executable, "-m", "jglass", "run"]
TIME_LIMIT = 120  # seconds; a first run also builds the engine

# The ways to run one program, which must not change what it prints.
MODES = {
    "default": [],
    "interpreted": ["-Xint"],
    "compiled": ["-Xbatch", "-XX:CompileThreshold=200"],
    "stressed": ["--gc-every", "997", "--verify-heap"],
}

_SETTINGS_OF_THE_HOST = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "CLASSPATH")


class Outcome(NamedTuple):
    stdout: str
    status: int
    stderr: str


def run_command(command, *, environment=None, time_limit=TIME_LIMIT, cwd=None, stdin=""):
    inherited = {name: value for name, value in os.environ.items() if name not in _SETTINGS_OF_THE_HOST}
    result = subprocess.run(
        [str(word) for word in command],
        env=inherited | (environment or {}),
        cwd=cwd,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="backslashreplace",
        timeout=time_limit,
        check=False,
    )
    return Outcome(result.stdout, result.returncode, result.stderr)


def jglass_command(*arguments, version=17):
    return [*JGLASS, "--jdk", dependencies.jdk(version).home, *arguments]


def hotspot_command(*arguments, version=17):
    return [dependencies.jdk(version).home / "bin/java", "-XX:+UseSerialGC", *arguments]


def jglass(*arguments, version=17, **options):
    return run_command(jglass_command(*arguments, version=version), **options)


def hotspot(*arguments, version=17, **options):
    return run_command(hotspot_command(*arguments, version=version), **options)


@functools.cache
def _scratch():
    folder = tempfile.mkdtemp(prefix="jglass-classes-")
    atexit.register(shutil.rmtree, folder)
    return Path(folder)


@functools.cache
def compile_folder(folder, class_path=""):
    """The classes of all the `.java` files in `folder`, made by one run of JDK 17's javac for each process."""
    classes = _scratch() / hashlib.sha256(f"{folder}:{class_path}".encode()).hexdigest()[:16]
    options = [
        "-J-XX:TieredStopAtLevel=1",
        "-g",
        "-XDignore.symbol.file",
        "-encoding",
        "UTF-8",
        "-cp",
        class_path or classes,
        "-d",
        classes,
    ]
    options += {flag for file in programs(folder) for flag in _flags_of(file) if flag.startswith("--add-exports=")}
    outcome = run_command([dependencies.jdk(17).javac, *options, *sorted(folder.glob("*.java"))], time_limit=600)
    assert outcome.status == 0, outcome.stderr
    return classes


@functools.cache
def compile_libraries(folder):
    """A folder with a JNI library for each `.c` file in `folder`. As CMake does, it links them against `libjvm.so`."""
    libraries, home = Path(tempfile.mkdtemp(dir=_scratch())), dependencies.jdk(17).home
    options = ["-O1", "-shared", "-fPIC", "-pthread", "-I", home / "include", "-I", home / "include/linux"]
    for source in folder.glob("*.c"):
        target = libraries / f"lib{source.stem}.so"
        outcome = run_command(["cc", *options, "-o", target, source, "-L", home / "lib/server", "-ljvm"])
        assert outcome.status == 0, outcome.stderr
    return libraries


def programs(folder):
    """The programs in `folder`: the files whose first line is `// flags: ...`."""
    return [file for file in sorted(folder.glob("*.java")) if file.read_bytes().startswith(b"// flags:")]


def _flags_of(program):
    return shlex.split(program.read_text(encoding="utf-8").partition("\n")[0].removeprefix("// flags:"))


def launch_arguments(program, *overriding_flags, class_path=""):
    """`class_path` has the jars that the programs of its folder need."""
    classes = os.pathsep.join(filter(None, [str(compile_folder(program.parent, class_path)), class_path]))
    return [*_flags_of(program), *overriding_flags, "-cp", classes, program.stem]


@functools.cache
def expected(program, version=17):
    # Left on, hot code throws shared exceptions with no message or trace, and the answer depends on timing.
    return hotspot("-XX:-OmitStackTraceInFastThrow", *launch_arguments(program), version=version)


def assert_agrees(program, *flags, version=17):
    """Checks that jglass, given these further flags, has HotSpot's stdout and exit status."""
    wanted = expected(program, version)
    assert wanted.stdout, f"{program.name} prints nothing on HotSpot:\n{wanted.stderr}"
    actual = jglass(*flags, *launch_arguments(program), version=version)
    difference = difflib.unified_diff(
        wanted.stdout.splitlines(keepends=True), actual.stdout.splitlines(keepends=True), "HotSpot", "jglass", n=1
    )
    assert (actual.stdout, actual.status) == (wanted.stdout, wanted.status), (
        f"{program.name} exited {actual.status} (HotSpot {wanted.status})\n{''.join(difference)}\n{actual.stderr}"
    )
