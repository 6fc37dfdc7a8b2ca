"""`jglass run` for a lab that writes a page. It also pickles the run's report into the file that is named first."""

import pickle
import sys
from functools import partial
from pathlib import Path

from jglass.cli.attachments import attach
from jglass.cli.run import run
from jglass.vm.machine import Machine


def _attach(record: Path, machine: Machine) -> None:
    def save(report: object) -> None:
        record.write_bytes(pickle.dumps(report))

    attach(machine, save)


if __name__ == "__main__":
    run(sys.argv[2:], partial(_attach, Path(sys.argv[1])))
