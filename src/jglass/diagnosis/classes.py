"""A full method area: which classes pile up, who defines them, and why they cannot be unloaded (JLS 12.7)."""

from collections import Counter
from dataclasses import replace

import numpy as np

from jglass.analysis.catalog import WORD
from jglass.analysis.origins import family_names
from jglass.analysis.results import Suspect
from jglass.areas.classes import Class
from jglass.areas.heap import Space
from jglass.diagnosis.examination import method_of, one_request
from jglass.diagnosis.lifetimes import judge_holder
from jglass.diagnosis.results import Failure, Finding, Judgement, finding, suspect_without_chain
from jglass.diagnosis.scene import Scene, births_in_order, by_weight, in_area, recent
from jglass.hprof.file import Array

_FEWEST_COPIES = 4
_LONG_SERIES = 50
_TELLING_STRINGS = 1 / 4
"""Interned strings are the cause if they take this much for each byte of classes."""


def judge_classes(scene: Scene, loaded: list[Class], strings: Space, failure: Failure | None) -> Judgement:
    """`strings` has the interned strings that count against the area."""
    classes = [klass for klass in loaded if klass.charged and klass.mirror.reference]
    families = family_names([klass.java_name.partition("/")[0] for klass in classes])
    sizes = np.array([klass.charged for klass in classes], np.int64)
    births, total = births_in_order(sizes), int(sizes.sum())
    mirrors = scene.graph.nodes(np.array([klass.mirror.address for klass in classes], np.uint64))
    sites = scene.site_numbers(mirrors)
    is_repeated = _are_repeated(classes, families, sites.tolist())
    is_permanent = np.array([klass.permanent for klass in classes], bool)
    weights = recent(sizes, births)
    if strings.used > max(sizes[is_repeated].sum(), _TELLING_STRINGS * total):
        return _judge_strings(scene, strings, total + strings.used)
    if weights[is_repeated].sum() * 2 <= weights.sum():
        evidence = [finding("ordinary-classes", count=len(classes))]
        return replace(one_request(failure), findings=evidence) if failure else Judgement("undetermined", evidence)

    def family_of(chosen: Array) -> tuple[str, int]:
        return Counter(families[at] for at in np.flatnonzero(chosen)).most_common(1)[0]

    if weights[is_repeated & is_permanent].sum() * 2 > weights[is_repeated].sum():
        chosen = is_repeated & is_permanent
        lines, size = scene.line_names(by_weight(sites[chosen], sizes[chosen])), int(sizes[chosen].sum())
        kind, count = family_of(chosen)
        definer = method_of(lines[0]) if lines else "java.lang.ClassLoader.classes"
        keeper = _keeper_of_instances(scene, [classes[at] for at in np.flatnonzero(chosen)])
        suspect = in_area(
            keeper or suspect_without_chain(definer, kind, count, size, lines), kind, count, size, total, lines
        )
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


def _are_repeated(classes: list[Class], families: list[str], sites: list[int]) -> Array:
    """Which classes are copies, or of a generated series, rather than parts of the program."""
    # A generator may give its classes the code source of the class that they extend, so a long series always counts.
    has_file = [klass.loader.permanent and (klass.source or "").startswith(("file:", "jrt:")) for klass in classes]
    copies, made_at = Counter(families), Counter(site for site, file in zip(sites, has_file, strict=True) if not file)
    return np.array(
        [
            copies[family] >= (_LONG_SERIES if file else _FEWEST_COPIES)
            or (site and not file and not klass.loader.trusted and made_at[site] >= _LONG_SERIES)
            for klass, family, site, file in zip(classes, families, sites, has_file, strict=True)
        ],
        bool,
    )


def _keeper_of_instances(scene: Scene, classes: list[Class]) -> Suspect | None:
    """The application's field that has an instance of most of these classes."""
    ids = {klass.mirror.address for klass in classes}
    instances = scene.graph.instances(lambda java_class: java_class.id in ids)
    ones = np.ones(len(instances))
    for keeper, members in scene.holders(instances, ones * 1024, ones)[:1] if len(instances) else ():
        kinds = np.unique(scene.graph.class_of[np.intersect1d(instances, members)])
        if scene.is_own_field(keeper) and len(kinds) * 2 >= len(classes):
            return keeper
    return None


def _judge_strings(scene: Scene, space: Space, total: int) -> Judgement:
    graph = scene.graph
    addresses = graph.ids(graph.order)
    inside = np.flatnonzero((addresses >= space.start) & (addresses < space.top))
    nodes = graph.order[inside[np.argsort(addresses[inside])]]
    sizes = graph.words[nodes].astype(np.int64) * WORD
    candidate = scene.holders(nodes, sizes, births_in_order(sizes))[0]
    held = np.isin(nodes, candidate.members)
    lines = scene.line_names(by_weight(scene.site_numbers(nodes[held]), sizes[held]))
    count = int(held.sum()) // 2  # Each string has its array beside it.
    suspect = in_area(candidate.suspect, "java.lang.String", count, int(sizes[held].sum()), total, lines)
    judgement = judge_holder(scene, candidate._replace(suspect=suspect))
    return replace(judgement, findings=[finding("interned", size_bytes=space.used), *judgement.findings])


def _pin(scene: Scene, klass: Class) -> tuple[Array, Finding]:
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
