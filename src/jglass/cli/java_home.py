"""The commands through which other tools, and `jglass --help`, reach the launcher."""

import shlex
import sys
from pathlib import Path

import click

from jglass.errors import JglassError
from jglass.jdk import find_jdk

_HEADER = b"#!/bin/sh\n# Made by `jglass java-home`.\n"


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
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
    # The JDK is fixed now, since JAVA_HOME may later name DIR itself. -P keeps the program's folder off Python's path.
    command = shlex.join([sys.executable, "-P", "-m", "jglass", "run", "--jdk", str(find_jdk(home).home)])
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
