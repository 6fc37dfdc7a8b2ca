"""A stack overflow: the cycle folded to one turn, and the way into it."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from jglass.areas.layout import SLOT_SIZE
from jglass.codegen.memory import u32, u64
from jglass.diagnosis.places import Place, places_of
from jglass.diagnosis.results import Failure, Judgement, Recursion, finding, suspect_without_chain

_FEWEST_TURNS = 4
_RAREST_IN_CYCLE = 16
"""A frame belongs to the cycle if it comes at least once for this many of the commonest."""
_TURNS_COMPARED = 200


def judge_stack(failure: Failure, rows: list[int]) -> Judgement:
    """`rows` are the frames from `Walker.frames`, which are still on the stack."""
    places, frames = places_of(rows)[::-1], rows[2::3][::-1]
    counts = Counter(places)
    most = max(counts.values(), default=0)
    frame_bytes = failure.limit_bytes // max(len(places), 1)
    depth = finding("depth", depth=len(places), frame_bytes=frame_bytes)
    if most < _FEWEST_TURNS:
        own = [place for place in reversed(places) if place.is_application] or places[-1:]
        holder = own[0].frame.method if own else f"thread {failure.thread}"
        suspect = suspect_without_chain(holder, "frames", len(places), failure.limit_bytes, list(map(str, own)))
        return Judgement("overflow", [depth, finding("no-recursion")], [suspect])

    # The rarest frame of the cycle comes once in each turn.
    cyclic = [place for place, count in counts.items() if count >= max(most / _RAREST_IN_CYCLE, _FEWEST_TURNS)]
    anchor = min(cyclic, key=lambda place: (not place.is_application, round(most / counts[place]) * -1))
    starts = [at for at, place in enumerate(places) if place == anchor]
    turn = Counter(tuple(places[start:end]) for start, end in pairwise(starts)).most_common(1)[0][0]
    entry = places[: min(map(places.index, set(turn)))][::-1]
    recursion = Recursion(list(map(str, turn[::-1])), len(starts), list(map(str, entry)), len(places), frame_bytes)

    own_entry = [place for place in entry if place.is_application][:1]
    lines = [
        str(place) for place in (*sorted(cyclic, key=lambda place: -counts[place]), *own_entry) if place.is_application
    ]
    suspect = suspect_without_chain(
        anchor.frame.method, "frames", len(places), failure.limit_bytes, [*dict.fromkeys(lines)]
    )
    calls = [_arguments(anchor, frames[at]) for at in starts[:_TURNS_COMPARED]]
    known = [call for call in calls if call is not None]
    rule = "same-arguments" if len(set(known)) * 2 <= len(known) > 0 else "recursion"
    findings = [depth, finding(rule, method=anchor.frame.method)]
    return Judgement("overflow", findings, [replace(suspect, threads=[failure.thread], share=1.0)], recursion)


def _arguments(place: Place, frame: int) -> tuple[int, ...] | None:
    """Only an interpreted frame shows them. A recursion starts in the interpreter, unless it has run before."""
    record = place.method.record
    if u32[frame >> 2] != place.method.address:
        return None
    first = (frame - SLOT_SIZE * record.local_slots) >> 3
    return tuple(u64[first : first + record.argument_slots])
