"""`AccessController`: the protection domains on the stack."""

from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.state import running
from jglass.engine.callers import Callers
from jglass.natives.reflected import Reflected
from jglass.natives.registry import native
from jglass.threads.scheduler import Scheduler

CONTROLLER = "java/security/AccessController"
CONTEXT = "java/security/AccessControlContext"


@dataclass(frozen=True)
class AccessControllerNatives:
    callers: Callers
    reflected: Reflected
    scheduler: Scheduler

    @native(CONTROLLER, f"getStackAccessControlContext()L{CONTEXT};")
    def stack_context(self) -> Handle | None:
        """Up to the caller of the nearest `doPrivileged`. None if that, and all since, is the JDK's own code."""
        domains: list[Handle] = []
        privileged = False
        for method, _ in self.callers.frames(running.frame, skip_hidden=False):
            domain = method.klass.mirror["protectionDomain"]
            if domain and domain not in domains:
                domains.append(domain)
            if method.klass.name == CONTROLLER:
                privileged |= method.name == "executePrivileged"
            elif privileged:
                break
        if privileged and not domains:
            return None
        return self.reflected.make(CONTEXT, context=domains or None, isPrivileged=privileged, isAuthorized=True)

    @native(CONTROLLER, f"getInheritedAccessControlContext()L{CONTEXT};")
    def inherited_context(self) -> Handle | None:
        return self.scheduler.current.object["inheritedAccessControlContext"]

    @native(CONTROLLER, "ensureMaterializedForStackWalk(Ljava/lang/Object;)V")
    def ensure_materialized(self) -> None:
        """Passing the object to a native is all that is asked."""

    @native(CONTROLLER, "getProtectionDomain(Ljava/lang/Class;)Ljava/security/ProtectionDomain;")
    def protection_domain(self, mirror: Handle) -> Handle | None:
        return mirror["protectionDomain"]
