"""Tells a leak from an overflow by asking whether what a holder keeps belongs to work that is still in progress."""

from dataclasses import replace
from typing import NamedTuple

from jglass.analysis.elements import MANY
from jglass.analysis.results import Suspect, Verdict
from jglass.diagnosis.places import Flow, Place, Variable
from jglass.diagnosis.results import Finding, Judgement, finding
from jglass.diagnosis.scene import Candidate, Scene
from jglass.diagnosis.threads import judge_crowd

FEWEST_IN_A_PILE = 3
_KEPT_BY_A_LOAD = 0.5
"""Code that loads data keeps most of what it allocates. Code that serves requests keeps little."""


class _Loop(NamedTuple):
    place: Place
    flow: Flow
    blocks: set[int]


class _Local(NamedTuple):
    """The frame at the root of a chain."""

    thread: int
    depth: int
    variable: Variable | None
    is_shared: bool
    """Another thread is working on the same object."""


def judge_holder(
    scene: Scene, candidate: Candidate, is_buffer: bool = False, emptied_from: int = 0, kept: float = 1
) -> Judgement:
    """Judges a holder that is still growing.

    `is_buffer` says that it grows by replacing one array, `emptied_from` is the most that it ever let go of at once,
    and `kept` is its share of all that was allocated while it grew.
    """
    suspect = candidate.suspect
    if len(suspect.threads) >= MANY and suspect.kind != "thread-local":
        names = set(suspect.threads)
        crowd = judge_crowd(scene, [node for node, each in scene.threads.items() if each.thread.name in names])
        if crowd.verdict == "leak" or suspect.kind == "thread":
            starter = crowd.suspects[0]
            lines = list(dict.fromkeys([*suspect.allocated_at, *starter.allocated_at]))
            return replace(crowd, suspects=[replace(suspect, holder=starter.holder, allocated_at=lines)])
    local = _local_at_root(scene, suspect)
    if local and suspect.kind == "local":
        variable = f"local {local.variable.name}, " if local.variable and local.variable.name else ""
        method = scene.threads[local.thread].places[local.depth].frame.method
        suspect = replace(suspect, holder=f"{method} ({variable}thread {scene.threads[local.thread].thread.name})")

    verdict: Verdict
    if not is_buffer and suspect.objects < FEWEST_IN_A_PILE * suspect.collections and suspect.kind != "thread-local":
        verdict, reason = "overflow", finding("few-objects")
    elif emptied_from:
        verdict, reason = "overflow", finding("emptied-before", peak_bytes=emptied_from)
    elif suspect.kind == "thread-local":
        verdict, reason = "leak", finding("thread-local")
    elif local and not local.is_shared:
        verdict, reason = _judge_local(scene, suspect, local, kept)
    else:
        verdict, reason = _judge_lasting(scene, suspect, kept)
    return Judgement(verdict, [reason], [suspect])


def is_looping(places: list[Place]) -> bool:
    return _outermost_loop(places) is not None


def _outermost_loop(places: list[Place], keeping: Variable | None = None) -> _Loop | None:
    """Of the application's. A loop that assigns `keeping`, a variable of the outermost frame, is passed over."""
    for place in reversed(places):
        if place.is_application and place.bci >= 0:
            flow = Flow(place.method)
            if blocks := flow.loop_at(place.bci, keeping):
                return _Loop(place, flow, blocks)
        keeping = None
    return None


def _is_entry(outer: list[Place]) -> bool:
    """Whether a frame with these below it is its thread's whole job: they only start it, or hand over to it."""
    return all(
        place.method.klass.is_hidden
        or place.method.klass.name == "java/lang/Thread"
        or (place.method.name.startswith("lambda$") and not is_looping([place]))
        for place in outer
    )


def _local_at_root(scene: Scene, suspect: Suspect) -> _Local | None:
    graph = scene.graph
    if suspect.frame is None:
        return None
    (
        thread,
        *_,
    ) = chain = scene.paths.chain(graph.node(suspect.path[-1].id)).tolist()
    target, places = chain[1], scene.threads[thread].places
    depths = [depth for depth, node in graph.threads[thread].locals if node == target and 0 <= depth < len(places)]
    own = [depth for depth in depths if places[depth].is_application and places[depth].bci >= 0]
    if not own:
        return None
    is_shared = any(node == target for key, each in graph.threads.items() if key != thread for _, node in each.locals)
    (method, bci), site, klass = places[max(own)], scene.site(target), scene.klass(target)
    made_here = site and (site.class_name, site.method_name) == (method.klass.java_name, method.name)
    variable = Flow(method).variable_for(bci, klass, site.line if site and made_here else None) if klass else None
    return _Local(thread, max(own), variable, is_shared)


def _judge_local(scene: Scene, suspect: Suspect, local: _Local, kept: float) -> tuple[Verdict, Finding]:
    places = scene.threads[local.thread].places
    place = places[local.depth]
    method, flow = place.frame.method, Flow(place.method)
    loop = _outermost_loop(places[: local.depth + 1], local.variable)
    if loop and loop.flow.is_endless(loop.blocks):
        return "leak", finding("endless-loop", method=loop.place.frame.method)
    is_entry = _is_entry(places[local.depth + 1 :]) and not (
        flow.loop_at(place.bci) and not (loop and loop.place == place)
    )
    if is_entry and suspect.kind != "local":
        return _judge_lasting(scene, suspect, kept)
    if loop is None or local.variable is None:
        return "overflow", finding("call-in-progress", method=method)
    reads, counts = flow.uses_after(place.bci, loop.blocks if loop.place == place else set(), local.variable)
    if reads > (counts if is_entry else 0):
        return "overflow", finding("needed-later", method=method)
    if is_entry:
        return "leak", finding("never-used", method=method)
    if is_looping(places[local.depth + 1 :]) or len(suspect.threads) > 1:
        return "overflow", finding("call-in-progress", method=method)
    if suspect.kind != "local":
        return _judge_lasting(scene, suspect, kept)
    return "undetermined", finding("long-call", method=method)


def _judge_lasting(scene: Scene, suspect: Suspect, kept: float) -> tuple[Verdict, Finding]:
    """The holder outlives every call. That is a leak, unless one unfinished call has put in all that it holds."""
    owner, _, field = suspect.holder.rpartition(".")
    for each in scene.threads.values():
        for place in each.places:
            if place.method.klass.java_name == owner and place.method.name == "<clinit>":
                return "overflow", finding("one-load", method=place.frame.method)
        loop = _outermost_loop(each.places)
        if (
            loop
            and not _is_entry(each.places[each.places.index(loop.place) + 1 :])
            and not loop.flow.is_endless(loop.blocks)
            and loop.flow.reads_field(loop.blocks, field)
            and not _is_backlog(scene, suspect)
        ):
            method = loop.place.frame.method
            if kept >= _KEPT_BY_A_LOAD:
                return "overflow", finding("one-load", method=method)
            return "undetermined", finding("long-call", method=method)
    return "leak", finding("backlog" if _is_backlog(scene, suspect) else "outlives")


def _is_backlog(scene: Scene, suspect: Suspect) -> bool:
    klass = scene.klass(scene.graph.node(suspect.path[-1].id)) if suspect.path else None
    return klass is not None and any(each.name == "java/util/concurrent/BlockingQueue" for each in klass.supertypes)
