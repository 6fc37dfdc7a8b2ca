"""Runs OpenJDK 17's own tests of `java.lang` and `java.util` on jglass, and those that fail on HotSpot as well.

Run it from the project's root: `python -m benchmarks.jdk_tests [--quick | --failures | --again | --report] [NAME ...]`.
The tests come from Debian's source package, at the first run. Classes, verdicts and the output of each failure are
kept in the tests' cache folder, so a run goes on where the last one stopped.
"""

import argparse
import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tests import dependencies, harness

CACHE = dependencies.FETCHED / "jdk-tests"
ROOT = CACHE / "test/jdk"
SUPPORT = Path(__file__).with_name("jdk_tests_support").resolve()
FOLDERS = ("java/lang", "java/util")
TIME_LIMIT, QUICK_TIME_LIMIT = 60, 4
MOST_THREADS = 2000
PASSED = "passed"

_NETWORK = re.compile(r"Socket|InetAddress|openConnection|java\.rmi|JMXServiceURL|URL\(\s*\"(https?|ftp):")
_ENDLESS_THREADS = ("java/lang/Thread/StartOOMTest",)
_TAG = re.compile(r"(?:^|\s)@([a-z]+)")


class Test(NamedTuple):
    name: str
    javac_arguments: list[str]
    runs: list[list[str]]  # each is the VM's options, `RunMain`, the class, and its arguments

    @property
    def folder(self) -> Path:
        return CACHE / "work" / self.name


class LeftOut(Exception):
    pass


def fetch() -> None:
    """With package lists of its own, so it needs neither root nor a `deb-src` line in the system's."""
    apt = CACHE / "apt"
    (apt / "lists/partial").mkdir(parents=True, exist_ok=True)
    for file in (Path("/etc/apt/sources.list"), *Path("/etc/apt/sources.list.d").glob("debian.*")):
        if file.exists():
            (apt / file.name).write_text(re.sub(r"(?m)^(Types: )?deb\b(?!-)", r"\1deb-src", file.read_text()))
    settings = {"State::Lists": apt / "lists", "Cache": apt, "Etc::SourceList": os.devnull, "Etc::SourceParts": apt}
    apt_get = ["apt-get", "-qq", *(f"-oDir::{name}={value}" for name, value in settings.items())]
    subprocess.run([*apt_get, "update"], check=True)
    subprocess.run([*apt_get, "source", "--download-only", "openjdk-17"], cwd=CACHE, check=True)
    members = [f"*/test/jdk/{folder}/*" for folder in FOLDERS]
    archive = max(CACHE.glob("openjdk-17_*.orig.tar.*"))
    subprocess.run(["tar", "xf", archive, "--strip-components=1", "--wildcards", *members], cwd=CACHE, check=True)


def read_test(file: Path, text: str) -> Test:
    """From jtreg's tags."""
    name = str(file.relative_to(ROOT).with_suffix(""))
    if _NETWORK.search(text):
        raise LeftOut("may use a network")
    if name in _ENDLESS_THREADS:
        raise LeftOut("starts endless threads")
    exports: list[str] = []
    opens: list[str] = []
    sources, runs = [str(file)], []
    for tag, rest in _tags(text):
        words = rest.split()
        if tag == "run" and words[0] in ("build", "compile"):
            tag, words = words[0], words[1:]
        if tag == "library":
            raise LeftOut("needs a test library")
        if tag == "ignore" or (tag == "requires" and "maxMemory" in rest):
            raise LeftOut("is marked as ignored, or as needing gigabytes")
        if tag == "modules":
            for package, _, how in (word.partition(":") for word in words if "/" in word):
                exports.append(f"--add-exports={package}=ALL-UNNAMED")
                opens += [f"--add-opens={package}=ALL-UNNAMED"] if "open" in how else []
        elif tag == "compile" and not rest.startswith("/"):
            sources += [str(file.parent / word) if word.endswith(".java") else word for word in words]
        elif tag == "build":
            named = (file.parent / f"{word.replace('.', '/')}.java" for word in words)
            sources += [str(source) for source in named if source.exists()]
        elif tag == "run":
            runs.append(_run_arguments(file, words))
        elif tag == "compile":
            raise LeftOut("has no plain main")
    if not re.search(r"void\s+main\s*\(", text):
        raise LeftOut("has no plain main")
    package = re.search(r"(?m)^package ([\w.]+);", text)
    runs = runs or [["RunMain", f"{package[1]}.{file.stem}" if package else file.stem]]
    return Test(name, [*exports, "-sourcepath", str(file.parent), *sources], [exports + opens + run for run in runs])


