"""Cyclic redundancy checks by carry-less multiplication.

Bit `i` of a word is the coefficient of `y**i`. A reflected CRC then divides by a power of `y` modulo its
polynomial, so it is Montgomery's reduction without carries.
"""

from jglass.codegen.ir import Code
from jglass.codegen.values import BYTE, DOUBLE_WORD, INT, LONG, Kind, Value

CRC32, CRC32C = 0xEDB88320 << 1 | 1, 0x82F63B78 << 1 | 1
_PAIR = Kind("pair", "<2 x i64>", 128)
_LANES = 4
_STRIDE = 16 * _LANES
_LOW_HALVES, _HIGH_HALVES = 0x00, 0x11


def _divide_one(polynomial: int, bits: int) -> tuple[int, int]:
    """The `q` and `r` for which `1 + q * polynomial == r * y**bits`."""
    quotient, remainder = 0, 1
    for bit in range(bits):
        quotient |= (remainder & 1) << bit
        remainder = (remainder ^ polynomial * (remainder & 1)) >> 1
    return quotient, remainder


def cyclic_check(polynomial: int, code: Code, initial: Value, start: Value, size: Value) -> Value:
    remainder = code.variable(initial.unsigned(INT).unsigned(LONG))

    def multiply(left: Value, constant: int, halves: int = _LOW_HALVES) -> Value:
        right = code.constant(DOUBLE_WORD, constant).bits_as(_PAIR)
        return code.call("llvm.x86.pclmulqdq", _PAIR, left.bits_as(_PAIR), right, code.constant(BYTE, halves))

    def absorb(data: Value) -> None:
        message = (remainder ^ data.unsigned(LONG)).unsigned(DOUBLE_WORD)
        quotient = multiply(message, _divide_one(polynomial, 64)[0]).bits_as(DOUBLE_WORD).unsigned(data.kind)
        total = message ^ multiply(quotient.unsigned(DOUBLE_WORD), polynomial).bits_as(DOUBLE_WORD)
        remainder.set(total.shift_right_unsigned(data.kind.bits).unsigned(LONG))

    folded, in_words = size & -_STRIDE, size & -8
    with code.when(folded > 0):
        # Each lane is moved on by a stride, and added to the data there.
        factors = _divide_one(polynomial, 8 * _STRIDE)[1] | _divide_one(polynomial, 8 * _STRIDE - 64)[1] << 64
        lanes = [code.variable(code.load(_PAIR, start, offset)) for offset in range(0, _STRIDE, 16)]
        lanes[0].set(lanes[0] ^ remainder.unsigned(DOUBLE_WORD).bits_as(_PAIR))
        with code.each(size.like(_STRIDE), folded, _STRIDE) as offset:
            for index, lane in enumerate(lanes):
                moved = multiply(lane.get(), factors) ^ multiply(lane.get(), factors, _HIGH_HALVES)
                lane.set(moved ^ code.load(_PAIR, start + offset, 16 * index))
        remainder.set(0)
        for lane in lanes:
            absorb(lane.bits_as(DOUBLE_WORD).unsigned(LONG))
            absorb(lane.bits_as(DOUBLE_WORD).shift_right_unsigned(64).unsigned(LONG))
    with code.each(folded, in_words, 8) as offset:
        absorb(code.load(LONG, start, offset))
    with code.each(in_words, size) as offset:
        absorb(code.load(BYTE, start, offset))
    return remainder.get()
