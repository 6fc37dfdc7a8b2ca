"""The diagnostic commands of `jcmd` and of the `DiagnosticCommand` bean."""

import os
import re
import shlex
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from jglass.areas.handles import classes_by_address
from jglass.areas.throwing import Throw
from jglass.gc import log as gc_log
from jglass.gc.collector import SerialCollector
from jglass.jdk import Jdk
from jglass.loading.java import Java
from jglass.natives.heap_dump import HeapDumper
from jglass.natives.monitoring.figures import Figures
from jglass.natives.monitoring.flags import Flags
from jglass.natives.monitoring.thread_dump import ThreadDump, module_of
from jglass.natives.registry import Natives
from jglass.options import Options
from jglass.threads.lifecycle import Threads
from jglass.threads.scheduler import Scheduler

F = TypeVar("F", bound=Callable[..., str])


class Command(NamedTuple):
    run: Callable[..., str]
    description: str
    impact: str
    arguments: tuple[str, ...]
    """In order. One in square brackets may be left out."""
    switches: dict[str, str | None]
    """Each with the keyword that it sets, or None if it is accepted and makes no difference here."""


COMMANDS: dict[str, Command] = {}


def _command(name: str, description: str, impact: str, *arguments: str, **switches: str | None) -> Callable[[F], F]:
    def declare(run: F) -> F:
        COMMANDS[name] = Command(run, description, impact, arguments, {f"-{key}": to for key, to in switches.items()})
        return run

    return declare


def _refusal(message: str) -> Throw:
    return Throw("IllegalArgumentException", message)


