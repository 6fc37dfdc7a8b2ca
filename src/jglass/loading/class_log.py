"""`-Xlog:class+load`, `-Xlog:class+unload` and `-verbose:class`, in HotSpot's words."""

from collections.abc import Sequence

from jglass.areas.classes import Class
from jglass.areas.log import Log


class ClassLog:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._note_wishes()
        log.on_change.append(self._note_wishes)

    def _note_wishes(self) -> None:
        self._wants_loads = self._log.wants("class,load")

    def loaded(self, klass: Class) -> None:
        if self._wants_loads:
            self._log.write("class,load", f"{klass.java_name} source: {_source(klass)}")

    def unloaded(self, classes: Sequence[Class]) -> None:
        if self._log.wants("class,unload"):
            for klass in classes:
                self._log.write("class,unload", f"unloading class {klass.java_name} {klass.address:#018x}")


def _source(klass: Class) -> str:
    host = klass.nest_host
    return klass.source or (host.java_name if host and host is not klass else "__JVM_DefineClass__")
