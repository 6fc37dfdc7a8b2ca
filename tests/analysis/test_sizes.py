"""Shallow sizes against the JVM's own class histogram."""

import re
from pathlib import Path

import pytest

import jglass
from jglass.hprof import layout
from jglass.hprof.metadata import binary_name
from tests import dependencies, harness

PROGRAMS = Path(__file__).with_name("programs")


@pytest.mark.parametrize(
    ("version", "flag"),
    [
        (17, "-XX:+UseG1GC"),
        (17, "-XX:+UseZGC"),
        (17, "-XX:-UseCompressedOops"),
        (17, "-XX:-UseCompressedClassPointers"),
        (17, "-XX:ObjectAlignmentInBytes=16"),
        (25, "-XX:+UseParallelGC"),
        (25, "-XX:+UseZGC"),
        (25, "-XX:+UseCompactObjectHeaders"),
    ],
)
def test_sizes_equal_the_jvms(version, flag, tmp_path, monkeypatch):
    java, dump = dependencies.jdk(version).home / "bin/java", tmp_path / "sizes.hprof"
    outcome = harness.run_command([java, flag, "-Xmx64m", "-cp", harness.compile_folder(PROGRAMS), "Sizes", dump])
    rows = re.findall(r"(\d+) +(\d+) +(\S*Sizes\$\S+)", outcome.stdout)
    expected = {binary_name(name): (int(objects), int(size)) for objects, size, name in rows}
    assert len(expected) > 40, outcome.stderr

    def measured():
        histogram = jglass.open_dump(dump, keep_index=False).histogram(retained=False)
        return {row.class_name: (row.objects, row.shallow_bytes) for row in histogram if row.class_name in expected}

    assert measured() == expected
    monkeypatch.setattr(layout, "_from_unsafe", lambda classes, id_size: None)
    assert measured() == expected, "from the gaps between addresses"
