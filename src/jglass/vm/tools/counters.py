"""The VM's figures under the names of HotSpot's performance counters."""

from contextlib import ExitStack
from dataclasses import dataclass
from time import perf_counter

from jglass.areas.method_area import MethodArea
from jglass.engine.jit.compiler import Compiler
from jglass.gc.collector import SerialCollector
from jglass.gc.events import Kind
from jglass.natives.jdk_internal_util.system_props import SystemPropsNatives
from jglass.natives.monitoring.figures import CLASS_SPACE, UNDEFINED, Figures
from jglass.options import Options
from jglass.threads.events import NANOSECONDS
from jglass.threads.scheduler import Scheduler
from jglass.vm.tools.perf_file import PerfFile, Values, own_file

_SECONDS_BETWEEN_UPDATES = 0.1
_SHOWN_PROPERTIES = ("java.vm.", "java.home", "java.class.path", "java.library.path")
"""Any other might be a secret."""
_FROM_AN_ARCHIVE = (
    *("java.cls.sharedLoadedClasses", "java.cls.sharedUnloadedClasses"),
    *("sun.cls.sharedLoadedBytes", "sun.cls.sharedUnloadedBytes"),
)
_GENERATIONS = {"new": ("eden", "s0", "s1"), "old": ("old",)}


@dataclass(frozen=True)
class Counters:
    options: Options
    figures: Figures
    collector: SerialCollector
    method_area: MethodArea
    compiler: Compiler
    scheduler: Scheduler
    properties: SystemPropsNatives
    cleanup: ExitStack

    def share(self) -> None:
        file = PerfFile(self.cleanup.enter_context(own_file()), self._constants(), self._variables())
        due = 0.0

        def update_if_due() -> None:
            nonlocal due
            if (now := perf_counter()) >= due:
                due = now + _SECONDS_BETWEEN_UPDATES
                file.update(self._variables())

        self.scheduler.between_turns.append(update_if_due)
        self.collector.after.append(lambda collection: update_if_due())
        self.scheduler.events.longest_wait = _SECONDS_BETWEEN_UPDATES

    def _constants(self) -> Values:
        options, sizes, properties = self.options, self.options.heap, self.properties.of_the_vm()
        values: dict[str, int | str] = {
            **{f"java.property.{key}": text for key, text in properties.items() if key.startswith(_SHOWN_PROPERTIES)},
            **dict.fromkeys(_FROM_AN_ARCHIVE, 0),
            "java.rt.vmArgs": " ".join(options.input_arguments),
            "java.rt.vmFlags": "",
            "sun.rt.javaCommand": properties.get("sun.java.command", ""),
            "sun.rt.jvmCapabilities": f"{options.allows_attach:d}".ljust(64, "0"),
            "sun.rt.createVmBeginTime": self.figures.start_millis,
            "sun.os.hrt.frequency": NANOSECONDS,
            "sun.gc.cause": "No GC",  # Nothing is written during a collection.
            "sun.gc.policy.name": "Copy:MSC",
            "sun.gc.policy.collectors": len(Kind),
            "sun.gc.policy.generations": len(_GENERATIONS),
            "sun.gc.policy.maxTenuringThreshold": options.max_tenuring_threshold,
            "sun.gc.generation.0.minCapacity": sizes.young_initial,
            "sun.gc.generation.0.maxCapacity": sizes.young_maximum,
            "sun.gc.generation.1.minCapacity": sizes.old_initial,
            "sun.gc.generation.1.maxCapacity": sizes.old_maximum,
            "sun.gc.metaspace.minCapacity": 0,
            "sun.gc.compressedclassspace.minCapacity": 0,
        }
        for number, kind in enumerate(Kind):
            values[f"sun.gc.collector.{number}.name"] = f"Serial {kind.lower()} collection pauses"
        for number, (generation, spaces) in enumerate(_GENERATIONS.items()):
            prefix = f"sun.gc.generation.{number}"
            values |= {f"{prefix}.name": generation, f"{prefix}.spaces": len(spaces)}
            values |= {f"{prefix}.space.{index}.name": name for index, name in enumerate(spaces)}
        return values

    def _variables(self) -> Values:
        figures, area, heap, totals = self.figures, self.method_area, self.collector.heap, self.collector.totals
        last = max(totals.last.values(), key=lambda collection: collection.id, default=None)
        values: dict[str, int | str] = {
            "sun.os.hrt.ticks": _ticks(figures.uptime),
            "java.cls.loadedClasses": area.loaded_count,
            "java.cls.unloadedClasses": area.unloaded_count,
            "sun.cls.loadedBytes": area.class_bytes + area.unloaded_bytes,
            "sun.cls.unloadedBytes": area.unloaded_bytes,
            "sun.cls.time": _ticks(area.loading_seconds),
            "java.ci.totalTime": _ticks(figures.compiler_seconds),
            "sun.ci.totalCompiles": self.compiler.counters["units"],
            "sun.ci.totalBailouts": self.compiler.counters["refusals"],
            "java.threads.live": len(self.scheduler.threads),
            "java.threads.livePeak": self.scheduler.peak_count,
            "java.threads.started": self.scheduler.started_count,
            "sun.gc.lastCause": last.cause if last else "No GC",
            "sun.gc.policy.tenuringThreshold": self.collector.tenuring_threshold,
            "sun.gc.policy.desiredSurvivorSize": heap.to_space.capacity * self.options.target_survivor_ratio // 100,
            "sun.gc.generation.0.capacity": heap.young_size,
            "sun.gc.generation.1.capacity": heap.old.capacity,
        }
        for number, kind in enumerate(Kind):
            values[f"sun.gc.collector.{number}.invocations"] = totals.counts[kind]
            values[f"sun.gc.collector.{number}.time"] = _ticks(totals.seconds.get(kind, 0))
        areas = figures.areas()
        lower, upper = ("from", "to") if heap.from_space.start < heap.to_space.start else ("to", "from")
        usages = {f"generation.0.space.{index}": areas[name] for index, name in enumerate(("eden", lower, upper))}
        usages |= {"generation.1.space.0": areas["old"], "metaspace": areas["method-area"]}
        usages["compressedclassspace"] = figures.usage(CLASS_SPACE)
        for name, (_, used, committed, most) in usages.items():
            values[f"sun.gc.{name}.used"], values[f"sun.gc.{name}.capacity"] = used, committed
            values[f"sun.gc.{name}.maxCapacity"] = area.ceiling if most == UNDEFINED else most
        return values


def _ticks(seconds: float) -> int:
    return int(seconds * NANOSECONDS)
