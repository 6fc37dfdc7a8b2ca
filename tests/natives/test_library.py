"""The natives that the conformance programs cannot reach, because they are not the same in every JDK."""

import zipfile
from pathlib import Path

import pytest

from tests import dependencies, harness
from tests.classfile.assembler import ClassBuilder

PROGRAMS = Path(__file__).with_name("programs")


@pytest.mark.parametrize("mode", ["interpreted", "compiled"])
def test_security_manager_and_stopped_threads(mode):
    harness.assert_agrees(PROGRAMS / "Privileges.java", *harness.MODES[mode])


@pytest.mark.parametrize("version", [21, 25], ids="jdk{}".format)
@pytest.mark.parametrize("name", ["Virtual", "Foreign"])
def test_what_came_after_jdk_17(name, version, tmp_path):
    source = Path(__file__).with_name("newer") / f"{name}.java"
    javac = [dependencies.jdk(version).javac, "-J-XX:TieredStopAtLevel=1", "--enable-preview", "--release", version]
    assert harness.run_command([*javac, "-d", tmp_path, source]).status == 0
    # A budget that would not hold a tenth as many platform threads.
    arguments = ["--enable-preview", "-Xmx64m", "-cp", tmp_path, name]
    actual = harness.jglass("--process-memory", "256m", *arguments, version=version)
    assert actual[:2] == (harness.hotspot(*arguments, version=version).stdout, 0), actual.stderr


def test_boot_loader_reads_patches_and_its_appended_path(tmp_path):
    def class_with_field(name):
        return ClassBuilder(name).field("fromThePath").build()

    for name in ("java/util/Stack", "java/added/Fresh"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / f"{name}.class").write_bytes(class_with_field(name))
    (tmp_path / "java/added/note.txt").write_text("patched")
    with zipfile.ZipFile(jar := tmp_path / "extra.jar", "w") as archive:
        archive.writestr("extra/Appended.class", class_with_field("extra/Appended"))
        archive.writestr("extra/note.txt", "appended")
    arguments = [f"--patch-module=java.base={tmp_path}", "--add-opens=java.base/java.added=ALL-UNNAMED"]
    arguments += [f"-Xbootclasspath/a:{jar}", "-cp", harness.compile_folder(PROGRAMS), "BootPaths"]
    arguments += ["java.util.Stack", "java.added.Fresh", "extra.Appended"]
    wanted = harness.hotspot(*arguments)
    assert wanted.stdout.count("fromThePath") == 3
    assert harness.jglass(*arguments)[:2] == wanted[:2]


def test_what_is_unsupported_is_named():
    arguments = ["-Xint", "-Djdk.attach.allowAttachSelf", "-cp", harness.compile_folder(PROGRAMS), "Missing"]
    answers = dict(line.split(": ", 1) for line in harness.jglass(*arguments, version=25).stdout.splitlines())
    wanted = {
        **dict.fromkeys(("colours", "drawing", "jpeg", "swing"), "jglass does not support AWT, Swing and Java 2D"),
        **dict.fromkeys(("cards", "pkcs11"), "jglass does not support PKCS #11, smart cards"),
        "attach": "jglass does not support the Attach API",
        "sctp": "jglass does not support SCTP",
        "recorder": "Flight Recorder is not supported",
        "continuation": "does not support continuations",
    }
    assert {use: answers[use] for use, words in wanted.items() if words not in answers[use]} == {}
