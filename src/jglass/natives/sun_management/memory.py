"""The beans of memory, its pools, its managers and its collectors."""

from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.gc.collector import SerialCollector
from jglass.natives.monitoring.figures import COLLECTORS, Figures
from jglass.natives.registry import native
from jglass.natives.sun_management._beans import USAGE, Beans, Threshold, Thresholds

MEMORY, POOL = "sun/management/MemoryImpl", "sun/management/MemoryPoolImpl"
COLLECTOR = "sun/management/GarbageCollectorImpl"
_GET_POOLS = "getMemoryPools0()[Ljava/lang/management/MemoryPoolMXBean;"
_GET_MANAGERS = "getMemoryManagers0()[Ljava/lang/management/MemoryManagerMXBean;"


@dataclass(frozen=True)
class MemoryNatives:
    beans: Beans
    figures: Figures
    thresholds: Thresholds
    collector: SerialCollector

    @native(MEMORY, _GET_POOLS)
    def pools(self) -> list[Handle]:
        return list(map(self.beans.pool, self.figures.pools))

    @native(MEMORY, _GET_MANAGERS)
    def managers(self) -> list[Handle]:
        return list(map(self.beans.manager, self.figures.managers))

    @native(MEMORY, f"getMemoryUsage0(Z){USAGE}")
    def total(self, this: Handle, of_heap: bool) -> Handle:
        return self.beans.usage(self.figures.total(of_heap))

    @native("sun/management/MemoryManagerImpl", _GET_POOLS)
    def pools_of(self, manager: Handle) -> list[Handle]:
        return list(map(self.beans.pool, self.figures.managers[self.beans.name_of(manager)]))

    @native(COLLECTOR, "getCollectionCount()J")
    def collections(self, this: Handle) -> int:
        return self.collector.totals.counts[COLLECTORS[self.beans.name_of(this)]]

    @native(COLLECTOR, "getCollectionTime()J")
    def collection_millis(self, this: Handle) -> int:
        return int(1000 * self.collector.totals.seconds[COLLECTORS[self.beans.name_of(this)]])

    @native(POOL, _GET_MANAGERS)
    def managers_of(self, pool: Handle) -> list[Handle]:
        name = self.beans.name_of(pool)
        return [self.beans.manager(manager) for manager, pools in self.figures.managers.items() if name in pools]

    @native(POOL, f"getUsage0(){USAGE}")
    def usage(self, pool: Handle) -> Handle:
        return self.beans.usage(self.figures.usage(self.beans.name_of(pool)))

    @native(POOL, f"getPeakUsage0(){USAGE}")
    def peak(self, pool: Handle) -> Handle:
        return self.beans.usage(self.figures.peak(self.beans.name_of(pool)))

    @native(POOL, "resetPeakUsage0()V")
    def reset_peak(self, pool: Handle) -> None:
        self.figures.reset_peak(self.beans.name_of(pool))

    @native(POOL, f"getCollectionUsage0(){USAGE}")
    def after_last_collection(self, pool: Handle) -> Handle | None:
        usage = self.figures.after_last_collection(self.beans.name_of(pool))
        return None if usage is None else self.beans.usage(usage)

    @native(POOL, "setPoolUsageSensor(Lsun/management/Sensor;)V")
    def set_usage_sensor(self, pool: Handle, sensor: Handle) -> None:
        self.thresholds.of_usage[self.beans.name_of(pool)] = Threshold(sensor)

    @native(POOL, "setPoolCollectionSensor(Lsun/management/Sensor;)V")
    def set_collection_sensor(self, pool: Handle, sensor: Handle) -> None:
        self.thresholds.of_collection[self.beans.name_of(pool)] = Threshold(sensor)

    @native(POOL, "setUsageThreshold0(JJ)V")
    def set_usage_threshold(self, pool: Handle, previous: int, level: int) -> None:
        self.thresholds.of_usage[self.beans.name_of(pool)].level = level
        self.thresholds.watch()
        self.thresholds.check_usage()

    @native(POOL, "setCollectionThreshold0(JJ)V")
    def set_collection_threshold(self, pool: Handle, previous: int, level: int) -> None:
        self.thresholds.of_collection[self.beans.name_of(pool)].level = level
        self.thresholds.watch()
