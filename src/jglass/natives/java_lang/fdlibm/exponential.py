"""Logarithms, `expm1` and the hyperbolic functions."""

from math import inf, nan

from jglass.codegen.kernel_language import inline, kernel
from jglass.natives.java_lang.fdlibm.words import (
    INFINITE,
    ONE,
    magnitude,
    polynomial,
    scaled,
    signed_as,
    with_upper_word,
)

_hex = float.fromhex
LN2, LN2_TAIL, OVER_LN2 = _hex("1.62e42feep-1"), _hex("1.a39ef35793c76p-33"), _hex("1.71547652b82fep0")
LOG2, LOG2_TAIL, OVER_LN10 = _hex("1.34413509f6p-2"), _hex("1.9fef311f12b36p-42"), _hex("1.bcb7b1526e50ep-2")
LARGEST_EXPONENT, LARGEST_HYPERBOLIC = _hex("1.62e42fefa39efp9"), _hex("1.633ce8fb9f87dp9")
FRACTION = 0xFFFFF
SUBNORMAL_SCALE = 2.0**54

_LOGARITHM = [
    *("1.5555555555593p-1", "1.999999997fa04p-2", "1.2492494229359p-2", "1.c71c51d8e78afp-3"),
    *("1.7466496cb03dep-3", "1.39a09d078c69fp-3", "1.2f112df3e5244p-3"),
]
logarithm_series = polynomial("logarithm_series", " ".join(_LOGARITHM))
logarithm_odd = polynomial("logarithm_odd", " ".join(_LOGARITHM[::2]))
logarithm_even = polynomial("logarithm_even", " ".join(_LOGARITHM[1::2]))
exp_series = polynomial(
    "exp_series", "1.555555555553ep-3 -1.6c16c16bebd93p-9 1.1566aaf25de2cp-14 -1.bbd41c5d26bf1p-20 1.6376972bea4d0p-25"
)
expm1_series = polynomial(
    "expm1_series",
    "1 -1.11111111110f4p-5 1.a01a019fe5585p-10 -1.4ce199eaadbb7p-14 1.0cfca86e65239p-18 -1.afdb76e09c32dp-23",
)


@inline
def normalized(x: float) -> float:
    return x * SUBNORMAL_SCALE if magnitude(x) <= FRACTION else x


@inline
def exponent_of(x: float) -> int:
    return (magnitude(normalized(x)) >> 20) - 1023 - (54 if magnitude(x) <= FRACTION else 0)


@kernel
def log(x: float) -> float:
    if not 0.0 < x < inf:
        return -inf if x == 0.0 else x if x > 0.0 else nan
    fraction = magnitude(normalized(x)) & FRACTION
    halved = int(fraction + 0x95F64 > FRACTION)  # So that the rest lies between the roots of 1/2 and of 2.
    power = exponent_of(x) + halved
    excess = with_upper_word(normalized(x), fraction | ONE - (halved << 20)) - 1.0
    ratio = excess / (2.0 + excess)
    square = ratio * ratio
    fourth = square * square
    series = square * logarithm_odd(fourth) + fourth * logarithm_even(fourth)
    if fraction + 2 & FRACTION < 3:
        shortfall = excess * excess * (0.5 - 0.33333333333333333 * excess) - power * LN2_TAIL
    elif 0x6147A <= fraction <= 0x6B851:
        half_square = 0.5 * excess * excess
        shortfall = half_square - (ratio * (half_square + series) + power * LN2_TAIL)
    else:
        shortfall = ratio * (excess - series) - power * LN2_TAIL
    return power * LN2 - (shortfall - excess)


@kernel
def log10(x: float) -> float:
    if not 0.0 < x < inf:
        return log(x)
    halved = int(exponent_of(x) < 0)
    power = exponent_of(x) + halved
    rest = with_upper_word(normalized(x), magnitude(normalized(x)) & FRACTION | ONE - (halved << 20))
    return (power * LOG2_TAIL + OVER_LN10 * log(rest)) + power * LOG2


