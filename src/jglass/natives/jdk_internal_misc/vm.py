"""`VM`, and class data sharing, which jglass does not do."""

import os
from dataclasses import dataclass

from jglass.natives.registry import native
from jglass.options import Options
from jglass.threads.events import NANOSECONDS
from jglass.threads.scheduler import Scheduler

VM, CDS = "jdk/internal/misc/VM", "jdk/internal/misc/CDS"


@dataclass(frozen=True)
class VmNatives:
    options: Options
    scheduler: Scheduler

    @native(VM, "initialize()V")
    @native(CDS, "initializeFromArchive(Ljava/lang/Class;)V")
    def nothing_to_prepare(self) -> None:
        pass

    @native(CDS, "isDumpingClassList0()Z", "isDumpingArchive0()Z", "isSharingEnabled0()Z")
    @native(CDS, "getRandomSeedForDumping()J", "getCDSConfigStatus()I", "needsClassInitBarrier0(Ljava/lang/Class;)Z")
    def no_archive(self) -> int:
        return 0

    @native("jdk/internal/misc/PreviewFeatures", "isPreviewEnabled()Z")
    def is_preview_enabled(self) -> bool:
        return self.options.enable_preview

    @native(VM, "latestUserDefinedLoader0()Ljava/lang/ClassLoader;")
    def latest_user_defined_loader(self) -> None:
        """The intrinsic has found none."""

    @native(VM, "getNanoTimeAdjustment(J)J")
    def nano_time_adjustment(self, seconds: int) -> int:
        adjustment = self.scheduler.clock.wall_nanos() - seconds * NANOSECONDS
        return adjustment if abs(adjustment) < NANOSECONDS << 32 else -1

    @native(VM, "getRuntimeArguments()[Ljava/lang/String;")
    def runtime_arguments(self) -> tuple[str, ...]:
        return self.options.input_arguments

    @native(VM, "getuid()J")
    def user(self) -> int:
        return os.getuid()

    @native(VM, "geteuid()J")
    def effective_user(self) -> int:
        return os.geteuid()

    @native(VM, "getgid()J")
    def group(self) -> int:
        return os.getgid()

    @native(VM, "getegid()J")
    def effective_group(self) -> int:
        return os.getegid()
