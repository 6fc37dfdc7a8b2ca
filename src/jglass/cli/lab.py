"""`jglass lab`: lists the experiments, and runs one or all."""

import difflib
import os
from collections.abc import Sequence
from pathlib import Path

import click

from jglass.cli.own_options import WITH_VALUE, convert
from jglass.cli.source_file import compile_source
from jglass.errors import JglassError
from jglass.jdk import find_jdk
from jglass.lab.bench import Bench
from jglass.lab.experiment import Experiment, Outcome
from jglass.lab.experiments import AREAS, EXPERIMENTS
from jglass.lab.flags import unknown_to_hotspot
from jglass.lab.presentation import Presenter
from jglass.lab.report import Trial, lab_html, tally
from jglass.language import _, set_language
from jglass.views.files import write_private

_TAKE_A_VALUE = (*WITH_VALUE, "--add-opens", "--add-exports", "--add-modules", "-cp", "-classpath", "--class-path")


# With a short option, click would look for its letter inside -XX flags.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="[NAME] [VM FLAGS]...", nargs=-1, type=click.UNPROCESSED)
@click.option("--all", "everything", is_flag=True, help="Run every experiment; exit 0 only if every claim held.")
@click.option("--source", is_flag=True, help="Save the program in this folder, to edit and run.")
@click.option("--compare", is_flag=True, help="Run it on HotSpot too, where that is safe.")
@click.option("--report", metavar="FILE.html", help="Also write a page, with charts of each run.")
@click.option("--cglib", metavar="JARS", help="The cglib and ASM jars, or their folder, if they are not found.")
@click.option("--jdk", "home", metavar="DIR", help="The JDK whose class library runs (else JAVA_HOME, else PATH).")
@click.option("--lang", metavar="LANG", help="en or zh (else the locale).")
@click.pass_context
def lab(
    context: click.Context,
    words: tuple[str, ...],
    everything: bool,
    source: bool,
    compare: bool,
    report: str | None,
    cglib: str | None,
    home: str | None,
    lang: str | None,
) -> None:
    """Run the textbook's memory experiments.

    With no NAME, lists them. VM flags override the experiment's own.

    \b
    Examples:
      jglass lab heap --report heap.html
      jglass lab stack -Xss1m --compare
      jglass lab constant-pool --source
    """
    if "-h" in words:
        return click.echo(context.get_help())
    set_language(lang)
    names, overrides = _names_and_flags(words)
    show = Presenter()
    if not (names or everything):
        if overrides or source or compare or report:
            raise click.UsageError(_("Name an experiment, or give --all. `jglass lab` lists them."))
        return show.catalogue(AREAS)
    chosen = [_named(name) for name in names] or list(EXPERIMENTS.values())
    if report is not None and (source or not convert("--report", report).lower().endswith(".html")):
        raise click.UsageError(_("--report takes a .html file, and does not go with --source."))
    jdk = find_jdk(home)
    benches = [Bench(experiment, jdk, overrides, cglib, for_page=bool(report)) for experiment in chosen]
    if source:
        for bench in benches:
            _save(bench, show)
        return
    if everything and not compare:
        trials = [_check(bench, show) for bench in benches]
        show.console.print()
        show.paragraph(tally(trials), "")
    else:
        trials = [_demonstrate(bench, show, compare) for bench in benches]
    if report:
        write_private(report, lab_html(trials))
    context.exit(0 if all(trial.held for trial in trials) else 1)


def _names_and_flags(words: Sequence[str]) -> tuple[list[str], list[str]]:
    names: list[str] = []
    flags: list[str] = []
    for before, word in zip(("", *words), words, strict=False):
        (flags if word.startswith(("-", "@")) or before in _TAKE_A_VALUE else names).append(word)
    return names, flags


def _named(name: str) -> Experiment:
    if name not in EXPERIMENTS:
        message = _("There is no experiment {name}. `jglass lab` lists them.").format(name=repr(name))
        for near in difflib.get_close_matches(name, EXPERIMENTS, n=1):
            message += " " + _("Did you mean {name}?").format(name=near)
        raise JglassError(message)
    return EXPERIMENTS[name]


def _save(bench: Bench, show: Presenter) -> None:
    program, copy = bench.experiment.source.read_bytes(), Path(bench.experiment.source.name)
    commands = [bench.command_line(run) for run in bench.experiment.runs]
    try:
        if copy.exists() and copy.read_bytes() != program:
            raise JglassError(_("{file} is here already, and differs. Move it away first.").format(file=copy))
        copy.write_bytes(program)
    except OSError as error:
        raise JglassError(_("Cannot write {file}: {reason}").format(file=copy, reason=error.strerror)) from error
    show.paragraph(_("Saved {file}. Edit it, and run it with:").format(file=copy), indent="")
    for command in commands:
        click.echo(f"  {command}")


def _demonstrate(bench: Bench, show: Presenter, compare: bool) -> Trial:
    experiment, outcomes = bench.experiment, []
    commands = [bench.command_line(run) for run in experiment.runs]
    show.introduce(experiment)
    for number, (run, command) in enumerate(zip(experiment.runs, commands, strict=True), 1):
        show.command(_("Run {number}").format(number=number), command)
        with show.console.status(_("Running")):
            outcomes.append(bench.on_jglass(run))
        show.outcome(outcomes[-1])
    if compare:
        _compare(bench, show)
    show.heading(_("What happened"))
    for claim in experiment.claims:
        show.verdict(claim, claim.judge(outcomes))
    trial = Trial(bench, outcomes)
    if not trial.held and bench.overrides:
        show.paragraph(_("The claims are about the experiment's own flags, so yours may well change the result."))
    show.explain(experiment)
    return trial


def _compare(bench: Bench, show: Presenter) -> None:
    experiment = bench.experiment
    if experiment.harm_on_hotspot:
        show.heading(_("Not run on HotSpot"))
        return show.paragraph(_(experiment.harm_on_hotspot))
    if experiment.command != "run":
        show.heading(_("Not run on HotSpot"))
        return show.paragraph(_("HotSpot does the same, but has no way to show it."))
    class_path = os.pathsep.join(bench.libraries) or "."
    classes = compile_source(str(experiment.source), bench.jdk, ["--class-path", class_path]).classes
    for number, run in enumerate(experiment.runs, 1):
        title = _("Run {number} on HotSpot").format(number=number)
        if option := unknown_to_hotspot(bench.flags(run)):
            show.heading(title)
            show.paragraph(_("HotSpot has no {option}.").format(option=option))
        else:
            show.command(title, bench.command_line(run, "java -XX:+UseSerialGC"))
            show.outcome(bench.on_hotspot(run, classes))


def _check(bench: Bench, show: Presenter) -> Trial:
    experiment = bench.experiment
    try:
        with show.console.status(experiment.name):
            outcomes: list[Outcome] = [bench.on_jglass(run) for run in experiment.runs]
    except JglassError as error:
        show.summary_row(experiment, held=False, seconds=0)
        show.paragraph(str(error), indent="    ")
        return Trial(bench, [], str(error))
    judged = [(claim, claim.judge(outcomes)) for claim in experiment.claims]
    failed = [(claim, findings) for claim, findings in judged if not all(each.held for each in findings)]
    show.summary_row(experiment, not failed, sum(outcome.seconds for outcome in outcomes))
    for claim, findings in failed:
        show.verdict(claim, findings)
    return Trial(bench, outcomes)
