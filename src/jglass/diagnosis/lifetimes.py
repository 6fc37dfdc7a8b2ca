"""Tells a leak from an overflow by asking whether what a holder keeps belongs to work that is still in progress."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from jglass.analysis.elements import MANY
from jglass.analysis.paths import THREAD_LOCAL_ENTRY
from jglass.analysis.results import Suspect, Verdict
from jglass.diagnosis.calls import Loop, afterwards, is_own, is_repeated, is_whole_job, outermost_loop
from jglass.diagnosis.examination import method_of
from jglass.diagnosis.places import Flow, Place, Variable, all_places
from jglass.diagnosis.results import Finding, Judgement, finding
from jglass.diagnosis.scene import Candidate, Scene
from jglass.diagnosis.threads import judge_crowd
from jglass.diagnosis.uses import CLOSING, Use, variable_uses

FEWEST_IN_A_PILE = 3
_KEPT_BY_A_LOAD = 0.5
"""Code that loads data keeps most of what it allocates. Code that serves requests keeps little."""
_BLOCKING_QUEUE = "java/util/concurrent/BlockingQueue"
_NEEDS = {Use.READS, Use.PASSES, Use.REMOVES}

_Ruling = tuple[Verdict, Finding]


class _Local(NamedTuple):
    """The application's frames at the root of a chain."""

    thread: int
    variables: dict[int, Variable | None]
    """By the depth of each frame that refers to the object, outermost first."""
    is_shared: bool
    """Another thread is working on the same object."""

    @property
    def depth(self) -> int:
        return next(iter(self.variables))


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
    suspect = _in_own_terms(scene, suspect, local)

    ruling: _Ruling | None = None
    if suspect.kind == "thread-local" and not emptied_from:
        ruling = "leak", finding("thread-local")
    elif suspect.kind == "native" and not emptied_from:
        ruling = "leak", finding("global-references")
    elif not is_buffer and suspect.objects < FEWEST_IN_A_PILE * suspect.collections:
        ruling = "overflow", finding("few-objects")
    elif emptied_from:
        ruling = "overflow", finding("emptied-before", peak_bytes=emptied_from)
    elif local and not local.is_shared and not _is_backlog(scene, suspect):
        ruling = _judge_local(scene, suspect, local)
    verdict, reason = ruling or _judge_lasting(scene, suspect, kept)
    return Judgement(verdict, [reason], [suspect])


def _local_at_root(scene: Scene, suspect: Suspect) -> _Local | None:
    """What only the library's frames refer to belongs to the application's frame that called them."""
    graph = scene.graph
    if suspect.frame is None:
        return None
    thread, target = scene.paths.chain(graph.node(suspect.path[-1].id))[:2].tolist()
    places, site, klass = scene.threads[thread].places, scene.site(target), scene.klass(target)
    depths = {depth for depth, node in graph.threads[thread].locals if node == target and 0 <= depth < len(places)}
    variables: dict[int, Variable | None] = {}
    for depth in sorted((depth for depth in depths if is_own(places[depth])), reverse=True)[:MANY]:
        method, bci = places[depth]
        is_made_here = site and (site.class_name, site.method_name) == (method.klass.java_name, method.name)
        line = site.line if site and is_made_here else None
        variables[depth] = Flow(method).variable_for(bci, klass, line) if klass else None
    callers = (depth for depth in range(max(depths, default=0), len(places)) if is_own(places[depth]))
    if not variables and (caller := next(callers, None)) is not None:
        variables[caller] = None
    is_shared = any(node == target for key, each in graph.threads.items() if key != thread for _, node in each.locals)
    return _Local(thread, variables, is_shared) if variables else None


def _in_own_terms(scene: Scene, suspect: Suspect, local: _Local | None) -> Suspect:
    """Where no field of the application's holds it, names the method that does, or that gave it to the library."""
    if scene.is_own_field(suspect):
        return _as_thread_local(scene, suspect)
    if local:
        stopped, variable = scene.threads[local.thread], local.variables[local.depth]
        name = f"local {variable.name}, " if variable and variable.name else ""
        holder = f"{stopped.places[local.depth].frame.method} ({name}thread {stopped.thread.name})"
        return replace(suspect, holder=holder, kind="local")
    pile = scene.graph.node(suspect.path[-1].id) if suspect.path else None
    giver = scene.line_names(scene.element_sites(pile)) if pile is not None else []
    lines = giver or suspect.allocated_at
    return replace(suspect, holder=f"{method_of(lines[0])} (through {suspect.holder})") if lines else suspect


def _as_thread_local(scene: Scene, suspect: Suspect) -> Suspect:
    """A field of a thread-local's value goes by the field that declares the thread-local."""
    chain = scene.paths.chain(scene.graph.node(suspect.path[-1].id))
    names = [scene.graph.class_name(node) for node in chain[:MANY].tolist()]
    for at, pair in enumerate(pairwise(names)):
        if suspect.kind == "field" and pair == (THREAD_LOCAL_ENTRY, suspect.holder.rpartition(".")[0]):
            declared = scene.paths.holder(chain[: at + 2])
            if declared.kind == "thread-local":
                return replace(suspect, holder=f"{declared.name} (in {suspect.holder})", kind=declared.kind)
    return suspect


