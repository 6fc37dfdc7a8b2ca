"""`ResolverConfigurationImpl`: the search domain, where `resolv.conf` names none."""

import os
from dataclasses import dataclass

from jglass.natives.registry import native


@dataclass(frozen=True)
class ResolverConfigurationNatives:
    @native("sun/net/dns/ResolverConfigurationImpl", "fallbackDomain0()Ljava/lang/String;")
    def domain_of_host(self) -> str | None:
        return os.uname().nodename.partition(".")[2] or None
