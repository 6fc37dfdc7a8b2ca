"""`jglass fit`."""

import json
import os
import sys
from collections.abc import Sequence
from functools import partial
from typing import IO

import click

from jglass.analysis.results import to_json
from jglass.cli import sizing
from jglass.cli.command_line import CommandLine
from jglass.cli.java_command import launch_of
from jglass.cli.run import exit_after
from jglass.diagnosis.fit import Fitter, Limit
from jglass.diagnosis.results import Area
from jglass.language import _, set_language
from jglass.options import GB, KB, MB, Era, LaunchMode, Options
from jglass.views.document import Document
from jglass.views.fit import fit_blocks
from jglass.views.terminal import print_document

_AREAS: dict[str, Area] = {"heap": "heap", "stack": "stack", "metaspace": "method-area"}
_START_SIZES = ("-Xms", "-XX:InitialHeapSize=", "-XX:MinHeapSize=")
"""These would forbid a smaller heap."""


@click.command(
    context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False, "help_option_names": ["--help"]}
)
@click.option("--only", type=click.Choice(list(_AREAS)), multiple=True, help="Find only this limit; may be repeated.")
@click.option("--input", "given", type=click.File("rb"), help="What each run reads on stdin. The default is nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.argument(
    "arguments", metavar="[options of run] Main [arguments]", nargs=-1, required=True, type=click.UNPROCESSED
)
def fit(only: tuple[str, ...], given: IO[bytes] | None, as_json: bool, arguments: tuple[str, ...]) -> None:
    """Find the smallest -Xmx, -Xss and Metaspace in which a program ends well.

    It also shows how collection time falls as the heap grows. The program runs about 30 times, with all its side
    effects. A run ends well if its exit status is 0 and no memory error was thrown.

    \b
    Examples:
      jglass fit -cp out Main
      jglass fit --only heap --json -jar app.jar data.csv
    """
    areas = [area for name, area in _AREAS.items() if name in (only or _AREAS)]
    exit_after(partial(_fit, areas, given.read() if given else b"", as_json, arguments))


def _fit(areas: list[Area], stdin: bytes, as_json: bool, arguments: Sequence[str]) -> int:
    line = CommandLine(arguments, {})
    launch = launch_of(line, os.environ)
    if launch:
        set_language(launch.options.lang)
        found = Fitter(partial(_command, line), _limits(launch.options), stdin, _show_progress).fit(areas)
        if as_json:
            print(json.dumps({"format": 1, **to_json(found)}, indent=1))
        else:
            print_document(Document("", fit_blocks(found)))
    sys.stdout.flush()
    return 0


def _command(line: CommandLine, options: Sequence[str]) -> list[str]:
    """The last of two options wins, so these come after the user's."""
    kept = [option for option in line.vm_options if not option.startswith(_START_SIZES)]
    source = [f"--source={line.source_version}"] if line.source_version else []
    mode = {LaunchMode.JAR: ["-jar"], LaunchMode.MODULE: ["-m"]}.get(line.mode, [])
    return ["--disable-@files", *kept, *options, *source, *mode, str(line.target), *line.arguments]


def _limits(options: Options) -> dict[Area, Limit]:
    heap, stack, classes = options.heap.maximum, options.stack_size, options.method_area_maximum or 256 * MB
    most_heap = min(sizing.machine_memory() // 4, sizing.LARGEST_HEAP) // (2 * MB) * 2 * MB
    prefix = "-XX:MaxMetaspaceSize=" if options.era is Era.MODERN else "-XX:MaxPermSize="
    return {
        "heap": Limit("-Xmx", 2 * MB, heap, max(heap, most_heap)),
        "stack": Limit("-Xss", sizing.SMALLEST_STACK, stack, max(stack, 256 * MB)),
        "method-area": Limit(prefix, 128 * KB, classes, max(classes, GB)),
    }


def _show_progress(options: list[str], is_well: bool) -> None:
    if sys.stderr.isatty():
        click.secho(f"{' '.join(options)}: {_('ends well') if is_well else _('fails')}", dim=True, err=True)
