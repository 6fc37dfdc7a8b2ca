"""Opens and closes shared libraries, with their `JNI_OnLoad` and `JNI_OnUnload`."""

import os
from contextlib import ExitStack
from ctypes import c_char_p, c_int, c_int64
from dataclasses import dataclass

from jglass.areas.throwing import JavaError, Throw
from jglass.codegen.memory import libc
from jglass.natives.jni.attached import AttachedThreads
from jglass.natives.jni.bridge import Bridge
from jglass.natives.jni.faults import Faults
from jglass.natives.jni.records import VERSIONS
from jglass.natives.jni.stand_ins import stand_in

libc.dlopen.restype, libc.dlopen.argtypes = c_int64, (c_char_p, c_int)
libc.dlsym.restype, libc.dlsym.argtypes = c_int64, (c_int64, c_char_p)
libc.dlerror.restype, libc.dlclose.argtypes = c_char_p, (c_int64,)

_OF_THE_JDK = {
    "libjvm.so": {
        "JNI_GetCreatedJavaVMs": "list_vms",
        "JNI_CreateJavaVM": "refuse_another_vm",
        "JNI_GetDefaultJavaVMInitArgs": "give_zero",
    },
    "libjawt.so": {"JAWT_GetAWT": "give_zero"},
}
"""CMake's `JNI_LIBRARIES` links both. Each function is given with the routine that answers it."""


@dataclass(frozen=True)
class Libraries:
    bridge: Bridge
    attached: AttachedThreads
    faults: Faults
    """Both must be ready before any library runs."""
    cleanup: ExitStack

    def __post_init__(self) -> None:
        symbols = self.bridge.symbols
        for name, functions in _OF_THE_JDK.items():
            path = stand_in(name, {function: symbols[routine] for function, routine in functions.items()})
            libc.dlopen(os.fsencode(path), os.RTLD_LAZY | os.RTLD_GLOBAL)
        self.cleanup.callback(self.bridge.close)

    def open(self, path: str, must_load: bool) -> int:
        """Lazily, as HotSpot does, so a library may name symbols that it never uses."""
        handle = libc.dlopen(os.fsencode(path), os.RTLD_LAZY)
        if not handle and must_load:
            raise Throw("UnsatisfiedLinkError", f"{path}: {os.fsdecode(libc.dlerror())}")
        return handle

    def find(self, handle: int, name: str) -> int:
        return libc.dlsym(handle, name.encode(errors="replace"))

    def start(self, handle: int, path: str) -> int:
        """Gives the version of JNI that the library needs. If that fails, the library is closed."""
        try:
            on_load = self.find(handle, "JNI_OnLoad")
            version = self.bridge.call_c(on_load, self.bridge.symbols["java_vm"]) if on_load else VERSIONS[0]
            if version not in VERSIONS or version > self.bridge.facts.newest_version:
                problem = f"unsupported JNI version 0x{version & 0xFFFFFFFF:08X} required by {path}"
                raise Throw("UnsatisfiedLinkError", problem)
        except JavaError:
            libc.dlclose(handle)
            raise
        return version

    def close(self, handle: int, is_jni: bool) -> None:
        if is_jni and (on_unload := self.find(handle, "JNI_OnUnload")):
            self.bridge.call_c(on_unload, self.bridge.symbols["java_vm"])
        libc.dlclose(handle)