def _judge_local(scene: Scene, suspect: Suspect, local: _Local) -> _Ruling | None:
    """None if the frame is as good as permanent, so that the holder's own uses must decide."""
    places = scene.threads[local.thread].places
    place, outer, variable = places[local.depth], places[local.depth + 1 :], local.variables[local.depth]
    method = place.frame.method
    in_progress: _Ruling = "overflow", finding("call-in-progress", method=method)
    loop = outermost_loop(places[: local.depth + 1], variable)
    if loop and loop.is_endless:
        return "leak", finding("endless-loop", method=loop.place.frame.method)
    is_made_in_a_loop = Flow(place.method).loop_at(place.bci) and not (loop and loop.depth == local.depth)
    is_one_of_many = is_made_in_a_loop or is_repeated(outer, scene.program)
    later = {
        use
        for depth, each in local.variables.items()
        if each
        for use in variable_uses(each, afterwards(places, loop, depth))
    }
    has_result = not place.method.descriptor.endswith(")V")
    if suspect.kind != "local":
        returns_it = has_result and Use.PASSES in later
        is_searching = loop and loop.is_search and any(map(is_own, outer))
        return in_progress if is_one_of_many or returns_it or is_searching else None
    if later & _NEEDS or (later and has_result):
        return "overflow", finding("needed-later", method=method)
    if loop is None and local.thread != scene.failing and not is_one_of_many:
        return None  # The frame waits while other threads fill it.
    if is_one_of_many or loop is None or variable is None or loop.is_search:
        return in_progress
    if loop.waits:
        return "leak", finding("serving-loop", method=loop.place.frame.method)
    during = variable_uses(variable, loop.body) if loop.depth == local.depth else {Use.READS}
    if len(suspect.threads) > 1 and Use.REMOVES not in during:
        return in_progress
    if not during & _NEEDS or Use.REMOVES in during or is_whole_job(outer, scene.program):
        return "leak", finding("never-used", method=method)
    return "undetermined", finding("long-call", method=method)


def _judge_lasting(scene: Scene, suspect: Suspect, kept: float) -> _Ruling:
    """The holder outlives the calls that fill it. That is a leak, unless some thread's work accounts for it."""
    if _is_backlog(scene, suspect):
        return "leak", finding("backlog")
    uses = scene.program.field_uses(suspect.holder)
    rulings = (_judge_filler(scene, suspect, places, uses, kept) for places in scene.stacks)
    return next(filter(None, rulings), ("leak", finding("outlives")))


def _judge_filler(
    scene: Scene, suspect: Suspect, places: list[Place], uses: dict[Place, Use], kept: float
) -> _Ruling | None:
    """None unless this thread is filling the holder as a part of work that ends."""
    owner, program, loop = suspect.holder.rpartition(".")[0], scene.program, outermost_loop(places)
    users = {place.method for place in uses}
    calls = Counter(place.method for place in places[loop.depth if loop else 0 :])
    for place in reversed(places):
        is_initializer = place.method.klass.java_name == owner and place.method.name == "<clinit>"
        if is_initializer or (place.method in users and calls[place.method] >= FEWEST_IN_A_PILE):
            return "overflow", finding("one-load", method=place.frame.method)
    if clearer := _clearer(scene, places, uses):
        return "overflow", finding("cleared-later", method=clearer.frame.method)
    if loop is None or loop.is_endless or loop.waits:
        return None
    running = program.reach(loop.body)
    if running.isdisjoint(uses) and not scene.can_run(suspect.allocated_at[:1], running):
        return None
    rest = (place for depth in range(loop.depth, len(places)) for place in afterwards(places, loop, depth))
    later = program.reach(rest, passing_over=CLOSING) - running
    if any(use is Use.REMOVES and place not in later for place, use in uses.items()):
        return "leak", finding("too-few-removed")
    if reader := next((place for place, use in uses.items() if use in _NEEDS and place in later), None):
        return "overflow", finding("read-later", method=loop.place.frame.method, line=str(reader))
    if uses.keys().isdisjoint(loop.body) or is_whole_job(places[loop.depth + 1 :], program):
        return None
    if kept >= _KEPT_BY_A_LOAD:
        return "overflow", finding("one-load", method=loop.place.frame.method)
    return "undetermined", finding("long-call", method=loop.place.frame.method)


def _clearer(scene: Scene, places: list[Place], uses: dict[Place, Use]) -> Place | None:
    """A frame that is sure to empty the holder before it returns, other than to tidy up at the very end."""
    clears = {place for place, use in uses.items() if use is Use.CLEARS and place.method.name != "<init>"}
    emptying = {place.method for place in clears if Flow(place.method).is_unavoidable(0, place.bci)}
    for place, depth in {place: depth for depth, place in enumerate(places) if is_own(place) and clears}.items():
        flow = Flow(place.method)
        loop = Loop(place, depth, flow, flow.loop_at(place.bci))
        ahead = all_places(place.method) if is_repeated(places[depth + 1 :], scene.program) else loop.body
        for each in ahead:
            is_clearing = each in clears or not emptying.isdisjoint(scene.program.callees(each))
            if is_clearing and each.bci > place.bci and flow.is_unavoidable(place.bci, each.bci):
                return place
    return None


def _is_backlog(scene: Scene, suspect: Suspect) -> bool:
    return bool(suspect.path) and scene.is_instance(scene.graph.node(suspect.path[-1].id), _BLOCKING_QUEUE)
