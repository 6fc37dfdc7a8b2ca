"""What `jcmd`, `jstack`, `jmap` and `jinfo` ask through the attach socket, as diagnostic commands."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from jglass.areas.throwing import JavaError
from jglass.natives.monitoring.commands import Commands
from jglass.natives.monitoring.flags import Flags
from jglass.vm.boot import describe_error

DONE, FAILED = 0, -1


@dataclass(frozen=True)
class Operations:
    commands: Commands
    flags: Flags

    def perform(self, name: str, first: str, second: str, third: str) -> tuple[int, str]:
        commands = self.commands
        operations: dict[str, Callable[[], str]] = {
            "jcmd": partial(commands.execute, first),
            "threaddump": partial(commands.threads, locks="l" in first),
            "inspectheap": partial(self._histogram, first != "-live", second),
            "dumpheap": partial(commands.execute_words, "GC.heap_dump", *_dump_arguments(first, second, third)),
            "properties": commands.system_properties,
            "printflag": partial(self._flag, first),
            "setflag": partial(commands.set_flag, first, second),
        }
        if name not in operations:
            what = "agents" if name == "load" else f"the operation {name}"
            return FAILED, f"jglass does not support {what}\n"
        try:
            return DONE, operations[name]()
        except JavaError as error:
            return FAILED, f"{describe_error(error)}\n"
        except OSError as error:
            return FAILED, f"Unable to create {error.filename}: {error.strerror}\n"

    def threads_and_heap(self) -> str:
        return f"{self.commands.threads()}Heap\n{self.commands.heap_info()}\n"

    def _histogram(self, every: bool, path: str) -> str:
        if not path:
            return self.commands.histogram(every)
        with open(path, "w", encoding="utf-8", errors="replace", opener=partial(os.open, mode=0o600)) as file:
            file.write(self.commands.histogram(every))
        return f"Heap inspection file created: {path}\n"

    def _flag(self, name: str) -> str:
        return f"{self.flags.spelled(name)}\n" if name in self.flags.values else f"no such flag '{name}'\n"


def _dump_arguments(path: str, objects: str, level: str) -> list[str]:
    return [path, f"-all={objects == '-all'}", *([f"-gz={level}"] if level else [])]
