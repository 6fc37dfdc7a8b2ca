"""Sets an experiment up, and runs it on jglass or on HotSpot."""

import os
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from jglass.child import JGLASS
from jglass.jdk import Jdk
from jglass.lab import flags
from jglass.lab.cglib import find_cglib
from jglass.lab.experiment import DIAGNOSIS, RECORD, TRACE, Experiment, Outcome, Run
from jglass.lab.running import execute
from jglass.language import language

_RECORDING_RUN = "jglass.cli.lab_child"


@dataclass(frozen=True)
class Bench:
    experiment: Experiment
    jdk: Jdk
    overrides: Sequence[str] = ()
    cglib: str | None = None
    for_page: bool = False

    @cached_property
    def libraries(self) -> list[str]:
        return list(map(str, find_cglib(self.cglib))) if self.experiment.needs_cglib else []

    def flags(self, run: Run) -> list[str]:
        return flags.merge(run.flags, self.overrides, self.experiment.needs_cglib)

    def command_line(self, run: Run, launcher: str = "") -> str:
        """As the learner would type it beside the saved source."""
        words = [*self._class_path(), *self.flags(run), self.experiment.source.name, *run.arguments.split()]
        return f"{launcher or f'jglass {self.experiment.command}'} {shlex.join(words)}"

    def on_jglass(self, run: Run) -> Outcome:
        launcher = (*JGLASS, self.experiment.command)
        if self.for_page and self.experiment.command == "run":
            return self._start(run, lambda scratch: (sys.executable, "-P", "-m", _RECORDING_RUN, str(scratch / RECORD)))
        outcome = self._start(run, lambda scratch: launcher)
        if not self.for_page:
            return outcome
        # The claims read the list of steps, which a trace that writes a page does not print.
        stepped = self._start(run, lambda scratch: (*launcher, f"--report={scratch / TRACE}"))
        return outcome._replace(files={**stepped.files, **outcome.files})

    def _start(self, run: Run, launcher: Callable[[Path], Sequence[str]]) -> Outcome:
        def command(scratch: Path) -> list[str]:
            return [
                *(*launcher(scratch), "--jdk", str(self.jdk.home), "--lang", language()),
                *([f"--report={scratch / DIAGNOSIS}"] if run.diagnosed else []),
                *(f"-XX:HeapDumpPath={scratch}", *self._class_path(), *self.flags(run)),
                *(str(self.experiment.source), *run.arguments.split()),
            ]

        return execute(command, run.stop_at)

    def on_hotspot(self, run: Run, classes: Path) -> Outcome:
        """From compiled classes, since java's source launcher would run javac within the experiment's limits."""
        if self.experiment.harm_on_hotspot:
            raise ValueError(f"{self.experiment.name} must not be run on HotSpot")

        def command(scratch: Path) -> list[str]:
            return [
                *(str(self.jdk.home / "bin" / "java"), "-XX:+UseSerialGC", f"-XX:HeapDumpPath={scratch}"),
                *(*self._class_path(str(classes)), *self.flags(run), self.experiment.program, *run.arguments.split()),
            ]

        return execute(command, run.stop_at)

    def _class_path(self, *first: str) -> list[str]:
        entries = [*first, *self.libraries]
        return ["-cp", os.pathsep.join(entries)] if entries else []
