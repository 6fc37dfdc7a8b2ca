"""The entry points, which take and give the bits of doubles."""

from jglass.codegen.kernel_language import bits_of, double_of, entry, inline
from jglass.engine.intrinsics import strict_math as names
from jglass.natives.java_lang.fdlibm.circular import acos, asin, atan, atan2, of_angle, of_reduced
from jglass.natives.java_lang.fdlibm.exponential import cosh, expm1, log, log1p, log10, sinh, tanh

ASIN, ACOS, ATAN, ATAN2, LOG, LOG10, LOG1P, EXPM1, SINH, COSH = map(
    names.FUNCTIONS.index, ("asin", "acos", "atan", "atan2", "log", "log10", "log1p", "expm1", "sinh", "cosh")
)


@inline
def evaluate(function: int, x: float, y: float) -> float:
    if function <= names.TAN:
        return of_angle(function, x)
    if function <= ACOS:
        return asin(x) if function == ASIN else acos(x)
    if function <= ATAN2:
        return atan(x) if function == ATAN else atan2(x, y)
    if function <= LOG10:
        return log(x) if function == LOG else log10(x)
    if function <= EXPM1:
        return log1p(x) if function == LOG1P else expm1(x)
    return sinh(x) if function == SINH else cosh(x) if function == COSH else tanh(x)


@entry
def strict_math(function: int, x: int, y: int) -> int:
    return bits_of(evaluate(function, double_of(x), double_of(y)))


@entry
def strict_math_of_reduced(function: int, quadrant: int, head: int, tail: int) -> int:
    return bits_of(of_reduced(function, quadrant, double_of(head), double_of(tail), 1))
