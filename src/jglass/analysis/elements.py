"""Looks through collections, in the ownership tree, to what they hold."""

from functools import cached_property

import numpy as np

from jglass.analysis.graph import Graph, batches
from jglass.hprof.file import Array

MANY = 8
"""From this many on, like objects are the elements of a collection rather than the parts of a program."""
_SAMPLE = 4096


class Elements:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._everything = np.ones(len(graph.classes), bool)

    @cached_property
    def _seen(self) -> Array:
        return self._graph.scratch.zeros(len(self._graph), bool)

    @cached_property
    def _room(self) -> Array:
        return self._graph.scratch.zeros(len(self._graph) + 1, np.int32)

    def _walk(self, node: int, opens: Array, limit: int | None = None) -> tuple[Array, Array]:
        from jglass.analysis.ownership import gather_elements  # Numba is slow to import, and few commands need it

        graph, room = self._graph, self._room[:limit]
        columns = graph.first_edge, graph.edges, graph.parent, graph.class_of
        opened, closed = gather_elements(*columns, opens, node, room, self._seen)
        return room[:opened], room[len(room) - closed :]

    def of(self, collection: int) -> tuple[Array, Array]:
        """Its internals and its elements. Both arrays last only until the next call."""
        return self._walk(collection, self._graph.plumbing)

    def sample(self, node: int) -> Array:
        """The objects nearest below `node`."""
        return self._walk(node, self._everything, _SAMPLE)[0].copy()

    def count_like(self, node: int) -> int:
        """How many objects of its class there are in a node's subtree."""
        graph = self._graph
        is_like = graph.kind_of == graph.kind_of[graph.class_of[node]]
        below = self._walk(node, self._everything)[0]
        return sum(int(np.count_nonzero(is_like[graph.class_of[below[batch]]])) for batch in batches(len(below)))
