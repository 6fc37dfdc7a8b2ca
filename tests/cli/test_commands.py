"""Finding one's way among the commands."""

import pytest
from click.testing import CliRunner

from jglass.cli.commands import COMMANDS, jglass
from tests.harness import JGLASS, run_command

LAUNCHERS = ("run", "trace")  # They end the process.


def invoke(*arguments, **environment):
    return CliRunner().invoke(jglass, arguments, env=environment, prog_name="jglass")


@pytest.mark.parametrize("command", [None, *(name for name in COMMANDS if name not in LAUNCHERS)])
def test_help_has_an_example(command):
    assert "Example" in invoke(*filter(None, [command, "--help"])).output


@pytest.mark.parametrize("command", LAUNCHERS)
def test_a_launchers_help_has_an_example(command):
    assert "Example" in run_command([*JGLASS[:-1], command, "--help"]).stdout


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("explian a.hprof", "explain a.hprof"),
        ("a.hprof.gz", "explain a.hprof.gz"),
        ("Hello.java", "run Hello.java"),
        ("-Xmx20m -jar a.jar", "run -Xmx20m -jar a.jar"),
    ],
)
def test_a_wrong_command_gets_a_suggestion(typed, meant):
    result = invoke(*typed.split())
    assert (result.exit_code, result.output.splitlines()[-1].partition("Did you mean: ")[2]) == (2, f"jglass {meant}")


@pytest.mark.parametrize(
    ("typed", "offered"), [("ru", "plain,run"), ("run --wa", "plain,--watch"), ("run H", "file,H")]
)
def test_completion(typed, offered):
    assert "_JGLASS_COMPLETE=bash_complete" in invoke("completion", "bash").output
    words = {"COMP_WORDS": f"jglass {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert invoke(_JGLASS_COMPLETE="bash_complete", **words).output == f"{offered}\n"


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_no_color(no_color, is_coloured, tmp_path):
    result = CliRunner().invoke(jglass, ["doctor", "--jdk", str(tmp_path)], color=True, env={"NO_COLOR": no_color})
    assert "PROBLEM" in result.output
    assert ("\x1b[" in result.output) == is_coloured
