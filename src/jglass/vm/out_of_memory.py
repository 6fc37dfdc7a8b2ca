"""What the `-XX:*OnOutOfMemoryError` options ask for. As in HotSpot only the first error counts, but in any area."""

import os
import time
from dataclasses import dataclass, field

from jglass.areas.handles import Handle
from jglass.areas.log import open_target
from jglass.areas.throwing import AreaFull, Throw
from jglass.natives.registry import Natives
from jglass.options import Options
from jglass.threads.scheduler import Scheduler

_EXIT_STATUS = 3
_print = open_target("stdout")


@dataclass
class OutOfMemoryActions:
    options: Options
    natives: Natives
    scheduler: Scheduler
    _done: bool = field(init=False, default=False)

    def observe(self, error: Throw, throwable: Handle) -> None:
        if not isinstance(error, AreaFull) or self._done:
            return
        self._done = True
        description = f"java.lang.OutOfMemoryError: {error.message}"
        if self.options.heap_dump_on_out_of_memory_error:
            _print(f"{description}\n")
            self._dump(collect=error.area != "heap")
        if commands := self.options.on_out_of_memory_error:
            _print(f'#\n# {description}\n# -XX:OnOutOfMemoryError="{";".join(commands)}"\n')
            for command in commands:
                _run(command.replace("%p", str(os.getpid())))
        if self.options.exit_on_out_of_memory_error:
            _print(f"Terminating due to {description}\n")
            self.scheduler.halt(_EXIT_STATUS)

    def _dump(self, collect: bool) -> None:
        from jglass.natives.heap_dump import HeapDumper

        name, path = f"java_pid{os.getpid()}.hprof", self.options.heap_dump_path
        path = os.path.join(path, name) if path and os.path.isdir(path) else path or name
        _print(f"Dumping heap to {path} ...\n")
        dumper, started = self.natives.part(HeapDumper), time.perf_counter()
        try:
            size = dumper.dump(path, collect, failing=self.scheduler.current)
        except OSError as error:
            _print(f"Unable to create {path}: {error.strerror}\n")
        else:
            _print(f"Heap dump file created [{size} bytes in {time.perf_counter() - started:.3f} secs]\n")


def _run(command: str) -> None:
    import subprocess

    _print(f'#   Executing /bin/sh -c "{command}"...\n')
    subprocess.run(command, shell=True, check=False)
