"""The collector's logs in HotSpot's words: `-Xlog:gc*` as JDK 17 has it, and `-XX:+PrintGC` as JDK 8 did."""

import os
from collections.abc import Callable

from jglass.areas.heap import Heap, Space
from jglass.areas.layout import CARD_SHIFT
from jglass.areas.log import Log, Write
from jglass.areas.method_area import MethodArea
from jglass.codegen.memory import GIB, KIB, MIB, align
from jglass.gc.collector import SerialCollector
from jglass.gc.events import Collection, Kind, Outcome, Usage, heap_usage

_PHASES = ("Mark live objects", "Compute new object addresses", "Adjust pointers", "Move objects")
_YOUNG = ("eden", "from")


class _MethodAreaChange:
    """Only a full collection changes the method area. The log subscribes after whoever unloads the classes."""

    def __init__(self, collector: SerialCollector, area: MethodArea) -> None:
        self._area = area
        self._before = self._parts()
        collector.before_full.append(self._note)

    def _parts(self) -> dict[str, Usage]:
        area, records = self._area, self._area.record_bytes
        parts = {area.short_name: Usage(area.used, area.committed)}
        if _has_class_space(area):
            parts |= {
                "NonClass": Usage(area.used - records, area.committed - records),
                "Class": Usage(records, records),
            }
        return parts

    def _note(self) -> None:
        self._before = self._parts()

    def across(self, collection: Collection) -> dict[str, tuple[Usage, Usage]]:
        now = self._parts()
        before = self._before if collection.kind is Kind.FULL else now
        return {name: (before[name], now[name]) for name in now}


def _has_class_space(area: MethodArea) -> bool:
    return area.short_name == "Metaspace"


class UnifiedGcLog:
    def __init__(self, collector: SerialCollector, log: Log, method_area: MethodArea, version: str) -> None:
        self._collector, self._log, self._method_area = collector, log, method_area
        self._change = _MethodAreaChange(collector, method_area)
        log.write("gc", "Using Serial")
        if log.wants("gc,init"):
            log.write("gc,init", f"Version: {version} (jglass)\n{_machine_and_sizes(collector.heap)}")
        if _has_class_space(method_area):
            start, end = method_area.arena.start, method_area.arena.end
            place = f"{start:#018x}-{end:#018x}, reserved size: {end - start}"
            log.write("gc,metaspace", f"Compressed class space mapped at: {place}")
        self._subscribe()
        log.on_change.append(self._subscribe)

    def _subscribe(self) -> None:
        log, after = self._log, self._collector.after
        tags = ("gc", "gc,start", "gc,heap", "gc,metaspace", "gc,cpu", "gc,phases", "gc,phases,start")
        if self._collected not in after and (
            any(map(log.wants, tags)) or log.wants("gc,age", "debug") or log.wants("gc,compaction", "debug")
        ):
            after.append(self._collected)

    def at_exit(self) -> None:
        if self._log.wants("gc,heap,exit"):
            self._log.write("gc,heap,exit", "Heap\n" + heap_summary(self._collector.heap, self._method_area))

    def _collected(self, collection: Collection) -> None:
        def write(tags: str, text: str, level: str = "info", at: float | None = None) -> None:
            self._log.write(tags, f"GC({collection.id}) {text}", level, at)

        def change(name: str, *spaces: str) -> str:
            return _change(name, heap_usage(collection.before, spaces), heap_usage(collection.after, spaces))

        pause, at = f"Pause {collection.kind} ({collection.cause})", collection.start
        write("gc,start", pause, at=at)
        for number, (name, seconds) in enumerate(zip(_PHASES, collection.phases, strict=False), 1):
            write("gc,phases,start", f"Phase {number}: {name}", at=at)
            at += seconds
            write("gc,phases", f"Phase {number}: {name} {1e3 * seconds:.3f}ms", at=at)
        if collection.outcome is Outcome.PROMOTION_FAILED:
            write("gc,promotion", "Promotion failed")
        elif collection.outcome is Outcome.DONE and collection.kind is Kind.YOUNG:
            self._write_ages(collection, write)
        write("gc,compaction", f"References rewritten: {collection.references_rewritten}", "debug")
        write("gc,heap", f"{change('DefNew', *_YOUNG)} {change('Eden', 'eden')} {change('From', 'from')}")
        write("gc,heap", change("Tenured", "old"))
        write("gc,metaspace", " ".join(_change(name, *pair) for name, pair in self._change.across(collection).items()))
        before, after = heap_usage(collection.before), heap_usage(collection.after)
        sizes = f"{before.used // MIB}M->{after.used // MIB}M({after.capacity // MIB}M)"
        write("gc", f"{pause} {sizes} {1e3 * collection.duration:.3f}ms")
        write("gc,cpu", f"User={collection.user:.2f}s Sys={collection.system:.2f}s Real={collection.duration:.2f}s")

    def _write_ages(self, collection: Collection, write: Callable[[str, str, str], None]) -> None:
        settings, sample = self._collector.settings, self._collector.census.latest
        desired = collection.after["from"].capacity * settings.target_survivor_ratio // 100
        threshold = f"threshold {collection.tenuring_threshold} (max threshold {settings.max_tenuring_threshold})"
        write("gc,age", f"Desired survivor size {desired} bytes, new {threshold}", "debug")
        write("gc,age", f"Age table with {threshold}", "trace")
        total = 0
        for age, size in enumerate(sample.bytes_by_age if sample else ()):
            total += size
            if size:
                write("gc,age", f"- age {age:3}: {size:10} bytes, {total:10} total", "trace")


