"""The bits of floating-point numbers, and `Math`."""

from functools import partial

from jglass.codegen.values import BOOL, DOUBLE, DOUBLE_WORD, FLOAT, INT, LONG, Kind, Value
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


def of_angle(name: str, call: Call, angle: Value) -> Value:
    """glibc reduces a huge angle with too few bits for one that lies very near a multiple of pi/2."""
    result = function(name, call, angle)
    size = function("llvm.fabs.f64", call, result)
    call.assume(~((angle * angle > 1e16) & ((size < 1e-8) | (size > 1e8))))
    return result


intrinsic("java/lang/Float", "floatToRawIntBits(F)I", static=True)(partial(reinterpret, INT))
intrinsic("java/lang/Float", "intBitsToFloat(I)F", static=True)(partial(reinterpret, FLOAT))
intrinsic("java/lang/Double", "doubleToRawLongBits(D)J", static=True)(partial(reinterpret, LONG))
intrinsic("java/lang/Double", "longBitsToDouble(J)D", static=True)(partial(reinterpret, DOUBLE))

for owner in ("java/lang/Math", "java/lang/StrictMath"):
    for name in ("sqrt", "floor", "ceil", "rint"):
        intrinsic(owner, f"{name}(D)D", static=True)(partial(function, f"llvm.{name}.f64"))
# `Math` may differ from `StrictMath` by an ulp. The C library, like HotSpot's intrinsics, is the closer.
for name in ("exp", "log", "log10"):
    intrinsic("java/lang/Math", f"{name}(D)D", static=True)(partial(function, name))
for name in ("sin", "cos", "tan"):
    intrinsic("java/lang/Math", f"{name}(D)D", static=True)(partial(of_angle, name))


def count_bits(name: str, call: Call, value: Value) -> Value:
    zero_is_undefined = () if name == "ctpop" else (call.constant(0, BOOL),)
    return pure_function(value.kind, f"llvm.{name}.{value.kind.llvm}", value, *zero_is_undefined).to(INT)


def absolute(call: Call, value: Value) -> Value:
    return (value < 0).select(-value, value)


def multiply_high(signed: bool, call: Call, left: Value, right: Value) -> Value:
    return high_product(signed, left, right)


@operation(Effect.PURE, LONG)
def high_product(code: JavaCode, signed: bool, left: Value, right: Value) -> Value:
    wide = [value.to(DOUBLE_WORD) if signed else value.unsigned(DOUBLE_WORD) for value in (left, right)]
    return (wide[0] * wide[1] >> 64).to(LONG)


MATH = "java/lang/Math"
for owner, letter, bits in (("java/lang/Integer", "I", 32), ("java/lang/Long", "J", 64)):
    for name, counter in (("bitCount", "ctpop"), ("numberOfLeadingZeros", "ctlz"), ("numberOfTrailingZeros", "cttz")):
        intrinsic(owner, f"{name}({letter})I", static=True)(partial(count_bits, counter))
    for name, reversal in (("reverseBytes", "bswap"), ("reverse", "bitreverse")):
        intrinsic(owner, f"{name}({letter}){letter}", static=True)(partial(function, f"llvm.{reversal}.i{bits}"))
    for name in ("min", "max"):
        intrinsic(MATH, f"{name}({letter}{letter}){letter}", static=True)(partial(function, f"llvm.s{name}.i{bits}"))
    intrinsic(MATH, f"abs({letter}){letter}", static=True)(absolute)
for letter, bits in (("F", 32), ("D", 64)):
    for name, llvm_name, arity in (("abs", "fabs", 1), ("min", "minimum", 2), ("max", "maximum", 2), ("fma", "fma", 3)):
        definition = partial(function, f"llvm.{llvm_name}.f{bits}")
        intrinsic(MATH, f"{name}({letter * arity}){letter}", static=True)(definition)
intrinsic(MATH, "multiplyHigh(JJ)J", static=True)(partial(multiply_high, True))
intrinsic(MATH, "unsignedMultiplyHigh(JJ)J", static=True)(partial(multiply_high, False))
