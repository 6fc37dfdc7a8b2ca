"""Every program in `conformance/` must give HotSpot's stdout and exit status."""

import pytest

from tests import harness

IN_EVERY_WAY = """ArrayRules ClassInit FloatEdges Handles HeapRecovery IntegerEdges LinkageErrors ModernLanguage
Monitors NullMessages ReferenceKinds Reflection"""
ABOUT_THE_ENGINE = """Deoptimization Dispatch Escapes HotFailures HotFiles HotNatives Intrinsics Opcodes StackRecovery
Traces UnsafeAccess"""
WAYS = [("interpreted", 17), ("compiled", 17), ("stressed", 17), ("default", 21), ("default", 25)]


def case(program, mode, version):
    is_routine = (
        program.stem in IN_EVERY_WAY.split()
        or mode == "stressed"
        or version == 25
        or (mode == "compiled" and program.stem in ABOUT_THE_ENGINE.split())
    )
    marks = () if is_routine else pytest.mark.exhaustive
    return pytest.param(program, mode, version, id=f"{program.stem}-{mode}-{version}", marks=marks)


CASES = [case(program, *way) for program in harness.programs(harness.CONFORMANCE) for way in WAYS]


@pytest.mark.parametrize(("program", "mode", "version"), CASES)
def test_agrees_with_hotspot(program, mode, version):
    harness.assert_agrees(program, *harness.MODES[mode], version=version)
