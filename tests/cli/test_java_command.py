"""The launcher, with `java` itself as the oracle wherever it has an answer."""

import re
import sys

import pytest

from jglass.cachedir import cache_folder
from jglass.cli import sizing
from jglass.cli.argument_files import read_argument_file
from jglass.cli.java_command import parse
from jglass.cli.refusals import Refusal
from jglass.errors import JglassError
from jglass.options import GB, KB, MB, AllocationFault, Era, LaunchMode
from tests import dependencies, harness


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cache").mkdir(mode=0o700)
    (tmp_path / "cache/code").symlink_to(cache_folder("code"))  # Building the engine again would take ten seconds.
    monkeypatch.setenv("JGLASS_CACHE", str(tmp_path / "cache"))


def options(line, version=17, **environment):
    return parse(["--jdk", str(dependencies.jdk(version).home), *line.split()], environment).options


@pytest.mark.parametrize(
    "line",
    [
        *["-cp", "-p", "-m", "--add-opens", "--source", "@absent", "-jar absent.jar", "-Xfoo A", "-Xmx20q A"],
        *["-Xmx0 A", "-Xms1q A", "-Xmn1q A", "-Xss1q A", "-Xss2g A", "-Xmx1k A", "-Xms1k A", "-Xms64m -Xmx32m A"],
        *["-XX:+NoSuchThingAtAll A", "-XX:HeapDumpOnOutOfMemoryError A", "-XX:+MaxHeapSize A", "-XX:NewRatio A"],
        *["-XX:NewRatio=-1 A", "-XX:SurvivorRatio=0 A", "-XX:MaxMetaspaceSize=1q A", "-XX:MinHeapFreeRatio=80 A"],
        *["-XX:MaxRAMPercentage=200 A", "-XX:ReservedCodeCacheSize=3g A", "-XX:+UseG1GC -XX:+UseZGC A"],
        *["-XX:MaxGCPauseMillis=soon A", "-Xverify:some A", "--patch-module x A", "-XX:VMOptionsFile=absent A"],
        *["-Xlog:gc=loud A", "-Xlog:safepont A", "-Xlog:gc::what A", "-Xlog:gc:absent/gc.log A", "-fullversion"],
    ],
)
def test_says_what_java_says(line):
    def untimed(outcome):
        return outcome._replace(stdout=re.sub(r"\[\d+\.\d+s\]", "", outcome.stdout))

    ours = harness.jglass(*line.split())
    ours = ours._replace(stderr=re.sub(r"jglass: no effect.*\n", "", ours.stderr))
    assert untimed(ours) == untimed(harness.hotspot(*line.split()))


@pytest.mark.parametrize(
    "flags",
    [
        *["", "-Xmx20m", "-Xms20m -Xmx20m", "-Xms20M -Xmx20M -Xmn10M", "-Xmx33333k", "-Xms5m -Xmx1G", "-Xmx3m"],
        *["-Xms10m -Xmx100m -Xmn30m", "-Xmx20m -Xmn30m", "-Xms64m -Xmx256m -XX:NewRatio=5", "-Xms2g -XX:MaxRAM=1g"],
        *["-XX:MaxRAM=200m", "-XX:MaxRAM=400m", "-XX:MaxRAM=3g -XX:MaxRAMPercentage=75 -XX:InitialRAMPercentage=10"],
        *["-Xms64m -Xmx64m -XX:NewSize=5m", "-Xms32m -Xmx64m -XX:MaxNewSize=5m", "-Xms60m -Xmx64m -XX:NewSize=5m"],
        *["-Xms60m -Xmx64m -XX:MaxNewSize=50m", "-XX:MaxRAM=256m -Xmn40m", "-Xms8m -Xmx64m -Xmn100k", "-Xmx31g"],
        *["-XX:MaxRAM=300m -Xmn200m", "-Xms20m -Xmx20m -Xmn19m"],
    ],
)
def test_heap_is_sized_as_on_hotspot(flags):
    log = harness.hotspot(*flags.split(), "-Xlog:gc+heap=trace", "-version").stdout
    young, old = (
        [int(size) for size in re.findall(rf"Initial {name} (\d+)\s+Maximum {name} (\d+)", log)[-1]]
        for name in ("young", "old")
    )
    heap = options(f"{flags} A").heap
    assert [heap.young_initial, heap.young_maximum, heap.old_initial, heap.old_maximum] == young + old


