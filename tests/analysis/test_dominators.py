"""Dominators, retained sizes and reachability against their definitions, on seeded random graphs."""

import itertools
import random

import pytest

import jglass
from jglass.analysis import columns
from tests.hprof.dumps import OBJECT, DumpBuilder

LEVELS = {"": "strong", "Soft": "soft", "Weak": "weak", "Final": "finalizer", "Phantom": "phantom"}


def id_style(seed):
    """Dense addresses, 4-byte serial numbers, shuffled addresses far apart, and arbitrary 64-bit numbers."""
    rng = random.Random(seed)
    return [
        (8, itertools.count(0x7_0000_0000, 24)),
        (4, itertools.count(0xF000_0001)),
        (8, iter(rng.sample(range(8, 1 << 36, 8), 1000))),
        (8, (rng.getrandbits(64) | 1 for _ in itertools.count())),
    ][seed % 4]


def reachable(edges, roots, without=None):
    seen, stack = set(), [root for root in roots if root != without]
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            stack += [target for target in edges[node] if target != without]
    return seen


@pytest.mark.parametrize("seed", range(48))
def test_random_graph(seed, tmp_path, monkeypatch):
    if seed % 5 == 0:
        monkeypatch.setattr(columns, "LARGEST_DUMP_IN_MEMORY", 0)
        monkeypatch.setattr(columns, "_SMALL_ARRAY_BYTES", 1)
    rng, dump = random.Random(seed), DumpBuilder(*id_style(seed))
    pair = dump.add_class("Pair", {"left": OBJECT, "right": OBJECT})
    nodes = [dump.new_id() for _ in range(rng.randint(2, 120))]
    reach = rng.choice([2, 5, len(nodes)])  # near targets make deep trees

    def pick(at):
        return nodes[(at + rng.randint(-reach, reach + 1)) % len(nodes)]

    edges, referents = {}, {}
    for at, node in enumerate(nodes):
        if rng.random() < 0.12:
            edges[node], referents[node] = [], (rng.choice(list(dump.references)), pick(at))
            dump.instance(dump.references[referents[node][0]], id=node, referent=referents[node][1])
        elif rng.random() < 0.5:
            edges[node] = [pick(at), nodes[(at + 1) % len(nodes)]]
            dump.instance(pair, id=node, left=edges[node][0], right=edges[node][1])
        else:
            edges[node] = [pick(at) for _ in range(rng.randint(0, 2 + seed % 3 * 5))]
            dump.array([0, dump.new_id(), *edges[node]], id=node)  # with a null and a dangling reference
    roots = rng.choices(nodes, k=rng.randint(1, 3))
    for root in roots:
        dump.root(root)
    rng.shuffle(dump.heap)
    heap = jglass.open_dump(dump.write(tmp_path / "graph.hprof"), keep_index=False)
    found = {node: heap.object(node) for node in nodes}

    live = reachable(edges, roots)
    freed = {node: live - reachable(edges, roots, without=node) for node in live}
    for node in live:
        dominators = [other for other in live if other != node and node in freed[other]]
        assert found[node].dominator == min(dominators, key=lambda other: len(freed[other]), default=None)
        assert found[node].retained_bytes == sum(found[other].shallow_bytes for other in freed[node])
    pairs = [node for node in live if found[node].class_name == "Pair"]
    retained = {row.class_name: row.retained_bytes for row in heap.histogram()}
    assert retained.get("Pair", 0) == sum(found[each].shallow_bytes for each in set().union(*map(freed.get, pairs)))
    whole = heap.retained_map()
    assert sum(region.retained_bytes for region in whole.children) == whole.retained_bytes
    at_top = dict.fromkeys(("Pair", "java.lang.Object[]"), 0)
    for node in live:
        if found[node].dominator is None and found[node].class_name in at_top:
            at_top[found[node].class_name] += found[node].retained_bytes
    for name, size in at_top.items():
        assert sum(region.retained_bytes for region in whole.children if region.class_name == name) == size

    expected = {}
    for kind, level in LEVELS.items():
        for node, (strength, referent) in referents.items():
            edges[node] += [referent] * (strength == kind)
        expected = dict.fromkeys(reachable(edges, roots), level) | expected
    for node in nodes:
        assert found[node].reachability == expected.get(node, "garbage")
        path = [step.id for step in heap.path(node, fold=False).path]
        assert bool(path) == (node in expected)
        assert all(target in edges[source] for source, target in itertools.pairwise(path))
        assert not path or (path[0] in roots and path[-1] == node)


def test_a_deep_chain_is_one_suspect_and_folds(tmp_path):
    dump, head = DumpBuilder(), 0
    link = dump.add_class("Link", {"next": OBJECT})
    last = head = dump.instance(link)
    for _ in range(59_999):
        head = dump.instance(link, next=head)
    dump.add_class("Chain", statics={"head": head})
    dump.add_thread("main")
    heap = jglass.open_dump(dump.write(tmp_path / "chain.hprof"))
    first = heap.explain().suspects[0]
    assert (first.holder, first.accumulates, first.objects) == ("Chain.head", "Link", 60_000)
    assert first.retained_bytes == heap.object(head).retained_bytes == 60_000 * 16
    (links,) = heap.retained_map().children[0].children
    assert (links.via, links.objects, links.retained_bytes) == ("static Chain.head", 60_000, 60_000 * 16)
    found = heap.path(last)
    assert (found.holder, [step.folded for step in found.path]) == ("Chain.head", [0, 0, 59_998])
