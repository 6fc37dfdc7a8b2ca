"""What the analyser's commands share: opening dumps, and giving an answer as text, as JSON or as a report."""

import functools
import json
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from jglass.analysis.results import to_json
from jglass.cli.own_options import convert
from jglass.errors import JglassError
from jglass.language import set_language, translated
from jglass.views.document import Block, Document, printable
from jglass.views.explanation import warning_text
from jglass.views.files import write_private
from jglass.views.progress import progress_bar

if TYPE_CHECKING:
    from jglass.analysis.heap import Heap
    from jglass.views.report.page import Section

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


@dataclass(frozen=True)
class Answer:
    result: Any
    blocks: Callable[[Any], list[Block]]
    """Puts the result into words, in the language of the moment."""
    sections: Callable[[], list["Section"]] | None = None
    """For a report with pictures."""


def top_option(default: int) -> Decorator:
    return click.option("--top", type=click.IntRange(1), default=default, show_default=True, help="How many to list.")


source_path_option = click.option(
    "--source-path",
    "source_folders",
    metavar="DIRS",
    default=None,
    callback=lambda context, option, text: [*map(Path, convert("--source-path", text))] if text else [],
    help="Show source lines from these folders in an HTML report.",
)


def analyser_command(
    name: str, example: str, dumps: tuple[str, ...] = ("dump",)
) -> Callable[[Callable[..., Answer]], click.Command]:
    """Makes a command of a function that takes a `Heap` for each of `dumps`, and then its own options."""

    def decorate(ask: Callable[..., Answer]) -> click.Command:
        @functools.wraps(ask)
        def run(as_json: bool, report: Path | None, app: tuple[str, ...], no_index: bool, **options: Any) -> None:
            set_language(options.pop("lang"))
            paths = [options.pop(dump) for dump in dumps]
            if report:
                _check_report(report, paths)
            with ExitStack() as stack:
                heaps = _open(paths, app, not no_index, stack)
                try:
                    answer = ask(*heaps, **options)
                    if report:
                        write_private(report, _report_text(report, answer, name, paths) + "\n")
                except JglassError as error:  # it may quote the dump
                    raise JglassError("\n".join(map(printable, str(error).split("\n")))) from error
            _print(answer, as_json)

        command: Callable[..., Any] = run
        for dump in reversed(dumps):
            command = click.argument(dump, type=click.Path(path_type=Path))(command)
        made = click.command(name, epilog=f"Example: jglass {name} {example}")(command)
        made.params += [
            click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."),
            click.Option(
                ["--report"], type=click.Path(dir_okay=False, path_type=Path), help="Also write FILE.html or FILE.json."
            ),
            click.Option(
                ["--app"], metavar="PREFIX", multiple=True, help="A package of the application's own classes."
            ),
            click.Option(["--no-index"], is_flag=True, help="Leave no index in the cache."),
            click.Option(["--lang"], metavar="LANG", help="en or zh (else the locale). JSON is the same in both."),
        ]
        return made

    return decorate


def _open(paths: list[Path], application: tuple[str, ...], keep_index: bool, stack: ExitStack) -> list["Heap"]:
    from jglass.analysis.heap import open_dump

    warnings: list[str] = []
    stack.callback(_warn, warnings)  # once the bar has gone, and even if the command fails
    progress = stack.enter_context(progress_bar())
    heaps = []
    for path in paths:
        heaps.append(open_dump(path, keep_index=keep_index, application=application, progress=progress))
        warnings += [warning_text(f"{path}: {translated(each)}") for each in heaps[-1].summary().warnings]
    return heaps


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        click.echo(printable(warning), err=True)


def _check_report(report: Path, dumps: list[Path]) -> None:
    if report.suffix.lower() not in (".html", ".json"):
        raise click.BadParameter("its name must end in .html or .json", param_hint="--report")
    if not report.parent.is_dir():
        raise click.BadParameter(f"the folder {report.parent} does not exist", param_hint="--report")
    if report.exists() and any(dump.exists() and report.samefile(dump) for dump in dumps):
        raise click.BadParameter("it would overwrite the dump", param_hint="--report")


def _print(answer: Answer, as_json: bool) -> None:
    if as_json:
        click.echo(_json(answer))
    else:
        from jglass.views.terminal import print_document

        print_document(Document("", answer.blocks(answer.result)))


def _json(answer: Answer) -> str:
    return json.dumps(to_json(answer.result), indent=2)


def _report_text(report: Path, answer: Answer, command: str, dumps: list[Path]) -> str:
    if report.suffix.lower() == ".json":
        return _json(answer)
    from jglass.views.report.page import report_html, sections_of

    title = " ".join([command, *(dump.name for dump in dumps)])
    return report_html(title, answer.sections or (lambda: sections_of(answer.blocks(answer.result))))
