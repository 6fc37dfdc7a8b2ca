import random

import pytest

from jglass.classfile.jimage import JImage
from jglass.classfile.parser import parse
from jglass.errors import JglassError
from tests.classfile.jdk import IMAGE, tool

NAME = "java/lang/Object.class"


def test_finds_resources_and_packages():
    assert parse(IMAGE.find("java.sql", "java/sql/Date.class")).name == "java/sql/Date"
    assert parse(IMAGE.find("java.base", "module-info.class")).name == "module-info"
    assert [IMAGE.find(*key) for key in (("java.sql", NAME), ("java.base", "中"), ("", ""))] == [None] * 3
    packages = ("java/lang", "java/util/logging", "java", "java.lang", "nowhere", "")
    assert list(map(IMAGE.module_of, packages)) == ["java.base", "java.logging", None, None, None, None]


def test_reads_a_compressed_image(tmp_path):
    tool("jlink", "--add-modules", "java.base", "--compress=2", "--output", tmp_path / "runtime")
    image = JImage(tmp_path / "runtime/lib/modules")
    assert image.find("java.base", NAME) == IMAGE.find("java.base", NAME)
    assert image.mapping.find(IMAGE.find("java.base", NAME)) < 0
    assert image.module_of("java/lang") == "java.base"


@pytest.mark.parametrize(
    ("length", "cause"), [(None, "No such file"), (0, "too short"), (1000, "cut short"), (3_000_000, "cannot be read")]
)
def test_names_the_damage(length, cause, tmp_path):
    if length is not None:
        (tmp_path / "modules").write_bytes(IMAGE.mapping[:length])
    with pytest.raises(JglassError, match=cause):
        JImage(tmp_path / "modules").find("java.sql", "java/sql/Date.class")


def test_a_scrambled_index_gives_nothing_but_a_message(tmp_path):
    rng, path, messages = random.Random(1), tmp_path / "modules", 0
    for _ in range(40):
        data = bytearray(IMAGE.mapping[:2_500_000])
        start = rng.choice((8, 28, rng.randrange(1_500_000)))
        data[start : start + 300_000] = rng.randbytes(300_000)
        path.write_bytes(data)
        try:
            image = JImage(path)
            for number in range(200):
                assert image.find("java.base", f"Missing{number}.class") is None
                image.module_of(f"missing{number}")
        except JglassError:
            messages += 1
    assert messages > 10
