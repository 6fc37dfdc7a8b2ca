"""The table of subcommands. Each is imported only when it is asked for."""

import importlib
from typing import Any

import click

from jglass.errors import JglassError

COMMANDS: dict[str, str] = {
    "explain": "analyse:explain",
    "histogram": "analyse:histogram",
    "dominators": "analyse:dominators",
    "path": "analyse:path",
    "object": "analyse:object_",
    "threads": "analyse:threads",
    "loaders": "analyse:loaders",
    "duplicates": "analyse:duplicates",
    "diff": "analyse:diff",
    "sql": "analyse:sql",
    "export": "analyse:export",
    "run": "java_home:run",
    "trace": "trace:trace",
    "java-home": "java_home:java_home",
    "lab": "lab:lab",
    "cache": "housekeeping:cache",
    "doctor": "housekeeping:doctor",
}
"""The name of each command, and the `module:function` in this package that defines it."""


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, function = COMMANDS[cmd_name].split(":")
        return getattr(importlib.import_module(f"jglass.cli.{module}"), function)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except JglassError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="jglass")
def jglass() -> None:
    """A Java virtual machine with glass walls, and a fast heap dump analyser."""
