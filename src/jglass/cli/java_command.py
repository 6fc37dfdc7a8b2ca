"""From a `java` command line to the `Options` of a run."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from jglass.cli import sizing
from jglass.cli.command_line import HELP_OPTIONS, CommandLine
from jglass.cli.refusals import Refusal, bad_initialization, log_warning, note
from jglass.cli.vm_arguments import VmArguments, variable_options
from jglass.cli.xx_flags import Flags
from jglass.jdk import Jdk, find_jdk
from jglass.options import Era, LaunchMode, ObjectAccess, Options, Verification

# The VM options that javac must see too, for a source file.
_SHARED_WITH_JAVAC = (
    "--module-path=",
    "--upgrade-module-path=",
    "--add-modules=",
    "--add-exports=",
    "--limit-modules=",
    "--enable-preview",
)
_TYPESET_DASHES = frozenset("‐‑–—−－")


class Launch(NamedTuple):
    options: Options
    jdk: Jdk


class _Program(NamedTuple):
    target: str
    class_path: str
    source_file: str | None = None


def parse(argv: Sequence[str], environment: Mapping[str, str] = os.environ) -> Launch | None:
    """What to run, or None if help or the version was all that was asked for. Prints what java prints on the way."""
    return launch_of(CommandLine(argv, environment), environment)


def launch_of(line: CommandLine, environment: Mapping[str, str]) -> Launch | None:
    if line.request in HELP_OPTIONS:
        from jglass.cli.run_help import usage

        print(usage(), file=sys.stdout if line.request.startswith("--") else sys.stderr)
        return None
    inherited_class_path = [f"--class-path={environment['CLASSPATH']}"] if "CLASSPATH" in environment else []
    given = VmArguments(
        [
            *inherited_class_path,
            *variable_options("JAVA_TOOL_OPTIONS", environment),
            *line.vm_options,
            *variable_options("_JAVA_OPTIONS", environment),
        ]
    )
    if given.inert:
        note(f"no effect here: {' '.join(given.inert)}")
    jdk = find_jdk(given.own.get("--jdk"))
    # The areas are sized even for -version: `java -Xmx1k -version` is how scripts try a flag.
    options = _resolve(line, given, jdk, _program(line, given, jdk))
    if given.flags["PrintFlagsFinal"]:
        print(given.flags.final_listing())
    if version_option := line.request or line.show_version:
        from jglass.cli.run_help import version

        text = version(version_option, jdk, interpreted=options.interpret_only)
        print(text, file=sys.stdout if version_option.startswith("--") else sys.stderr)
    return None if line.request else Launch(options, jdk)


def _program(line: CommandLine, given: VmArguments, jdk: Jdk) -> _Program:
    if line.request:
        return _Program("", "")
    if line.target is None:
        from jglass.cli.run_help import usage

        raise Refusal(usage())
    if line.target[:1] in _TYPESET_DASHES:
        note(f"{line.target} starts with a typeset dash, so it is no option: type -{line.target[1:]}")
    if line.mode is LaunchMode.JAR:
        if not os.access(line.target, os.R_OK):
            raise Refusal(f"Error: Unable to access jarfile {line.target}")
        _check_jar(line.target)
        return _Program(line.target, line.target)
    class_path = given.properties.get("java.class.path", "" if line.mode is LaunchMode.MODULE else ".")
    is_source = line.source_version or (line.target.endswith(".java") and os.path.exists(line.target))
    if line.mode is LaunchMode.MODULE or not is_source:
        return _Program(line.target, class_path)

    from jglass.cli.source_file import compile_source

    javac_options = [option for option in given.input_arguments if option.startswith(_SHARED_WITH_JAVAC)]
    if line.source_version:
        javac_options += ["--release", line.source_version]
    elif given.enable_preview:
        javac_options += ["--source", str(jdk.version)]
    classes, main_class = compile_source(line.target, jdk, [*javac_options, "--class-path", class_path or "."])
    given.properties["jdk.launcher.sourcefile"] = line.target
    return _Program(main_class, f"{classes}{os.pathsep}{class_path}", os.path.abspath(line.target))


def _check_jar(path: str) -> None:
    import zipfile

    if not zipfile.is_zipfile(path):
        raise Refusal(f"Error: Invalid or corrupt jarfile {path}")


def _resolve(line: CommandLine, given: VmArguments, jdk: Jdk, program: _Program) -> Options:
    flags, own = given.flags, given.own
    if flags.selects_several_collectors():
        raise bad_initialization("Multiple garbage collectors selected")
    era = _era(given)
    classic_gc_log = _fold_gc_logging(given, era)
    min_free, max_free = sizing.free_ratios(flags)
    memory = sizing.machine_memory(in_container=flags["UseContainerSupport"])
    budget = own.get("--process-memory")
    heap = sizing.heap_sizes(flags, flags["MaxRAM"] or min(memory, budget or memory))
    stack = sizing.stack_size(flags)
    method_area_initial, method_area_maximum = sizing.method_area_sizes(flags, era)
    direct = flags.given.get("MaxDirectMemorySize")
    other_limits = (method_area_maximum or 0) + (direct or 0)
    deterministic = "--deterministic" in own or "--seed" in own
    return Options(
        mode=line.mode,
        target=program.target,
        arguments=tuple(line.arguments),
        class_path=tuple(program.class_path.split(os.pathsep)) if program.class_path else (),
        boot_class_path=tuple(given.boot_class_path),
        properties=_properties(line, given, program),
        assertions=given.assertions,
        enable_preview=given.enable_preview,
        input_arguments=tuple(given.input_arguments),
        flags=flags.final_values(),
        flag_origins=flags.origins(),
        jdk_home=str(jdk.home),
        source_file=program.source_file,
        era=era,
        heap=heap,
        new_ratio=flags["NewRatio"],
        survivor_ratio=flags["SurvivorRatio"],
        target_survivor_ratio=flags["TargetSurvivorRatio"],
        max_tenuring_threshold=flags["MaxTenuringThreshold"],
        pretenure_size_threshold=flags["PretenureSizeThreshold"],
        min_heap_free_ratio=min_free,
        max_heap_free_ratio=max_free,
        disable_explicit_gc=flags["DisableExplicitGC"],
        soft_ref_lru_policy_ms_per_mb=flags["SoftRefLRUPolicyMSPerMB"],
        object_access=own.get("--object-access", ObjectAccess.DIRECT),
        stack_size=stack,
        method_area_initial=method_area_initial,
        method_area_maximum=method_area_maximum,
        class_unloading=flags["ClassUnloading"],
        max_direct_memory=direct,
        reserved_code_cache_size=sizing.code_cache_size(flags),
        process_memory=sizing.process_memory(budget, memory, heap=heap.maximum, stack=stack, other_limits=other_limits),
        interpret_only=not flags["UseCompiler"],
        background_compilation=flags["BackgroundCompilation"] and not deterministic,
        compile_threshold=flags["CompileThreshold"] or None,
        print_compilation=flags["PrintCompilation"],
        do_escape_analysis=flags["DoEscapeAnalysis"],
        eliminate_allocations=flags["EliminateAllocations"],
        eliminate_locks=flags["EliminateLocks"],
        verification=_verification(flags),
        max_java_stack_trace_depth=flags["MaxJavaStackTraceDepth"],
        show_code_details_in_exception_messages=flags["ShowCodeDetailsInExceptionMessages"],
        active_processor_count=flags["ActiveProcessorCount"] if flags["ActiveProcessorCount"] > 0 else None,
        reduce_signal_usage=flags["ReduceSignalUsage"],
        shares_counters=flags["UsePerfData"] and not flags["PerfDisableSharedMem"],
        allows_attach=not flags["DisableAttachMechanism"],
        logs=tuple(given.logs.outputs.values()),
        classic_gc_log=classic_gc_log,
        heap_dump_on_out_of_memory_error=flags["HeapDumpOnOutOfMemoryError"],
        heap_dump_path=flags["HeapDumpPath"] or None,
        exit_on_out_of_memory_error=flags["ExitOnOutOfMemoryError"] or flags["CrashOnOutOfMemoryError"],
        on_out_of_memory_error=_commands(flags["OnOutOfMemoryError"]),
        gc_every=own.get("--gc-every", 0),
        verify_heap="--verify-heap" in own,
        reports=tuple(given.reports),
        source_path=own.get("--source-path", ()),
        allocation_profile=own.get("--allocation-profile"),
        lang=own.get("--lang"),
        deterministic=deterministic,
        seed=own.get("--seed", 0),
        diagnose="--no-diagnosis" not in own,
        fail_on_leak="--fail-on-leak" in own,
        fail_allocation=own.get("--fail-allocation"),
        watch="--watch" in own,
    )


def _era(given: VmArguments) -> Era:
    if "--era" in given.own:
        return given.own["--era"]
    for name in ("MaxPermSize", "PermSize"):
        if name in given.flags.given:
            note(f"-XX:{name} selects --era jdk6, which has a permanent generation")
            return Era.JDK6
    return Era.MODERN


def _fold_gc_logging(given: VmArguments, era: Era) -> Literal["brief", "details"] | None:
    """Turns the older ways to ask for a GC log into -Xlog selections, or into the classic log of the old eras."""
    details, brief, file = given.flags["PrintGCDetails"], given.flags["PrintGC"], given.gc_log_file
    if given.flags["PrintTenuringDistribution"]:
        given.logs.take("-Xlog:gc+age=trace" + ("" if era is Era.MODERN else ":stdout:none"))
    if not (details or brief or file or given.verbose_gc):
        return None
    if era is not Era.MODERN and not file:
        return "details" if details else "brief"
    if file:
        log_warning("gc", f"-Xloggc is deprecated. Will use -Xlog:gc:{file} instead.")
    if brief:
        log_warning("gc", "-XX:+PrintGC is deprecated. Will use -Xlog:gc instead.")
    if details:
        log_warning("gc", "-XX:+PrintGCDetails is deprecated. Will use -Xlog:gc* instead.")
    given.logs.take(f"-Xlog:gc{'*' if details else ''}" + (f':file="{file}"' if file else ""))
    if (details or brief or file) and (console := given.logs.outputs.get("stdout")):
        given.logs.outputs["stdout"] = console._replace(has_warned=True)
    return None


def _properties(line: CommandLine, given: VmArguments, program: _Program) -> dict[str, str]:
    properties = given.properties | {
        "java.class.path": program.class_path,
        "sun.java.command": " ".join([program.target, *line.arguments]),
        "sun.java.launcher": "SUN_STANDARD",
    }
    if line.mode is LaunchMode.MODULE:
        properties["jdk.module.main"] = program.target.partition("/")[0]
    if given.boot_class_path:
        properties["jdk.boot.class.path.append"] = os.pathsep.join(given.boot_class_path)
    if "MaxDirectMemorySize" in given.flags.given:
        properties["sun.nio.MaxDirectMemorySize"] = str(given.flags["MaxDirectMemorySize"])
    return properties


def _verification(flags: Flags) -> Verification:
    if flags["BytecodeVerificationLocal"]:
        return Verification.ALL
    return Verification.REMOTE if flags["BytecodeVerificationRemote"] else Verification.NONE


def _commands(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.replace(";", "\n").splitlines())))
