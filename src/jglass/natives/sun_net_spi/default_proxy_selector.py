"""`DefaultProxySelector`. The desktop's proxy settings are not read, as on a HotSpot that finds no GNOME."""

from dataclasses import dataclass

from jglass.natives.registry import native

OWNER = "sun/net/spi/DefaultProxySelector"


@dataclass(frozen=True)
class ProxySelectorNatives:
    @native(OWNER, "init()Z")
    def has_system_proxies(self) -> bool:
        return False

    @native(OWNER, "getSystemProxies(Ljava/lang/String;Ljava/lang/String;)[Ljava/net/Proxy;")
    def system_proxies(self) -> None:
        return None
