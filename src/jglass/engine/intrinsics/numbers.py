"""The bits of floating-point numbers, and `Math`."""

from functools import partial

from jglass.codegen.values import DOUBLE, FLOAT, INT, LONG, Kind, Value
from jglass.engine.frame import Call
from jglass.engine.intrinsics import intrinsic
from jglass.engine.operations import Effect, JavaCode, kind_given, operation


@operation(Effect.PURE, kind_given)
def pure_function(code: JavaCode, kind: Kind, name: str, *arguments: Value) -> Value:
    """An intrinsic of LLVM, or a function of the C library."""
    return code.call(name, kind, *arguments)


def reinterpret(kind: Kind, call: Call, value: Value) -> Value:
    return value.bits_as(kind)


def function(name: str, call: Call, *arguments: Value) -> Value:
    return pure_function(arguments[0].kind, name, *arguments)


@intrinsic("java/lang/Math", "pow(DD)D", static=True)
def power(call: Call, base: Value, exponent: Value) -> Value:
    # C has 1 to the power of NaN or infinity as 1, where Java has NaN.
    call.assume((exponent - exponent).equals(0))
    return function("pow", call, base, exponent)


intrinsic("java/lang/Float", "floatToRawIntBits(F)I", static=True)(partial(reinterpret, INT))
intrinsic("java/lang/Float", "intBitsToFloat(I)F", static=True)(partial(reinterpret, FLOAT))
intrinsic("java/lang/Double", "doubleToRawLongBits(D)J", static=True)(partial(reinterpret, LONG))
intrinsic("java/lang/Double", "longBitsToDouble(J)D", static=True)(partial(reinterpret, DOUBLE))

for owner in ("java/lang/Math", "java/lang/StrictMath"):
    for name in ("sqrt", "floor", "ceil", "rint"):
        intrinsic(owner, f"{name}(D)D", static=True)(partial(function, f"llvm.{name}.f64"))
# `Math` may differ from `StrictMath` by an ulp. The C library, like HotSpot's intrinsics, is the closer.
for name in ("sin", "cos", "tan", "exp", "log", "log10"):
    intrinsic("java/lang/Math", f"{name}(D)D", static=True)(partial(function, name))
