"""`NativeLibraries`. The JDK's own libraries count as built in, since jglass supplies their natives."""

from dataclasses import dataclass
from pathlib import Path

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.jdk import Jdk
from jglass.natives.registry import native

LIBRARIES = "jdk/internal/loader/NativeLibraries"
_LIBRARY = f"L{LIBRARIES}$NativeLibraryImpl;"
_JNI_1_8 = 0x00010008


@dataclass(frozen=True)
class NativeLibraryNatives:
    jdk: Jdk

    @native(LIBRARIES, "findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;")
    def find_builtin(self, file_name: str) -> str | None:
        name = Path(file_name).name
        return name.removeprefix("lib").removesuffix(".so") if (self.jdk.home / "lib" / name).is_file() else None

    @native(LIBRARIES, *(f"load({_LIBRARY}Ljava/lang/String;{flags})Z" for flags in ("ZZ", "ZZZ")))
    def load(self, library: Handle, name: str, is_builtin: bool) -> bool:
        if not is_builtin:
            raise Throw("UnsatisfiedLinkError", f"{name}: jglass cannot load JNI libraries")
        library["jniVersion"] = _JNI_1_8
        return True