def _tags(text: str) -> list[tuple[str, str]]:
    tags: list[tuple[str, str]] = []
    for comment in re.findall(r"(?s)/\*(.*?)\*/", text):
        if re.search(r"@test\b", comment):
            parts = _TAG.split(re.sub(r"(?m)^\s*\*+", " ", comment))
            tags += zip(parts[1::2], parts[2::2], strict=True)
    return tags


def _run_arguments(file: Path, words: list[str]) -> list[str]:
    action, *settings = words[0].split("/")
    if action != "main":
        raise LeftOut("has no plain main")
    options = []
    for name, _, value in (setting.partition("=") for setting in settings):
        if name in ("policy", "java.security.policy"):
            options += ["-Djava.security.manager", f"-Djava.security.policy={file.parent / value.lstrip('=')}"]
        elif name not in ("othervm", "timeout"):
            raise LeftOut("has no plain main")
    words = [word.replace("${test.src}", str(file.parent)) for word in words[1:]]
    values = {index + 1 for index, word in enumerate(words) if re.fullmatch(r"--(add|limit|patch)-\w+|-cp", word)}
    main = next((index for index, word in enumerate(words) if word[0] != "-" and index not in values), None)
    if main is None:
        raise LeftOut("has no plain main")
    return [*options, *words[:main], "RunMain", *words[main:]]


def find_tests() -> tuple[list[Test], Counter[str]]:
    """In a fixed order that mixes the folders, so that a run that is cut short is a fair sample."""
    tests, left_out = [], Counter[str]()
    for file in (file for folder in FOLDERS for file in (ROOT / folder).rglob("*.java")):
        text = file.read_text(encoding="latin-1")
        try:
            if _tags(text):
                tests.append(read_test(file, text))
        except LeftOut as reason:
            left_out[str(reason)] += 1
    return sorted(tests, key=lambda test: hashlib.sha256(test.name.encode()).digest()), left_out


def verdict(test: Test, step: str) -> str | None:
    """The first line of what a step (`javac`, `hotspot` or `jglass`) left, or None if it has not run."""
    file = test.folder / f"{step}.txt"
    return file.read_text(errors="replace").partition("\n")[0] if file.exists() else None


def compiled(tests: list[Test]) -> Iterator[Test]:
    """Those that compile, each as soon as it has."""
    subprocess.run([dependencies.jdk().javac, "-d", CACHE / "support", *SUPPORT.glob("*.java")], check=True)
    command = harness.hotspot_command("-XX:TieredStopAtLevel=1", "-Xmx1g", "-cp", CACHE / "support", "CompileEach")
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True) as javac:
        assert javac.stdin and javac.stdout
        for test in tests:
            if not verdict(test, "javac"):
                (test.folder / "classes").mkdir(parents=True, exist_ok=True)
                options = ["-XDignore.symbol.file", "-proc:none", "-nowarn", "-d", test.folder / "classes"]
                print(*options, *test.javac_arguments, sep="\t", file=javac.stdin, flush=True)
                (test.folder / "javac.txt").write_text(PASSED if int(javac.stdout.readline()) == 0 else "failed")
            if verdict(test, "javac") == PASSED:
                yield test


