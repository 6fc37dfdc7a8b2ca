"""The areas' figures, for every view. The management beans see them as the pools of HotSpot's Serial collector."""

import time
from dataclasses import dataclass, field
from typing import NamedTuple

from jglass.areas.direct_memory import DirectMemory
from jglass.areas.heap import Heap
from jglass.areas.log import Log
from jglass.areas.method_area import MethodArea
from jglass.areas.stacks import Stacks
from jglass.codegen.linker import Linker
from jglass.engine.jit.compiler import Compiler
from jglass.gc.collector import SerialCollector
from jglass.gc.events import Collection, Kind, Outcome
from jglass.options import Era, Options

UNDEFINED = -1
EDEN, SURVIVOR, OLD = "Eden Space", "Survivor Space", "Tenured Gen"
CLASS_SPACE, CODE_CACHE = "Compressed Class Space", "CodeCache"
SPACE_OF_POOL = {EDEN: "eden", SURVIVOR: "from", OLD: "old"}
COLLECTORS = {"Copy": Kind.YOUNG, "MarkSweepCompact": Kind.FULL}


class Usage(NamedTuple):
    """A `MemoryUsage`, in bytes."""

    initial: int
    used: int
    committed: int
    maximum: int

    @property
    def limit(self) -> int | None:
        return None if self.maximum == UNDEFINED else self.maximum


class ClassFigures(NamedTuple):
    """Array classes do not count. `loaded` includes those that have since been unloaded."""

    loaded: int
    unloaded: int
    record_bytes: int
    """The part of the method area that the classes' own records and virtual tables take."""

    @property
    def present(self) -> int:
        return self.loaded - self.unloaded


@dataclass
class Figures:
    heap: Heap
    collector: SerialCollector
    method_area: MethodArea
    stacks: Stacks
    direct_memory: DirectMemory
    linker: Linker
    compiler: Compiler
    log: Log
    options: Options
    _peaks: dict[str, Usage] = field(init=False, default_factory=dict)

    @property
    def method_area_pool(self) -> str:
        return "Metaspace" if self.options.era is Era.MODERN else "Perm Gen"

    @property
    def pools(self) -> list[str]:
        class_space = [CLASS_SPACE] if self.options.era is Era.MODERN else []
        return [CODE_CACHE, self.method_area_pool, OLD, EDEN, SURVIVOR, *class_space]

    @property
    def managers(self) -> dict[str, list[str]]:
        """Each with its pools."""
        metadata = [pool for pool in self.pools if pool in (self.method_area_pool, CLASS_SPACE)]
        return {
            "Copy": [EDEN, SURVIVOR],
            "MarkSweepCompact": [EDEN, SURVIVOR, OLD],
            "CodeCacheManager": [CODE_CACHE],
            "Metaspace Manager": metadata,
        }

    def areas(self) -> dict[str, Usage]:
        """Under `eden`, `from`, `to`, `old`, `method-area`, `code-cache`, `direct` and `stacks`."""
        eden, survivor, old = map(self.usage, (EDEN, SURVIVOR, OLD))
        direct, stacks = self.direct_memory, self.stacks.reserved
        most_direct = self.heap.max_capacity if direct.limit is None else direct.limit
        return {
            "eden": eden,
            "from": survivor,
            "to": survivor._replace(used=self.heap.to_space.used),
            "old": old,
            "method-area": self.usage(self.method_area_pool),
            "code-cache": self.usage(CODE_CACHE),
            "direct": Usage(0, direct.used, direct.used, most_direct),
            "stacks": Usage(0, stacks, stacks, UNDEFINED),
        }

    def usage(self, pool: str) -> Usage:
        if pool in SPACE_OF_POOL:
            space = self.heap.spaces[SPACE_OF_POOL[pool]]
            return self._heap_usage(pool, space.used, space.capacity)
        if pool == CODE_CACHE:
            cache = self.compiler.backend and self.compiler.backend.cache
            used = self.linker.arena.used + (cache.arena.used if cache else 0)
            return Usage(0, used, used, max(used, self.options.reserved_code_cache_size))
        if pool == CLASS_SPACE:
            arena, used = self.method_area.arena, self.classes.record_bytes
            return Usage(0, used, used, arena.end - arena.start)
        used, limit = self.method_area.used, self.method_area.limit
        return Usage(0, used, self.method_area.committed, UNDEFINED if limit is None else limit)

    def _heap_usage(self, pool: str, used: int, committed: int) -> Usage:
        def share(young: int, whole: int) -> int:
            survivor = self.heap.survivor_size(young)
            return {EDEN: young - 2 * survivor, SURVIVOR: survivor, OLD: whole - young}[pool]

        sizes = self.heap.sizes
        most = max(share(sizes.young_maximum, sizes.maximum), committed)
        return Usage(share(sizes.young_initial, sizes.initial), used, committed, most)

    def total(self, of_heap: bool) -> Usage:
        if of_heap:
            heap = self.heap
            return Usage(heap.sizes.initial, min(heap.used, heap.capacity), heap.capacity, heap.max_capacity)
        code, metadata = self.usage(CODE_CACHE), self.usage(self.method_area_pool)
        most = UNDEFINED if metadata.maximum == UNDEFINED else code.maximum + metadata.maximum
        return Usage(0, code.used + metadata.used, code.committed + metadata.committed, most)

    def around(self, collection: Collection, pool: str) -> tuple[Usage, Usage]:
        """Before and after. A collection records only the heap, so the other pools are as they are now."""
        space = SPACE_OF_POOL.get(pool)
        if space is None:
            return self.usage(pool), self.usage(pool)
        return self._heap_usage(pool, *collection.before[space]), self._heap_usage(pool, *collection.after[space])

    def after_last_collection(self, pool: str) -> Usage | None:
        """None for a pool that is not collected."""
        if pool not in SPACE_OF_POOL:
            return None
        last = self.collector.totals.last.values()
        done = [each for each in last if each.outcome is Outcome.DONE and (pool != OLD or each.kind is Kind.FULL)]
        return self.around(max(done, key=lambda each: each.id), pool)[1] if done else self._heap_usage(pool, 0, 0)

    def peak(self, pool: str) -> Usage:
        now = self.usage(pool)
        earlier = self._peaks.get(pool, now)
        used = max(now.used, earlier.used, self.collector.totals.peak_used[SPACE_OF_POOL.get(pool, pool)])
        committed = max(now.committed, earlier.committed, used)
        most = now.maximum if now.maximum == UNDEFINED else max(now.maximum, committed)
        self._peaks[pool] = Usage(now.initial, used, committed, most)
        return self._peaks[pool]

    def reset_peak(self, pool: str) -> None:
        self._peaks[pool] = self.usage(pool)
        self.collector.totals.peak_used.pop(SPACE_OF_POOL.get(pool, pool), None)

    @property
    def classes(self) -> ClassFigures:
        area = self.method_area
        return ClassFigures(area.loaded_count, area.unloaded_count, area.record_bytes)

    @property
    def compiler_seconds(self) -> float:
        return self.compiler.backend.seconds if self.compiler.backend else 0.0

    @property
    def uptime(self) -> float:
        """In seconds."""
        return time.perf_counter() - self.log.started

    @property
    def start_millis(self) -> int:
        """Since 1970."""
        return int(1000 * (time.time() - self.uptime))
