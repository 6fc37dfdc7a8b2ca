"""The VM's end of the compiler's process, where LLVM runs: a leak or a crash in it costs one compilation."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import Any

from jglass.areas.classes import methods_by_address
from jglass.areas.handles import classes_by_address
from jglass.engine.jit.messages import ClassAnswer, MethodAnswer, Question, Refusal, Request, Settings, Unit
from jglass.loading.loaders import ClassLoaders

_UNITS_PER_PROCESS = 1000
"""LLVM's bindings leak some tens of kilobytes for each."""
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": ""}
_MOST_DEATHS = 4
"""After so many in a row, the program is left to the interpreter."""


class Answers:
    """They read only what no longer changes, so they may be asked on any thread at any time."""

    def __init__(self, loaders: ClassLoaders) -> None:
        self._loaders = {0: loaders.boot}

    def describe_class(self, address: int) -> ClassAnswer | None:
        klass = classes_by_address[address]
        if not klass.mirror.reference:
            return None
        self._loaders[klass.loader.number] = klass.loader
        offsets = {(field.name, field.descriptor): field.offset for field in klass.fields}
        return ClassAnswer(klass.name, bytes(klass.file.data) if klass.has_file else None, klass.loader.number, offsets)

    def describe_method(self, address: int) -> MethodAnswer:
        method = methods_by_address[address]
        return MethodAnswer(method.name, method.descriptor)

    def find_class(self, loader: int, name: str) -> int | None:
        if name[0] == "[" and len(name) > 2:
            element = name[1:] if name[1] == "[" else name[2:-1]
            return classes_by_address[self.find_class(loader, element) or 0].record.array_class
        return self._loaders[0 if name[0] == "[" else loader].classes[name].address

    def find_constructor(self, address: int, descriptor: str) -> int | None:
        """Only one that has been needed before."""
        klass = classes_by_address[address]
        known = {(method.name, method.descriptor): method.address for method in list(klass.methods.values())}
        return known["<init>", descriptor] if klass.is_initialized else None

    def forget_loaders(self) -> None:
        self._loaders = {0: self._loaders[0]}


class Worker:
    def __init__(self, settings: Settings, answers: Answers, shows_errors: bool) -> None:
        self._settings, self._answers, self._shows_errors = settings, answers, shows_errors
        self._process: subprocess.Popen[bytes] | None = None
        self._units = self._deaths = 0
        self._is_closed = False
        self.stubs = b""

    @property
    def is_fresh(self) -> bool:
        """The next request goes to a process that knows nothing yet."""
        return self._process is None or self._units >= _UNITS_PER_PROCESS

    def compile(self, request: Request) -> Unit | Refusal:
        try:
            if self.is_fresh:
                self._start()
            self._units += 1
            message = self._exchange(request)
            while isinstance(message, Question):
                answer = None
                with suppress(KeyError, AttributeError):  # It is not loaded yet, or no longer.
                    answer = getattr(self._answers, message.name)(*message.arguments)
                message = self._exchange(answer)
            self._deaths = 0
            return message
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            self._deaths += 1
            self._is_closed |= self._deaths >= _MOST_DEATHS
            return Refusal("the compiler's process ended", try_again=self._deaths == 1)

    def _start(self) -> None:
        self.stop()
        if self._is_closed:
            raise EOFError
        # A descriptor of this process's memory, opened here, needs no right to trace it there.
        memory = os.open("/proc/self/mem", os.O_RDONLY)
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.optimizer"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if self._shows_errors else subprocess.DEVNULL,
                pass_fds=[memory],
                env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                process_group=0,  # Ctrl-C is for the Java program.
            )
        finally:
            os.close(memory)
        self._units = 0
        self.stubs = self._exchange(self._settings._replace(memory=memory))

    def _exchange(self, message: Any) -> Any:
        process = self._process
        if not (process and process.stdin and process.stdout):
            raise EOFError
        pickle.dump(message, process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)

    def close(self) -> None:
        self._is_closed = True
        self.stop()

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()
