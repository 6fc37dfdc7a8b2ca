"""`Object` and `String`. The rest of `Object`'s natives are intrinsics."""

from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.string_pool import StringPool
from jglass.areas.throwing import Throw
from jglass.natives.registry import native
from jglass.threads.monitors import Monitors
from jglass.threads.scheduler import Scheduler

OBJECT = "java/lang/Object"


@dataclass(frozen=True)
class ObjectNatives:
    monitors: Monitors
    scheduler: Scheduler
    pool: StringPool

    @native(OBJECT, "clone()Ljava/lang/Object;")
    def refuse_clone(self, this: Handle) -> None:
        """The intrinsic copies all that may be copied."""
        raise Throw("CloneNotSupportedException", this.klass.java_name)

    @native(OBJECT, "notify()V")
    def notify(self, this: Handle) -> None:
        self.monitors.notify(this, everyone=False)

    @native(OBJECT, "notifyAll()V")
    def notify_all(self, this: Handle) -> None:
        self.monitors.notify(this, everyone=True)

    @native(OBJECT, "wait(J)V", "wait0(J)V")
    def wait(self, this: Handle, millis: int) -> None:
        if millis < 0:
            raise Throw("IllegalArgumentException", "timeout value is negative")
        self.monitors.wait(this, self.scheduler.clock.nanos() + millis * 1_000_000 if millis else None)

    @native("java/lang/String", "intern()Ljava/lang/String;")
    def intern(self, this: Handle) -> Handle:
        return self.pool.intern(this)

    @native("java/lang/StringUTF16", "isBigEndian()Z")
    def is_big_endian(self) -> bool:
        return False
