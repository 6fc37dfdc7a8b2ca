"""JDK 17's `StrictMath` natives, as calls of the kernel that the first of them loads.

Later JDKs have them in Java, so there the kernel is never loaded and every call goes on to the bytecode.
"""

from functools import partial

from jglass.areas.layout import STATE_ADDRESS, StateRecord
from jglass.codegen.values import DOUBLE, LONG, Value
from jglass.engine.frame import Call
from jglass.engine.intrinsics import intrinsic
from jglass.engine.intrinsics.numbers import function
from jglass.engine.operations import Effect, JavaCode, operation
from jglass.engine.operations.objects import current

STRICT_MATH = "java/lang/StrictMath"
FUNCTIONS = (
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2"),
    *("log", "log10", "log1p", "expm1", "sinh", "cosh", "tanh"),
)
SIN, COS, TAN = range(3)
FAR_ANGLE = float.fromhex("1.921fcp20")
"""From here up, reducing an angle takes long integers, and so is left to Python."""


def signature_of(name: str) -> str:
    return f"{name}(DD)D" if name == "atan2" else f"{name}(D)D"


@operation(Effect.READS, LONG)
def call_strict_math(code: JavaCode, kernel: Value, number: int, x: Value, y: Value) -> Value:
    return code.call(kernel, LONG, code.constant(LONG, number), x, y)


def evaluate(number: int, call: Call, x: Value, y: Value | None = None) -> Value:
    kernel = current(StateRecord, "strict_math", call.constant(STATE_ADDRESS))
    call.assume(kernel.differs(0))
    if number <= TAN:
        call.assume((x < FAR_ANGLE) & (x > -FAR_ANGLE))
    return call_strict_math(kernel, number, x.bits_as(LONG), (x if y is None else y).bits_as(LONG)).bits_as(DOUBLE)


for number, name in enumerate(FUNCTIONS):
    intrinsic(STRICT_MATH, signature_of(name), static=True)(partial(evaluate, number))
# The remainder is exact, so every library has the same.
intrinsic(STRICT_MATH, "IEEEremainder(DD)D", static=True)(partial(function, "remainder"))
