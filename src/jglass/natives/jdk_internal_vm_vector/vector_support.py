"""`VectorSupport`. With no vector instructions on offer, the library runs the Vector API as loops."""

from dataclasses import dataclass

from jglass.natives.registry import native

SUPPORT = "jdk/internal/vm/vector/VectorSupport"


@dataclass(frozen=True)
class VectorNatives:
    @native(SUPPORT, "registerNatives()I", "getMaxLaneCount(Ljava/lang/Class;)I")
    def none(self) -> int:
        return -1

    @native(SUPPORT, "getCPUFeatures()Ljava/lang/String;")
    def features(self) -> str:
        return ""
