"""`jglass fit`: the smallest limits in which a program ends well, found by running it again and again."""

import json
import math
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from jglass.child import JGLASS_RUN, Ended, run_child
from jglass.diagnosis.results import Area
from jglass.errors import JglassError
from jglass.options import KB, MB

_PRECISION = 0.02
_RAISE = 4
_HEAP_MULTIPLES = (1, 1.25, 1.5, 2, 3, 4, 8)
_SLOWEST, _SECONDS_OF_GRACE = 10, 30
"""A run this many times as long as the first, and this much more, is taken to hang or to thrash."""
_LINES_QUOTED = 6
_STEPS: dict[Area, int] = {"heap": 2 * MB, "stack": 16 * KB, "method-area": 128 * KB}

Sizes = dict[Area, int]


class Limit(NamedTuple):
    prefix: str
    """Of its option, such as `-Xmx`."""
    least: int
    first: int
    most: int


@dataclass(frozen=True)
class Smallest:
    area: Area
    option: str
    bytes: int
    is_least: bool
    """Nothing smaller can be asked for."""


@dataclass(frozen=True)
class Collecting:
    heap_bytes: int
    young_collections: int
    full_collections: int
    pause_seconds: float
    seconds: float


@dataclass(frozen=True)
class Fit:
    smallest: list[Smallest]
    collecting: list[Collecting]
    runs: int


class _Trial(NamedTuple):
    ended: Ended
    errors: dict[Area, int]
    collecting: Collecting | None


class Fitter:
    """`command_for` puts options into the program's command line. `tried` is told the options and the outcome."""

    def __init__(
        self,
        command_for: Callable[[Sequence[str]], list[str]],
        limits: dict[Area, Limit],
        stdin: bytes,
        tried: Callable[[list[str], bool], None],
    ) -> None:
        self._command_for, self._limits, self._stdin, self._tried = command_for, limits, stdin, tried
        self._runs = 0
        self._roomy: _Trial | None = None

    def fit(self, areas: Sequence[Area]) -> Fit:
        roomy = self._find_room()
        # Each search keeps what the earlier ones found, so the limits are known to work together.
        sizes = dict(roomy)
        for area in areas:
            sizes[area] = self._search(sizes, area)
        smallest = [
            Smallest(area, self._option(area, sizes[area]), sizes[area], sizes[area] <= self._limits[area].least)
            for area in areas
        ]
        heaps = sorted({_round_up(sizes["heap"] * times, "heap") for times in _HEAP_MULTIPLES if "heap" in areas})
        trials = [self._try(roomy | {"heap": heap}) for heap in heaps if heap <= self._limits["heap"].most]
        return Fit(
            smallest, [each.collecting for each in trials if each.collecting and self._is_well(each)], self._runs
        )

    def _find_room(self) -> Sizes:
        sizes = {area: limit.first for area, limit in self._limits.items()}
        while True:
            trial = self._try(sizes)
            full = [area for area in trial.errors if area in sizes and sizes[area] < self._limits[area].most]
            if not full:
                break
            sizes |= {area: min(sizes[area] * _RAISE, self._limits[area].most) for area in full}
        if trial.errors:
            options = " ".join(self._options(sizes))
            raise JglassError(f"the program runs out of memory even with {options}; `jglass run` says why")
        if not self._is_well(trial):
            reason = f"the program exits with status {trial.ended.status}, though it has memory to spare"
            raise JglassError("\n".join([reason, *trial.ended.stderr.splitlines()[:_LINES_QUOTED]]))
        self._roomy = trial
        return sizes

    def _search(self, sizes: Sizes, area: Area) -> int:
        """Halves the ratio between a size that fails and one that works."""
        fails, works = self._limits[area].least - _STEPS[area], sizes[area]
        while works - fails > max(_STEPS[area], _PRECISION * works):
            middle = _round_up(math.sqrt(max(fails, 1) * works), area)
            middle = min(max(middle, fails + _STEPS[area]), works - _STEPS[area])
            if self._is_well(self._try(sizes | {area: middle})):
                works = middle
            else:
                fails = middle
        return works

    def _is_well(self, trial: _Trial) -> bool:
        """An error that was swallowed leaves the status 0, and the work undone."""
        return trial.ended.status == 0 and trial.collecting is not None and not trial.errors

    def _option(self, area: Area, size: int) -> str:
        return self._limits[area].prefix + (f"{math.ceil(size / KB)}k" if size % MB else f"{size // MB}m")

    def _options(self, sizes: Sizes) -> list[str]:
        return [self._option(area, size) for area, size in sizes.items()]

    def _try(self, sizes: Sizes) -> _Trial:
        self._runs += 1
        time_limit = self._roomy and self._roomy.ended.seconds * _SLOWEST + _SECONDS_OF_GRACE
        with tempfile.TemporaryDirectory(prefix="jglass-fit-") as folder:
            report = Path(folder, "report.json")
            # With a thread dead of the error, the others might wait for ever.
            own = ["--no-diagnosis", f"--report={report}", "-XX:+ExitOnOutOfMemoryError"]
            command = [*JGLASS_RUN, *self._command_for([*self._options(sizes), *own])]
            ended = run_child(command, time_limit=time_limit, stdin=self._stdin)
            history = json.loads(report.read_bytes())["history"] if report.exists() else None
        trial = _Trial(ended, {}, None)
        if history:
            figures = (history[name] for name in ("young_collections", "full_collections", "pause_seconds", "seconds"))
            trial = _Trial(ended, history["errors"], Collecting(sizes["heap"], *figures))
        self._tried(self._options(sizes), self._is_well(trial))
        return trial


def _round_up(size: float, area: Area) -> int:
    return math.ceil(size / _STEPS[area]) * _STEPS[area]
