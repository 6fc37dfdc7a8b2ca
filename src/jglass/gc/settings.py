"""The options that steer the collector, with HotSpot's defaults."""

from typing import NamedTuple


class Settings(NamedTuple):
    new_ratio: int = 2
    target_survivor_ratio: int = 50
    max_tenuring_threshold: int = 15
    min_heap_free_ratio: int = 40
    max_heap_free_ratio: int = 70
    soft_ref_lru_policy_ms_per_mb: int = 1000
    class_unloading: bool = True
    gc_every: int = 0
    verify_heap: bool = False

    @classmethod
    def of(cls, options: object) -> "Settings":
        """Takes the attributes of the same names."""
        return cls._make(getattr(options, name) for name in cls._fields)
