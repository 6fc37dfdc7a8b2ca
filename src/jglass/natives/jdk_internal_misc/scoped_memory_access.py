"""`ScopedMemoryAccess`: a shared arena must not be freed while another thread is between its check and its access."""

from dataclasses import dataclass

from jglass.areas.classes import methods_by_address
from jglass.areas.handles import Handle
from jglass.areas.walker import Walker
from jglass.natives.registry import native
from jglass.threads.scheduler import Scheduler
from jglass.threads.thread import JavaThread

ACCESS = "jdk/internal/misc/ScopedMemoryAccess"
_SESSION = "Ljdk/internal/foreign/MemorySessionImpl;"
_DEEPEST_ACCESS = 10


@dataclass(frozen=True)
class ScopedMemoryNatives:
    scheduler: Scheduler
    walker: Walker

    @native(
        ACCESS,
        f"closeScope0(L{ACCESS}$Scope;L{ACCESS}$Scope$ScopedAccessError;)Z",
        f"closeScope0({_SESSION})Z",
        f"closeScope0({_SESSION}L{ACCESS}$ScopedAccessError;)V",
    )
    def close(self, this: Handle, scope: Handle) -> bool:
        """The scope already fails every new check, so it is enough to let the accesses in progress end."""
        for thread in list(self.scheduler.threads.values()):
            while thread is not self.scheduler.current and self._is_accessing(thread, scope):
                self.scheduler.yield_now()
        return True

    def _is_accessing(self, thread: JavaThread, scope: Handle) -> bool:
        rows = [] if thread.greenlet.dead else self.walker.frames(thread.stack.record.frame, _DEEPEST_ACCESS)
        return any(
            methods_by_address[method].klass.name == ACCESS and scope.reference in self.walker.references(frame)
            for method, frame in zip(rows[::3], rows[2::3], strict=True)
        )
