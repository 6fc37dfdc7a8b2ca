"""What a stopped thread's frames say of its work: which loop drives it, and which calls are all that it has to do."""

from typing import NamedTuple

from jglass.classfile.effects import CALLS
from jglass.diagnosis.places import Flow, Place, Variable, all_places
from jglass.diagnosis.uses import CLOSING, Program

_WAITS = ("take", "accept", "select", "receive", "acquire", "acquireUninterruptibly", "await", "wait", "sleep")


class Loop(NamedTuple):
    place: Place
    depth: int
    flow: Flow
    blocks: set[int]

    @property
    def body(self) -> list[Place]:
        return self.flow.within(self.blocks)

    @property
    def is_endless(self) -> bool:
        return self.flow.is_endless(self.blocks)

    @property
    def is_search(self) -> bool:
        return self.flow.is_search(self.blocks)

    @property
    def waits(self) -> bool:
        """A loop that waits for each piece of work serves others, however it is stopped."""
        return any(place.opcode in CALLS and place.member.name in _WAITS for place in self.body)


def is_own(place: Place) -> bool:
    return place.is_application and place.bci >= 0 and not place.method.klass.is_hidden


def outermost_loop(places: list[Place], keeping: Variable | None = None) -> Loop | None:
    """Of the application's. A loop that assigns `keeping`, a variable of the outermost frame, is passed over."""
    tried = set()
    for depth, place in reversed([*enumerate(places)]):
        if is_own(place) and place not in tried:
            tried.add(place)
            flow = Flow(place.method)
            if blocks := flow.loop_at(place.bci, keeping):
                return Loop(place, depth, flow, blocks)
        keeping = None
    return None


def afterwards(places: list[Place], loop: Loop | None, depth: int) -> list[Place]:
    """What is left to do in the frame at `depth`, once the loop has ended."""
    place = places[depth]
    blocks = loop.blocks if loop and loop.depth == depth else set()
    return Flow(place.method).after(place.bci, blocks) if is_own(place) else []


def is_repeated(outer: list[Place], program: Program) -> bool:
    """Whether a call with these frames below it is one of several like it."""
    calls = (place for place in set(outer) if is_own(place) and place.opcode in CALLS and program.callees(place))
    return outermost_loop(outer) is not None or any(
        each != call and each.member == call.member for call in calls for each in all_places(call.method)
    )


def is_whole_job(outer: list[Place], program: Program) -> bool:
    """Whether these frames only hand over to the call above them, and have nothing left to do but close things."""
    left = (place for depth in range(len(outer)) for place in afterwards(outer, None, depth))
    return not is_repeated(outer, program) and all(
        method.name in CLOSING for place in left for method in program.callees(place)
    )
