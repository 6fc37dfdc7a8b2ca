"""Reads a thread's frames for Python, through the kernel that the collector also uses."""

from array import array
from collections.abc import Callable

from jglass.codegen.kernels import Kernels
from jglass.codegen.linker import Linker

WALKER_SOURCES = ("areas/layout.py", "areas/walker_kernels.py")
ALL_FRAMES = 1 << 62


class Walker:
    def __init__(self, linker: Linker) -> None:
        kernels = Kernels(linker, "walker", ["jglass.areas.walker_kernels"], WALKER_SOURCES)
        self._list_frames = kernels.function("list_frames", 4)
        self._list_references = kernels.function("list_references", 2)
        self.write_backtrace = kernels.function("write_backtrace", 3)
        linker.symbols.update({name: kernels.address(name) for name in ("write_backtrace", "find_caller_class")})
        self._make_room(1024)

    def frames(self, top_frame: int, limit: int = ALL_FRAMES, skip_hidden: bool = False) -> list[int]:
        """Flat triples of `MethodRecord`, bytecode index (-1 in a native method) and frame, innermost first.

        A compiled frame gives a triple for each method that is inlined in it, and a bridge gives none.
        """
        return self._ask(self._list_frames, top_frame, limit, skip_hidden)

    def references(self, frame: int) -> list[int]:
        """The references, other than null, that one frame holds."""
        return self._ask(self._list_references, frame)

    def _ask(self, kernel: Callable[..., int], *arguments: int) -> list[int]:
        while True:
            buffer = self._buffer
            buffer[1] = 0
            kernel(self._buffer_address, *arguments)
            length = buffer[1]
            if length <= buffer[0]:
                return buffer[2 : 2 + length].tolist()
            self._make_room(2 * length)

    def _make_room(self, capacity: int) -> None:
        self._buffer = array("q", [capacity]) * (2 + capacity)
        self._buffer_address = self._buffer.buffer_info()[0]
