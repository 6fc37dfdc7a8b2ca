"""`AtomicLong`."""

from dataclasses import dataclass

from jglass.natives.registry import native


@dataclass(frozen=True)
class AtomicLongNatives:
    @native("java/util/concurrent/atomic/AtomicLong", "VMSupportsCS8()Z")
    def supports_long_swap(self) -> bool:
        return True
