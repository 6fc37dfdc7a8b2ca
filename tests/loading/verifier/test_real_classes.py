from os.path import basename

import pytest

from jglass.classfile.parser import parse
from tests.classfile import fuzzing
from tests.classfile.jdk import JARS, jar_classes, judge, module_classes, with_major


@pytest.mark.parametrize("source", ["jdk.compiler", "java.net.http", "java.logging", *JARS], ids=basename)
def test_every_class_passes(source):
    classes = list(jar_classes(source).values()) if source in JARS else module_classes(source)
    assert len(classes) > 50
    assert [error for data in classes if (error := judge(data, shares_packages=True))] == []


def test_real_code_passes_by_inference_too():
    """Only the version changes, so classes that need a later one's constants or modifiers drop out."""
    errors = [judge(with_major(data, 49), shares_packages=True) for data in jar_classes(JARS[2]).values()]
    assert errors.count(None) > 100
    verify_errors = [error.message for error in errors if error and error.java_class == "java/lang/VerifyError"]
    assert [message for message in verify_errors if "Illegal type at constant pool" not in message] == []


def test_analyses_accept_what_the_verifier_does():
    assert sum(fuzzing.use_everything(parse(data)) for data in list(jar_classes(JARS[1]).values())[::4]) > 1000


def test_mutants_are_judged_as_hotspot_judges_them():
    outcomes, disagreements = fuzzing.compare(fuzzing.mutants(2500, seed=1))
    assert [(ours, theirs) for ours, theirs, _ in disagreements] == []
    for outcome in ("ok", "java.lang.VerifyError", "java.lang.ClassFormatError"):
        assert outcomes[outcome, outcome] > 100
