"""The `-XX` flags: one table serves parsing, range checks, `-XX:+PrintFlagsFinal` and suggestions."""

import functools
import re
from pathlib import Path
from typing import Any, NamedTuple

from jglass.cli.refusals import Refusal, bad_option
from jglass.errors import JglassError
from jglass.options import GB, KB, MB

UNLIMITED = (1 << 64) - 1


class Flag(NamedTuple):
    type: str  # HotSpot's name for it
    default: Any
    minimum: int = 0
    maximum: int = UNLIMITED


ON, OFF = Flag("bool", True), Flag("bool", False)
FLAGS = {
    # The heap. A default of 0 is worked out from the machine's memory and the other flags.
    "MinHeapSize": Flag("size_t", 0),
    "InitialHeapSize": Flag("size_t", 0),
    "MaxHeapSize": Flag("size_t", 0),
    "NewSize": Flag("size_t", 0),
    "MaxNewSize": Flag("size_t", 0),
    "MaxRAM": Flag("uint64_t", 0),
    "InitialRAMPercentage": Flag("double", 1.5625, 0, 100),
    "MinRAMPercentage": Flag("double", 50.0, 0, 100),
    "MaxRAMPercentage": Flag("double", 25.0, 0, 100),
    "UseContainerSupport": ON,
    "NewRatio": Flag("uintx", 2, 0, UNLIMITED - 1),
    "SurvivorRatio": Flag("uintx", 8, 1, UNLIMITED - 2),
    "TargetSurvivorRatio": Flag("uintx", 50, 0, 100),
    "MaxTenuringThreshold": Flag("uintx", 15, 0, 16),
    "PretenureSizeThreshold": Flag("size_t", 0),
    "MinHeapFreeRatio": Flag("uintx", 40, 0, 100),
    "MaxHeapFreeRatio": Flag("uintx", 70, 0, 100),
    "DisableExplicitGC": OFF,
    "SoftRefLRUPolicyMSPerMB": Flag("intx", 1000, 0, UNLIMITED >> 1),
    "UseSerialGC": ON,
    # The other areas.
    "ThreadStackSize": Flag("intx", MB // KB, 0, GB // KB),
    "MetaspaceSize": Flag("size_t", 21 * MB),
    "MaxMetaspaceSize": Flag("size_t", UNLIMITED),
    "PermSize": Flag("size_t", 16 * MB),
    "MaxPermSize": Flag("size_t", 64 * MB),
    "ClassUnloading": ON,
    "MaxDirectMemorySize": Flag("uint64_t", 0, 0, UNLIMITED >> 1),
    "ReservedCodeCacheSize": Flag("uintx", 240 * MB, 4 * KB),
    # Execution.
    "UseCompiler": ON,
    "BackgroundCompilation": ON,
    "CompileThreshold": Flag("intx", 0, 0, (1 << 30) - 1),
    "DoEscapeAnalysis": ON,
    "EliminateAllocations": ON,
    "EliminateLocks": ON,
    "BytecodeVerificationRemote": ON,
    "BytecodeVerificationLocal": OFF,
    "MaxJavaStackTraceDepth": Flag("intx", 1024, 0, (1 << 30) - 1),
    "ShowCodeDetailsInExceptionMessages": ON,
    "ActiveProcessorCount": Flag("int", -1, -1, (1 << 31) - 1),
    "ReduceSignalUsage": OFF,
    # Reports.
    "PrintGC": OFF,
    "PrintGCDetails": OFF,
    "PrintTenuringDistribution": OFF,
    "PrintCompilation": OFF,
    "PrintFlagsFinal": OFF,
    "UsePerfData": ON,
    "PerfDisableSharedMem": OFF,
    "DisableAttachMechanism": OFF,
    "HeapDumpOnOutOfMemoryError": OFF,
    "HeapDumpPath": Flag("ccstr", ""),
    "ExitOnOutOfMemoryError": OFF,
    "CrashOnOutOfMemoryError": OFF,
    "OnOutOfMemoryError": Flag("ccstrlist", ""),
    "IgnoreUnrecognizedVMOptions": OFF,
}
_COLLECTORS = ("UseSerialGC", "UseParallelGC", "UseG1GC", "UseZGC", "UseShenandoahGC", "UseEpsilonGC")


def parse_size(text: str) -> int:
    """A number with an optional k, m, g or t in either case."""
    if not (found := re.fullmatch(r"(?:0x([0-9a-f]{1,16})|([0-9]{1,20}))([kmgt]?)", text.lower())):
        raise ValueError(text)
    number = int(found[1], 16) if found[1] else int(found[2])
    size = number << 10 * ("", "k", "m", "g", "t").index(found[3])
    if size > UNLIMITED:
        raise ValueError(text)
    return size


@functools.cache
def _inert_flags() -> dict[str, Flag]:
    """HotSpot's flags that mean nothing here."""
    flags: dict[str, Flag] = {}
    for line in Path(__file__).with_name("inert_flags.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            type_name, *names = line.split()
            flags |= dict.fromkeys(names, Flag(type_name, None, -UNLIMITED))
    return flags


class UnknownFlag(Exception):
    """Raised apart from other refusals, as `-XX:+IgnoreUnrecognizedVMOptions` forgives only this one."""


class Flags:
    """The values of the flags for one run."""

    def __init__(self) -> None:
        self.given: dict[str, Any] = {}
        self.computed: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        return self.computed.get(name, self.given.get(name, FLAGS[name].default))

    def take(self, setting: str) -> bool:
        """Takes what follows `-XX:`, and says whether it means something here."""
        sign = setting[0] if setting.startswith(("+", "-")) else ""
        spelled = setting.removeprefix(sign)
        name, equals, text = spelled.partition("=")
        if name.startswith("StartFlightRecording") or (name, sign) == ("FlightRecorder", "+"):
            raise JglassError(f"-XX:{setting}: Java Flight Recorder (JFR) is not supported; try --report FILE.html")
        flag = FLAGS.get(name) or _inert_flags().get(name)
        if flag is None:
            raise UnknownFlag(spelled)
        if flag.type == "bool" and not sign:
            raise bad_option(f"Missing +/- setting for VM option '{spelled}'")
        if flag.type != "bool" and sign:
            raise bad_option(f"Unexpected +/- setting in VM option '{spelled}'")
        if bool(sign) == bool(equals):
            raise bad_option(f"Improperly specified VM option '{spelled}'")
        value = sign == "+" if sign else _value(name, flag, text)
        if flag.type == "ccstrlist" and self.given.get(name):
            value = f"{self.given[name]}\n{value}"
        self.given[name] = value
        return name in FLAGS and setting != "-UseSerialGC"

    def selects_several_collectors(self) -> bool:
        return sum(self.given.get(name, False) for name in _COLLECTORS) > 1

    def final_values(self) -> dict[str, str]:
        return {name: _show(self[name]) for name in sorted(FLAGS)}

    def origins(self) -> dict[str, str]:
        origins = {name: "command line" if name in self.given else "default" for name in FLAGS}
        for name, value in self.computed.items():
            if value != self.given.get(name):
                origins[name] = "command line, ergonomic" if name in self.given else "ergonomic"
        return origins

    def final_listing(self) -> str:
        lines, origins = ["[Global flags]"], self.origins()
        for name, value in self.final_values().items():
            lines.append(f"{FLAGS[name].type:>9} {name:<40} = {value:<30} {'{product}':>20} {{{origins[name]}}}")
        return "\n".join(lines)


def _show(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:f}" if isinstance(value, float) else str(value)


def _value(name: str, flag: Flag, text: str) -> Any:
    if flag.type.startswith("ccstr"):
        return text
    improper = f"Improperly specified VM option '{name}={text}'"
    try:
        if flag.type == "double":
            value = float(text)
        elif flag.type.startswith("int") and text.startswith("-"):
            value = -parse_size(text[1:])
        else:
            value = parse_size(text)
    except ValueError as error:
        if name == "ReservedCodeCacheSize":
            improper = f"Invalid maximum code cache size: -XX:{name}={text}."
        raise bad_option(improper) from error
    if not flag.minimum <= value <= flag.maximum:
        low, high = (_show(type(value)(bound)) for bound in (flag.minimum, flag.maximum))
        outside = f"{flag.type} {name}={_show(value)} is outside the allowed range [ {low} ... {high} ]"
        raise bad_option(outside, improper)
    return value


def unrecognized(spelled: str) -> Refusal:
    import difflib

    known = _inert_flags() | FLAGS
    names = {name.lower(): name for name in known}
    reasons = [f"Unrecognized VM option '{spelled}'"]
    for close in difflib.get_close_matches(spelled.partition("=")[0].lower(), names, n=1, cutoff=0.8):
        name = names[close]
        reasons.append(f"Did you mean '{f'(+/-){name}' if known[name].type == 'bool' else f'{name}=<value>'}'?")
    return bad_option(*reasons)
