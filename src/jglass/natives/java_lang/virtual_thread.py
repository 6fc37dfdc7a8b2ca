"""`VirtualThread`. Every thread here is green, so the library runs virtual threads as bound ones, not on carriers."""

from dataclasses import dataclass

from jglass.natives.registry import native
from jglass.threads.scheduler import Scheduler


@dataclass(frozen=True)
class VirtualThreadNatives:
    scheduler: Scheduler

    @native("java/lang/VirtualThread", "takeVirtualThreadListToUnblock()Ljava/lang/VirtualThread;")
    def wait_for_unmounted_threads(self) -> None:
        """The library starts a thread for this when it initialises the class, and none is ever unmounted."""
        while True:
            self.scheduler.suspend()