def test_container_limit_is_the_lowest_of_the_enclosing_groups(tmp_path):
    files = {
        "proc/self/cgroup": "0::/a/b",
        "sys/fs/cgroup/a/memory.max": 64 * MB,
        "sys/fs/cgroup/a/b/memory.max": "max",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert sizing.machine_memory(root=tmp_path) == 64 * MB


def test_options_mix_in_any_order_and_end_at_the_main_class():
    found = options("-Xss128k --gc-every 7 -Dk=a=b --era=jdk7 -ea --fail-allocation A.java:12 A -Xmx1k @x --watch")
    assert (found.stack_size, found.gc_every, found.era, found.watch) == (128 * KB, 7, Era.JDK7, False)
    assert found.fail_allocation == AllocationFault(1, "A.java", 12)
    assert found.arguments == ("-Xmx1k", "@x", "--watch")
    assert found.input_arguments == ("-Xss128k", "-Dk=a=b", "-ea")
    assert (found.properties["k"], found.properties["sun.java.command"]) == ("a=b", "A -Xmx1k @x --watch")


def test_module_options_become_properties():
    found = options("-p mods --add-opens a/b=c --add-opens=d/e=f -m app/p.Main x")
    assert (found.mode, found.target, found.class_path) == (LaunchMode.MODULE, "app/p.Main", ())
    assert {key: value for key, value in found.properties.items() if key.startswith("jdk.")} == {
        "jdk.module.path": "mods",
        "jdk.module.addopens.0": "a/b=c",
        "jdk.module.addopens.1": "d/e=f",
        "jdk.module.main": "app",
    }


def test_class_path_and_variables(tmp_path):
    for name in ("b.jar", "a.JAR", "c.txt"):
        (tmp_path / name).touch()
    assert options("A").class_path == (".",)
    assert options("A", CLASSPATH="x:*").class_path == ("x", "a.JAR", "b.jar")
    assert options("-cp ./*:no/* A", CLASSPATH="x").class_path == ("./a.JAR", "./b.jar", "no/*")
    found = options("-Db=3 A", JAVA_TOOL_OPTIONS="-Da='1 1' -Db=1 -Dc=1", JDK_JAVA_OPTIONS="-Db=2 -Dc=2")
    assert [found.properties[key] for key in "abc"] == ["1 1", "3", "2"]


def test_argument_file_is_split_as_java_splits_it(tmp_path):
    (tmp_path / "Echo.java").write_text(
        "class Echo { public static void main(String[] all) { for (String a : all) System.out.print(a + '|'); } }"
    )
    text = 'Echo.java # note\r\n"a b"c \'d"e\' "f\\tg\\\\" h\\i "long \\\r\n   line" "open\r\n"" @j "#k" last'
    (tmp_path / "clean").write_bytes(text.encode())
    (tmp_path / "marked").write_bytes(text.encode("utf-8-sig"))
    assert read_argument_file("marked")[1:] == harness.hotspot("@clean").stdout.split("|")[:-1]


def test_production_flags_are_accepted_with_one_line(capsys):
    inert = "-server -XX:+UseConcMarkSweepGC -XX:GCLogFileSize=20M -XX:MaxGCPauseMillis=200 -XX:+ZGenerational"
    assert options(f"{inert} -Xmx1g -XX:+UseSerialGC A").heap.maximum == GB
    assert capsys.readouterr() == ("", f"jglass: no effect here: {inert}\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-xmx20m A", "did you mean -Xmx20m?"),
        ("--wacth A", "did you mean --watch?"),
        ("-XX:+HeapDumpOnOutOfMemory A", "Did you mean '(+/-)HeapDumpOnOutOfMemoryError'?"),
        ("-Xmx32g A", "-Xmx31g"),
        ("-javaagent:a.jar A", "agents"),
        ("-XX:StartFlightRecording=duration=1s A", "JFR"),
        ("--era jdk5 A", "jdk6, jdk7 or modern"),
        ("--report r.txt A", ".json or .html"),
        ("--process-memory 64m -Xmx64m A", "leaves no room"),
    ],
)
def test_refusal_names_the_cause(line, message):
    with pytest.raises(JglassError, match=re.escape(message)):
        options(line)


def test_method_area_follows_the_era():
    def area(line):
        found = options(f"{line} A")
        return found.era, found.method_area_initial, found.method_area_maximum

    assert area("") == (Era.MODERN, 21 * MB, None)
    assert area("-XX:MaxPermSize=10M") == (Era.JDK6, 10 * MB, 10 * MB)
    assert area("--era jdk7") == (Era.JDK7, 16 * MB, 64 * MB)
    assert area("--era modern -XX:PermSize=1m -XX:MaxMetaspaceSize=8m") == (Era.MODERN, 8 * MB, 8 * MB)


