"""Listens for memory errors. Every run has this, so it loads the rest of the diagnosis only at the first one."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from jglass.errors import JglassError

if TYPE_CHECKING:
    from jglass.areas.handles import Handle
    from jglass.diagnosis.incidents import Audience, Incidents
    from jglass.diagnosis.results import Diagnosis, Report, Survived
    from jglass.threads.thread import JavaThread
    from jglass.vm.machine import Machine

LEAK_STATUS = 4
"""The exit status under `--fail-on-leak`, if the program's own was 0."""


class Watch:
    """`audience` makes what is told of each diagnosis. Each of `readers` gets the report at exit.

    `early_readers` also get one at each diagnosis, since a program that has lost a thread may have to be killed.
    """

    def __init__(
        self,
        machine: Machine,
        audience: Callable[[], Audience],
        readers: list[Callable[[Report], None]],
        early_readers: list[Callable[[Report], None]],
    ) -> None:
        self._early_readers = early_readers
        self._machine, self._audience, self._readers = machine, audience, readers
        options = machine.options
        if options.diagnose:
            machine.throwables.observers.append(lambda error, throwable: self._incidents.thrown(error, throwable))
            machine.threads.uncaught_observers.append(self._uncaught)
        machine.at_exit.append(self._finish)
        if readers:
            from jglass.diagnosis.history import Recorder

            self._recorder = Recorder(machine)
        if options.fail_on_leak:
            from jglass.diagnosis.leak_check import LeakCheck

            self._leak_check = LeakCheck(machine)
        if options.fail_allocation:
            from jglass.diagnosis.injection import Injector

            self._injector = Injector(machine, options.fail_allocation)

    @cached_property
    def _incidents(self) -> Incidents:
        from jglass.diagnosis.incidents import Incidents

        return Incidents(self._machine, self._audience(), self._report_early)

    def _report_early(self) -> None:
        from jglass.diagnosis.results import Report

        for read in self._early_readers:
            with suppress(JglassError):  # It is said at exit, if the file cannot be written then either.
                read(Report(None, self._incidents.diagnoses(), [], self._recorder.history()))

    def _uncaught(self, thread: JavaThread, throwable: Handle) -> None:
        for depth, error in enumerate(_causes(throwable)):
            if error.klass.name in ("java/lang/OutOfMemoryError", "java/lang/StackOverflowError"):
                self._incidents.ended_thread(thread, error, is_wrapped=depth > 0)
                return

    def _finish(self) -> None:
        machine, options = self._machine, self._machine.options
        history = self._recorder.history() if self._readers else None  # The wait for a diagnosis is no part of it.
        diagnoses: list[Diagnosis] = []
        survived: list[Survived] = []
        if "_incidents" in vars(self):
            diagnoses, survived = self._incidents.finish(
                machine.exit_status, bool(self._readers or options.fail_on_leak)
            )
        if options.fail_on_leak:
            if not diagnoses:
                diagnoses = self._leak_check.finish(self._audience)
            if any(each.judgement.verdict == "leak" for each in diagnoses):
                machine.exit_status = machine.exit_status or LEAK_STATUS
        if options.fail_allocation and self._injector.is_waiting:
            self._audience().never_injected(self._injector.count)
        if history:
            from jglass.diagnosis.results import Report

            report = Report(machine.exit_status, diagnoses, survived, history)
            for read in self._readers:
                read(report)


def _causes(throwable: Handle) -> list[Handle]:
    """The throwable and what it wraps. Reflection's wrapper has a field of its own for that."""
    chain: list[Handle] = []
    link: Handle | None = throwable
    while link is not None and link not in chain:
        chain.append(link)
        link = link["target" if link.klass.name == "java/lang/reflect/InvocationTargetException" else "cause"]
    return chain