@dataclass(frozen=True)
class Commands:
    options: Options
    jdk: Jdk
    java: Java
    collector: SerialCollector
    figures: Figures
    flags: Flags
    thread_dump: ThreadDump
    java_threads: Threads
    scheduler: Scheduler
    natives: Natives
    """For the dumper, which loads its kernels when it is made."""

    def execute(self, line: str) -> str:
        try:
            words = shlex.split(line)
        except ValueError:
            raise _refusal("Format error in diagnostic command arguments") from None
        return self.execute_words(*words)

    def execute_words(self, name: str = "help", *words: str) -> str:
        if name not in COMMANDS:
            raise _refusal("Unknown diagnostic command")
        command, arguments = COMMANDS[name], list[str]()
        keywords: dict[str, Any] = {}
        for word in words:
            switch, _, value = word.partition("=")
            if switch not in command.switches:
                if word.startswith("-") or len(arguments) == len(command.arguments):
                    raise _refusal(f"Unknown argument '{switch}' in diagnostic command.")
                arguments.append(word)
            elif keyword := command.switches[switch]:
                is_boolean = command.run.__annotations__[keyword] is bool
                keywords[keyword] = _boolean(value or "true") if is_boolean else value
        if missing := [name for name in command.arguments[len(arguments) :] if name[0] != "["]:
            raise _refusal(f"The argument '{missing[0]}' is mandatory.")
        return command.run(self, *arguments, **keywords)

    def _attached_java(self) -> Java:
        """A tool's request has a `Thread` only if it runs Java, so the others work when the heap is full."""
        if not self.scheduler.current.object.reference:
            self.java_threads.attach("Attach Listener", self.java_threads.system_group, daemon=True)
        return self.java

    @_command("help", "Lists the commands, or describes one.", "Low", "[command]")
    def help(self, name: str | None = None) -> str:
        if name is None:
            ending = "\n\nFor more information about a specific command use 'help <command>'.\n"
            return "The following commands are available:\n" + "\n".join(sorted(COMMANDS)) + ending
        if name not in COMMANDS:
            return f"Help unavailable : '{name}' : No such command\n"
        command = COMMANDS[name]
        syntax = " ".join([name, *(f"[{key}]" for key, to in command.switches.items() if to), *command.arguments])
        return f"{name}\n{command.description}\n\nImpact: {command.impact}\n\nSyntax: {syntax}\n"

    @_command("VM.version", "Prints the versions of the VM and of the class library.", "Low")
    def version(self) -> str:
        return f"jglass 64-Bit VM version {self.jdk.runtime_version}\nJDK {self.jdk.full_version}\n"

    @_command("VM.uptime", "Prints how long the VM has run.", "Low")
    def uptime(self) -> str:
        return f"{self.figures.uptime:.3f} s\n"

    @_command("VM.command_line", "Prints the command line that started the VM.", "Low")
    def command_line(self) -> str:
        options = self.options
        return (
            f"VM Arguments:\njvm_args: {''.join(f'{word} ' for word in options.input_arguments)}\n"
            f"java_command: {options.properties.get('sun.java.command', '<unknown>')}\n"
            f"java_class_path (initial): {os.pathsep.join(options.class_path)}\nLauncher Type: SUN_STANDARD\n"
        )

    @_command("VM.flags", "Prints the flags that differ from their defaults, or all.", "Low", all="every")
    def list_flags(self, every: bool = False) -> str:
        flags = self.flags
        names = [name for name, origin in flags.origins.items() if every or origin != "DEFAULT"]
        return ("\n" if every else " ").join(map(flags.spelled, names)) + "\n"

    @_command("VM.set_flag", "Changes a writeable flag.", "Low", "flag name", "value")
    def set_flag(self, name: str, text: str) -> str:
        is_boolean = isinstance(self.flags.values.get(name), bool)
        self.flags.set(name, _boolean(text) if is_boolean else text, "ATTACH_ON_DEMAND")
        return ""

    @_command("VM.system_properties", "Prints the system properties.", "Low")
    def system_properties(self) -> str:
        data = self._attached_java().call_static("jdk/internal/vm/VMSupport", "serializePropertiesToByteArray()[B")
        return str(data.bytes(), "latin-1")

    @_command("Thread.print", "Prints every thread's stack, and any deadlock.", "Medium", l="locks", e=None)
    def threads(self, locks: bool = False) -> str:
        return self.thread_dump.text(locks)

    @_command("GC.run", "Runs a full collection.", "Medium")
    def collect(self) -> str:
        self.collector.collect("Diagnostic Command")
        return ""

    @_command("GC.run_finalization", "Calls System.runFinalization().", "Medium")
    def finalize(self) -> str:
        self._attached_java().call_static("java/lang/System", "runFinalization()V")
        return ""

    @_command("GC.heap_info", "Prints the size and use of each space.", "Low")
    def heap_info(self) -> str:
        return gc_log.heap_summary(self.collector.heap, self.figures.method_area) + "\n"

    @_command("GC.class_histogram", "Counts the live objects by class, or all.", "High", all="every", parallel=None)
    def histogram(self, every: bool = False) -> str:
        if not every:
            self.collector.collect("Heap Inspection Initiated GC")
        counts = self.collector.census.by_class()
        lines = [" num     #instances         #bytes  class name (module)", "-" * 55]
        for rank, (address, (objects, size)) in enumerate(counts.items(), 1):
            klass = classes_by_address[address]
            module = f" ({module_of(klass)})" if klass.module.name else ""
            lines.append(f"{rank:4}: {objects:13} {size:14}  {klass.java_name}{module}")
        objects, size = map(sum, zip(*counts.values(), strict=True))
        return "\n".join([*lines, f"Total {objects:13} {size:14}", ""])

    @_command(
        "GC.heap_dump",
        "Writes the live objects, or all, to a file.",
        "High",
        "filename",
        all="every",
        gz="level",
        overwrite="replace",
        parallel=None,
    )
    def heap_dump(self, path: str, every: bool = False, level: str | None = None, replace: bool = False) -> str:
        if level is not None and not re.fullmatch("[1-9]", level):
            raise _refusal(f"Compression level out of range (1-9): {level}")
        started = time.perf_counter()
        try:
            size = self.natives.part(HeapDumper).dump(path, not every, gzip_level=int(level or 0), replace=replace)
        except OSError as error:
            return f"Dumping heap to {path} ...\nUnable to create {path}: {error.strerror}\n"
        took = f"{size} bytes in {time.perf_counter() - started:.3f} secs"
        return f"Dumping heap to {path} ...\nHeap dump file created [{took}]\n"


def _boolean(text: str) -> bool:
    if text.lower() not in ("true", "false", "1", "0"):
        raise _refusal(f"Boolean parsing error in command arguments. Could not parse boolean: {text}.")
    return text.lower() in ("true", "1")
