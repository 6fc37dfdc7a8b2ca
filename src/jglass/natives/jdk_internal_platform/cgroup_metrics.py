"""`CgroupMetrics`. The library reads the control groups itself, and asks only about the host."""

import os
from dataclasses import dataclass
from pathlib import Path

from jglass.natives.registry import native
from jglass.options import KB, Options

OWNER = "jdk/internal/platform/CgroupMetrics"
_CGROUPS = Path("/sys/fs/cgroup")
_LIMITS = ("memory.max", "cpu.max", "memory/memory.limit_in_bytes", "cpu/cpu.cfs_quota_us")


def _host_figure(name: str) -> int:
    return int(Path("/proc/meminfo").read_text().partition(f"{name}:")[2].split()[0]) * KB


@dataclass(frozen=True)
class CgroupMetricsNatives:
    options: Options

    @native(OWNER, "isUseContainerSupport()Z")
    def is_enabled(self) -> bool:
        return self.options.flags["UseContainerSupport"] == "true"

    @native(OWNER, "isContainerized0()Z")
    def is_in_container(self) -> bool:
        """A container's control groups are mounted read-only, or have a limit at their root."""
        if not (self.is_enabled() and _CGROUPS.exists()):
            return False
        limits = [file.read_text().split()[0] for name in _LIMITS if (file := _CGROUPS / name).exists()]
        limited = any(limit.isdigit() and int(limit) < self.host_memory() for limit in limits)
        return limited or bool(os.statvfs(_CGROUPS).f_flag & os.ST_RDONLY)

    @native(OWNER, "getTotalMemorySize0()J")
    def host_memory(self) -> int:
        return _host_figure("MemTotal")

    @native(OWNER, "getTotalSwapSize0()J")
    def host_swap(self) -> int:
        return _host_figure("SwapTotal")
