"""What `jglass run` attaches to the VM: the diagnosis, and the reports and the live view that were asked for."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING

from jglass.diagnosis.watch import Watch
from jglass.vm.tools import open_to_tools

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    from jglass.diagnosis.incidents import Audience
    from jglass.diagnosis.results import Report
    from jglass.options import Options
    from jglass.vm.machine import Machine

_USUAL_SOURCE_FOLDERS = (".", "src", "src/main/java", "src/test/java")


def attach(machine: Machine, *other_readers: Callable[[Report], None], audience: Audience | None = None) -> None:
    options = machine.options
    writers: dict[str, Callable[[Report], None]] = {
        path: partial(_write_report, path, options) for path in options.reports
    }
    early = [write for path, write in writers.items() if path.lower().endswith(".json")]
    Watch(machine, lambda: audience or _terminal(options.lang), [*writers.values(), *other_readers], early)
    open_to_tools(machine)
    if options.allocation_profile:
        _profile_allocations(machine, options.allocation_profile)
    if options.watch:
        from jglass.cli.watch import watch

        watch(machine)


def _profile_allocations(machine: Machine, path: str) -> None:
    from jglass.views.files import write_private
    from jglass.vm.allocation_profile import AllocationProfile

    profile = AllocationProfile(machine)
    machine.at_exit.append(lambda: write_private(path, profile.collapsed_stacks()))


def _terminal(lang: str | None) -> Audience:
    from jglass.language import set_language
    from jglass.views.diagnosis import Terminal

    set_language(lang)
    return Terminal()


def source_folders(options: Options) -> list[Path]:
    from pathlib import Path

    beside = [os.path.dirname(options.source_file)] if options.source_file else []
    return [Path(folder) for folder in (*options.source_path, *beside, *options.class_path, *_USUAL_SOURCE_FOLDERS)]


def _write_report(path: str, options: Options, report: Report) -> None:
    from jglass.language import set_language
    from jglass.views.files import write_private

    set_language(options.lang)
    if path.lower().endswith(".json"):
        import json

        from jglass.views.diagnosis import report_json

        text = json.dumps(report_json(report), indent=1) + "\n"
    else:
        from jglass.views.report.run import run_html

        text = run_html(report, os.path.basename(options.target), source_folders(options))
    write_private(path, text)
