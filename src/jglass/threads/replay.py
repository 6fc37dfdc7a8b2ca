"""`--deterministic`: time, turns and random bytes come from a seed, and from nothing outside the VM."""

import time
from random import Random

from jglass.threads.events import NANOSECONDS, Clock

_START = 1_735_689_600 * NANOSECONDS
"""2025-01-01T00:00Z."""
_NANOS_A_READING = 1000
_NANOS_A_TURN = 50_000
_FEWEST_BITS, _MOST_BITS, _BITS_GAINED_A_TURN = 2, 16, 0.05
"""Of a turn's fuel. Short turns bring out races, and long ones get the work done."""


class Replay(Clock):
    """Its time passes as the program works, and as all of its threads wait."""

    is_real = False

    def __init__(self, seed: int) -> None:
        self._turns, self._bytes = Random(f"turns {seed}"), Random(f"bytes {seed}")
        self._now = self._turns.randrange(NANOSECONDS)  # The library seeds its generators with the time.
        self._bits: float = _MOST_BITS
        self._wait = 0, 0.0
        """The deadline that all threads last waited for, and when that comes in real time."""

    def nanos(self) -> int:
        self._now += _NANOS_A_READING
        return self._now

    def peek(self) -> int:
        return self._now

    def wall_nanos(self) -> int:
        return _START + self.nanos()

    def seconds_until(self, deadline: int) -> float:
        """The wait is real, so that a peer has its time to answer. A wait that is cut short takes no time at all."""
        if self._wait[0] != deadline:
            self._wait = deadline, time.monotonic() + (deadline - self._now) / NANOSECONDS
        return max(self._wait[1] - time.monotonic(), 0)

    def note_idle(self) -> None:
        if time.monotonic() >= self._wait[1]:
            self._now = max(self._now, self._wait[0])

    def note_poll(self) -> None:
        self._now += _NANOS_A_TURN

    def next_fuel(self) -> int:
        self._bits = min(self._bits + _BITS_GAINED_A_TURN, _MOST_BITS)
        return int(2 ** self._turns.uniform(_FEWEST_BITS, self._bits))

    def note_start(self) -> None:
        """Turns begin short again, or a thread with little to do would never be interrupted."""
        self._bits = 2 * _FEWEST_BITS

    def choose(self, count: int) -> int:
        return self._turns.randrange(count)

    def random_bytes(self, count: int) -> bytes:
        return self._bytes.randbytes(count)
