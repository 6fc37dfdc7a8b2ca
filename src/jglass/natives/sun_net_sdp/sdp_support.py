"""`SdpSupport`: InfiniBand's Sockets Direct Protocol, which mainline Linux does not have."""

from dataclasses import dataclass

from jglass.areas.throwing import Throw
from jglass.natives.posix import IO_EXCEPTION
from jglass.natives.registry import native


@dataclass(frozen=True)
class SdpNatives:
    @native("sun/net/sdp/SdpSupport", "create0()I", "convert0(I)V")
    def refuse(self) -> None:
        raise Throw(IO_EXCEPTION, "jglass does not support the Sockets Direct Protocol")
