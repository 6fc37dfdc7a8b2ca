"""Who is calling: a thread's frames as methods, for the natives that ask."""

from collections.abc import Iterator

from jglass.areas.classes import Class, Method, methods_by_address
from jglass.areas.layout import METHOD_PASSES_CALL_ON
from jglass.areas.state import running
from jglass.areas.walker import ALL_FRAMES, Walker

_NEAR = 8


class Callers:
    def __init__(self, walker: Walker) -> None:
        self._walker = walker

    def frames(self, top_frame: int, limit: int = ALL_FRAMES, skip_hidden: bool = True) -> list[tuple[Method, int]]:
        """Each method and its bytecode index, innermost first."""
        rows = self._walker.frames(top_frame, limit, skip_hidden)
        return [(methods_by_address[method], bci) for method, bci in zip(rows[::3], rows[1::3], strict=True)]

    def classes(self, skip: int = 0) -> Iterator[Class]:
        """Of the running thread's callers, after `skip` frames, and without those of reflection and method handles."""
        for start, limit in ((skip, _NEAR), (_NEAR, ALL_FRAMES)):
            for address in self._walker.frames(running.frame, limit)[3 * start :: 3]:
                method = methods_by_address[address]
                if not method.record.flags & METHOD_PASSES_CALL_ON:
                    yield method.klass
