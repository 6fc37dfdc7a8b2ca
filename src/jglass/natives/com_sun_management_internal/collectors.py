"""`GcInfo`, and the notification that follows each collection."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from jglass.areas.handles import Handle
from jglass.areas.log import Log
from jglass.gc.collector import SerialCollector
from jglass.gc.events import Collection, Kind
from jglass.loading.java import Java
from jglass.natives.monitoring.figures import COLLECTORS, Figures
from jglass.natives.registry import native
from jglass.natives.sun_management._beans import EXTENDED_COLLECTOR, USAGE, Beans, Notifier

BUILDER, INFO = "com/sun/management/internal/GcInfoBuilder", "com/sun/management/GcInfo"
_BEAN, _TEXT = "Ljava/lang/management/GarbageCollectorMXBean;", "Ljava/lang/String;"
_ACTIONS = {Kind.YOUNG: "end of minor GC", Kind.FULL: "end of major GC"}


@dataclass(frozen=True)
class CollectorNatives:
    java: Java
    beans: Beans
    figures: Figures
    collector: SerialCollector
    notifier: Notifier
    log: Log
    _listened_to: dict[Kind, str] = field(init=False, default_factory=dict)

    @native(BUILDER, f"getNumGcExtAttributes({_BEAN})I")
    def attribute_count(self) -> int:
        return 1

    @native(BUILDER, f"fillGcAttributeInfo({_BEAN}I[{_TEXT}[C[{_TEXT})V")
    def describe(self, this: Handle, bean: Handle, count: int, names: Handle, types: Handle, texts: Handle) -> None:
        names[0], types[0] = self.java.value("GcThreadCount", _TEXT), ord("I")
        texts[0] = self.java.value("Number of GC threads", _TEXT)

    @native(BUILDER, f"getLastGcInfo0({_BEAN}I[Ljava/lang/Object;[C[{USAGE}[{USAGE})L{INFO};")
    def last_info(self, builder: Handle, bean: Handle) -> Handle | None:
        last = self.collector.totals.last.get(COLLECTORS[self.beans.name_of(bean)])
        return None if last is None else self._info(last)(builder)

    def _info(self, collection: Collection) -> Callable[[Handle], Handle]:
        """Reads the figures now, and leaves the allocating for later."""
        number, start = self.collector.totals.counts[collection.kind], collection.start - self.log.started
        around = [self.figures.around(collection, pool) for pool in self.figures.pools]

        def make(builder: Handle) -> Handle:
            usages = [list(map(self.beans.usage, side)) for side in zip(*around, strict=True)]
            millis = int(1000 * start), int(1000 * (start + collection.duration))
            descriptor = f"(L{BUILDER};JJJ[{USAGE}[{USAGE}[Ljava/lang/Object;)V"
            return self.java.new(INFO, descriptor, builder, number, *millis, *usages, [self.java.box(1, "I")])

        return make

    @native(EXTENDED_COLLECTOR, "setNotificationEnabled(Lcom/sun/management/GarbageCollectorMXBean;Z)V")
    def listen(self, this: Handle, bean: Handle, on: bool) -> None:
        name = self.beans.name_of(bean)
        if not on:
            self._listened_to.pop(COLLECTORS[name], None)
            return
        self.notifier.start()
        self._listened_to[COLLECTORS[name]] = name
        if self._collected not in self.collector.after:
            self.collector.after.append(self._collected)

    def _collected(self, collection: Collection) -> None:
        if name := self._listened_to.get(collection.kind):
            self.notifier.post(partial(self._notify, name, collection, self._info(collection), time.time_ns()))

    def _notify(self, name: str, collection: Collection, info: Callable[[Handle], Handle], wall_nanos: int) -> None:
        bean = self.beans.manager(name)
        builder = self.java.call(bean, f"getGcInfoBuilder()L{BUILDER};")
        details = wall_nanos // 1_000_000, name, _ACTIONS[collection.kind], collection.cause, info(builder)
        self.java.call(bean, f"createGCNotification(J{_TEXT * 3}L{INFO};)V", *details)
