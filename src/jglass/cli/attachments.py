"""What `jglass run` attaches to the VM: the diagnosis, and the reports and the live view that were asked for."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from jglass.diagnosis.watch import Watch

if TYPE_CHECKING:
    from collections.abc import Callable

    from jglass.diagnosis.incidents import Audience
    from jglass.diagnosis.results import Report
    from jglass.vm.machine import Machine


def attach(machine: Machine, *other_readers: Callable[[Report], None], audience: Audience | None = None) -> None:
    options = machine.options
    readers = [partial(_write_json, path, options.lang) for path in options.reports if path.lower().endswith(".json")]
    Watch(machine, lambda: audience or _terminal(options.lang), [*readers, *other_readers])
    if options.watch:
        from jglass.cli.watch import watch

        watch(machine)


def _terminal(lang: str | None) -> Audience:
    from jglass.language import set_language
    from jglass.views.diagnosis import Terminal

    set_language(lang)
    return Terminal()


def _write_json(path: str, lang: str | None, report: Report) -> None:
    import json

    from jglass.language import set_language
    from jglass.views.diagnosis import report_json
    from jglass.views.files import write_private

    set_language(lang)
    write_private(path, json.dumps(report_json(report), indent=1) + "\n")
