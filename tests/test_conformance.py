"""Every program in `conformance/` must give HotSpot's stdout and exit status."""

import pytest

from tests import harness

each_program = pytest.mark.parametrize("program", harness.programs(harness.CONFORMANCE), ids=lambda path: path.stem)
each_mode = pytest.mark.parametrize("mode", ["interpreted", "compiled", "stressed"])


@each_mode
@each_program
def test_agrees_with_hotspot(program, mode):
    harness.assert_agrees(program, *harness.MODES[mode])


@pytest.mark.parametrize("version", [21, 25], ids="jdk{}".format)
@each_program
def test_agrees_on_newer_libraries(program, version):
    harness.assert_agrees(program, version=version)
