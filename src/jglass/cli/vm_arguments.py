"""The second pass, which HotSpot itself makes: takes each VM option in turn, the last of a kind winning."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from jglass.cli import own_options
from jglass.cli.argument_files import read_options_text, split_quoted
from jglass.cli.refusals import Refusal, bad_option, vm_warning
from jglass.cli.xlog import Logs
from jglass.cli.xx_flags import Flags, UnknownFlag, parse_size, unrecognized
from jglass.errors import JglassError
from jglass.options import GB, KB, Assertions

# The option's prefix, java's name for it, and the flags it sets.
_SIZES = {
    "-Xmx": ("maximum heap size", ["MaxHeapSize"]),
    "-Xms": ("initial heap size", ["InitialHeapSize", "MinHeapSize"]),
    "-Xmn": ("initial young generation size", ["NewSize", "MaxNewSize"]),
    "-Xss": ("thread stack size", ["ThreadStackSize"]),
}
_FLAG_ALIASES = {
    "-Xint": ["-UseCompiler"],
    "-Xmixed": ["+UseCompiler"],
    "-Xbatch": ["-BackgroundCompilation"],
    "-Xnoclassgc": ["-ClassUnloading"],
    "-Xrs": ["+ReduceSignalUsage"],
    "-Xverify": ["+BytecodeVerificationRemote", "+BytecodeVerificationLocal"],
    "-Xverify:all": ["+BytecodeVerificationRemote", "+BytecodeVerificationLocal"],
    "-Xverify:remote": ["+BytecodeVerificationRemote", "-BytecodeVerificationLocal"],
    "-Xverify:none": ["-BytecodeVerificationRemote", "-BytecodeVerificationLocal"],
}
# The module system is configured in Java, from properties. A key that ends in a dot takes a running number.
_MODULE_PROPERTIES = {
    "--module-path": "jdk.module.path",
    "--upgrade-module-path": "jdk.module.upgrade.path",
    "--limit-modules": "jdk.module.limitmods",
    "--add-modules": "jdk.module.addmods.",
    "--add-opens": "jdk.module.addopens.",
    "--add-exports": "jdk.module.addexports.",
    "--add-reads": "jdk.module.addreads.",
    "--patch-module": "jdk.module.patch.",
    "--enable-native-access": "jdk.module.enable.native.access.",
    "--illegal-native-access": "jdk.module.illegal.native.access",
    "--sun-misc-unsafe-memory-access": "sun.misc.unsafe.memory.access",
}
_INERT = (
    r"-(server|client|d64|Xcomp|Xdebug|Xnoagent|Xfuture|Xdiag|Xincgc|Xcheck:jni|Xshare:(on|off|auto))"
    r"|-(verbose:|splash:|XshowSettings|Xmaxf|Xminf|Xoss|XX:Flags=).*|--(illegal-access|finalization)=.*"
)
_AGENTS = ("-javaagent:", "-agentlib:", "-agentpath:", "-Xrun")


def variable_options(name: str, environment: Mapping[str, str]) -> list[str]:
    if not (text := environment.get(name)):
        return []
    print(f"Picked up {name}: {text}", file=sys.stderr)
    return _split(text, name)


def _split(text: str, source: str) -> list[str]:
    try:
        return split_quoted(text)
    except ValueError as error:
        raise bad_option(f"Unmatched quote in {source}") from error


def _with_option_files(options: Iterable[str]) -> Iterator[str]:
    for option in options:
        if option.startswith("-XX:VMOptionsFile="):
            path = option.partition("=")[2]
            try:
                yield from _split(read_options_text(path), path)
            except OSError as error:
                raise bad_option(f"Could not open options file '{path}'") from error
        else:
            yield option


class VmArguments:
    """What the options said, before any default is worked out."""

    def __init__(self, options: Iterable[str]) -> None:
        self.flags = Flags()
        self.logs = Logs()
        self.properties: dict[str, str] = {}
        self.assertions = Assertions()
        self.boot_class_path: list[str] = []
        self.gc_log_file = ""
        self.verbose_gc = False
        self.enable_preview = False
        self.own: dict[str, Any] = {}
        self.reports: list[str] = []
        self.input_arguments: list[str] = []
        self.inert: list[str] = []

        unknown = []
        for option in _with_option_files(options):
            name, equals, value = option.partition("=")
            if name in own_options.OPTIONS:
                self.own[name] = own_options.convert(name, value if equals else None)
                if name == "--report":
                    self.reports.append(self.own[name])
            elif name == "--class-path":
                self.properties["java.class.path"] = _expand_wildcards(value)
            else:
                self.input_arguments.append(option)
                try:
                    self._take(option)
                except UnknownFlag:
                    unknown.append(option)
        for option in unknown:
            if not (self.flags["IgnoreUnrecognizedVMOptions"] and option.startswith("-X")):
                raise _unrecognized(option)

    def _take(self, option: str) -> None:
        name, equals, value = option.partition("=")
        if option.startswith("-D"):
            self._take_property(name[2:], value)
        elif option[:4] in _SIZES:
            self._take_size(option)
        elif option in _FLAG_ALIASES:
            if option == "-Xverify:none":
                vm_warning(
                    "Options -Xverify:none and -noverify were deprecated in JDK 13 "
                    "and will likely be removed in a future release."
                )
            for setting in _FLAG_ALIASES[option]:
                self.flags.take(setting)
        elif option.startswith("-XX:") and name != "-XX:Flags":
            if not self.flags.take(option[4:]):
                self.inert.append(option)
        elif name in _MODULE_PROPERTIES and equals:
            self._take_module_option(name, value)
        elif option == "--show-module-resolution":
            self.properties["jdk.module.showModuleResolution"] = "true"
        elif option == "--enable-preview":
            self.enable_preview = True
        elif option.startswith("-Xbootclasspath/a:"):
            self.boot_class_path += filter(None, option.partition(":")[2].split(os.pathsep))
        elif option.startswith(("-Xbootclasspath:", "-Xbootclasspath/p:")):
            raise bad_option(stdout=f"{option.partition(':')[0]} is no longer a supported option.")
        elif option.startswith("-Xverify"):
            raise bad_option(f"Unrecognized verification option: {option}")
        elif option.startswith(_AGENTS):
            raise JglassError(f"{option}: agents (Java agents, JVMTI and the debugger) are not supported")
        elif not (self._take_logging(option) or self._take_assertion(option)):
            if not re.fullmatch(_INERT, option):
                raise UnknownFlag(option)
            self.inert.append(option)

    def _take_property(self, key: str, value: str) -> None:
        if re.sub(r"\d+$", "", key) in _MODULE_PROPERTIES.values() and key.startswith("jdk.module."):
            vm_warning(
                "Ignoring system property options whose names match the '-Djdk.module.*'. "
                "names that are reserved for internal use."
            )
        elif key == "java.ext.dirs" and value:
            raise bad_option(stdout=f"-D{key}={value} is not supported.  Use -classpath instead.")
        elif key:
            self.properties[key] = value

    def _take_size(self, option: str) -> None:
        description, names = _SIZES[option[:4]]
        invalid = f"Invalid {description}: {option}"
        try:
            size = parse_size(option[4:])
        except ValueError as error:
            raise bad_option(invalid) from error
        if option.startswith("-Xss"):
            if size > GB:
                raise bad_option(invalid, "The specified size exceeds the maximum representable size.")
            size = -(-size // KB)
        elif size == 0 and not option.startswith("-Xms"):
            raise bad_option(invalid)
        self.flags.given |= dict.fromkeys(names, size)

    def _take_module_option(self, name: str, value: str) -> None:
        if name == "--patch-module" and "=" not in value:
            raise bad_option(stdout="Missing '=' in --patch-module specification")
        key = _MODULE_PROPERTIES[name]
        if key.endswith("."):
            key += str(sum(earlier.startswith(key) for earlier in self.properties))
        self.properties[key] = value

    def _take_logging(self, option: str) -> bool:
        if option == "-verbose:gc":
            self.verbose_gc = True
        elif option in ("-verbose", "-verbose:class"):
            self.logs.select("class+load,class+unload")
        elif option.startswith("-Xloggc:"):
            self.gc_log_file = option.partition(":")[2]
        elif option.partition(":")[0] == "-Xlog":
            self.logs.take(option)
        else:
            return False
        return True

    def _take_assertion(self, option: str) -> bool:
        switch, _, name = option.partition(":")
        enabled = option.startswith("-e")
        earlier = self.assertions
        if option in ("-esa", "-dsa", "-enablesystemassertions", "-disablesystemassertions"):
            self.assertions = earlier._replace(system_default=enabled)
        elif switch not in ("-ea", "-da", "-enableassertions", "-disableassertions"):
            return False
        elif not name:
            self.assertions = earlier._replace(user_default=enabled)
        elif name.endswith("..."):
            self.assertions = earlier._replace(packages=(*earlier.packages, (name[:-3], enabled)))
        else:
            self.assertions = earlier._replace(classes=(*earlier.classes, (name, enabled)))
        return True


def _expand_wildcards(class_path: str) -> str:
    entries = []
    for entry in class_path.split(os.pathsep):
        folder, jars = entry[:-1], []
        if os.path.basename(entry) == "*" and os.path.isdir(folder or ".") and os.access(folder or ".", os.R_OK):
            jars = [folder + name for name in sorted(os.listdir(folder or ".")) if name.endswith((".jar", ".JAR"))]
        entries += jars or [entry]
    return os.pathsep.join(entries)


def _unrecognized(option: str) -> Refusal:
    if option.startswith("-XX:"):
        return unrecognized(option[4:].lstrip("+-"))
    suggestion = _suggestion(option)
    return bad_option(f"Unrecognized option: {option}", hint=suggestion and f"did you mean {suggestion}?")


def _suggestion(option: str) -> str | None:
    import difflib

    for prefix in (*_SIZES, "-XX:", "-Xlog"):
        if (typed := option.lstrip("-")).lower().startswith(prefix[1:].lower()):
            return prefix + typed[len(prefix) - 1 :]
    known = [*own_options.OPTIONS, *_MODULE_PROPERTIES, *_FLAG_ALIASES, "--class-path", "-jar", "-cp", "-verbose:gc"]
    return next(iter(difflib.get_close_matches(option.partition("=")[0], known, n=1, cutoff=0.75)), None)
