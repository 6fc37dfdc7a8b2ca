"""Payne and Hanek's reduction of a huge angle by multiples of pi/2, with just the digits that fdlibm takes."""

import math

_BITS = 24
_DIGIT = (1 << _BITS) - 1
_LEAST_TERMS = 4
_TWO_OVER_PI = bytes.fromhex(
    "A2F9836E4E441529FC2757D1F534DDC0DB6295993C439041FE5163ABDEBBC561B7246E3A424DD2E006492EEA09D1921CFE1DEB1CB129"
    "A73EE88235F52EBB4484E99C7026B45F7E413991D639835339F49C845F8BBDF9283B1FF897FFDE05980FEF2F118B5A0A6D1F6D367ECF"
    "27CB09B74F463F669E5FEA2D7527BAC7EBE5F17B3D0739F78A5292EA6BFB5FB11F8D5D0856033046FC7B6BABF0CFBC209AF4361DA9E3"
    "91615EE61B086599855F14A068408DFFD8804D73273106061556CA73A8C960E27BC08C6B"
)
_HALF_PI = [
    float.fromhex(piece) for piece in ("1.921fb4p0", "1.4442dp-24", "1.846988p-48", "1.8cc516p-72", "1.01b838p-96")
]


def reduce_angle(angle: float) -> tuple[int, float, float]:
    """The quadrant, and what is left as a head and a tail."""
    mantissa, exponent = math.frexp(abs(angle))
    digits, scale = _digits(int(math.ldexp(mantissa, 3 * _BITS)))[::-1], exponent - _BITS
    skipped = max((scale - 3) // _BITS, 0)  # These digits of 2/pi only add whole turns.
    terms = _LEAST_TERMS
    while True:
        product = 0
        for column in range(skipped, skipped + terms + 1):
            product = (product << _BITS) + sum(digit * _of_two_over_pi(column - at) for at, digit in enumerate(digits))
        point = _BITS * (terms + skipped + 1) - scale
        quadrant = (product + (1 << point - 1)) >> point
        fraction = product - (quadrant << point)
        if abs(fraction) >> _BITS * _LEAST_TERMS:
            break
        terms += _LEAST_TERMS + 1 - len(_digits(abs(fraction)))
    parts = [math.ldexp(digit, _BITS * at - point) for at, digit in enumerate(_digits(abs(fraction)))]
    columns = [_add(0.0, [a * b for a, b in zip(_HALF_PI, parts[at:], strict=False)]) for at in range(len(parts))]
    head = _add(0.0, columns)
    tail = _add(columns[-1] - head, columns[-2::-1])
    sign = -1 if (fraction < 0) != (angle < 0) else 1
    return (-quadrant if angle < 0 else quadrant) & 3, sign * head, sign * tail


def _digits(number: int) -> list[int]:
    """The lowest first."""
    return [number >> shift & _DIGIT for shift in range(0, number.bit_length(), _BITS)]


def _of_two_over_pi(place: int) -> int:
    return int.from_bytes(_TWO_OVER_PI[3 * place : 3 * place + 3]) if place >= 0 else 0


def _add(total: float, terms: list[float]) -> float:
    """Rounds at each step, which `sum` does not from Python 3.12 on."""
    for term in terms:
        total += term
    return total
