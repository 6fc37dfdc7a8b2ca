"""`StrictMath`, where the intrinsics leave a call: the very first, and those with huge angles."""

import math
from collections.abc import Callable
from ctypes import c_void_p, cast
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jglass.areas.state import state
from jglass.codegen.kernels import Kernels
from jglass.codegen.linker import Linker
from jglass.engine.intrinsics.strict_math import FAR_ANGLE, FUNCTIONS, STRICT_MATH, TAN, signature_of
from jglass.engine.words import from_word, to_word
from jglass.natives.java_lang.fdlibm.far_angles import reduce_angle
from jglass.natives.registry import native

_SOURCES = ("natives/java_lang/fdlibm/*.py", "engine/intrinsics/strict_math.py")


@dataclass(frozen=True)
class StrictMathNatives:
    linker: Linker

    @cached_property
    def _entries(self) -> tuple[Callable[..., int], Callable[..., int]]:
        kernels = Kernels(self.linker, "fdlibm", ["jglass.natives.java_lang.fdlibm.entries"], _SOURCES)
        general: Any = kernels.function("strict_math", 3)
        state.strict_math = cast(general, c_void_p).value or 0
        return general, kernels.function("strict_math_of_reduced", 4)

    def evaluate(self, number: int, x: float, y: float) -> float:
        general, of_reduced = self._entries
        if number > TAN or abs(x) < FAR_ANGLE:
            return from_word(general(number, to_word(x, "D"), to_word(y, "D")), "D")
        if not math.isfinite(x):
            return math.nan
        quadrant, head, tail = reduce_angle(x)
        return from_word(of_reduced(number, quadrant, to_word(head, "D"), to_word(tail, "D")), "D")

    def _declare(number: int) -> None:  # type: ignore[misc]
        @native(STRICT_MATH, signature_of(FUNCTIONS[number]))
        def function(self: "StrictMathNatives", x: float, y: float = 0.0) -> float:
            return self.evaluate(number, x, y)

    for _number in range(len(FUNCTIONS)):
        _declare(_number)
