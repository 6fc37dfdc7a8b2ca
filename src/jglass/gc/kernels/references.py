"""Soft, weak, final and phantom references, for both collections.

Tracing *discovers* a reference instead of following its referent. Once all that is strongly reachable
has been traced, the references are settled from the strongest kind to the weakest, and those whose
referents died join the list that the JDK's reference handler waits for.
"""

from collections.abc import Callable

from jglass.areas.layout import SHAPE_FINAL, SHAPE_PHANTOM, SHAPE_SOFT, SHAPE_WEAK
from jglass.areas.walker_kernels import SlotVisitor
from jglass.codegen.kernel_language import inline, kernel, long_at, rare, word_at
from jglass.gc.kernels.objects import class_of, classes, dirty_card, gc, reference_to, state
from jglass.gc.kernels.roots import PENDING_REFERENCES

IsDead = Callable[[int], bool]


@rare
def discover(address: int, shape: int) -> bool:
    """False if the referent is to be followed like any other field."""
    if not gc.discovering or not word_at[address + state.referent_offset]:
        return False
    if shape == SHAPE_FINAL and word_at[address + state.next_offset]:
        return False  # It has been handed over, and keeps its object until that is finalized.
    if shape == SHAPE_SOFT and long_at[address + state.soft_timestamp_offset] >= gc.oldest_soft_timestamp:
        gc.soft_references_kept += 1
        return False
    word_at[gc.discovered_top] = address >> 3
    gc.discovered_top += 4
    return True


@kernel
def _make_pending(address: int) -> None:
    link = address + state.discovered_offset
    word_at[link] = word_at[PENDING_REFERENCES]
    dirty_card(link)
    word_at[PENDING_REFERENCES] = reference_to(address)


@kernel
def _settle(strongest: int, weakest: int, is_dead: IsDead, keep: SlotVisitor) -> None:
    for entry in range(gc.discovered, gc.discovered_top, 4):
        address = word_at[entry] << 3
        shape, referent = classes[class_of(address)].shape, address + state.referent_offset
        if strongest <= shape <= weakest:
            if is_dead(word_at[referent]):
                _make_pending(address)
                if shape != SHAPE_FINAL:
                    word_at[referent] = 0
                    continue
                word_at[address + state.next_offset] = reference_to(address)
                dirty_card(address + state.next_offset)
            keep(referent, address)


@inline
def process_references(is_dead: IsDead, keep: SlotVisitor, trace: Callable[[], None]) -> None:
    """`keep` notes a slot, and `trace` then traces from all that were noted."""
    gc.discovering = False
    _settle(SHAPE_SOFT, SHAPE_WEAK, is_dead, keep)
    _settle(SHAPE_FINAL, SHAPE_FINAL, is_dead, keep)
    trace()
    _settle(SHAPE_PHANTOM, SHAPE_PHANTOM, is_dead, keep)
    trace()
    gc.discovered_top = gc.discovered
