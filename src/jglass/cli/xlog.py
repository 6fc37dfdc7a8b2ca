"""Parses `-Xlog[:what[:output[:decorators[:output options]]]]`."""

import os
import re
import time

from jglass.cli.refusals import bad_option
from jglass.options import LOG_LEVELS, LogOutput, LogSelection

# Every tag of JDK 17 to 25, so that a selection is refused only where java refuses it.
_TAGS = """
add age alloc annotation aot arguments array attach barrier biasedlocking blocks bot breakpoint bytecode cause cds
census class classhisto cleanup codecache compaction compilation condy constantpool constraints container continuations
coops cpu cset data datacreation dcmd decoder defaultmethods deoptimization dependencies director dump dynamic ergo
event exceptions exit fastlock finalizer fingerprint free freelist gc handshake hashtables heap heapdump humongous ihop
iklass indy init inlinecache inlining install interpreter itables jfr jit jmethod jni jvmci jvmti lambda library link
liveness load loader logging malloc map mark marking membername memops metadata metaspace methodcomparator methodhandles
methodtrace mirror mmu module monitorinflation monitormismatch monitortable native nestmates nmethod nmt normalize numa
objecttagging obsolete oldobject oom oopmap oops oopstorage os owner page pagesize parser patch path perf periodic
phases plab placeholders preempt preorder preview promotion protectiondomain ptrqueue purge record redefine ref refine
region reloc remset resolve safepoint sampling scavenge sealed setting smr stackbarrier stackmap stacktrace stackwalk
start startup startuptime state stats streaming stringdedup stringtable stubs subclass survivor suspend sweep
symboltable system table task thread throttle time timer tlab tracking training trimnative unload unmap unshareable
update valuebasedclasses verification verify vmmutex vmoperation vmthread vtables vtablestubs workgang
"""
# In the order they are printed.
_DECORATORS = {
    "time": "t",
    "utctime": "utc",
    "uptime": "u",
    "timemillis": "tm",
    "uptimemillis": "um",
    "timenanos": "tn",
    "uptimenanos": "un",
    "hostname": "hn",
    "pid": "p",
    "tid": "ti",
    "level": "l",
    "tags": "tg",
}


class Logs:
    """The outputs that the `-Xlog` options so far have asked for."""

    def __init__(self) -> None:
        self.outputs: dict[str, LogOutput] = {}

    def take(self, option: str) -> None:
        # A colon inside quotes belongs to a file's name.
        fields = [field.replace('"', "") for field in re.findall(r':((?:"[^"]*"|[^:])*)', option)]
        what, output, decorators = [*fields, "", "", ""][:3]
        if what == "disable":
            self.outputs.clear()
        elif what != "async":
            try:
                self.select(what or "all", output, decorators)
            except ValueError as error:
                log = "\n".join(f"[0.000s][error][logging] {line}" for line in error.args)
                raise bad_option(f"Invalid -Xlog option '{option}', see error log for details.", stdout=log) from error

    def select(self, what: str, output: str = "", decorators: str = "") -> None:
        selections = tuple(map(_selection, what.split(",")))
        target = _target(output)
        earlier = self.outputs.get(target, LogOutput(target, ()))
        chosen = _decorators(decorators) if decorators else earlier.decorators
        self.outputs[target] = LogOutput(target, earlier.selections + selections, chosen)


def _selection(text: str) -> LogSelection:
    tag_set, equals, level = text.lower().partition("=")
    if equals and level not in LOG_LEVELS:
        raise ValueError(f"Invalid level '{level}' in log selection.")
    tags = [] if tag_set == "all" else tag_set.removesuffix("*").split("+")
    for tag in tags:
        if tag not in _TAGS.split():
            import difflib

            hints = [f" Did you mean '{close}'?" for close in difflib.get_close_matches(tag, _TAGS.split(), n=1)]
            raise ValueError(f"Invalid tag '{tag}' in log selection.{''.join(hints)}")
    return LogSelection(frozenset(tags), tag_set == "all" or tag_set.endswith("*"), level or "info")


def _decorators(text: str) -> tuple[str, ...]:
    asked = [] if text == "none" else text.lower().split(",")
    for name in asked:
        if name not in _DECORATORS and name not in _DECORATORS.values():
            raise ValueError(f"Invalid decorator '{name}'.")
    return tuple(name for name, short in _DECORATORS.items() if name in asked or short in asked)


def _target(output: str) -> str:
    if output in ("", "stdout", "stderr"):
        return output or "stdout"
    if "=" in output and not output.startswith("file="):
        raise ValueError(f"Unsupported log output type: {output}")
    name = output.removeprefix("file=")
    name = name.replace("%p", str(os.getpid())).replace("%t", time.strftime("%Y-%m-%d_%H-%M-%S"))
    try:
        open(name, "ab").close()
    except OSError as error:
        raise ValueError(
            f"Error opening log file '{name}': {error.strerror}",
            f"Initialization of output 'file={name}' using options '(null)' failed.",
        ) from error
    return os.path.abspath(name)
