"""The one Java object for each pool and each memory manager, and the notifications that they send."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from jglass.areas.handles import Handle
from jglass.areas.throwing import JavaError
from jglass.gc.collector import SerialCollector
from jglass.gc.events import Collection, Kind, Outcome
from jglass.loading.java import Java
from jglass.loading.loaders import ClassLoaders
from jglass.natives.monitoring.figures import COLLECTORS, EDEN, OLD, SPACE_OF_POOL, SURVIVOR, Figures, Usage
from jglass.threads.lifecycle import Threads
from jglass.threads.scheduler import Scheduler

USAGE = "Ljava/lang/management/MemoryUsage;"
EXTENDED_COLLECTOR = "com/sun/management/internal/GarbageCollectorExtImpl"
_NAMED = "(Ljava/lang/String;)V"
_UNSUPPORTED = -1


@dataclass(frozen=True)
class Beans:
    java: Java
    loaders: ClassLoaders
    figures: Figures
    _made: dict[str, Handle] = field(init=False, default_factory=dict)

    def pool(self, name: str) -> Handle:
        if name not in self._made:
            in_heap = name in SPACE_OF_POOL
            thresholds = _UNSUPPORTED if name in (EDEN, SURVIVOR) else 0, 0 if in_heap else _UNSUPPORTED
            bean = self.java.new(
                "sun/management/MemoryPoolImpl", "(Ljava/lang/String;ZJJ)V", name, in_heap, *thresholds
            )
            self._made.setdefault(name, bean)
        return self._made[name]

    def manager(self, name: str) -> Handle:
        if name not in self._made:
            klass = "sun/management/MemoryManagerImpl"
            if name in COLLECTORS:
                is_extended = self.loaders.find(EXTENDED_COLLECTOR, self.loaders.boot)
                klass = EXTENDED_COLLECTOR if is_extended else "sun/management/GarbageCollectorImpl"
            self._made.setdefault(name, self.java.new(klass, _NAMED, name))
        return self._made[name]

    def name_of(self, bean: Handle) -> str:
        return next(name for name, made in self._made.items() if made == bean)

    def usage(self, usage: Usage) -> Handle:
        """A constructor would refuse a survivor space that is briefly over its size; HotSpot's C calls none either."""
        value = self.java.allocate("java/lang/management/MemoryUsage")
        value["init"], value["used"], value["committed"], value["max"] = usage
        return value


@dataclass
class Notifier:
    """A collection cannot run Java, so it leaves its notifications to a thread, which starts when first wanted."""

    threads: Threads
    scheduler: Scheduler
    _pending: deque[Callable[[], object]] = field(init=False, default_factory=deque)
    _started: bool = field(init=False, default=False)

    def start(self) -> None:
        if not self._started:
            self.threads.spawn(self._run)
            self._started = True

    def post(self, send: Callable[[], object]) -> None:
        self._pending.append(send)
        self.scheduler.events.post(partial(self.scheduler.wake, Notifier))

    def _run(self) -> None:
        with suppress(JavaError):
            self.threads.attach("Notification Thread", self.threads.system_group, daemon=True)
            while True:
                while self._pending:
                    with suppress(JavaError):
                        self._pending.popleft()()
                self.scheduler.wait_for(Notifier)


@dataclass
class Threshold:
    sensor: Handle
    level: int = 0
    is_crossed: bool = False


@dataclass(frozen=True)
class Thresholds:
    """A usage threshold fires once as use rises past it. A collection threshold fires after each collection."""

    java: Java
    beans: Beans
    figures: Figures
    collector: SerialCollector
    notifier: Notifier
    scheduler: Scheduler
    of_usage: dict[str, Threshold] = field(init=False, default_factory=dict)
    of_collection: dict[str, Threshold] = field(init=False, default_factory=dict)

    def watch(self) -> None:
        self.notifier.start()
        if self._collected not in self.collector.after:
            self.collector.after.append(self._collected)
            self.scheduler.between_turns.append(self.check_usage)  # A large array or a class needs no collection.

    def check_usage(self) -> None:
        for pool, threshold in self.of_usage.items():
            self._check(threshold, self.figures.usage(pool), repeats=False)

    def _collected(self, collection: Collection) -> None:
        if collection.outcome is Outcome.DONE:
            self.check_usage()
            for pool, threshold in self.of_collection.items():
                if pool != OLD or collection.kind is Kind.FULL:
                    self._check(threshold, self.figures.usage(pool), repeats=True)

    def _check(self, threshold: Threshold, usage: Usage, repeats: bool) -> None:
        is_crossed = 0 < threshold.level <= usage.used
        if is_crossed and (repeats or not threshold.is_crossed):
            self.notifier.post(partial(self._trigger, threshold.sensor, usage))
        elif threshold.is_crossed and not is_crossed:
            self.notifier.post(partial(self.java.call, threshold.sensor, "clear()V"))
        threshold.is_crossed = is_crossed

    def _trigger(self, sensor: Handle, usage: Usage) -> None:
        self.java.call(sensor, f"trigger(I{USAGE})V", 1, self.beans.usage(usage))
