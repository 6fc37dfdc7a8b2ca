"""The table of subcommands. Each is imported only when it is asked for."""

import difflib
import importlib
import os
import shlex
from typing import Any

import click

from jglass.errors import JglassError

COMMANDS: dict[str, str] = {
    "run": "java_home:run",
    "lab": "lab:lab",
    "trace": "trace:trace",
    "fit": "fit:fit",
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
    "java-home": "java_home:java_home",
    "cache": "housekeeping:cache",
    "doctor": "housekeeping:doctor",
    "completion": "housekeeping:completion",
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

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            # Anything but a misspelt command is most likely a dump, or a program with java's options.
            likely = ["explain" if ".hprof" in args[0] else "run", *args]
            for close in difflib.get_close_matches(args[0], COMMANDS, n=1, cutoff=0.7):
                likely = [close, *args[1:]]
            ctx.fail(f"No such command {args[0]!r}. Did you mean: jglass {shlex.join(likely)}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except JglassError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "ignore_unknown_options": True})
@click.version_option(package_name="jglass")
def jglass() -> None:
    """A Java virtual machine with glass walls, and a fast heap dump analyser.

    \b
    Examples:
      jglass lab heap                     fill a heap, and see what filled it
      jglass run -Xmx64m -jar app.jar     run your own program
      jglass explain java_pid42.hprof     analyse a dump from HotSpot
    """
    if os.environ.get("NO_COLOR"):  # Rich heeds it, and click does not.
        click.get_current_context().color = False
