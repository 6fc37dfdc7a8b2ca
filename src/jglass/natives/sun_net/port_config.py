"""`sun.net.PortConfig`: the range of ephemeral ports, or -1 where the system does not tell."""

from dataclasses import dataclass
from pathlib import Path

from jglass.natives.registry import native


def _port_range() -> list[int]:
    try:
        return [int(port) for port in Path("/proc/sys/net/ipv4/ip_local_port_range").read_text().split()]
    except OSError:
        return [-1, -1]


@dataclass(frozen=True)
class PortConfigNatives:
    @native("sun/net/PortConfig", "getLower0()I")
    def lowest(self) -> int:
        return _port_range()[0]

    @native("sun/net/PortConfig", "getUpper0()I")
    def highest(self) -> int:
        return _port_range()[1]
