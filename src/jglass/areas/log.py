"""HotSpot's unified logging (`-Xlog`): each line has tags and a level, and each output picks and decorates its own."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Protocol

Write = Callable[[str], None]


class Output(Protocol):
    @property
    def target(self) -> str:
        """`stdout`, `stderr` or the path of a file."""

    @property
    def decorators(self) -> tuple[str, ...]: ...

    @property
    def has_warned(self) -> bool: ...

    def wants(self, *tags: str, level: str = "info") -> bool: ...


def open_target(target: str) -> Write:
    """Writes are unbuffered, so they keep their place among Java's own. An earlier log file is kept as `NAME.0`."""
    descriptor = {"stdout": 1, "stderr": 2}.get(target)
    if descriptor is None:
        if os.path.isfile(target) and not os.path.islink(target) and os.path.getsize(target):
            with suppress(PermissionError):  # Then it is appended to.
                os.rename(target, next(name for n in count() if not os.path.lexists(name := f"{target}.{n}")))
        descriptor = os.open(target, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666)
    return partial(_write, descriptor)


def _write(descriptor: int, text: str) -> None:
    with suppress(OSError):  # A closed pipe or a full disk must not stop the program that is being logged.
        os.write(descriptor, text.encode(errors="replace"))


def _widths(output: Output) -> dict[str, int]:
    return {name: len("warning") if name == "level" and output.has_warned else 0 for name in output.decorators}


class Log:
    """`started` is when the VM started, by `time.perf_counter`."""

    def __init__(
        self, outputs: Iterable[Output], started: float | None = None, opener: Callable[[str], Write] = open_target
    ) -> None:
        self.started = time.perf_counter() if started is None else started
        self._outputs = [(output, opener(output.target), _widths(output)) for output in outputs]
        self.on_change: list[Callable[[], None]] = []

    def output(self, target: str) -> Output | None:
        return next((output for output, _, _ in self._outputs if output.target == target), None)

    def put(self, output: Output) -> None:
        """Changes what goes to `stdout` or `stderr` while the program runs."""
        others = [entry for entry in self._outputs if entry[0].target != output.target]
        self._outputs = [*others, (output, open_target(output.target), _widths(output))]
        for changed in self.on_change:
            changed()

    def wants(self, tags: str, level: str = "info") -> bool:
        """`tags` are joined by commas, as in `gc,heap`."""
        return any(output.wants(*tags.split(","), level=level) for output, _, _ in self._outputs)

    def write(self, tags: str, text: str, level: str = "info", at: float | None = None) -> None:
        """`at` is when the event happened, if not now."""
        for output, write, widths in self._outputs:
            if output.wants(*tags.split(","), level=level):
                prefix = ""
                for name in widths:
                    value = {"level": level, "tags": tags}.get(name) or self._decoration(
                        name, at or time.perf_counter()
                    )
                    widths[name] = max(widths[name], len(value))  # A column widens, and never narrows.
                    prefix += f"[{value:{widths[name]}}]"
                write("".join(f"{prefix} {line}\n" if prefix else f"{line}\n" for line in text.split("\n")))

    def _decoration(self, name: str, at: float) -> str:
        uptime, wall = at - self.started, time.time() - (time.perf_counter() - at)
        match name:
            case "time" | "utctime":
                moment = time.localtime(wall) if name == "time" else time.gmtime(wall)
                return time.strftime(f"%Y-%m-%dT%H:%M:%S.{int(wall % 1 * 1000):03}%z", moment)
            case "uptime":
                return f"{uptime:.3f}s"
            case "timemillis" | "uptimemillis":
                return f"{int(1e3 * (wall if name == 'timemillis' else uptime))}ms"
            case "timenanos" | "uptimenanos":
                return f"{int(1e9 * (at if name == 'timenanos' else uptime))}ns"
            case "hostname":
                return os.uname().nodename
            case _:  # Threads are green, so the process and the thread have one id.
                return str(os.getpid())
