"""`CgroupMetrics`. The library reads the control groups' files itself."""

import os
from dataclasses import dataclass

from jglass.natives.com_sun_management_internal.operating_system_impl import OperatingSystemNatives
from jglass.natives.registry import native
from jglass.options import Options

METRICS = "jdk/internal/platform/CgroupMetrics"


@dataclass(frozen=True)
class CgroupNatives:
    options: Options
    system: OperatingSystemNatives

    @native(METRICS, "isUseContainerSupport()Z")
    def is_enabled(self) -> bool:
        return self.options.flags["UseContainerSupport"] == "true"

    @native(METRICS, "isContainerized0()Z")
    def is_in_a_container(self) -> bool:
        """A container may not change its own limits."""
        return os.path.isdir("/sys/fs/cgroup") and bool(os.statvfs("/sys/fs/cgroup").f_flag & os.ST_RDONLY)

    @native(METRICS, "getTotalMemorySize0()J")
    def memory(self) -> int:
        return self.system.memory()

    @native(METRICS, "getTotalSwapSize0()J")
    def swap(self) -> int:
        return self.system.swap()
