"""Too many threads: who starts them, and what keeps them alive."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from jglass.analysis.elements import MANY
from jglass.analysis.results import Suspect, Verdict
from jglass.diagnosis.examination import method_of
from jglass.diagnosis.places import Flow, Place
from jglass.diagnosis.results import Finding, Judgement, finding, suspect_without_chain
from jglass.diagnosis.scene import Scene, StoppedThread, births_in_order, by_weight, in_area, recent
from jglass.threads.thread import Status

_AS_GOOD_AS_FOR_EVER = 60
"""Seconds."""
_GATES = ("java/util/concurrent/CountDownLatch", "java/util/concurrent/Phaser")
_LOCKS = "java.util.concurrent.locks."
_EXECUTOR = "java/util/concurrent/Executor"


def judge_threads(scene: Scene) -> Judgement:
    threads = [each.thread for each in scene.threads.values()]
    sizes = np.array([thread.stack.size for thread in threads])
    sites = np.array([thread.start_site for thread in threads])
    ranked = by_weight(sites, recent(sizes, births_in_order(sizes)))
    site = ranked[scene.latest_phase([np.flatnonzero(sites == each) for each in ranked], sites)]
    crowd = [node for node, each in scene.threads.items() if each.thread.start_site == site]
    judgement = judge_crowd(scene, crowd)
    suspect = replace(judgement.suspects[0], share=round(judgement.suspects[0].retained_bytes / int(sizes.sum()), 4))
    findings = list(judgement.findings)
    if staying := sum(not scene.threads[node].thread.is_daemon for node in crowd if node != scene.failing):
        findings.insert(-1, finding("not-daemons", count=staying))
    return Judgement(judgement.verdict, findings, [suspect])


def judge_crowd(scene: Scene, nodes: list[int]) -> Judgement:
    """Judges like threads."""
    crowd = [scene.threads[node] for node in nodes]
    verdict, reason = _what_keeps_them(scene, crowd)
    return Judgement(verdict, [reason], [_suspect(scene, nodes)])


def _what_keeps_them(scene: Scene, crowd: list[StoppedThread]) -> tuple[Verdict, Finding]:
    # Most stand at the same place, and one of those speaks for all.
    stacks = Counter(tuple(each.places) for each in crowd if each.places)
    places = stacks.most_common(1)[0][0] if stacks else ()
    alike = [each for each in crowd if tuple(each.places) == places]
    own = [place for place in places if place.is_application and place.bci >= 0]
    outside = [
        place for place in places if place.method.klass.name != "java/lang/Thread" and not place.method.klass.is_hidden
    ]
    where = str(own[0]) if own else outside[-1].frame.method if outside else "java.lang.Thread.run"
    facts: dict[str, int | str] = {"count": len(crowd), "place": where}
    if len(crowd) < MANY:
        return "overflow", Finding("busy-threads", facts)
    if _runs_for_ever(own):
        return "leak", Finding("endless-threads", facts)
    typical = alike[len(alike) // 2]
    awaited = {
        (blocker.address if (blocker := each.thread.monitor or each.thread.object["parkBlocker"]) else 0)
        for each in alike
    }
    is_one_wait = len(awaited) == 1 and 0 not in awaited
    if typical.thread.status is not Status.RUNNABLE and not own:
        return ("overflow", Finding("one-pool", facts)) if is_one_wait else ("leak", Finding("idle-threads", facts))
    is_stuck = typical.thread.is_suspended and (typical.seconds_to_wait or _AS_GOOD_AS_FOR_EVER) >= _AS_GOOD_AS_FOR_EVER
    starter = scene.threads[scene.failing].places if scene.failing is not None else []
    blocker = typical.thread.object["parkBlocker"]
    is_gate = blocker is not None and blocker.klass.name.startswith(_GATES)
    if is_gate and is_one_wait and own and any(place.method is own[0].method for place in starter):
        is_stuck = False  # They wait for others like them, and one of those is still on its way.
    if is_stuck and is_one_wait and not _runs_for_ever([place for place in starter if place.is_application]):
        chain = scene.paths.chain(scene.graph.node(awaited.pop()))
        is_stuck = not len(chain) or chain[0] != scene.failing  # If not, their starter will let them go.
    return ("leak", Finding("stuck-threads", facts)) if is_stuck else ("overflow", Finding("busy-threads", facts))


def _runs_for_ever(places: list[Place]) -> bool:
    flows = ((Flow(place.method), place.bci) for place in places if place.bci >= 0)
    return any(flow.is_endless(flow.loop_at(bci)) for flow, bci in flows)


def _suspect(scene: Scene, nodes: list[int]) -> Suspect:
    graph, threads = scene.graph, [scene.threads[node].thread for node in nodes]
    started_at = [site for site, _ in Counter(thread.start_site for thread in threads).most_common()]
    lines = scene.line_names([*started_at, *by_weight(scene.site_numbers(np.array(nodes)), np.ones(len(nodes)))])
    names = sorted({thread.name for thread in threads})
    pattern = Counter(re.sub(r"\d+", "*", thread.name) for thread in threads).most_common(1)[0][0]
    size, kind = sum(thread.stack.size for thread in threads), graph.class_name(nodes[len(nodes) // 2])

    # A thread is a root, so nothing holds it. But something may hold what it works for: its pool, queue or task.
    parts = np.unique([target for node in nodes for target in graph.targets(node)])
    parts = parts[[not graph.class_name(part).startswith(_LOCKS) for part in parts]]  # What it waits for is no keeper.
    part_sites = scene.site_numbers(parts)
    counts = np.bincount(part_sites)
    own_parts = parts[(part_sites > 0) & (counts[part_sites] * 2 >= len(nodes))]
    common = Counter(target for node in nodes for target in set(graph.targets(node))).items()
    pools = [node for node, users in common if users * 2 > len(nodes) and scene.is_instance(node, _EXECUTOR)]
    for kept in filter(len, (np.array(pools, int), own_parts)):
        ones = np.ones(len(kept))
        for keeper, members in scene.holders(kept, ones * 1024, ones):
            has_most = np.isin(kept, members).sum() * 2 >= min(len(nodes), len(kept))
            if has_most and scene.is_own_field(keeper) and len(keeper.threads) < MANY:
                held = in_area(keeper, kind, len(nodes), size, size, lines)
                return replace(held, holder=f"{keeper.holder} (thread {pattern})", threads=names)
    sites = [*started_at, *by_weight(part_sites, np.ones(len(parts)))]
    field = next(
        filter(
            None,
            (_field_assigned_at(scene, site) for site in sites if site in started_at or counts[site] * 2 >= len(nodes)),
        ),
        None,
    )
    owner = field or (method_of(lines[0]) if lines else None)
    holder = f"{owner} (thread {pattern})" if owner else f"thread {pattern}"
    suspect = suspect_without_chain(holder, kind, len(nodes), size, lines)
    return replace(suspect, kind="thread", threads=names, collections=len(nodes), frame=None)


def _field_assigned_at(scene: Scene, number: int) -> str | None:
    """The field through which the application could have stopped the threads, though its object may be long gone."""
    site = scene.sites.get(number)
    klass = site and scene.class_named(site.class_name)
    method = site and klass and klass.declared_method(site.method_name + site.descriptor)
    return Flow(method).field_assigned_on(site.line) if site and method else None
