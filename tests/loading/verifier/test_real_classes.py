from os.path import basename

import pytest

from jglass.classfile.parser import parse
from jglass.loading.verifier import verify
from tests.classfile import fuzzing
from tests.classfile.jdk import JARS, LibraryHierarchy, hotspot_verdicts, jar_classes, judge, module_classes, with_major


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


def test_loads_no_class_that_hotspot_does_not():
    """Libraries count on this: they name optional dependencies in code that never runs."""
    classes = [data for jar in JARS[1:] for data in jar_classes(jar).values()]
    classes += [with_major(data, 49) for data in classes]
    compared, extra = 0, {}
    for data, verdict in zip(classes, hotspot_verdicts(classes, with_loaded=True), strict=True):
        if verdict.startswith("ok"):
            classfile = parse(data)
            verify(classfile, hierarchy := LibraryHierarchy(classfile, shares_packages=True))
            compared += 1
            # HotSpot knows the boot loader's classes without asking, and they are never missing.
            if more := {name for name in hierarchy.loaded - set(verdict.split()) if not name.startswith("java/")}:
                extra[classfile.name, classfile.major] = more
    assert compared > 1000
    assert extra == {}
