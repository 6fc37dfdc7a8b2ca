"""Turns holdings into suspects: what each retains, what it shares, its chain and its allocation sites."""

from collections.abc import Iterator

import numpy as np

from jglass.analysis import ownership
from jglass.analysis.catalog import WORD, Reach
from jglass.analysis.graph import batches
from jglass.analysis.holders import HolderSearch, Holding, IsFixed
from jglass.analysis.inspection import preview
from jglass.analysis.paths import Paths
from jglass.analysis.results import Suspect
from jglass.analysis.sites import Sites
from jglass.hprof.file import Array

MOST_SUSPECTS = ownership.LABEL_MASK
_SMALLEST_SHARE = 0.02
_SAMPLES = 3


class Suspects:
    def __init__(self, paths: Paths, sites: Sites) -> None:
        self._paths, self._graph, self._sites = paths, paths.graph, sites

    def largest(self, limit: int, contents: bool) -> list[Suspect]:
        """The holders of the most bytes."""
        graph = self._graph
        holdings = HolderSearch(self._paths, graph.owned).holdings()
        count = sum(holding.weight * WORD >= _SMALLEST_SHARE * graph.live_bytes for holding in holdings)
        graph.release()
        return [suspect for suspect, _ in self._describe(holdings, min(count, limit), None, contents)]

    def holding(self, nodes: Array, weights: Array, limit: int) -> list[Suspect]:
        """The holders of the given objects, by the sum of their weights."""
        holdings = self._holdings(nodes, weights)
        return [suspect for suspect, _ in self._describe(holdings, limit, (nodes, weights), False)]

    def ranked_by(
        self, nodes: Array, words: Array, limit: int, is_fixed: IsFixed | None
    ) -> list[tuple[Suspect, Array]]:
        """As `holding`, but each is described by all that it holds, and comes with those nodes if they have sites."""
        return list(self._describe(self._holdings(nodes, words, is_fixed), limit, None, False))

    def _holdings(self, nodes: Array, weights: Array, is_fixed: IsFixed | None = None) -> list[Holding]:
        graph = self._graph
        subtrees = graph.scratch.zeros(len(graph), np.int64)
        subtrees[nodes] = weights
        ownership.add_up(graph.parent, graph.order, subtrees)
        return HolderSearch(self._paths, subtrees, is_fixed).holdings()

    def _mark(self, holdings: list[Holding], count: int) -> Array:
        graph = self._graph
        marks = graph.scratch.zeros(len(graph), np.uint8)
        for label, holding in enumerate(holdings, 1):
            marks[holding.entries] = ownership.ENTRY | (label if label <= count else 0)
        ownership.inherit_labels(graph.parent, graph.order, marks)
        on_stacks = [node for thread in graph.threads.values() for _, node in thread.locals]
        passing = np.array([*graph.threads, *(node for node in on_stacks if graph.parent[node] in graph.threads)], int)
        marks[passing[marks[passing] & ownership.LABEL_MASK == 0]] = ownership.PASSING
        graph.release()
        ownership.mark_shared(
            graph.first_edge, graph.edges, graph.reach, marks, graph.scratch.zeros(len(graph), np.int32)
        )
        graph.release()
        return marks

    def _describe(
        self, holdings: list[Holding], count: int, chosen: tuple[Array, Array] | None, contents: bool
    ) -> Iterator[tuple[Suspect, Array]]:
        graph, paths = self._graph, self._paths
        count = min(count, MOST_SUSPECTS)
        marks = self._mark(holdings, count)
        words = np.zeros(256, np.int64)
        ownership.sum_by_mark(marks, graph.words, words)
        for label, holding in enumerate(holdings[:count], 1):
            element, objects, weight = holding.element, holding.count, holding.weight * WORD
            if chosen:
                is_member = marks[chosen[0]] & ownership.LABEL_MASK == label
                members, weight = chosen[0][is_member], holding.weight
                names = self._kinds(members)
                if element not in names and len(names):
                    element = int(np.bincount(names, chosen[1][is_member]).argmax())
                objects = int(np.count_nonzero(names == element))
            else:
                members = self._members(marks, label) if self._sites else np.empty(0, int)
            retained = int(words[label] + words[label | ownership.ENTRY]) * WORD
            shared = int(words[label | ownership.SHARED]) * WORD
            chains = [paths.chain(pile.node) for pile in holding.piles]
            threads = dict.fromkeys(int(chain[0]) for chain in chains if chain[0] in graph.threads)
            frame = paths.first_frame(chains[0])
            suspect = Suspect(
                holder=holding.holder.name,
                kind=holding.holder.kind,
                accumulates=graph.kinds[element],
                objects=objects,
                retained_bytes=retained,
                shared_bytes=shared,
                share=graph.share(retained + shared),
                collections=len(holding.piles),
                threads=sorted(map(graph.thread_name, threads)),
                frame=str(frame) if frame else None,
                allocated_at=[site.frame for site in self._sites.tally(members)],
                path=paths.steps(chains[0]),
                weight=weight,
                sample=self._sample(holding) if contents else [],
            )
            yield suspect, members

    def _kinds(self, nodes: Array) -> Array:
        """The kind of each object; for a class object, that of the class which it stands for."""
        graph = self._graph
        classes = graph.class_of[nodes]
        _, among_nodes, positions = np.intersect1d(nodes, graph.catalog.class_nodes, return_indices=True)
        classes[among_nodes] = positions
        return graph.kind_of[classes]

    def _members(self, marks: Array, label: int) -> Array:
        return self._graph.select(lambda batch: marks[batch] & ownership.LABEL_MASK == label)

    def _sample(self, holding: Holding) -> list[str]:
        graph, pile = self._graph, holding.piles[0]
        is_collection = graph.plumbing[graph.class_of[pile.node]]
        below = self._paths.elements.of(pile.node)[1] if is_collection else self._paths.elements.sample(pile.node)
        like = below[graph.kind_of[graph.class_of[below]] == pile.element]
        return [preview(graph, node) for node in like[:_SAMPLES].tolist()]

    def awaiting_finalizers(self) -> Suspect | None:
        """Objects that are dead but for their `finalize` methods. They pile up if the finalizer thread is slow."""
        graph = self._graph
        size = int(graph.catalog.reach_totals[Reach.FINALIZER, 1]) * WORD
        if size * 10 < graph.live_bytes + size:
            return None
        nodes = graph.select(lambda batch: graph.reach[batch] == Reach.FINALIZER)
        by_name = np.zeros(len(graph.classes))
        for batch in batches(len(nodes)):
            tops = nodes[batch][graph.reach[graph.parent[nodes[batch]]] == Reach.STRONG]
            by_name += np.bincount(graph.kind_of[graph.class_of[tops]], graph.retained[tops], len(by_name))
        element = int(by_name.argmax())
        like = nodes[graph.kind_of[graph.class_of[nodes]] == element]
        return Suspect(
            holder="java.lang.ref.Finalizer.queue",
            kind="finalizer",
            accumulates=graph.kinds[element],
            objects=len(like),
            retained_bytes=size,
            shared_bytes=0,
            share=round(size / (graph.live_bytes + size), 4),
            collections=1,
            threads=[],
            frame=None,
            allocated_at=[site.frame for site in self._sites.tally(nodes)],
            path=self._paths.steps(self._paths.chain(int(like[0]))) if len(like) else [],
            weight=size,
        )
