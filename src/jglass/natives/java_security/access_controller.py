"""`AccessController`: the protection domains on the stack."""

from dataclasses import dataclass
from typing import Any

from jglass.areas.classes import Method, methods_by_address
from jglass.areas.handles import Handle
from jglass.areas.layout import SLOT_SIZE
from jglass.areas.state import running
from jglass.areas.walker import Walker
from jglass.engine.words import SLOT_READERS
from jglass.natives.reflected import Reflected
from jglass.natives.registry import native
from jglass.threads.scheduler import Scheduler

CONTROLLER = "java/security/AccessController"
CONTEXT = "java/security/AccessControlContext"


@dataclass(frozen=True)
class AccessControllerNatives:
    walker: Walker
    reflected: Reflected
    scheduler: Scheduler

    @native(CONTROLLER, f"getStackAccessControlContext()L{CONTEXT};")
    def stack_context(self) -> Handle | None:
        """Up to the caller of the nearest `doPrivileged`. None if that, and all since, is the JDK's own code."""
        domains: list[Handle] = []
        privileged, given = False, None
        rows = self.walker.frames(running.frame)
        for address, frame in zip(rows[::3], rows[2::3], strict=True):
            method = methods_by_address[address]
            mirror: Handle = method.klass.mirror
            if privileged := method.name == "executePrivileged" and method.klass.name == CONTROLLER:
                _action, given, mirror = (_reference_local(method, frame, index) for index in range(3))
            domain = mirror["protectionDomain"]
            if domain and domain not in domains:
                domains.append(domain)
            if privileged:
                break
        if privileged and not domains and given is None:
            return None
        return self.reflected.make(
            CONTEXT, context=domains or None, privilegedContext=given, isPrivileged=privileged, isAuthorized=True
        )

    @native(CONTROLLER, f"getInheritedAccessControlContext()L{CONTEXT};")
    def inherited_context(self) -> Handle | None:
        return self.scheduler.current.object["inheritedAccessControlContext"]

    @native(CONTROLLER, "ensureMaterializedForStackWalk(Ljava/lang/Object;)V")
    def ensure_materialized(self) -> None:
        """Passing the object to a native is all that is asked."""

    @native(CONTROLLER, "getProtectionDomain(Ljava/lang/Class;)Ljava/security/ProtectionDomain;")
    def protection_domain(self, mirror: Handle) -> Handle | None:
        return mirror["protectionDomain"]


def _reference_local(method: Method, frame: int, index: int) -> Any:
    return SLOT_READERS["L"](frame - SLOT_SIZE * (method.record.local_slots - index))
