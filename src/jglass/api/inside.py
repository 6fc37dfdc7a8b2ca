"""The VM's process: `jglass run`, which also pickles the fields of a `Run` into the file that is named first."""

import pickle
import sys
from functools import partial
from pathlib import Path

from jglass.api.journal import Journal
from jglass.api.results import Area, Areas, Diagnosis, Events
from jglass.cli.attachments import attach
from jglass.cli.run import run
from jglass.diagnosis.results import History, Report
from jglass.natives.monitoring.figures import Figures
from jglass.views.diagnosis import Terminal
from jglass.vm.machine import Machine


class _Caller(Terminal):
    """It gets these as values, so stderr is left to the program."""

    def diagnosed(self, diagnosis: object) -> None:
        pass

    def survived(self, errors: object) -> None:
        pass

    def compiling(self) -> None:
        pass


def _attach(record: Path, machine: Machine) -> None:
    attach(machine, partial(_save, record, machine.natives.part(Figures), Journal(machine)), audience=_Caller())


def _save(record: Path, figures: Figures, journal: Journal, report: Report) -> None:
    events = Events(journal.events)
    events.left_out = journal.count - len(events)
    fields = {
        "diagnoses": [Diagnosis(**vars(each)) for each in report.diagnoses],
        "survived": report.survived,
        "areas": _areas(figures, report.history),
        "events": events,
        "history": report.history,
    }
    record.write_bytes(pickle.dumps(fields))


def _areas(figures: Figures, history: History) -> Areas:
    peaks = figures.collector.totals.peak_used.copy()
    for moment in history.moments:
        for name, used in (("method-area", moment.method_area), ("direct", moment.direct), ("stacks", moment.stacks)):
            peaks[name] = max(peaks[name], used)
    return Areas(
        (name, Area(use.used, use.committed, use.limit, max(use.used, peaks[name])))
        for name, use in figures.areas().items()
    )


if __name__ == "__main__":
    run(sys.argv[2:], partial(_attach, Path(sys.argv[1])))
