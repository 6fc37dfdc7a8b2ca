"""Input that inflates or never ends is refused by name, under a cap on memory and disk."""

import gzip
import zipfile

import pytest

from jglass.hprof import file
from jglass.hprof.format import HEADER
from tests.harness import jglass_command, run_command

MIB = 1 << 20


def capped(*command):
    return run_command(["prlimit", f"--data={2048 * MIB}", *command])


@pytest.fixture(scope="module")
def inflating_jar(tmp_path_factory):
    path = tmp_path_factory.mktemp("jar") / "large.jar"
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as jar,
        jar.open("Large.class", "w") as entry,
    ):
        for _ in range(100):
            entry.write(bytes(MIB))
    return path


@pytest.mark.parametrize(
    ("option", "message"),
    [("--class-path=", "OutOfMemoryError: Java heap space"), ("-Xbootclasspath/a:", "is larger than 64 MiB")],
)
def test_a_jar_that_inflates(inflating_jar, option, message):
    outcome = capped(*jglass_command("-Xmx32m", "--no-diagnosis", f"{option}{inflating_jar}", "Large"))
    assert outcome.status == 1
    assert message in outcome.stderr


def test_a_damaged_jar_on_the_boot_path_is_passed_over(inflating_jar, tmp_path):
    data = bytearray(inflating_jar.read_bytes())
    data[41:99] = b"\xff" * 58
    (tmp_path / "damaged.jar").write_bytes(data)
    outcome = capped(*jglass_command("-Xmx32m", f"-Xbootclasspath/a:{tmp_path}/damaged.jar", "Large"))
    assert outcome.status == 1
    assert "ClassNotFoundException: Large" in outcome.stderr


def test_an_argument_file_with_no_end():
    outcome = capped(*jglass_command("@/dev/zero"))
    assert outcome.status == 1
    assert "`/dev/zero' is larger than 16 MiB" in outcome.stderr


def test_a_gzip_that_inflates_to_more_than_any_record(tmp_path, monkeypatch):
    monkeypatch.setattr(file, "LONGEST_RECORD", 50 * MIB)
    packed, unpacked = tmp_path / "large.hprof.gz", tmp_path / "large.hprof"
    packed.write_bytes(gzip.compress(HEADER + (8).to_bytes(4) + bytes(8)) + gzip.compress(bytes(MIB)) * 10_000)
    with pytest.raises(file.DamagedDump, match="inflates to more zeros than a record can hold"):
        file.unpack_gzip(packed, unpacked, lambda done: None)
    assert unpacked.stat().st_blocks * 512 < MIB
