from pathlib import Path

import pytest

import jglass
from tests import harness

PROGRAMS = Path(__file__).with_name("management")


@pytest.mark.parametrize("version", [17, 21, 25])
@pytest.mark.parametrize("program", harness.programs(PROGRAMS), ids=lambda program: program.stem)
def test_beans_agree_with_hotspot(program, version):
    harness.assert_agrees(program, version=version)


@pytest.mark.parametrize("flags", [harness.MODES["stressed"], ["--object-access", "handle"]], ids=" ".join)
def test_threads_are_described_while_objects_move(flags):
    harness.assert_agrees(PROGRAMS / "Stalls.java", *flags)


def test_dump_heap_writes_the_live_objects_and_replaces_no_file(tmp_path):
    dump = tmp_path / "live.hprof"
    outcome = harness.jglass("-cp", harness.compile_folder(PROGRAMS), "Dumping", dump)
    logged, refusal = outcome.stdout.splitlines()
    assert "Pause Full (Heap Dump Initiated GC)" in logged
    assert refusal == "File exists"
    assert len(jglass.open_dump(dump).instances("Dumping")) == 3
