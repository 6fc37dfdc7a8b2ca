"""Sine, cosine, tangent and their inverses. An angle near zero is passed as a head `x` and a tail `y`."""

from math import inf, nan, pi, sqrt

from jglass.codegen.kernel_language import bits_of, kernel
from jglass.engine.intrinsics.strict_math import SIN, TAN
from jglass.natives.java_lang.fdlibm.words import ONE, from_upper_word, head, magnitude, polynomial, signed_as

_hex = float.fromhex
HALF_PI, HALF_PI_TAIL = pi / 2, _hex("1.1a62633145c07p-54")
TWO_OVER_PI = _hex("1.45f306dc9c883p-1")
# Three pieces of 33 bits of pi/2, each with all that follows it.
PIECE_1, REST_1 = _hex("1.921fb544p0"), _hex("1.0b4611a626331p-34")
PIECE_2, REST_2 = _hex("1.0b4611a6p-34"), _hex("1.3198a2e037073p-69")
PIECE_3, REST_3 = _hex("1.3198a2ep-69"), _hex("1.b839a252049c1p-104")
SINE_CUBIC, TANGENT_CUBIC = _hex("-1.5555555555549p-3"), _hex("1.5555555555563p-2")
ATAN_HALF, ATAN_HALF_TAIL = _hex("1.dac670561bb4fp-2"), _hex("1.a2b7f222f65e2p-56")
ATAN_THREE_HALVES, ATAN_THREE_HALVES_TAIL = _hex("1.f730bd281f69bp-1"), _hex("1.007887af0cbbdp-56")

sine_series = polynomial(
    "sine_series",
    "1.111111110f8a6p-7 -1.a01a019c161d5p-13 1.71de357b1fe7dp-19 -1.ae5e68a2b9cebp-26 1.5d93a5acfd57cp-33",
)
cosine_series = polynomial(
    "cosine_series",
    "1.555555555554cp-5 -1.6c16c16c15177p-10 1.a01a019cb159p-16 -1.27e4f809c52adp-22 1.1ee9ebdb4b1c4p-29 "
    "-1.8fae9be8838d4p-37",
)
tangent_odd = polynomial(
    "tangent_odd",
    "1.111111110fe7ap-3 1.664f48406d637p-6 1.d6d22c9560328p-9 1.344d8f2f26501p-11 1.47e88a03792a6p-14 "
    "-1.375cbdb605373p-16",
)
tangent_even = polynomial(
    "tangent_even",
    "1.ba1ba1bb341fep-5 1.226e3e96e8493p-7 1.7dbc8fee08315p-10 1.026f71a8d1068p-12 1.2b80f32f0a7e9p-14 "
    "1.b2a7074bf7ad4p-16",
)
arcsine_above = polynomial(
    "arcsine_above",
    "1.5555555555555p-3 -1.4d61203eb6f7dp-2 1.9c1550e884455p-3 -1.48228b5688f3bp-5 1.9efe07501b288p-11 "
    "1.23de10dfdf709p-15",
)
arcsine_below = polynomial(
    "arcsine_below", "1 -1.33a271c8a2d4bp1 1.02ae59c598ac8p1 -1.6066c1b8d0159p-1 1.3b8c5b12e9282p-4"
)
arctangent_even = polynomial(
    "arctangent_even",
    "1.555555555550dp-2 1.24924920083ffp-3 1.745cdc54c206ep-4 1.10d66a0d03d51p-4 1.97b4b24760debp-5 1.0ad3ae322da11p-6",
)
arctangent_odd = polynomial(
    "arctangent_odd",
    "-1.999999998ebc4p-3 -1.c71c6fe231671p-4 -1.3b0f2af749a6dp-4 -1.dde2d52defd9ap-5 -1.2b4442c6a6c2fp-5",
)


@kernel
def small_sine(x: float, y: float, is_reduced: int) -> float:
    if magnitude(x) < 0x3E400000:
        return x
    square = x * x
    cube, series = square * x, sine_series(square)
    if not is_reduced:
        return x + cube * (SINE_CUBIC + square * series)
    return x - ((square * (0.5 * y - cube * series) - y) - cube * SINE_CUBIC)


@kernel
def small_cosine(x: float, y: float) -> float:
    size, square = magnitude(x), x * x
    if size < 0x3E400000:
        return 1.0
    # What is taken from both terms, so that their difference is exact: nothing, about x/4, or at most 9/32.
    share = 0.0 if size < 0x3FD33333 else 0.28125 if size > 0x3FE90000 else from_upper_word(size - 0x200000)
    return (1.0 - share) - ((0.5 * square - share) - (square * (square * cosine_series(square)) - x * y))


@kernel
def negative_reciprocal(x: float, y: float) -> float:
    total = x + y
    estimate = -1.0 / total
    total_head, estimate_head = head(total), head(estimate)
    return estimate_head + estimate * ((1.0 + estimate_head * total_head) + estimate_head * (y - (total_head - x)))


@kernel
def small_tangent(x: float, y: float, is_odd: int) -> float:
    """In an odd quadrant, minus the cotangent."""
    if magnitude(x) < 0x3E300000:
        return negative_reciprocal(x, y) if is_odd else x
    angle, is_mirrored = x, magnitude(x) >= 0x3FE59428
    if is_mirrored:
        x, y = (HALF_PI / 2 - abs(x)) + (HALF_PI_TAIL / 2 - signed_as(y, x)), 0.0
    square = x * x
    cube, fourth = square * x, square * square
    rest = y + square * (cube * (tangent_odd(fourth) + square * tangent_even(fourth)) + y) + TANGENT_CUBIC * cube
    total = x + rest
    if is_mirrored:
        unit = -1.0 if is_odd else 1.0
        return signed_as(unit - 2.0 * (x - (total * total / (total + unit) - rest)), angle)
    return negative_reciprocal(x, rest) if is_odd else total


