"""The commands through which other tools, and `jglass --help`, reach the launcher."""

import shlex
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from jglass.child import JGLASS_RUN
from jglass.cli.own_options import OPTIONS
from jglass.errors import JglassError
from jglass.jdk import find_jdk

_HEADER = b"#!/bin/sh\n# Made by `jglass java-home`.\n"


class _Launcher(click.Command):
    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        return [CompletionItem(name, help=each.help) for name, each in OPTIONS.items() if name.startswith(incomplete)]


@click.command(cls=_Launcher, add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.Path(readable=False))
def run(arguments: tuple[str, ...]) -> None:
    """Run a Java program, with java's options."""
    from jglass.cli.run import run

    run(arguments)


@click.command("java-home")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--jdk", "home", metavar="DIR", help="The JDK whose class library runs (else JAVA_HOME, else PATH).")
def java_home(folder: Path, home: str | None) -> None:
    """Make DIR/bin/java, which starts jglass, for Maven or an IDE.

    \b
    Example:
      jglass java-home ~/jglass-home
      mvn test -Djvm=$HOME/jglass-home/bin/java
    """
    # The JDK is fixed now, since JAVA_HOME may later name DIR itself.
    command = shlex.join([*JGLASS_RUN, "--jdk", str(find_jdk(home).home)])
    java = folder / "bin" / "java"
    try:
        if java.is_symlink() or (java.exists() and not java.read_bytes().startswith(_HEADER)):
            raise JglassError(f"{java} exists and was not made by jglass; choose another folder")
        java.parent.mkdir(parents=True, exist_ok=True)
        java.write_bytes(_HEADER + f'exec {command} "$@"\n'.encode(errors="surrogateescape"))
        java.chmod(0o755)
    except OSError as error:
        raise JglassError(f"cannot write {java}: {error.strerror}") from error
    click.echo(java.absolute())
