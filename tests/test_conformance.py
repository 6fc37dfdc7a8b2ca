"""Every program in `conformance/`, and a few random ones, must give HotSpot's stdout and exit status."""

import pytest

from tests import harness, random_programs

each_program = pytest.mark.parametrize("program", harness.programs(harness.CONFORMANCE), ids=lambda path: path.stem)
each_mode = pytest.mark.parametrize("mode", ["interpreted", "compiled", "stressed"])
SEEDS = range(4)


@each_mode
@each_program
def test_agrees_with_hotspot(program, mode):
    harness.assert_agrees(program, *harness.MODES[mode])


@pytest.mark.parametrize("version", [21, 25], ids="jdk{}".format)
@each_program
def test_agrees_on_newer_libraries(program, version):
    harness.assert_agrees(program, version=version)


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("random")
    return {seed: random_programs.write(seed, folder) for seed in SEEDS}


@each_mode
@pytest.mark.parametrize("seed", SEEDS)
def test_random_program_agrees(generated, seed, mode):
    harness.assert_agrees(generated[seed], *harness.MODES[mode])