@kernel
def log1p(x: float) -> float:
    size = magnitude(x)
    if not -1.0 < x < inf:
        return log(x + 1.0)
    if size < 0x3E200000:
        return x if size < 0x3C900000 else x - x * x * 0.5
    power, excess, lost, is_tiny = 0, x, 0.0, False
    if size >= (0x3FDA827A if x > 0 else 0x3FD2BEC4):
        total = x
        if size < 0x43400000:
            total = 1.0 + x
            lost = (1.0 - (total - x) if total >= 2.0 else x - (total - 1.0)) / total
        fraction = magnitude(total) & FRACTION
        halved = int(fraction >= 0x6A09E)
        power = exponent_of(total) + halved
        excess = with_upper_word(total, fraction | ONE - (halved << 20)) - 1.0
        is_tiny = fraction == 0 or fraction > FRACTION - 3
    half_square = 0.5 * excess * excess
    tail = power * LN2_TAIL + lost if power else 0.0
    if is_tiny:
        return power * LN2 - ((half_square * (1.0 - 0.66666666666666666 * excess) - tail) - excess)
    ratio = excess / (2.0 + excess)
    square = ratio * ratio
    return power * LN2 - ((half_square - (ratio * (half_square + square * logarithm_series(square)) + tail)) - excess)


@inline
def nearest_power(x: float) -> int:
    """The multiple of ln 2 to take off."""
    size = magnitude(x)
    power = 0 if size <= 0x3FD62E42 else 1 if size < 0x3FF0A2B2 else int(OVER_LN2 * abs(x) + 0.5)
    return -power if x < 0 else power


@kernel
def exp(x: float) -> float:
    """For the hyperbolic functions, from ln(2)/2 up to where it would overflow."""
    power = nearest_power(x)
    high, low = x - power * LN2, power * LN2_TAIL
    rest = high - low
    series = rest - rest * rest * exp_series(rest * rest)
    return scaled(1.0 - ((low - (rest * series) / (2.0 - series)) - high), power)


@kernel
def expm1(x: float) -> float:
    if x != x or magnitude(x) < 0x3C900000:
        return x
    if x > LARGEST_EXPONENT:
        return inf
    if x < 0 and magnitude(x) >= 0x4043687A:
        return -1.0
    power = nearest_power(x)
    high, low = x - power * LN2, power * LN2_TAIL
    rest = high - low
    lost = (high - rest) - low
    half_square = rest * (0.5 * rest)
    series = expm1_series(half_square)
    step = 3.0 - series * (0.5 * rest)
    error = half_square * ((series - step) / (6.0 - rest * step))
    if power == 0:
        return rest - (rest * error - half_square)
    error = (rest * (error - lost) - lost) - half_square
    if power == -1:
        return 0.5 * (rest - error) - 0.5
    if power == 1:
        return -2.0 * (error - (rest + 0.5)) if rest < -0.25 else 1.0 + 2.0 * (rest - error)
    if power < 0 or power > 56:
        return scaled(1.0 - (error - rest), power) - 1.0
    if power < 20:
        return scaled((1.0 - scaled(1.0, -power)) - (error - rest), power)
    return scaled((rest - (error + scaled(1.0, -power))) + 1.0, power)


@kernel
def half_exp(x: float) -> float:
    """Both sinh and cosh, from 22 up."""
    if magnitude(x) < 0x40862E42:
        return 0.5 * exp(x)
    return 0.5 * exp(0.5 * x) * exp(0.5 * x) if x <= LARGEST_HYPERBOLIC else inf


@kernel
def sinh(x: float) -> float:
    if not 0x3E300000 <= magnitude(x) < INFINITE:
        return x
    if abs(x) >= 22.0:
        return signed_as(half_exp(abs(x)), x)
    rise = expm1(abs(x))
    return signed_as(0.5, x) * (2.0 * rise - rise * rise / (rise + 1.0) if abs(x) < 1.0 else rise + rise / (rise + 1.0))


@kernel
def cosh(x: float) -> float:
    if magnitude(x) >= INFINITE:
        return x * x
    if magnitude(x) < 0x3FD62E43:
        rise = expm1(abs(x))
        return 1.0 + (rise * rise) / (2.0 * (1.0 + rise))
    return 0.5 * exp(abs(x)) + 0.5 / exp(abs(x)) if abs(x) < 22.0 else half_exp(abs(x))


@kernel
def tanh(x: float) -> float:
    if x != x or magnitude(x) < 0x3C800000:
        return x
    if abs(x) >= 22.0:
        return signed_as(1.0, x)
    if abs(x) >= 1.0:
        return signed_as(1.0 - 2.0 / (expm1(2.0 * abs(x)) + 2.0), x)
    fall = expm1(-2.0 * abs(x))
    return signed_as(-fall / (fall + 2.0), x)