@kernel
def of_reduced(function: int, quadrant: int, x: float, y: float, is_reduced: int) -> float:
    if function == TAN:
        return small_tangent(x, y, quadrant & 1)
    quadrant += function != SIN
    value = small_cosine(x, y) if quadrant & 1 else small_sine(x, y, is_reduced)
    return -value if quadrant & 2 else value


@kernel
def of_angle(function: int, angle: float) -> float:
    """Below `FAR_ANGLE`. It takes off multiples of pi/2, with more of its pieces while digits cancel."""
    size = magnitude(angle)
    if size <= 0x3FE921FB:
        return of_reduced(function, 0, angle, 0.0, 0)
    is_first = size < 0x4002D97C
    quadrant = 1 if is_first else int(abs(angle) * TWO_OVER_PI + 0.5)
    rest, excess = abs(angle) - quadrant * PIECE_1, quadrant * REST_1
    is_near_multiple = quadrant >= 32 or size == magnitude(quadrant * HALF_PI)
    if is_first and is_near_multiple:
        rest, excess = rest - PIECE_2, REST_2
    elif is_near_multiple:
        for tolerance, piece, beyond in ((16, PIECE_2, REST_2), (49, PIECE_3, REST_3)):
            if (size >> 20) - (magnitude(rest - excess) >> 20) <= tolerance:
                break
            before, rest = rest, rest - quadrant * piece
            excess = quadrant * beyond - ((before - rest) - quadrant * piece)
    x = rest - excess
    y = (rest - x) - excess
    return of_reduced(function, -quadrant, -x, -y, 1) if angle < 0 else of_reduced(function, quadrant, x, y, 1)


@kernel
def arcsine_ratio(square: float) -> float:
    """(asin(x) - x) / x."""
    return square * arcsine_above(square) / arcsine_below(square)


@kernel
def root_tail(square: float, root: float) -> float:
    """What the exact root has beyond `head(root)`."""
    return (square - head(root) * head(root)) / (root + head(root))


@kernel
def asin(x: float) -> float:
    size = magnitude(x)
    if size >= ONE:
        return x * HALF_PI if abs(x) == 1.0 else nan
    if size < 0x3FE00000:
        return x if size < 0x3E400000 else x + x * arcsine_ratio(x * x)
    square = (1.0 - abs(x)) * 0.5
    root, ratio = sqrt(square), arcsine_ratio(square)
    if size >= 0x3FEF3333:
        return signed_as(HALF_PI - (2.0 * (root + root * ratio) - HALF_PI_TAIL), x)
    small = 2.0 * root * ratio - (HALF_PI_TAIL - 2.0 * root_tail(square, root))
    return signed_as(HALF_PI / 2 - (small - (HALF_PI / 2 - 2.0 * head(root))), x)


@kernel
def acos(x: float) -> float:
    if magnitude(x) >= ONE:
        return 0.0 if x == 1.0 else pi if x == -1.0 else nan
    if magnitude(x) < 0x3FE00000:
        return HALF_PI - (x - (HALF_PI_TAIL - x * arcsine_ratio(x * x))) if magnitude(x) > 0x3C600000 else HALF_PI
    square = (1.0 - abs(x)) * 0.5
    root, ratio = sqrt(square), arcsine_ratio(square)
    if x < 0:
        return pi - 2.0 * (root + (ratio * root - HALF_PI_TAIL))
    return 2.0 * (head(root) + (ratio * root + root_tail(square, root)))


@kernel
def arctangent_shortfall(x: float) -> float:
    """x - atan(x)."""
    square = x * x
    fourth = square * square
    return x * (square * arctangent_even(fourth) + fourth * arctangent_odd(fourth))


@kernel
def atan(x: float) -> float:
    size, far = magnitude(x), abs(x)
    if size >= 0x44100000:
        return x if x != x else signed_as(HALF_PI, x)
    if size < 0x3FDC0000:
        return x if size < 0x3E200000 else x - arctangent_shortfall(x)
    # The angle from the nearest of atan(1/2), atan(1), atan(3/2) and atan(infinity).
    if size < 0x3FE60000:
        base, tail, rest = ATAN_HALF, ATAN_HALF_TAIL, (2.0 * far - 1.0) / (2.0 + far)
    elif size < 0x3FF30000:
        base, tail, rest = HALF_PI / 2, HALF_PI_TAIL / 2, (far - 1.0) / (far + 1.0)
    elif size < 0x40038000:
        base, tail, rest = ATAN_THREE_HALVES, ATAN_THREE_HALVES_TAIL, (far - 1.5) / (1.0 + 1.5 * far)
    else:
        base, tail, rest = HALF_PI, HALF_PI_TAIL, -1.0 / far
    return signed_as(base - ((arctangent_shortfall(rest) - tail) - rest), x)


@kernel
def atan2(y: float, x: float) -> float:
    if x != x or y != y:
        return nan
    if x == 1.0:
        return atan(y)
    is_left = bits_of(x) < 0
    if abs(x) == inf and abs(y) == inf:
        return signed_as(3.0 * (pi / 4) if is_left else pi / 4, y)
    if y == 0.0 or abs(x) == inf:
        return signed_as(pi if is_left else 0.0, y)
    if x == 0.0 or abs(y) == inf:
        return signed_as(HALF_PI, y)
    steepness = (magnitude(y) - magnitude(x)) >> 20
    angle = HALF_PI if steepness > 60 else 0.0 if is_left and steepness < -60 else atan(abs(y / x))
    return signed_as(pi - (angle - 2.0 * HALF_PI_TAIL) if is_left else angle, y)
