"""`Reference`: the list through which the collector hands references to the library."""

from dataclasses import dataclass

from jglass.areas.handles import Handle, hold
from jglass.areas.state import state
from jglass.natives.registry import native
from jglass.threads.scheduler import Scheduler

REFERENCE = "java/lang/ref/Reference"
PENDING_REFERENCES = object()
"""What the reference handler waits for."""


@dataclass(frozen=True)
class ReferenceNatives:
    scheduler: Scheduler

    @native(REFERENCE, "getAndClearReferencePendingList()Ljava/lang/ref/Reference;")
    def take_pending(self) -> Handle | None:
        first, state.pending_references = hold(state.pending_references), 0
        return first

    @native(REFERENCE, "hasReferencePendingList()Z")
    def has_pending(self) -> bool:
        return bool(state.pending_references)

    @native(REFERENCE, "waitForReferencePendingList()V")
    def wait_for_pending(self) -> None:
        while not state.pending_references:
            self.scheduler.wait_for(PENDING_REFERENCES)

    @native("java/lang/ref/Finalizer", "isFinalizationEnabled()Z")
    def is_finalization_enabled(self) -> bool:
        return True

    @native("java/lang/ref/Finalizer", "reportComplete(Ljava/lang/Object;)V")
    def report_complete(self) -> None:
        """Only HotSpot's flight recorder listens."""