def _change(name: str, before: Usage, after: Usage) -> str:
    return f"{name}: {before.used // KIB}K({before.capacity // KIB}K)->{after.used // KIB}K({after.capacity // KIB}K)"


def _machine_and_sizes(heap: Heap) -> str:
    def exactly(size: int) -> str:
        return f"{size // MIB}M" if size % GIB else f"{size // GIB}G"

    return (
        f"CPUs: {os.cpu_count()} total, {len(os.sched_getaffinity(0))} available\n"
        f"Memory: {os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') // MIB}M\n"
        "Large Page Support: Disabled\n"
        "NUMA Support: Disabled\n"
        "Compressed Oops: Enabled (Zero based)\n"
        f"Heap Min Capacity: {exactly(heap.sizes.minimum)}\n"
        f"Heap Initial Capacity: {exactly(heap.sizes.initial)}\n"
        f"Heap Max Capacity: {exactly(heap.sizes.maximum)}\n"
        "Pre-touch: Disabled"
    )


class ClassicGcLog:
    def __init__(self, collector: SerialCollector, write: Write, method_area: MethodArea, details: bool) -> None:
        self._heap, self._write, self._method_area, self._details = collector.heap, write, method_area, details
        self._change = _MethodAreaChange(collector, method_area)
        self._failed_young: list[Collection] = []
        """It shares a line with the full collection that follows."""
        collector.after.append(self._collected)

    def at_exit(self) -> None:
        if self._details:
            self._write(f"Heap\n{heap_summary(self._heap, self._method_area)}\n")

    def _collected(self, last: Collection) -> None:
        if last.outcome is not Outcome.DONE:
            self._failed_young = [last]
            return
        parts, self._failed_young = [*self._failed_young, last], []
        first, seconds = parts[0], sum(part.duration for part in parts)
        name = "Full GC" if first.kind is Kind.FULL else "GC"
        sizes = _shrinkage(heap_usage(first.before), heap_usage(last.after))
        if not self._details:
            self._write(f"[{name} ({first.cause})  {sizes}, {seconds:.7f} secs]\n")
            return
        if last.kind is Kind.FULL:
            area = self._method_area.short_name
            sizes += f", [{area}: {_shrinkage(*self._change.across(last)[area])}]"
        user, system = sum(part.user for part in parts), sum(part.system for part in parts)
        self._write(
            f"[{name} ({first.cause}) {''.join(map(_generation, parts))} {sizes}, {seconds:.7f} secs] "
            f"[Times: user={user:.2f} sys={system:.2f}, real={seconds:.2f} secs] \n"
        )


def _generation(collection: Collection) -> str:
    name, spaces = ("Tenured", ("old",)) if collection.kind is Kind.FULL else ("DefNew", _YOUNG)
    if collection.outcome is Outcome.PROMOTION_FAILED:
        name += " (promotion failed) "
    sizes = _shrinkage(heap_usage(collection.before, spaces), heap_usage(collection.after, spaces))
    return f"[{name}: {sizes}, {collection.duration:.7f} secs]"


def _shrinkage(before: Usage, after: Usage) -> str:
    return f"{before.used // KIB}K->{after.used // KIB}K({after.capacity // KIB}K)"


def heap_summary(heap: Heap, method_area: MethodArea) -> str:
    """As at exit, and in `jcmd GC.heap_info`."""

    def addresses(*bounds: int) -> str:
        return f"[{', '.join(f'{bound:#018x}' for bound in bounds)})"

    def space(name: str, space: Space, *more: int) -> str:
        share = f"{space.capacity // KIB}K, {100 * space.used // space.capacity:3}% used"
        return f"{name} space {share} {addresses(space.start, space.top, *more, space.end)}"

    def generation(name: str, capacity: int, used: int, *bounds: int) -> str:
        return f" {name:20} total {capacity // KIB}K, used {used // KIB}K {addresses(*bounds)}"

    def metadata(name: str, used: int, committed: int, most: int) -> str:
        return f"{name:16} used {used // KIB}K, committed {committed // KIB}K, reserved {most // KIB}K"

    old, young_capacity = heap.old, heap.eden.capacity + heap.from_space.capacity
    young_bounds = heap.start, heap.start + heap.young_size, old.start
    area, records = method_area, method_area.record_bytes
    classes = [metadata("  class space", records, records, area.arena.end - area.arena.start)]
    return "\n".join(
        [
            generation("def new generation", young_capacity, heap.young_used, *young_bounds),
            space("  eden", heap.eden),
            space("  from", heap.from_space),
            space("  to  ", heap.to_space),
            generation("tenured generation", old.capacity, old.used, old.start, old.end, old.limit),
            space("   the", old, min(align(old.top, 1 << CARD_SHIFT), old.end)),
            metadata(f" {area.short_name}", area.used, area.committed, area.ceiling),
            *(classes if _has_class_space(area) else []),
        ]
    )
