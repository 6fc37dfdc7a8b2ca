import pytest

from jglass.errors import JglassError
from jglass.jdk import find_jdk


def library_only(home, version):
    (home / "lib").mkdir(parents=True)
    (home / "lib/modules").touch()
    (home / "release").write_text(f'JAVA_VERSION="{version}"\n')
    return home


def test_the_option_comes_before_java_home_and_that_before_path(tmp_path, monkeypatch):
    java = library_only(tmp_path / "c", "25") / "bin/java"
    java.parent.mkdir()
    java.touch(0o755)
    (tmp_path / "java").symlink_to(java)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("JAVA_HOME", str(library_only(tmp_path / "b", "21.0.2")))
    assert find_jdk(library_only(tmp_path / "a", "17.0.15")).version == 17
    assert find_jdk().version == 21
    monkeypatch.delenv("JAVA_HOME")
    assert find_jdk().version == 25
    java.unlink()
    with pytest.raises(JglassError, match="no JDK found: install"):
        find_jdk()


@pytest.mark.parametrize("version", ["1.8.0_472", "11.0.2", "22"])
def test_other_versions_are_refused_by_name(tmp_path, version):
    with pytest.raises(JglassError, match=f"is JDK {version}, which jglass cannot run"):
        find_jdk(library_only(tmp_path, version))
