"""The dominator tree and retained sizes, in O(m log n) on any graph, without recursion.

This is Semi-NCA (Georgiadis), with its walk up the tree replaced by a binary search. Vertices are preorder numbers,
and 0 stands for a root above all GC roots. Strongly reachable objects are numbered first, then the softly reachable
and so on; an edge into a stronger class of objects is ignored, so it takes nothing from their owners.
"""

import numpy as np

from jglass.analysis.catalog import NO_NODE, Reach, References
from jglass.analysis.columns import Columns, Scratch
from jglass.hprof.file import Array
from jglass.hprof.kernel import inlined, kernel, lower_bound, prefetch, search, wide

_LOOK_AHEAD = 8


@inlined
def _source_of(first_edge: Array, edge: int) -> int:
    return lower_bound(first_edge, edge + 1) - 1


@inlined
def _prefetch_targets(edges: Array, edge: int, end: int, column: Array) -> None:
    for later in range(edge, min(end, edge + _LOOK_AHEAD)):
        prefetch(column, edges[later])


@kernel
def _number(
    first_edge: Array,
    edges: Array,
    references: References,
    roots: Array,
    number: Array,
    parent: Array,
    stack: Array,
    joins: Array,
    referents: Array,
    level_ends: Array,
) -> int:
    """A depth-first search. The edges that are not its tree's go to `joins`, and their count is returned."""
    count = 1
    join_count = referent_count = 0
    for level in range(len(level_ends)):
        level_start = count
        seed = 0
        while seed < (referent_count if level else len(roots)):
            target = referents[seed, 0] if level else roots[seed]
            seed += 1
            if level and referents[seed - 1, 1] > level:
                continue
            vertex = depth = edge = end = 0
            while True:
                if target < 0:
                    source = search(references.nodes, _source_of(first_edge, edge - 1))
                    referents[referent_count, 0], referents[referent_count, 1] = ~target, references.strengths[source]
                    referent_count += 1
                elif number[target] == 0:
                    number[target], parent[count] = count, vertex
                    if first_edge[target] < first_edge[target + 1]:
                        if edge < end:
                            stack[depth, 0], stack[depth, 1], stack[depth, 2] = vertex, edge, end
                            depth += 1
                        vertex, edge, end = count, wide(first_edge[target]), wide(first_edge[target + 1])
                        _prefetch_targets(edges, edge, end, number)
                        _prefetch_targets(edges, edge, end, first_edge)
                    count += 1
                elif number[target] >= level_start and number[target] != vertex:
                    joins[join_count, 0], joins[join_count, 1] = vertex, number[target]
                    join_count += 1
                if edge == end:
                    if depth == 0:
                        break
                    depth -= 1
                    vertex, edge, end = wide(stack[depth, 0]), wide(stack[depth, 1]), wide(stack[depth, 2])
                    if depth > 4 * _LOOK_AHEAD:  # what lies deep in the stack has left the cache
                        prefetch(edges, stack[depth - 4, 1])
                        _prefetch_targets(edges, wide(stack[depth - 2, 1]), wide(stack[depth - 2, 2]), number)
                if edge + _LOOK_AHEAD < end:  # the elements of a large array lie all over the heap
                    prefetch(number, edges[edge + _LOOK_AHEAD])
                    prefetch(first_edge, edges[edge + _LOOK_AHEAD])
                    prefetch(edges, first_edge[max(edges[edge + _LOOK_AHEAD // 2], 0)])
                target = edges[edge]
                edge += 1
        level_ends[level] = count
    return join_count


@kernel
def _group_joins(joins: Array, forest: Array, sources: Array) -> None:
    """Sorts the joins' sources by target, and leaves where each target's start in the forest's second column."""
    last = len(joins) - 1
    for join in range(len(joins)):
        prefetch(forest, 2 * joins[min(join + 4 * _LOOK_AHEAD, last), 1])
        forest[joins[join, 1], 1] += 1
    total = 0
    for vertex in range(len(forest)):
        total += forest[vertex, 1]
        forest[vertex, 1] = total
    for join in range(len(joins)):
        prefetch(forest, 2 * joins[min(join + 4 * _LOOK_AHEAD, last), 1])
        prefetch(sources, forest[joins[min(join + 2 * _LOOK_AHEAD, last), 1], 1])
        target = joins[join, 1]
        forest[target, 1] -= 1
        sources[forest[target, 1]] = joins[join, 0]


@inlined
def _prefetch_paths(forest: Array, sources: Array, join: int, finished_after: int) -> None:
    """The nearer a coming join is, the more of the path up from its source is asked for."""
    for links in range(4):
        vertex = wide(sources[join - (4 - links) * _LOOK_AHEAD])
        for _ in range(links):
            vertex = wide(forest[vertex, 0]) if vertex > finished_after else 0
        prefetch(forest, 2 * vertex)


@kernel
def _semidominators(parent: Array, sources: Array, forest: Array, semi: Array) -> None:
    """A finished vertex's row in `forest` is an ancestor, and the least semidominator on the way up to it."""
    end = len(sources)
    for vertex in range(len(forest) - 1, 0, -1):
        start = wide(forest[vertex, 1])
        least = wide(parent[vertex])
        for join in range(end - 1, start - 1, -1):
            if join >= 4 * _LOOK_AHEAD:
                _prefetch_paths(forest, sources, join, vertex)
            source = wide(sources[join])
            if source > vertex:
                # Compress the path from `source`: reverse its links going up, and point them at its top coming down.
                below = 0
                while forest[source, 0] > vertex:
                    above = wide(forest[source, 0])
                    forest[source, 0] = below
                    below, source = source, above
                top, source = forest[source, 0], wide(forest[source, 1])
                while below:
                    lower = wide(forest[below, 0])
                    source = min(source, wide(forest[below, 1]))
                    forest[below, 0], forest[below, 1] = top, source
                    below = lower
            least = min(least, source)
        end = start
        forest[vertex, 0], forest[vertex, 1], semi[vertex] = parent[vertex], least, least


@kernel
def _immediate_dominators(parent: Array, semi: Array, chain: Array, undo: Array) -> None:
    """Replaces each parent by the immediate dominator: the parent's deepest dominator not below the semidominator.

    `chain` lists the dominators of the current vertex, in ascending order. `undo` has a row for each vertex on the
    search tree's path to it: its place in the chain, and what it overwrote there.
    """
    depth = 0
    for vertex in range(1, len(semi)):
        while chain[undo[depth, 0]] != parent[vertex]:
            chain[undo[depth, 0]] = undo[depth, 1]
            depth -= 1
        high = wide(undo[depth, 0])
        low = high if semi[vertex] == parent[vertex] else 0
        while low < high:
            middle = (low + high + 1) >> 1
            if chain[middle] <= semi[vertex]:
                low = middle
            else:
                high = middle - 1
        parent[vertex] = chain[low]
        depth += 1
        undo[depth, 0], undo[depth, 1] = low + 1, chain[low + 1]
        chain[low + 1] = vertex


@kernel
def _by_node(
    number: Array, immediate: Array, level_ends: Array, node_of: Array, reach: Array, retained: Array, totals: Array
) -> None:
    """Turns `number` into each node's dominator, and `retained` from shallow sizes into retained ones."""
    for node in range(len(number)):
        level = 0
        if number[node] == 0:
            level = Reach.GARBAGE.value
            number[node] = NO_NODE
        else:
            node_of[number[node]] = node
            while number[node] >= level_ends[level]:
                level += 1
        reach[node] = level
        totals[level, 0] += 1
        totals[level, 1] += retained[node]
    for vertex in range(len(node_of) - 1, 0, -1):
        node = node_of[vertex]
        if immediate[vertex]:
            number[node] = node_of[immediate[vertex]]
            retained[number[node]] += retained[node]
        else:
            number[node] = NO_NODE


class DominatorSearch:
    """In two steps, since the first reads the edges and the second needs the memory that they took."""

    def __init__(self, columns: Columns, scratch: Scratch, roots: Array, references: References) -> None:
        self._columns, self._scratch = columns, scratch
        first_edge, edges = columns["first_edge"], columns["edges"]
        nodes = len(first_edge) - 1
        self._number = scratch.zeros(nodes, np.int32)
        self._parent = scratch.zeros(nodes + 1, np.int32)
        self._level_ends = np.zeros(Reach.GARBAGE, np.int64)
        stack = scratch.zeros(3 * (nodes + 1), np.uint32).reshape(-1, 3)
        joins = scratch.pairs(len(edges) + len(roots) + 1, np.int32)
        referents = scratch.pairs(len(references.nodes) + 1, np.int32)
        state = self._number, self._parent, stack, joins, referents, self._level_ends
        self._joins = joins[: _number(first_edge, edges, references, roots, *state)]

    def finish(self, size_type: type) -> Array:
        """Writes the columns `dominator`, `retained` and `reach`, and returns the objects and words of each reach."""
        scratch, vertices, nodes = self._scratch, int(self._level_ends[-1]), len(self._number)
        forest = scratch.pairs(vertices, np.uint32)
        sources = scratch.zeros(len(self._joins), np.int32)
        _group_joins(self._joins, forest, sources)
        del self._joins
        semi = scratch.zeros(vertices, np.int32)
        _semidominators(self._parent, sources, forest, semi)
        del forest, sources
        _immediate_dominators(
            self._parent, semi, scratch.zeros(vertices + 1, np.int32), scratch.pairs(vertices + 1, np.int32)
        )
        reach, retained = scratch.zeros(nodes, np.uint8), scratch.zeros(nodes, size_type)
        self._columns.read_into("words", retained)
        totals = np.zeros((len(Reach), 2), np.int64)
        _by_node(self._number, self._parent, self._level_ends, semi, reach, retained, totals)
        for name, values in (("dominator", self._number), ("retained", retained), ("reach", reach)):
            self._columns.append(name, values)
        return totals


@kernel
def retained_by_group(
    dominator: Array, retained: Array, reach: Array, class_of: Array, group_of: Array, family: Array, totals: Array
) -> None:
    """Sums in `totals[:, 0]` what the strongly reachable objects of each group retain, counting nothing twice.

    `family` is zeroed room for each node's first child and next sibling, plus one. `totals[:, 1]` counts the group's
    members on the path to the current node.
    """
    top = 0
    for node in range(len(dominator) - 1, -1, -1):
        if reach[node] == Reach.STRONG.value:
            if dominator[node] == NO_NODE:
                family[node, 1], top = top, node + 1
            else:
                family[node, 1], family[dominator[node], 0] = family[dominator[node], 0], node + 1
    node = top - 1
    while node != NO_NODE:
        group = group_of[class_of[node]]
        if totals[group, 1] == 0:
            totals[group, 0] += retained[node]
        totals[group, 1] += 1
        if family[node, 0]:
            node = family[node, 0] - 1
            continue
        while node != NO_NODE:
            totals[group_of[class_of[node]], 1] -= 1
            if family[node, 1]:
                node = family[node, 1] - 1
                break
            node = dominator[node]
