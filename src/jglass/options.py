"""Every setting of one run of the VM, resolved to its final value. Sizes are in bytes.

`jglass.cli.java_command.parse` makes these from a command line; nothing here parses or guesses.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

KB = 1 << 10
MB = 1 << 20
GB = 1 << 30

LOG_LEVELS = ("trace", "debug", "info", "warning", "error", "off")


class LaunchMode(StrEnum):
    CLASS = "class"
    JAR = "jar"
    MODULE = "module"


class Era(StrEnum):
    """The memory model: where class metadata and interned strings live, and what the errors say."""

    JDK6 = "jdk6"
    JDK7 = "jdk7"
    MODERN = "modern"


class ObjectAccess(StrEnum):
    DIRECT = "direct"
    HANDLE = "handle"


class Verification(StrEnum):
    NONE = "none"
    REMOTE = "remote"  # every class but the boot loader's
    ALL = "all"


class HeapSizes(NamedTuple):
    """As HotSpot's Serial collector has them: the heap in multiples of 2M, the young generation of 64K."""

    minimum: int
    initial: int
    maximum: int
    young_initial: int
    young_maximum: int

    @property
    def old_initial(self) -> int:
        return self.initial - self.young_initial

    @property
    def old_maximum(self) -> int:
        return self.maximum - self.young_maximum


class Assertions(NamedTuple):
    """`-ea`, `-da`, `-esa` and `-dsa`. Directives are (name with dots, enabled), in command-line order."""

    user_default: bool = False
    system_default: bool = False
    classes: tuple[tuple[str, bool], ...] = ()
    packages: tuple[tuple[str, bool], ...] = ()  # "" is the unnamed package

    def enabled_for(self, class_name: str, *, system: bool) -> bool:
        """The answer of `Class.desiredAssertionStatus0`. `system` says that the boot loader defined the class."""
        name = class_name.replace("/", ".")
        if name in (classes := dict(self.classes)):
            return classes[name]
        packages = dict(self.packages)
        package = name.rpartition(".")[0]
        while package not in packages:
            package = package.rpartition(".")[0]
            if not package:
                return self.system_default if system else self.user_default
        return packages[package]


class LogSelection(NamedTuple):
    """One `gc+heap*=debug` of an `-Xlog` option."""

    tags: frozenset[str]
    wildcard: bool = False
    level: str = "info"


class LogOutput(NamedTuple):
    """Where log lines go, and which."""

    target: str  # "stdout", "stderr", or the absolute path of a file
    selections: tuple[LogSelection, ...]
    decorators: tuple[str, ...] = ("uptime", "level", "tags")  # long names, in the order HotSpot prints them
    has_warned: bool = False  # before the VM started, which has widened the column of levels

    def wants(self, *tags: str, level: str = "info") -> bool:
        """Whether a line with exactly these tags belongs here, as in `wants("gc", "heap")`. The last match decides."""
        line = frozenset(tags)
        for selection in reversed(self.selections):
            if selection.tags == line or (selection.wildcard and selection.tags <= line):
                return LOG_LEVELS.index(level) >= LOG_LEVELS.index(selection.level)
        return False


class AllocationFault(NamedTuple):
    """`--fail-allocation`: fail the `nth` allocation of the program, or the `nth` at `file:line` if those are set."""

    nth: int
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True, kw_only=True)
class Options:
    # What to run. A source file has been compiled by now, and appears as a class on the class path.
    mode: LaunchMode
    target: str  # a class name, a jar's path, or `module[/class]`: what `LauncherHelper.checkAndLoadMain` takes
    arguments: tuple[str, ...]
    class_path: tuple[str, ...]  # wildcards expanded
    boot_class_path: tuple[str, ...]  # -Xbootclasspath/a
    properties: Mapping[str, str]  # -D, java.class.path, sun.java.command, jdk.module.*; they override the VM's own
    assertions: Assertions
    enable_preview: bool
    input_arguments: tuple[str, ...]  # RuntimeMXBean.getInputArguments
    flags: Mapping[str, str]  # the final value of each -XX flag that jglass honours, as -XX:+PrintFlagsFinal shows it
    flag_origins: Mapping[str, str]  # "default", "command line", "ergonomic" or "command line, ergonomic"
    jdk_home: str
    source_file: str | None  # the .java file that was named, if one was

    # The heap and its collector.
    era: Era
    heap: HeapSizes
    new_ratio: int
    survivor_ratio: int
    target_survivor_ratio: int
    max_tenuring_threshold: int
    pretenure_size_threshold: int  # 0 is off
    min_heap_free_ratio: int
    max_heap_free_ratio: int
    disable_explicit_gc: bool
    soft_ref_lru_policy_ms_per_mb: int
    object_access: ObjectAccess

    # The other areas.
    stack_size: int  # a multiple of 4K
    method_area_initial: int  # MetaspaceSize or PermSize: the use at which a full collection first runs
    method_area_maximum: int | None  # MaxMetaspaceSize or MaxPermSize; None is unlimited
    class_unloading: bool
    max_direct_memory: int | None  # None unless given; the library then takes Runtime.maxMemory()
    reserved_code_cache_size: int
    process_memory: int  # the budget for the maximum heap, the method area, stacks and native allocations

    # Execution.
    interpret_only: bool  # -Xint
    background_compilation: bool  # off under -Xbatch and --deterministic
    compile_threshold: int | None  # None leaves it to the engine
    print_compilation: bool
    do_escape_analysis: bool
    eliminate_allocations: bool
    eliminate_locks: bool
    verification: Verification
    max_java_stack_trace_depth: int  # 0 is unlimited
    show_code_details_in_exception_messages: bool
    active_processor_count: int | None
    reduce_signal_usage: bool  # -Xrs
    shares_counters: bool  # with jps and jstat
    allows_attach: bool  # by jcmd, jmap and jstack

    # Logs. `-verbose:gc`, `-verbose:class` and the PrintGC flags are already folded into these two.
    logs: tuple[LogOutput, ...]
    classic_gc_log: Literal["brief", "details"] | None  # the `[GC (Allocation Failure) ...` form of the old eras

    # What an OutOfMemoryError sets off.
    heap_dump_on_out_of_memory_error: bool
    heap_dump_path: str | None  # a file or a folder
    exit_on_out_of_memory_error: bool
    on_out_of_memory_error: tuple[str, ...]  # shell commands, in which %p stands for the process id

    # jglass's own.
    gc_every: int  # collect at every Nth allocation; 0 is off
    verify_heap: bool
    reports: tuple[str, ...]  # files ending in .json or .html
    source_path: tuple[str, ...]  # folders in which a page looks for source files first
    allocation_profile: str | None  # a file
    lang: str | None  # "en" or "zh"; None follows the locale
    deterministic: bool
    seed: int
    diagnose: bool
    fail_on_leak: bool
    fail_allocation: AllocationFault | None
    watch: bool
