"""`NativeLibraries`. The JDK's own libraries are never opened, since jglass supplies their natives."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from jglass.areas.handles import Handle
from jglass.engine.callers import Callers
from jglass.jdk import Jdk
from jglass.natives.registry import Natives, native

if TYPE_CHECKING:
    from jglass.natives.jni.libraries import Libraries

LIBRARIES, RAW = "jdk/internal/loader/NativeLibraries", "jdk/internal/loader/RawNativeLibraries"
_LIBRARY, _TEXT = f"L{LIBRARIES}$NativeLibraryImpl;", "Ljava/lang/String;"
_JNI_1_8 = 0x00010008
_BUILT_IN = -1
"""The handle of each library of the JDK."""
_FOREIGN_LINKER = "libfallbackLinker.so"
"""JDKs for x86-64 have its classes, but not the file."""
_C_LIBRARY_ALIAS = "libsyslookup.so"
"""It has no code, and only leads `Linker.defaultLookup` to the C library's."""
_PASS_THE_REQUEST_ON = (LIBRARIES, "java/lang/ClassLoader", "java/lang/Runtime", "java/lang/System")


@dataclass(frozen=True)
class NativeLibraryNatives:
    jdk: Jdk
    callers: Callers
    natives: Natives

    @property
    def _libraries(self) -> "Libraries":
        from jglass.natives.jni.libraries import Libraries

        return self.natives.part(Libraries)

    def _is_supplied(self, library: Path) -> bool:
        if library.parent.resolve() != (self.jdk.home / "lib").resolve() or library.name == _C_LIBRARY_ALIAS:
            return False
        return library.name == _FOREIGN_LINKER or library.is_file()

    @native(LIBRARIES, f"findBuiltinLib({_TEXT}){_TEXT}")
    def find_builtin(self, file_name: str) -> str | None:
        """A program may have a `libnet.so` of its own."""
        asker = next((klass for klass in self.callers.classes() if klass.name not in _PASS_THE_REQUEST_ON), None)
        name = Path(file_name).name
        is_the_jdks = asker is not None and asker.loader.trusted and self._is_supplied(self.jdk.home / "lib" / name)
        return name.removeprefix("lib").removesuffix(".so") if is_the_jdks else None

    @native(LIBRARIES, f"load({_LIBRARY}{_TEXT}ZZZ)Z")
    def load_either_kind(self, library: Handle, path: str, is_builtin: bool, is_jni: bool, must_load: bool) -> bool:
        if is_builtin or self._is_supplied(Path(path)):
            library["handle"], library["jniVersion"] = _BUILT_IN, _JNI_1_8
            return True
        handle = self._libraries.open(path, must_load)
        if handle and is_jni:
            library["jniVersion"] = self._libraries.start(handle, path)
        library["handle"] = handle
        return bool(handle)

    @native(LIBRARIES, f"load({_LIBRARY}{_TEXT}ZZ)Z")
    def load(self, library: Handle, path: str, is_builtin: bool, must_load: bool) -> bool:
        return self.load_either_kind(library, path, is_builtin, True, must_load)

    @native(RAW, f"load0(L{RAW}$RawNativeLibraryImpl;{_TEXT})Z")
    def load_raw(self, library: Handle, path: str) -> bool:
        library["handle"] = handle = self._libraries.open(path, must_load=False)
        return bool(handle)

    @native(LIBRARIES, f"unload({_TEXT}ZZJ)V")
    def unload_either_kind(self, path: str, is_builtin: bool, is_jni: bool, handle: int) -> None:
        if handle != _BUILT_IN:
            self._libraries.close(handle, is_jni)

    @native(LIBRARIES, f"unload({_TEXT}ZJ)V")
    def unload(self, path: str, is_builtin: bool, handle: int) -> None:
        self.unload_either_kind(path, is_builtin, True, handle)

    @native(RAW, f"unload0({_TEXT}J)V")
    def unload_raw(self, path: str, handle: int) -> None:
        self.unload_either_kind(path, False, False, handle)

    @native(LIBRARIES, f"findEntry0({_LIBRARY}{_TEXT})J")
    def find_in_library(self, library: Handle, name: str) -> int:
        return self.find(library["handle"], name)

    @native("jdk/internal/loader/NativeLibrary", f"findEntry0(J{_TEXT})J")
    def find(self, handle: int, name: str) -> int:
        return 0 if handle == _BUILT_IN else self._libraries.find(handle, name)
