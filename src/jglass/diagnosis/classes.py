"""A full method area: which classes pile up, who defines them, and why they cannot be unloaded (JLS 12.7)."""

from collections import Counter
from dataclasses import replace

import numpy as np

from jglass.analysis.origins import family_names
from jglass.areas.classes import Class
from jglass.diagnosis.examination import method_of, one_request
from jglass.diagnosis.lifetimes import judge_holder
from jglass.diagnosis.results import Failure, Finding, Judgement, finding, suspect_without_chain
from jglass.diagnosis.scene import Scene, births_in_order, by_weight, in_area, recent

_FEWEST_COPIES = 4


def judge_classes(scene: Scene, loaded: list[Class], failure: Failure | None) -> Judgement:
    classes = [klass for klass in loaded if klass.charged and klass.mirror.reference]
    families = family_names([klass.java_name.partition("/")[0] for klass in classes])
    sizes = np.array([klass.charged for klass in classes], np.int64)
    births, total, copies = births_in_order(sizes), int(sizes.sum()), Counter(families)
    # A class that is read from a file under a name of its own is part of the program, not of a series.
    is_repeated = np.array(
        [
            copies[family] >= _FEWEST_COPIES
            and not (klass.loader.permanent and (klass.source or "").startswith(("file:", "jrt:")))
            for klass, family in zip(classes, families, strict=True)
        ],
        bool,
    )
    is_permanent = np.array([klass.permanent for klass in classes], bool)
    weights = recent(sizes, births)
    if weights[is_repeated].sum() * 2 <= weights.sum():
        evidence = [finding("ordinary-classes", count=len(classes))]
        return replace(one_request(failure), findings=evidence) if failure else Judgement("undetermined", evidence)

    mirrors = scene.graph.nodes(np.array([klass.mirror.address for klass in classes], np.uint64))
    sites = scene.site_numbers(mirrors)

    def family_of(chosen: np.ndarray) -> tuple[str, int]:
        return Counter(families[at] for at in np.flatnonzero(chosen)).most_common(1)[0]

    if weights[is_repeated & is_permanent].sum() * 2 > weights[is_repeated].sum():
        chosen = is_repeated & is_permanent
        lines, size = scene.line_names(by_weight(sites[chosen], sizes[chosen])), int(sizes[chosen].sum())
        holder = method_of(lines[0]) if lines else "java.lang.ClassLoader.classes"
        suspect = replace(suspect_without_chain(holder, *family_of(chosen), size, lines), share=round(size / total, 4))
        return Judgement("leak", [finding("permanent-loader")], [suspect])

    mortal = is_repeated & ~is_permanent
    candidate = scene.holders(mirrors[mortal], sizes[mortal], births[mortal])[0]
    held = mortal & np.isin(mirrors, candidate.members)
    members = [classes[at] for at in np.flatnonzero(held)]
    loaders = [each for loader in dict.fromkeys(klass.loader for klass in members) if (each := loader.object)]
    kind, count = family_of(held)
    findings = [finding("defined", classes=len(members), loaders=len(loaders), name=kind)]
    line_sites, line_sizes = sites[held], sizes[held]
    if len(loaders) >= _FEWEST_COPIES:
        kind, count = Counter(each.klass.java_name for each in loaders).most_common(1)[0]
        makers = [each.address if (each := klass.loader.object) else klass.mirror.address for klass in members]
        maker_sites = scene.site_numbers(scene.graph.nodes(np.array(makers, np.uint64)))
        line_sites, line_sizes = np.r_[maker_sites, line_sites], np.r_[line_sizes + 1, line_sizes]
    lines = scene.line_names(by_weight(line_sites, line_sizes))
    suspect = in_area(candidate.suspect, kind, count, int(sizes[held].sum()), total, lines)
    # Each class or loader may be a pile of its own, such as one for each thread-local.
    judgement = judge_holder(scene, candidate._replace(suspect=suspect), is_buffer=len(members) >= _FEWEST_COPIES)
    chain, condition = _pin(scene, members[len(members) // 2])
    suspects = [replace(judgement.suspects[0], path=scene.paths.steps(chain))]
    return Judgement(judgement.verdict, [*findings, condition, *judgement.findings], suspects)


def _pin(scene: Scene, klass: Class) -> tuple[np.ndarray, Finding]:
    """The chain that keeps a class loaded, and which of the three conditions for unloading it breaks."""
    graph = scene.graph
    loader = None if klass.loader.permanent else klass.loader.object
    chain = scene.paths.chain(graph.node((loader or klass.mirror).address))

    def is_doomed(node: int, is_mirror: bool) -> bool:
        java_class = graph.mirrored.get(node) if is_mirror else graph.java_class(node)
        return bool(
            java_class and (java_class.loader_id == loader.address if loader else java_class.id == klass.mirror.address)
        )

    for node in chain.tolist():
        if is_doomed(node, is_mirror=False):
            return chain, finding("pinned-by-instance", name=graph.class_name(node))
        if is_doomed(node, is_mirror=True):
            return chain, finding("pinned-by-class", name=graph.mirrored[node].name)
    return chain, finding("pinned-by-loader", name=graph.class_name(int(chain[-1])))
