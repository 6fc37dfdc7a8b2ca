"""The operating system's bean."""

import os
import resource
import time
from dataclasses import dataclass, field

import psutil

from jglass.areas.handles import Handle
from jglass.natives.registry import native
from jglass.threads.events import NANOSECONDS

SYSTEM = "com/sun/management/internal/OperatingSystemImpl"


@dataclass(frozen=True)
class OperatingSystemNatives:
    """A load is a share of all the processors, since it was last asked for."""

    _process: psutil.Process = field(init=False, default_factory=psutil.Process)

    @native(SYSTEM, "initialize0()V")
    def start_measuring(self) -> None:
        self._process.cpu_percent()

    @native(SYSTEM, "getCommittedVirtualMemorySize0()J")
    def virtual_memory(self) -> int:
        return self._process.memory_info().vms

    @native(SYSTEM, "getTotalMemorySize0()J")
    def memory(self) -> int:
        return psutil.virtual_memory().total

    @native(SYSTEM, "getFreeMemorySize0()J")
    def free_memory(self) -> int:
        return psutil.virtual_memory().free

    @native(SYSTEM, "getTotalSwapSpaceSize0()J")
    def swap(self) -> int:
        return psutil.swap_memory().total

    @native(SYSTEM, "getFreeSwapSpaceSize0()J")
    def free_swap(self) -> int:
        return psutil.swap_memory().free

    @native(SYSTEM, "getOpenFileDescriptorCount0()J")
    def descriptors(self) -> int:
        return self._process.num_fds() - 1  # Listing them opens one.

    @native(SYSTEM, "getMaxFileDescriptorCount0()J")
    def descriptor_limit(self) -> int:
        return resource.getrlimit(resource.RLIMIT_NOFILE)[0]

    @native(SYSTEM, "getProcessCpuTime0()J")
    def cpu_time(self) -> int:
        return time.process_time_ns()

    @native(SYSTEM, "getProcessCpuLoad0()D")
    def process_load(self) -> float:
        return min(self._process.cpu_percent() / 100 / self.online_processors(), 1.0)

    @native(SYSTEM, "getCpuLoad0()D")
    def load(self) -> float:
        return psutil.cpu_percent() / 100

    @native(SYSTEM, "getSingleCpuLoad0(I)D")
    def load_of(self, this: Handle, processor: int) -> float:
        return dict(enumerate(psutil.cpu_percent(percpu=True))).get(processor, -100) / 100

    @native(SYSTEM, "getHostConfiguredCpuCount0()I")
    def configured_processors(self) -> int:
        return os.sysconf("SC_NPROCESSORS_CONF")

    @native(SYSTEM, "getHostOnlineCpuCount0()I")
    def online_processors(self) -> int:
        return os.sysconf("SC_NPROCESSORS_ONLN")

    @native(SYSTEM, "getHostTotalCpuTicks0()J")
    def host_nanos(self) -> int:
        return int(sum(psutil.cpu_times()) * NANOSECONDS)