def run(test: Test, step: str, quick: bool = False) -> None:
    launch = harness.jglass_command if step == "jglass" else harness.hotspot_command
    options, time_limit = (["-Xint"], QUICK_TIME_LIMIT) if quick else ([], TIME_LIMIT)
    started, result = _processor_time(), PASSED
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as output:
        classes, source = shutil.copytree(test.folder / "classes", f"{scratch}/classes"), (ROOT / test.name).parent
        properties = {"test.src": source, "test.src.path": source, "test.classes": classes, "test.class.path": classes}
        properties["test.jdk"] = dependencies.jdk().home
        places = ("user.home", "java.io.tmpdir", "java.util.prefs.userRoot", "java.util.prefs.systemRoot")
        properties |= dict.fromkeys(places, scratch)
        # On the boot class path, `RunMain` has every permission, as jtreg's own code has.
        common = ["-Xmx768m", f"-Xbootclasspath/a:{CACHE}/support", "-cp", f"{classes}:{source}"]
        common += [f"-D{name}={value}" for name, value in properties.items()]
        os.mkdir(folder := f"{scratch}/scratch")
        for arguments in test.runs:
            process = subprocess.Popen(
                launch(*options, *common, *arguments),
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                process_group=0,
            )
            if (result := _await(process, time_limit)) != PASSED:
                break
        output.seek(max(output.tell() - 8000, 0))
        text = "" if result == PASSED else output.read().decode(errors="replace")
    cost = " ".join([f"{_processor_time() - started:.1f} s of CPU", *options])
    (test.folder / f"{step}.txt").write_text(f"{result}\n{cost}\n{text}")


def _processor_time() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _await(process: subprocess.Popen[bytes], time_limit: float) -> str:
    """Time spent waiting for a processor does not count, so that a busy machine gives the same verdicts."""
    started = time.monotonic()
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                return f"exit status {process.returncode}" if process.wait(0.5) else PASSED
            with suppress(OSError):
                tasks = list(Path(f"/proc/{process.pid}/task").glob("*/schedstat"))
                if len(tasks) > MOST_THREADS:
                    return "too many threads"
                queued = max((int(task.read_text().split()[1]) for task in tasks), default=0) / 1e9
                if time.monotonic() - started - queued > time_limit:
                    return "out of time"
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def report(tests: list[Test], left_out: Counter[str]) -> None:
    judged = []
    for test in tests:
        if verdict(test, "javac") == "failed":
            left_out["does not compile alone"] += 1
        elif verdict(test, "hotspot") not in (None, PASSED):
            left_out["fails on HotSpot"] += 1
        elif PASSED in (verdict(test, "jglass"), verdict(test, "hotspot")):
            judged.append(test)
        else:
            left_out["has not been run yet"] += 1
    failures = sorted(test for test in judged if verdict(test, "jglass") != PASSED)
    for test in failures:
        print(f"{verdict(test, 'jglass')}: {test.name}")
    print(f"The output of a failure is in {CACHE}/work/NAME/jglass.txt. Left out:")
    for reason, count in left_out.most_common():
        print(f"{count:6}  {reason}")
    for folder in (*FOLDERS, ""):
        total, failed = (sum(test.name.startswith(folder) for test in each) for each in (judged, failures))
        share = f"{(total - failed) / total:.1%}" if total else "none run"
        print(f"{folder or 'In all'}: {total - failed} of {total} ({share})")
    quick = sum((test.folder / "jglass.txt").read_text().splitlines()[1].endswith("-Xint") for test in judged)
    print(f"{quick} of these verdicts are from --quick.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the tests whose names hold one of these")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--quick", action="store_true", help="a cheap first pass under -Xint, for --failures to finish")
    choice.add_argument("--failures", action="store_true", help="only run again those that failed on jglass")
    choice.add_argument("--again", action="store_true", help="forget jglass's verdicts, and keep HotSpot's")
    choice.add_argument("--report", action="store_true", help="run nothing")
    arguments = parser.parse_args()
    if not ROOT.exists():
        fetch()
    tests, left_out = find_tests()
    tests = [test for test in tests if any(name in test.name for name in arguments.names or [""])]
    if not arguments.report:
        if arguments.failures:
            due = [test for test in tests if verdict(test, "jglass") not in (None, PASSED)]
        else:
            due = [test for test in tests if arguments.again or not verdict(test, "jglass")]
        for test in compiled(due):
            if verdict(test, "hotspot") in (None, PASSED):
                run(test, "jglass", arguments.quick)
                print(f"{verdict(test, 'jglass')}: {test.name}", file=sys.stderr)
            if verdict(test, "jglass") != PASSED and not verdict(test, "hotspot") and not arguments.quick:
                run(test, "hotspot")
    report(tests, left_out)


if __name__ == "__main__":
    main()
