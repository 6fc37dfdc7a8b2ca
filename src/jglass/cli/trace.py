"""`jglass trace`: records a run, and writes the page that steps through it."""

import dataclasses
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from jglass.cli.command_line import HELP_OPTIONS, CommandLine
from jglass.cli.java_command import launch_of
from jglass.cli.refusals import note
from jglass.cli.run import exit_after
from jglass.errors import JglassError
from jglass.language import _, set_language

if TYPE_CHECKING:
    from jglass.vm.trace.model import Recording

DEFAULT_STEPS = 5000


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument(
    "arguments", metavar="[--report FILE.html] [options] Main [arguments]", nargs=-1, type=click.UNPROCESSED
)
@click.pass_context
def trace(context: click.Context, arguments: tuple[str, ...]) -> None:
    """Record a run as a page that steps through it, or with no --report list its steps.

    \b
    It takes the options of `jglass run`, and these:
      --steps N    stop recording after N steps (5000); the program runs on
      --into NAME  also step into this library class or package; may be repeated

    \b
    Examples:
      jglass trace Main.java
      jglass trace --report trace.html Main.java
      jglass trace --report trace.html -Xmx20m --object-access handle -cp out Main
    """
    exit_after(partial(_trace, context, arguments))


def _trace(context: click.Context, arguments: Sequence[str]) -> int:
    line = CommandLine(arguments, os.environ, ("--steps", "--into"))
    if not arguments or line.request in HELP_OPTIONS:
        click.echo(context.get_help())
        return 0 if arguments else 1
    limit = (line.further["--steps"] or [str(DEFAULT_STEPS)])[-1]
    if not limit.isdecimal() or not int(limit):
        raise JglassError(f"--steps takes a number above 0, not '{limit}'")
    if not all(line.further["--into"]):
        raise JglassError("--into takes a class or a package, such as java.util.ArrayList")
    launch = launch_of(line, os.environ)
    print(end="", flush=True)
    if launch is None:
        return 0
    options = launch.options
    if not all(report.lower().endswith(".html") for report in options.reports):
        raise JglassError("trace writes a page: name it with --report FILE.html")
    set_language(options.lang)

    from jglass.cli.attachments import attach, source_folders
    from jglass.vm import machine
    from jglass.vm.trace.recorder import Recorder

    save = partial(_save, options.reports, source_folders(options))
    record = partial(Recorder, deliver=save, limit=int(limit), into=line.further["--into"])
    options = dataclasses.replace(options, interpret_only=True, reports=())
    return machine.run(options, launch.jdk, [record, attach])


def _list(recording: "Recording") -> None:
    from jglass.views.trace_listing import list_trace

    click.echo("\n".join(list_trace(recording)), err=True)
    if not recording.is_complete:
        note(
            _("recording stopped at {steps} steps (see --steps); the program runs on").format(
                steps=len(recording.steps)
            )
        )


def _save(reports: Sequence[str], folders: Sequence[Path], recording: "Recording") -> None:
    from jglass.views.files import write_private
    from jglass.views.trace import render_trace

    if not recording.steps:
        note(_("none of the program's own code ran, so there is no page to write"))
        return
    if not reports:
        return _list(recording)
    page = render_trace(recording, folders)
    for report in reports:
        write_private(report, page)
    if recording.is_complete:
        text = _("{steps} steps are in {file}")
    else:
        text = _("recording stopped at {steps} steps (see --steps), which are in {file}; the program runs on")
    note(text.format(steps=len(recording.steps), file=", ".join(reports)))
