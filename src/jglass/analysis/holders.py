"""Finds where weight piles up in the ownership tree, and which holder each pile belongs to.

The search goes down from the roots. It passes through a program's structure, and stops at a collection of many like
elements, so that it never names a field inside them.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from jglass.analysis.catalog import NO_NODE, ROOT
from jglass.analysis.elements import MANY
from jglass.analysis.graph import batches
from jglass.analysis.paths import THREAD_LOCAL_ENTRY, Holder, Paths
from jglass.analysis.roots import JNI_GLOBAL
from jglass.hprof.file import Array

_SMALLEST_PART = 2000
"""Subtrees lighter than this part of the whole are not searched."""
_DEEPEST = 200

IsFixed = Callable[[int], bool]
"""Whether a node is one of a set that has stopped growing. One dump cannot tell, but a VM's history can."""


@dataclass
class Pile:
    node: int
    weight: int
    """Without that of the piles below it."""
    element: int
    """The class that takes up most of it."""
    count: int
    is_collection: bool = False
    is_static: bool = False
    named_after: int = NO_NODE
    """An object inside it whose holder is the pile's, if its own would say less."""


@dataclass
class Holding:
    holder: Holder
    piles: list[Pile] = field(default_factory=list)
    """Heaviest first."""
    entries: list[int] = field(default_factory=list)
    """The piles, and the objects around them that the holder refers to."""

    @property
    def weight(self) -> int:
        return sum(pile.weight for pile in self.piles)

    @property
    def element(self) -> int:
        weights: Counter[int] = Counter()
        for pile in self.piles:
            weights[pile.element] += pile.weight
        return weights.most_common(1)[0][0]

    @property
    def count(self) -> int:
        element = self.element
        return sum(pile.count for pile in self.piles if pile.element == element)


