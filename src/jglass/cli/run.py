"""`jglass run`. Its start-up is timed, so nothing on this path imports click, rich or numpy."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NoReturn

from jglass.cli.java_command import parse
from jglass.cli.refusals import Refusal, note
from jglass.errors import JglassError

if TYPE_CHECKING:
    from jglass.vm.machine import Machine

_INTERRUPTED = 130


def run(argv: Sequence[str], attachment: Callable[["Machine"], None] | None = None) -> NoReturn:
    """`attachment` takes the place of the usual one."""
    exit_after(lambda: _launch(argv, attachment))


def exit_after(launch: Callable[[], int]) -> NoReturn:
    try:
        status = launch()
    except Refusal as refusal:
        for text, stream in ((refusal.stdout, sys.stdout), (refusal.stderr, sys.stderr)):
            if text:
                print(text, file=stream, flush=True)
        status = 1
    except JglassError as error:
        note(str(error))
        status = 1
    except KeyboardInterrupt:
        status = _INTERRUPTED
    # The VM's threads and mappings need no tearing down, and Python would be slow about it.
    sys.stderr.flush()
    os._exit(status)


def _launch(argv: Sequence[str], attachment: Callable[["Machine"], None] | None) -> int:
    launch = parse(argv)
    print(end="", flush=True)  # the program writes to the descriptor itself, and must come after our warnings
    if launch is None:
        return 0
    from jglass.cli.attachments import attach
    from jglass.vm import machine

    return machine.run(launch.options, launch.jdk, [attachment or attach])