def test_log_selections(tmp_path):
    console, file = options("-verbose:class -Xlog:gc*,gc+cpu=off:file=gc.log:tags,t A").logs
    assert console.wants("class", "load") and not console.wants("gc")
    assert (file.target, file.decorators) == (str(tmp_path / "gc.log"), ("time", "tags"))
    assert file.wants("gc", "heap") and not file.wants("gc", "cpu") and not file.wants("gc", level="debug")
    assert options("-XX:+PrintGCDetails --era jdk6 A").classic_gc_log == "details"


def test_the_most_specific_assertion_switch_wins():
    assertions = options("-ea -da:a... -ea:a.b... -da:a.b.C A").assertions
    names = ("X", "a/X", "a/b/c/X", "a/b/C")
    assert [assertions.enabled_for(name, system=False) for name in names] == [True, False, True, False]
    assert not assertions.enabled_for("java/lang/String", system=True)


def test_source_file_is_compiled_once_and_runs_its_first_class(tmp_path):
    (tmp_path / "demo.java").write_text(
        'package a.b; /* class No {} */ @SuppressWarnings("class No") class First extends Second {\n'
        "  public static void main(String[] args) { System.out.print(new Error().getStackTrace()[0]); } }\n"
        "public class Second {}"
    )
    found = options("demo.java")
    assert harness.hotspot("-cp", found.class_path[0], found.target).stdout == "a.b.First.main(demo.java:2)"
    (record,) = (tmp_path / "cache/classes").glob("*.json")
    written = record.stat().st_mtime_ns
    assert (options("demo.java").class_path, record.stat().st_mtime_ns) == (found.class_path, written)


def test_source_file_is_compiled_again_when_a_file_that_it_uses_changes(tmp_path):
    (tmp_path / "Main.java").write_text("record R() {} void main() { IO.print(Other.N); }")
    for number in ("1", "22"):
        (tmp_path / "Other.java").write_text(f"class Other {{ static final int N = {number}; }}")
        found = options("Main.java", version=25)
        assert harness.hotspot("-cp", found.class_path[0], found.target, version=25).stdout == number


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk"])
def test_source_file_as_windows_saves_it(tmp_path, encoding):
    source = tmp_path / "我的 程序" / "Saved.java"
    source.parent.mkdir()
    text = "public class Saved {\r\n// 注释\r\npublic static void main(String[] a) { throw new Error(); } }\r\n"
    source.write_bytes(text.encode(encoding))
    outcome = harness.jglass(source, environment={"LC_ALL": "C.UTF-8"})
    assert outcome.stderr == 'Exception in thread "main" java.lang.Error\n\tat Saved.main(Saved.java:3)\n'


def test_a_dash_pasted_from_a_book_is_pointed_out(capsys):
    options("–Xmx20m Main")
    assert "type -Xmx20m" in capsys.readouterr().err


def test_compile_errors_are_javas(tmp_path):
    (tmp_path / "Bad.java").write_text("class Bad { int n = true; }")
    with pytest.raises(Refusal) as refusal:
        options("Bad.java")
    assert refusal.value.stderr + "\n" == harness.hotspot("Bad.java").stderr


def test_java_home_starts_jglass_and_spares_a_real_java(tmp_path):
    command = [sys.executable, "-m", "jglass", "java-home", "--jdk", dependencies.jdk().home]
    assert harness.run_command([*command, "my home"]).status == 0
    java = tmp_path / "my home/bin/java"
    lines = harness.run_command([java, "-version"], environment={"JAVA_HOME": "my home"}).stderr.splitlines()
    assert lines[:2] == harness.hotspot("-version").stderr.splitlines()[:2]
    assert lines[2].startswith("jglass")
    java.write_text("real")
    assert (harness.run_command([*command, "my home"]).status, java.read_text()) == (1, "real")


def test_launcher_imports_nothing_heavy():
    code = "import sys; from jglass.cli.run import parse; parse(sys.argv[1:]); print(*sys.modules)"
    loaded = harness.run_command([sys.executable, "-c", code, "--jdk", dependencies.jdk().home, "A"]).stdout.split()
    assert "jglass.options" in loaded
    assert not {"click", "rich", "numpy", "numba", "subprocess"} & set(loaded)
