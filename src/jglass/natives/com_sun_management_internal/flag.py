"""`HotSpotDiagnosticMXBean`'s options."""

from dataclasses import dataclass
from typing import Any

from jglass.areas.handles import Handle, narrow
from jglass.areas.objects import text_of
from jglass.loading.java import Java
from jglass.natives.monitoring.flags import WRITEABLE, Flags
from jglass.natives.registry import native

FLAG, _ORIGIN = "com/sun/management/internal/Flag", "com/sun/management/VMOption$Origin"
_BOX_KINDS = {bool: "Z", int: "J", float: "D"}


@dataclass(frozen=True)
class FlagNatives:
    java: Java
    flags: Flags

    @native(FLAG, "initialize()V")
    def nothing_to_prepare(self) -> None:
        pass

    @native(FLAG, "getAllFlagNames()[Ljava/lang/String;")
    def names(self) -> list[str]:
        return list(self.flags.values)

    @native(FLAG, "getInternalFlagCount()I")
    def count(self) -> int:
        return len(self.flags.values)

    @native(FLAG, f"getFlags([Ljava/lang/String;[L{FLAG};I)I")
    def fill_in(self, wanted: Handle | None, results: Handle) -> int:
        names = self.names() if wanted is None else [name and text_of(name) for name in wanted.to_list()]
        known = [name for name in names if name in self.flags.values]
        for index, name in enumerate(known):
            results[index] = self._flag(name)
        return len(known)

    def _flag(self, name: str) -> Handle:
        value: Any = self.flags.values[name]
        if kind := _BOX_KINDS.get(type(value)):
            value = self.java.box(narrow(value, kind) if kind == "J" else value, kind)
        origin = self.java.klass(_ORIGIN)[self.flags.origins[name]]
        descriptor = f"(Ljava/lang/String;Ljava/lang/Object;ZZL{_ORIGIN};)V"
        return self.java.new(FLAG, descriptor, name, value, name in WRITEABLE, True, origin)

    @native(FLAG, "setLongValue(Ljava/lang/String;J)V", "setDoubleValue(Ljava/lang/String;D)V")
    @native(FLAG, "setBooleanValue(Ljava/lang/String;Z)V")
    def set_number(self, name: str, value: float) -> None:
        self.flags.set(name, value, "MANAGEMENT")

    @native(FLAG, "setStringValue(Ljava/lang/String;Ljava/lang/String;)V")
    def set_text(self, name: str, value: str) -> None:
        self.flags.set(name, value, "MANAGEMENT")
