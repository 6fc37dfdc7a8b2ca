"""Stops before each instruction of chosen methods. Other methods, and a VM that has no `Stepper`, pay nothing.

The interpreter's `poll` handler leaves for Python, and goes on with the handler that Python answers.
So it is put in front of each instruction, whose own handler is kept here.
"""

from collections.abc import Callable
from functools import partial

from jglass.areas.classes import Method, methods_by_address
from jglass.areas.handles import classes_by_address
from jglass.areas.layout import CELL_SIZE, FrameRecord
from jglass.areas.state import running, state
from jglass.classfile.opcodes import instructions
from jglass.codegen.memory import u32
from jglass.engine import cells
from jglass.engine.executor import ExitHandler
from jglass.engine.exits import Exit


class Stepper:
    """It takes its place in `handlers`. A method that is `wanted` is stepped from its first call on."""

    def __init__(
        self,
        symbols: dict[str, int],
        handlers: dict[int, ExitHandler],
        wanted: Callable[[Method], bool],
        on_step: Callable[[], None],
    ) -> None:
        self._stop, self._initialize = symbols["poll"], symbols["initialize"]
        self._wanted, self._on_step = wanted, on_step
        self._covered: dict[Method, dict[int, int]] = {}
        """For each method that is stepped, the own handler of each cell."""
        self._retried: tuple[int, int] | None = None
        wrappers = {Exit.POLL: self._poll, Exit.LINK_METHOD: self._link}
        wrappers |= dict.fromkeys((Exit.RESOLVE, Exit.INITIALIZE, Exit.SELECT), self._mend)
        for reason, wrapper in wrappers.items():
            handlers[reason] = partial(wrapper, handlers[reason])

    def cover(self, method: Method) -> None:
        """Starts to step a method, if it is linked."""
        if method.record.code and method.info.code and method not in self._covered:
            self._covered[method] = {}
            for bci, _, _ in instructions(method.info.code.bytecode):
                self._cover_cell(method, method.record.code + CELL_SIZE * bci)

    def close(self) -> None:
        """Lets every method run at full speed again."""
        for method, own_handlers in self._covered.items():
            if methods_by_address.get(method.address) is method:  # else its class was unloaded
                for cell, handler in own_handlers.items():
                    if u32[cell >> 2] == self._stop:
                        u32[cell >> 2] = handler
        self._covered.clear()
        self._wanted = lambda method: False

    def _cover_cell(self, method: Method, cell: int) -> None:
        if u32[cell >> 2] != self._stop:
            self._covered[method][cell], u32[cell >> 2] = u32[cell >> 2], self._stop

    def _link(self, link: ExitHandler) -> None:
        method = methods_by_address[state.exit_a]
        link()
        if self._wanted(method):
            self.cover(method)

    def _mend(self, mend: ExitHandler) -> int | None:
        """After these exits the instruction starts again, which is no new step. It may have a new handler."""
        answer = mend()
        frame = FrameRecord.from_address(running.frame)
        if (method := methods_by_address.get(frame.descriptor)) in self._covered:
            self._cover_cell(method, frame.pc)
            self._retried = running.frame, frame.pc
        return answer

    def _poll(self, poll: ExitHandler) -> int | None:
        frame = FrameRecord.from_address(running.frame)
        method, cell = methods_by_address[frame.descriptor], frame.pc
        if method not in self._covered:
            return poll()
        retried, self._retried = self._retried, None
        if state.fuel < 0:
            poll()
        if retried != (running.frame, cell):
            self._on_step()
        return self._own_handler(method, cell) if method in self._covered else None

    def _own_handler(self, method: Method, cell: int) -> int:
        handler, words = self._covered[method][cell], cell >> 2
        # Once its class is ready, `initialize` would remove itself from the cell, and the stop with it.
        if handler == self._initialize and classes_by_address[u32[words + cells.UNINITIALIZED_CLASS]].is_initialized:
            return u32[words + cells.GUARDED_HANDLER]
        return handler
