"""The beans of the runtime, class loading and compilation."""

import os
from dataclasses import dataclass
from functools import cached_property

from jglass.areas.handles import Handle
from jglass.areas.log import Log
from jglass.areas.method_area import MethodArea
from jglass.gc.collector import SerialCollector
from jglass.loading.java import Java
from jglass.natives.java_lang.system import SystemNatives
from jglass.natives.monitoring.figures import UNDEFINED, Figures
from jglass.natives.registry import native
from jglass.options import LogOutput, LogSelection, Options

MANAGEMENT = "sun/management/VMManagementImpl"


@dataclass
class VmManagementNatives:
    java: Java
    options: Options
    figures: Figures
    log: Log
    method_area: MethodArea
    collector: SerialCollector
    system: SystemNatives

    @native(MANAGEMENT, "getVersion0()Ljava/lang/String;")
    def version(self) -> str:
        return "4.0"

    @native(MANAGEMENT, "initOptionalSupportFields()V")
    def support_everything(self) -> None:
        klass = self.java.klass(MANAGEMENT)
        for field in klass.fields:
            if field.name.endswith("Support"):
                klass[field.name] = True

    @native(MANAGEMENT, "getProcessId()I")
    def process_id(self) -> int:
        return os.getpid()

    @native(MANAGEMENT, "getVmArguments0()[Ljava/lang/String;")
    def arguments(self) -> tuple[str, ...]:
        return self.options.input_arguments

    @native(MANAGEMENT, "getStartupTime()J")
    def start_millis(self) -> int:
        return self._start_millis

    @cached_property
    def _start_millis(self) -> int:
        return self.figures.start_millis

    @native(MANAGEMENT, "getUptime0()J")
    def uptime_millis(self) -> int:
        return int(1000 * self.figures.uptime)

    @native(MANAGEMENT, "getAvailableProcessors()I")
    def processors(self) -> int:
        return self.system.available_processors()

    @native(MANAGEMENT, "getTotalCompileTime()J")
    def compiler_millis(self) -> int:
        return int(1000 * self.figures.compiler_seconds)

    @native(MANAGEMENT, "getTotalClassCount()J")
    def classes_loaded(self) -> int:
        return self.figures.classes.loaded

    @native(MANAGEMENT, "getUnloadedClassCount()J")
    def classes_unloaded(self) -> int:
        return self.figures.classes.unloaded

    @native(MANAGEMENT, "getInitializedClassCount()J")
    def classes_initialized(self) -> int:
        return sum(klass.has_file and klass.is_initialized for klass in self.method_area.classes)

    @native(MANAGEMENT, "getLoadedClassSize()J")
    def class_bytes(self) -> int:
        return self.method_area.used

    @native(MANAGEMENT, "getUnloadedClassSize()J")
    def unloaded_bytes(self) -> int:
        return self.method_area.unloaded_bytes

    @native(MANAGEMENT, "getClassLoadingTime()J")
    def loading_millis(self) -> int:
        return int(1000 * self.method_area.loading_seconds)

    @native(MANAGEMENT, "getSafepointCount()J")
    def pauses(self) -> int:
        return self.collector.totals.counts.total()

    @native(MANAGEMENT, "getTotalSafepointTime()J")
    def paused_millis(self) -> int:
        return int(1000 * sum(self.collector.totals.seconds.values()))

    @native(MANAGEMENT, "getTotalApplicationNonStoppedTime()J")
    def running_millis(self) -> int:
        return self.uptime_millis() - self.paused_millis()

    @native(MANAGEMENT, "getSafepointSyncTime()J")
    @native("sun/management/HotspotThread", "getInternalThreadCount()I")
    @native("sun/management/HotspotThread", "getInternalThreadTimes0([Ljava/lang/String;[J)I")
    def none(self) -> int:
        """Green threads stop at once, and the VM has no threads of its own."""
        return 0

    @native(MANAGEMENT, "getMethodDataSize()J")
    @native(MANAGEMENT, "getClassInitializationTime()J", "getClassVerificationTime()J")
    def not_measured(self) -> int:
        return UNDEFINED

    @native(MANAGEMENT, "getVerboseGC()Z")
    def logs_collections(self) -> bool:
        return self._logs("gc")

    @native("sun/management/MemoryImpl", "setVerboseGC(Z)V")
    def log_collections(self, this: Handle, on: bool) -> None:
        self._set_logging(on, "gc")

    @native(MANAGEMENT, "getVerboseClass()Z")
    def logs_classes(self) -> bool:
        return self._logs("class", "load")

    @native("sun/management/ClassLoadingImpl", "setVerboseClass(Z)V")
    def log_classes(self, on: bool) -> None:
        self._set_logging(on, "class", "load")
        self._set_logging(on, "class", "unload")

    def _logs(self, *tags: str) -> bool:
        output = self.log.output("stdout")
        return output is not None and output.wants(*tags)

    def _set_logging(self, on: bool, *tags: str) -> None:
        output = self.log.output("stdout") or LogOutput("stdout", ())
        assert isinstance(output, LogOutput)
        others = [each for each in output.selections if each.wildcard or each.tags != set(tags)]
        self.log.put(
            output._replace(selections=(*others, LogSelection(frozenset(tags), False, "info" if on else "off")))
        )