class HolderSearch:
    def __init__(self, paths: Paths, weights: Array, is_fixed: IsFixed | None = None) -> None:
        """`weights` has the weight of each node's subtree."""
        self._is_fixed = is_fixed
        self._paths, self._graph, self._weights = paths, paths.graph, weights
        graph = self._graph
        self._instances = np.bincount(graph.kind_of, graph.catalog.class_totals[:, 0], len(graph.classes))
        self._is_own = np.array([paths.application.owns(each.name) for each in graph.classes])
        self._is_scope = np.array([each.name in ("java.lang.Class", THREAD_LOCAL_ENTRY) for each in graph.classes])
        self._floor = 1

    def holdings(self) -> list[Holding]:
        """Heaviest first."""
        graph, weights = self._graph, self._weights
        roots = np.array(list(graph.catalog.roots), np.int32)
        roots = roots[graph.parent[roots] == ROOT]
        floor = max(1, int(weights[roots].sum(dtype=np.int64)) // _SMALLEST_PART)
        by_holder = {holding.holder: holding for holding in self._global_references(roots, floor)}
        roots = roots[~np.isin(roots, [root for holding in by_holder.values() for root in holding.entries])]
        for root, weight in zip(roots.tolist(), weights[roots].tolist(), strict=True):
            # A leak may be spread thinly over a pool, so the floor for a thread is lower.
            self._floor = max(1, min(floor, weight // 4)) if root in graph.threads else floor
            if weight >= self._floor:
                for pile in self._search(root, 0):
                    named = pile.node if pile.named_after == NO_NODE else pile.named_after
                    holder = self._paths.holder(self._paths.chain(named))
                    holding = by_holder.setdefault(holder, Holding(holder))
                    holding.piles.append(pile)
                    holding.entries += {pile.node, holder.target} - {NO_NODE}
        for holding in by_holder.values():
            holding.piles.sort(key=lambda pile: -pile.weight)
        return sorted(by_holder.values(), key=lambda holding: (-holding.weight, holding.holder.name))

    def _global_references(self, roots: Array, floor: int) -> Iterator[Holding]:
        """C code's references to many like objects are a collection, though each is a root of its own."""
        graph, weights = self._graph, self._weights
        held = roots[np.array([graph.catalog.roots[root] == JNI_GLOBAL for root in roots.tolist()], bool)]
        kinds = graph.kind_of[graph.class_of[held]]
        for kind in np.flatnonzero(np.bincount(kinds) >= MANY**2).tolist():
            like = held[kinds == kind]
            like = like[weights[like] <= weights[like].sum(dtype=np.int64) // MANY]  # One that stands out is searched.
            if len(like) >= MANY**2 and (weight := int(weights[like].sum(dtype=np.int64))) >= floor:
                pile = Pile(int(like[weights[like].argmax()]), weight, kind, len(like), is_collection=True)
                yield Holding(
                    Holder(f"{JNI_GLOBAL} references to {graph.kinds[kind]}", "native"), [pile], like.tolist()
                )

    def _search(self, node: int, depth: int) -> list[Pile]:
        graph = self._graph
        if graph.plumbing[graph.class_of[node]]:
            return self._search_collection(node, depth)
        weight, name = int(self._weights[node]), int(graph.kind_of[graph.class_of[node]])
        if depth > _DEEPEST:
            return [Pile(node, weight, name, 1)]
        if self._is_linked(node):
            return [Pile(node, weight, name, self._paths.elements.count_like(node), is_collection=True)]
        children = (child for child in dict.fromkeys(graph.targets(node)) if graph.parent[child] == node)
        piles = [
            pile for child in children if self._weights[child] >= self._floor for pile in self._search(child, depth + 1)
        ]
        for pile in piles if node in graph.mirrored else ():
            pile.is_static = True
        rest = weight - sum(pile.weight for pile in piles)
        return [*piles, Pile(node, rest, name, 1)] if rest >= self._floor else piles

    def _is_linked(self, node: int) -> bool:
        """Whether the object starts a list, tree or graph made of its own kind."""
        graph = self._graph
        name = graph.kind_of[graph.class_of[node]]
        if self._instances[name] < MANY or self._is_scope[name] or node in graph.threads:
            return False
        if graph.first_edge[node] == graph.first_edge[node + 1]:
            return False
        if self._recurs_on_heaviest_path(node):
            return True
        below = self._paths.elements.sample(node)
        like = np.count_nonzero(graph.kind_of[graph.class_of[below]] == name)
        return bool(like >= max(MANY, len(below) // 50))

    def _recurs_on_heaviest_path(self, start: int) -> bool:
        """Finds a chain whose links each carry so much that a sample sees few of them."""
        graph, weights = self._graph, self._weights
        kind, node, links = graph.kind_of[graph.class_of[start]], start, 0
        for _ in range(MANY * MANY):
            targets = graph.edges[graph.first_edge[node] : graph.first_edge[node + 1]]
            targets = targets[targets >= 0]
            children = targets[graph.parent[targets] == node]
            if not len(children):
                break
            node = int(children[weights[children].argmax()])
            links += graph.kind_of[graph.class_of[node]] == kind
            if links == MANY:
                # Unless the links explain the weight, this is a row of wrappers with the real holder at its end.
                each = (int(weights[start]) - int(weights[node])) / links
                return bool(2 * each * self._instances[kind] >= weights[start])
        return False

    def _search_collection(self, node: int, depth: int) -> list[Pile]:
        graph, weights = self._graph, self._weights
        weight = int(weights[node])
        internals, elements = self._paths.elements.of(node)
        if not len(elements):
            names = graph.kind_of[graph.class_of[internals]]
            element = int(np.bincount(names).argmax())
            return [Pile(node, weight, element, int(np.count_nonzero(names == element)), len(internals) >= MANY)]
        counts, by_name = np.zeros((2, len(graph.classes)))
        heavy = []
        for part in batches(len(elements)):
            batch = elements[part]
            names, batch_weights = graph.kind_of[graph.class_of[batch]], weights[batch]
            counts += np.bincount(names, minlength=len(counts))
            by_name += np.bincount(names, batch_weights, len(counts))
            heavy += batch[batch_weights >= self._floor].tolist()

        typical = int(elements[len(elements) // 2])

        piles = []
        for child in heavy if depth <= _DEEPEST else ():
            name = graph.kind_of[graph.class_of[child]]
            like = int(counts[name])
            if self._is_scope[name]:
                below = self._search(child, depth + 1)
            elif like < MANY or int(weights[child]) * MANY > weight * 2:
                # One of a few, or one that stands out. It is still only an element unless a collection fills it.
                # Its class's statics are its own affair if it is alone; if not, the loaders are what piles up.
                least = max(MANY, 2 * min(like, MANY**2))
                below = [
                    pile
                    for pile in self._search(child, depth + 1)
                    if (like == 1 if pile.is_static else pile.is_collection and pile.count >= least)
                ]
            elif self._is_own[name] and self._is_fixed and self._is_fixed(child):
                below = [pile for pile in self._search(child, depth + 1) if pile.is_collection]
            else:
                continue
            piles += below
            by_name[name] -= sum(pile.weight for pile in below)
        rest = weight - sum(pile.weight for pile in piles)
        if rest < self._floor:
            return piles
        # A program's own class says more than the strings or arrays beside it, unless it is rare among them.
        telling = self._is_own & (counts * 2 >= counts.max()) & (by_name > 0)
        element = int(np.argmax(by_name * telling if telling.any() else by_name + counts / (counts.max() + 1)))
        pile = Pile(node, rest, element, int(counts[element]), is_collection=True)
        if graph.class_name(typical) == THREAD_LOCAL_ENTRY and pile.count >= MANY**2:
            # So many thread-locals come from one instance field, and their values are what piles up.
            value = graph.follow(typical, "value")
            if value != NO_NODE and graph.parent[value] == typical:
                pile.element, pile.named_after = int(graph.kind_of[graph.class_of[value]]), value
        return [*piles, pile]
