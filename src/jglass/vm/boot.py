"""The main thread: starts the JDK's library as HotSpot does, runs the program, and shuts down."""

import gc
from contextlib import suppress
from dataclasses import dataclass

from jglass.areas.classes import class_of_mirror
from jglass.areas.eras import ERAS
from jglass.areas.layout import PLAIN_FILE_COUNT
from jglass.areas.objects import text_of
from jglass.areas.state import state
from jglass.areas.string_pool import StringPool
from jglass.areas.throwing import JavaError, Throw, Thrown
from jglass.codegen.memory import PAGE, reserve_low
from jglass.engine.jit.compiler import Compiler
from jglass.engine.throwables import Throwables, frames_of
from jglass.gc.collector import SerialCollector
from jglass.loading.field_layout import SCOPED_CACHE
from jglass.loading.java import Java
from jglass.loading.loaders import ClassLoaders
from jglass.loading.releases import Release
from jglass.options import LaunchMode, Options
from jglass.threads.lifecycle import THREAD, Threads
from jglass.threads.scheduler import Scheduler
from jglass.vm.old_eras import intern_the_launchers_name, open_the_jdk

_SYSTEM = "java/lang/System"
_LAUNCH_MODES = {LaunchMode.CLASS: 1, LaunchMode.JAR: 2, LaunchMode.MODULE: 3}
_OFFSETS = {
    "referent_offset": ("java/lang/ref/Reference", "referent"),
    "discovered_offset": ("java/lang/ref/Reference", "discovered"),
    "next_offset": ("java/lang/ref/Reference", "next"),
    "soft_timestamp_offset": ("java/lang/ref/SoftReference", "timestamp"),
    "backtrace_offset": ("java/lang/Throwable", "backtrace"),
    "depth_offset": ("java/lang/Throwable", "depth"),
    "string_value_offset": ("java/lang/String", "value"),
    "string_coder_offset": ("java/lang/String", "coder"),
    "class_loader_offset": ("java/lang/Class", "classLoader"),
    "fd_offset": ("java/io/FileDescriptor", "fd"),
    "input_fd_offset": ("java/io/FileInputStream", "fd"),
    "output_fd_offset": ("java/io/FileOutputStream", "fd"),
    "random_fd_offset": ("java/io/RandomAccessFile", "fd"),
    "handle_form_offset": ("java/lang/invoke/MethodHandle", "form"),
    "form_entry_offset": ("java/lang/invoke/LambdaForm", "vmentry"),
    "member_target_offset": ("java/lang/invoke/MemberName", "<target>"),
}
"""The fields that generated code reads, by where the state keeps their offsets."""


@dataclass(frozen=True)
class Boot:
    options: Options
    pool: StringPool
    java: Java
    loaders: ClassLoaders
    collector: SerialCollector
    throwables: Throwables
    threads: Threads
    scheduler: Scheduler
    compiler: Compiler
    release: Release

    def run(self) -> None:
        try:
            self._load_core()
            self._start_library()
        except JavaError as error:
            print(f"Error occurred during initialization of VM\n{describe_error(error)}", flush=True)
            self.scheduler.halt(1)
        gc.freeze()
        gc.set_threshold(20_000, 20, 50)
        gc.enable()
        self.compiler.enabled = True
        self.threads.announce_boot()
        succeeded = self.threads.run_to_end(self._launch)
        self.threads.wait_for_user_threads()
        with suppress(JavaError):
            self.threads.attach("DestroyJavaVM", self.threads.main_group, daemon=False)
            self.java.call_static("java/lang/Shutdown", "shutdown()V")
        self.scheduler.halt(0 if succeeded else 1)

    def _load_core(self) -> None:
        state.plain_files = reserve_low(PLAIN_FILE_COUNT)
        self.loaders.load_core()
        state.int_array_class = self.loaders.load("[I", self.loaders.boot).address
        for word, (owner, field) in _OFFSETS.items():
            setattr(state, word, self.loaders.load(owner, self.loaders.boot).instance_fields[field].offset)
        if cache := self.loaders.load(THREAD, self.loaders.boot).instance_fields.get(SCOPED_CACHE):
            state.scoped_cache_offset = cache.offset
        self.collector.enabled = True

    def _start_library(self) -> None:
        java = self.java
        java.klass("java/lang/String")["COMPACT_STRINGS"] = True
        for name in (_SYSTEM, "java/lang/Class"):
            java.klass(name)
        self.threads.system_group = java.new("java/lang/ThreadGroup")
        descriptor, *unused = self.release.main_group_constructor
        main_group = java.new("java/lang/ThreadGroup", descriptor, *unused, self.threads.system_group, "main")
        self.threads.main_group = main_group
        constants = java.klass("jdk/internal/misc/UnsafeConstants")
        constants["ADDRESS_SIZE0"], constants["PAGE_SIZE"], constants["UNALIGNED_ACCESS"] = 8, PAGE, True
        self.threads.attach("main", main_group, daemon=False)
        for name in ("java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer"):
            java.klass(name)
        java.call_static(_SYSTEM, "initPhase1()V")
        self.throwables.prepare()
        for name in ("MethodHandle", "MemberName", "MethodHandleNatives"):
            java.klass(f"java/lang/invoke/{name}")
        if java.call_static(_SYSTEM, "initPhase2(ZZ)I", False, False):
            self.scheduler.halt(1)
        if not ERAS[self.options.era].has_modules:
            open_the_jdk(self.loaders, java)
            intern_the_launchers_name(self.pool)
        java.call_static(_SYSTEM, "initPhase3()V")

    def _launch(self) -> None:
        options, java = self.options, self.java
        if any(name.startswith("com.sun.management") for name in options.properties):
            self._start_jmx_agent()
        check = "checkAndLoadMain(ZILjava/lang/String;)Ljava/lang/Class;"
        helper = java.klass("sun/launcher/LauncherHelper")
        mirror = java.call_static(helper, check, True, _LAUNCH_MODES[options.mode], options.target)
        klass, kind = class_of_mirror(mirror), self.release.main_kind(helper)
        main = ("main([Ljava/lang/String;)V", options.arguments) if kind.takes_arguments else ("main()V",)
        if kind.is_static:
            java.call_static(klass, *main)
        else:
            java.call(java.new(klass), *main)

    def _start_jmx_agent(self) -> None:
        load = "loadModule(Ljava/lang/String;)Ljava/lang/Module;"
        self.java.call_static("jdk/internal/module/Modules", load, "jdk.management.agent")
        self.java.call_static("jdk/internal/agent/Agent", "startAgent()V")


def describe_error(error: JavaError) -> str:
    """As a stack trace, without the library, which may have failed to start."""
    if isinstance(error, Throw):
        return str(error).replace("/", ".", 2) + (f"\nCaused by: {describe_error(error.cause)}" if error.cause else "")
    assert isinstance(error, Thrown)
    throwable = error.throwable
    message, cause = throwable["detailMessage"], throwable["cause"]
    lines = [throwable.klass.java_name + (f": {text_of(message)}" if message else "")]
    for method, bci in frames_of(throwable["backtrace"], throwable["depth"]):
        lines.append(
            f"\tat {method.klass.java_name}.{method.name}({method.klass.file.source_file}:{method.line_of(bci)})"
        )
    if cause and cause != throwable:
        lines.append(f"Caused by: {describe_error(Thrown(cause))}")
    return "\n".join(lines)
