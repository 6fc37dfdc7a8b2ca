"""The profile of the classes that an instruction meets. The interpreter and quick code both keep it.

One word holds three counts: the objects, those whose class was not that of the one before, and those whose
class was neither of the last two. All are halved now and then, but a count that is not 0 never becomes 0.
"""

from jglass.codegen.ir import Code
from jglass.codegen.values import INT, Value
from jglass.engine import cells

_MISS, _CHANGE, _OBJECT = 1, 1 << 10, 1 << 21


def record_class(code: Code, cell: Value, klass: Value) -> None:
    def word(index: int) -> Value:
        return code.load(INT, cell, 4 * index, "cell")

    last, counts = word(cells.FIRST_CLASS), code.variable(word(cells.CLASS_COUNTS) + _OBJECT)
    with code.when(last.differs(klass), likely=False):
        before = word(cells.SECOND_CLASS)
        is_known = before.equals(klass) | before.equals(0)
        counts.set(counts + is_known.select(klass.like(_CHANGE), _CHANGE + _MISS))
        code.store(last, cell, 4 * cells.SECOND_CLASS, "cell")
        code.store(klass, cell, 4 * cells.FIRST_CLASS, "cell")
    with code.when(counts < 0, likely=False):
        halves = counts.shift_right_unsigned(1) & ~((_CHANGE | _OBJECT) >> 1)
        counts.set(halves | counts & (_MISS | _CHANGE))
    code.store(counts, cell, 4 * cells.CLASS_COUNTS, "cell")


def shares(counts: int) -> tuple[float, float]:
    """Of changes and of misses, among the recent objects."""
    objects, rest = divmod(counts, _OBJECT)
    changes, misses = divmod(rest, _CHANGE)
    return changes / max(objects, 1), misses / max(objects, 1)
