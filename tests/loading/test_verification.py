"""A class that passed the verifier before is checked again when the classes around it have changed."""

from tests import dependencies
from tests.harness import jglass, run_command

SOURCES = {
    "Main": "public class Main { public static void main(String[] a) { Base b = new Derived(); "
    "System.out.print(b.n); } }",
    "Base": "public class Base { int n = 7; }",
    "Derived": "public class Derived extends Base {}",
}


def test_a_remembered_verdict_does_not_outlive_its_hierarchy(tmp_path):
    def compile_sources(sources):
        for name, text in sources.items():
            (tmp_path / f"{name}.java").write_text(text)
        files = [tmp_path / f"{name}.java" for name in sources]
        assert run_command([dependencies.jdk(17).javac, *files]).status == 0

    compile_sources(SOURCES)
    for _ in range(2):
        assert jglass("-cp", tmp_path, "Main") == ("7", 0, "")
    compile_sources({"Derived": "public class Derived {}"})
    outcome = jglass("-cp", tmp_path, "Main")
    assert outcome.status == 1
    assert "java.lang.VerifyError" in outcome.stderr
