"""The ownership tree: one chain from a root for each object, the shortest from the most telling kind of root.

Dominators cannot name a holder, since an object with two holders has neither as its dominator, and at an
`OutOfMemoryError` the stack is nearly always a second holder. In this tree every object has exactly one owner.
"""

from jglass.analysis.catalog import NO_NODE, ROOT, Reach, References
from jglass.hprof.file import Array
from jglass.hprof.kernel import inlined, kernel, prefetch, search, wide

_LOOK_AHEAD = 8

CLAIM, QUEUE, SPREAD = range(3)
"""What to do with a seed: only give it its parent; also queue it; or also go on until the queue is empty."""

LABEL_MASK, ENTRY, SHARED = 0x3F, 0x40, 0x80
"""A mark is a holder's label, with flags for the object that it refers to and for what others keep alive too."""
PASSING = ENTRY | SHARED
"""The mark of a thread, or of an object that only a local refers to. Its references are about to go."""


@inlined
def _prefetch_queued(first_edge: Array, edges: Array, parent: Array, queue: Array, head: int, tail: int) -> None:
    if head + 3 * _LOOK_AHEAD < tail:
        prefetch(first_edge, queue[head + 3 * _LOOK_AHEAD])
        prefetch(edges, first_edge[queue[head + 2 * _LOOK_AHEAD]])
        node = queue[head + _LOOK_AHEAD]
        for edge in range(first_edge[node], min(first_edge[node + 1], first_edge[node] + _LOOK_AHEAD)):
            prefetch(parent, edges[edge])


@inlined
def _spread(first_edge: Array, edges: Array, parent: Array, order: Array, head: int, tail: int) -> int:
    while head < tail:
        _prefetch_queued(first_edge, edges, parent, order, head, tail)
        node = order[head]
        head += 1
        for edge in range(first_edge[node], first_edge[node + 1]):
            target = edges[edge]
            if target >= 0 and parent[target] == NO_NODE:
                parent[target], order[tail] = node, target
                tail += 1
    return tail


@inlined
def _claim_referent(first_edge: Array, edges: Array, parent: Array, order: Array, reference: int, tail: int) -> int:
    for edge in range(first_edge[reference], first_edge[reference + 1]):
        if edges[edge] < 0 and parent[~edges[edge]] == NO_NODE:
            parent[~edges[edge]], order[tail] = reference, ~edges[edge]
            return _spread(first_edge, edges, parent, order, tail, tail + 1)
    return tail


@kernel
def claim(first_edge: Array, edges: Array, references: References, seeds: Array, parent: Array, order: Array) -> int:
    """Breadth-first searches from `seeds`, which are rows of node, parent and action; then on through referents.

    `order` gets the nodes, parents first. Returns how many of them are strongly reachable.
    """
    head = tail = 0
    for seed in range(len(seeds)):
        node, action = seeds[seed, 0], seeds[seed, 2]
        if node != NO_NODE and parent[node] == NO_NODE:
            parent[node], order[tail] = seeds[seed, 1], node
            tail += 1
        if action == SPREAD:
            tail = _spread(first_edge, edges, parent, order, head, tail)
        if action != QUEUE:
            head = tail
    strong = head = tail
    for level in range(Reach.SOFT.value, Reach.GARBAGE.value):
        for at in range(len(references.nodes)):
            if references.strengths[at] == level and parent[references.nodes[at]] != NO_NODE:
                tail = _claim_referent(first_edge, edges, parent, order, references.nodes[at], tail)
        while head < tail:  # what was just reached may hold further references
            at = search(references.nodes, order[head])
            head += 1
            if at >= 0 and references.strengths[at] <= level:
                tail = _claim_referent(first_edge, edges, parent, order, references.nodes[at], tail)
    return strong


@kernel
def add_up(parent: Array, order: Array, weights: Array) -> None:
    """Turns each node's own weight into that of its subtree."""
    for position in range(len(order) - 1, -1, -1):
        node = order[position]
        if parent[node] != ROOT:
            weights[parent[node]] += weights[node]


@kernel
def gather_elements(
    first_edge: Array, edges: Array, parent: Array, class_of: Array, opens: Array, start: int, found: Array, seen: Array
) -> tuple[int, int]:
    """Walks the subtree of `start` through the classes that `opens` marks, for as long as `found` has room.

    The nodes walked through go to the front of `found`, and those at which the walk stopped to its back. Returns the
    two counts. `seen` is all false, and is left so.
    """
    found[0] = start
    head, tail, back = 0, 1, len(found)
    while head < tail < back:
        _prefetch_queued(first_edge, edges, parent, found, head, tail)
        node = found[head]
        head += 1
        for edge in range(first_edge[node], first_edge[node + 1]):
            target = edges[edge]
            if target >= 0 and parent[target] == node and not seen[target]:
                if tail == back:
                    break
                seen[target] = True
                if opens[class_of[target]]:
                    found[tail] = target
                    tail += 1
                else:
                    back -= 1
                    found[back] = target
    for position in range(tail):
        seen[found[position]] = False
    for position in range(back, len(found)):
        seen[found[position]] = False
    return tail, len(found) - back


@kernel
def inherit_labels(parent: Array, order: Array, marks: Array) -> None:
    for node in order:
        if parent[node] != ROOT and not marks[node] & ENTRY:
            marks[node] = marks[parent[node]] & LABEL_MASK


@inlined
def _is_unshared_member(mark: int) -> bool:
    return 0 < mark <= LABEL_MASK


@kernel
def mark_shared(first_edge: Array, edges: Array, reach: Array, marks: Array, stack: Array) -> None:
    """Flags the labelled nodes that stay alive without their label's entries, passing references aside."""
    for source in range(len(marks)):
        if reach[source] != Reach.STRONG.value or marks[source] == PASSING:
            continue
        label = marks[source] & LABEL_MASK
        for outer in range(first_edge[source], first_edge[source + 1]):
            start = edges[outer]
            if start < 0 or marks[start] == label or not _is_unshared_member(marks[start]):
                continue
            other = marks[start]
            marks[start] |= SHARED
            stack[0], depth = start, 1
            while depth:
                depth -= 1
                node = stack[depth]
                for edge in range(first_edge[node], first_edge[node + 1]):
                    if edges[edge] >= 0 and marks[edges[edge]] == other:
                        marks[edges[edge]] |= SHARED
                        stack[depth] = edges[edge]
                        depth += 1


@kernel
def sum_by_mark(marks: Array, words: Array, totals: Array) -> None:
    for node in range(len(marks)):
        totals[marks[node]] += wide(words[node])
