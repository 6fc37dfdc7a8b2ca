"""`jglass lab` as a learner uses it."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from jglass.errors import JglassError
from jglass.lab import flags
from jglass.lab.cglib import find_cglib
from jglass.lab.experiments import EXPERIMENTS
from tests import dependencies, harness


def lab(*words, **options):
    environment = {"LANGUAGE": "", "LC_ALL": "C.UTF-8", "COLUMNS": "100"} | options.pop("environment", {})
    command = [sys.executable, "-m", "jglass", "lab", "--jdk", dependencies.jdk().home, *words]
    return harness.run_command(command, environment=environment, **options)


def test_the_catalogue_and_the_manual_list_every_experiment():
    manual = (Path(__file__).parents[2] / "docs" / "lab.md").read_text(encoding="utf-8")
    assert re.findall(r"^  ([a-z-]+) ", lab().stdout, re.MULTILINE) == list(EXPERIMENTS)
    assert re.findall(r"^\| `([a-z][a-z-]+)` \|", manual, re.MULTILINE) == list(EXPERIMENTS)


def test_it_speaks_chinese_by_option_or_by_locale():
    by_option, by_locale = lab("--lang", "zh"), lab(environment={"LANGUAGE": "zh_CN"})
    assert "Java 堆" in by_option.stdout and by_option == by_locale


def test_a_misspelt_name_gets_a_suggestion():
    outcome = lab("stak")
    assert outcome.status and "Did you mean stack?" in outcome.stderr


def test_a_flag_of_the_learners_can_break_a_claim_and_hotspot_is_compared():
    outcome = lab("intern", "--era", "modern", "--lang", "en")
    assert outcome.status == 1 and "✗ In JDK 6 it keeps a copy." in outcome.stdout
    outcome = lab("native-stack", "-Xss512k", "--compare")
    assert outcome.status == 0 and "$ java -XX:+UseSerialGC -Xss512k NativeStack.java" in outcome.stdout
    assert outcome.stdout.count("│ java.lang.StackOverflowError at depth") == 2


def test_what_would_exhaust_the_machine_is_never_run_on_hotspot():
    assert {name for name, each in EXPERIMENTS.items() if each.harm_on_hotspot} == {
        "threads",
        "thread-budget",
        "unsafe",
    }


def test_the_source_is_saved_but_never_over_an_edit(tmp_path):
    saved = tmp_path / "StackDepth.java"
    assert "jglass run -Xint -Xss1m StackDepth.java" in lab("stack", "--source", "-Xss1m", cwd=tmp_path).stdout
    assert saved.read_bytes() == EXPERIMENTS["stack"].source.read_bytes()
    saved.write_text("// mine")
    outcome = lab("stack", "--source", cwd=tmp_path)
    assert outcome.status and "differs" in outcome.stderr and saved.read_text() == "// mine"


@pytest.mark.parametrize(
    ("own", "overrides", "merged"),
    [
        ("-Xms20m -Xmx20m -Xmn10m -Xss1m", "-Xmx8m", "-Xss1m -Xmx8m"),
        ("-XX:+EliminateLocks -Dcache=true", "-XX:-EliminateLocks -Dcache=false", "-XX:-EliminateLocks -Dcache=false"),
        ("--era=jdk6 -XX:MaxPermSize=4M", "--era modern", "-XX:MaxMetaspaceSize=4M --era modern"),
        ("-Xlog:gc", "-Xlog:class+load", "-Xlog:gc -Xlog:class+load"),
    ],
)
def test_a_flag_replaces_the_one_for_the_same_setting(own, overrides, merged):
    assert flags.merge(own, overrides.split()) == merged.split()


def test_cglib_is_found_in_a_folder_or_the_error_says_how_to_get_it(tmp_path):
    cglib, asm = dependencies.jars("cglib")
    copies = [Path(shutil.copy(cglib, tmp_path))]
    with pytest.raises(JglassError, match=r"(?s)ASM was not found.*apt install"):
        find_cglib(str(tmp_path))
    copies.append(Path(shutil.copy(asm, tmp_path)))
    assert find_cglib(str(tmp_path)) == copies
