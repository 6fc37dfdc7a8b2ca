"""The part of JNI that is machine code: the calls in both directions, and the functions that C calls most."""

from jglass.codegen.objectcache import cached_object
from jglass.engine.interpreter import SOURCES

_OWN_SOURCES = ("natives/jni/records.py", "natives/jni/signals.py", "natives/jni/table.py", "natives/jni/staged/*.py")


def jni_object(through_handles: bool) -> bytes:
    def build() -> bytes:
        from jglass.codegen.llvm import compile_module
        from jglass.natives.jni.staged.generator import generate

        return compile_module(generate(through_handles).text())

    return cached_object("jni-with-handles" if through_handles else "jni", (*SOURCES, *_OWN_SOURCES), build)
