"""Close looks at one object, one thread, or one branch of the dominator tree."""

import numpy as np

from jglass.analysis.catalog import NO_NODE, ROOT, WORD, JavaThread, Reach
from jglass.analysis.graph import Graph, batches, primitive_value
from jglass.analysis.paths import Paths
from jglass.analysis.results import (
    NO_FRAME,
    Amount,
    Dominator,
    ObjectDetail,
    ObjectId,
    ObjectSummary,
    Referrer,
    RootPath,
    StackFrame,
    ThreadInfo,
    Value,
)
from jglass.hprof.file import Array
from jglass.hprof.format import BasicType, HeapTag
from jglass.hprof.model import Frame

_PREVIEW_VALUES = 8
_PREVIEW_CHARACTERS = 60
_LONGEST_TEXT = 1000


def reach_name(graph: Graph, node: int) -> str:
    return Reach(graph.reach[node]).name.lower()


def summary(graph: Graph, node: int) -> ObjectSummary:
    return ObjectSummary(graph.id(node), graph.title(node), graph.shallow_bytes(node), graph.retained_bytes(node))


def heaviest(graph: Graph, nodes: Array, limit: int) -> list[int]:
    """Those that retain most, in that order."""
    sizes = -graph.retained[nodes].astype(np.int64)
    if len(nodes) > limit:
        kept = np.sort(np.argpartition(sizes, limit)[:limit])
        nodes, sizes = nodes[kept], sizes[kept]
    return nodes[np.argsort(sizes, kind="stable")].tolist()


def describe_threads(graph: Graph, limit: int) -> list[ThreadInfo]:
    by_stack: dict[tuple[Frame, ...], list[int]] = {}
    for node, thread in graph.threads.items():
        by_stack.setdefault(thread.frames, []).append(node)
    found = []
    for nodes in by_stack.values():
        alike = Amount(len(nodes), int(graph.retained[nodes].sum(dtype=np.int64)) * WORD)
        found += [
            describe_thread(graph, graph.threads[node], alike) for node in heaviest(graph, np.array(nodes), limit)
        ]
    return sorted(found, key=lambda each: (not each.out_of_memory, -each.same_stack.bytes, -each.retained_bytes))


def describe_thread(graph: Graph, thread: JavaThread, same_stack: Amount | None = None) -> ThreadInfo:
    by_frame: dict[int, dict[int, None]] = {}
    for number, node in thread.locals:
        by_frame.setdefault(number if thread.frame(number) else -1, {})[node] = None
    labels = {number: str(frame) for number, frame in enumerate(thread.frames)}
    if -1 in by_frame:
        labels[-1] = NO_FRAME
    frames = [
        StackFrame(label, sorted((summary(graph, node) for node in by_frame.get(number, ())), key=_most_retained))
        for number, label in labels.items()
    ]
    node = thread.node
    name, size = graph.thread_name(node), graph.retained_bytes(node)
    return ThreadInfo(
        graph.id(node),
        name,
        graph.class_name(node),
        size,
        thread.ran_out_of_memory,
        frames,
        same_stack or Amount(1, size),
    )


def _most_retained(each: ObjectSummary) -> int:
    return -each.retained_bytes


def root_path(paths: Paths, node: int, fold: bool) -> RootPath:
    chain = paths.chain(node)
    is_strong = paths.graph.reach[node] == Reach.STRONG
    holder = paths.holder(paths.up_to_collection(chain)).name if is_strong else None
    return RootPath(reach_name(paths.graph, node), holder, paths.steps(chain, fold))


def dominator_tree(paths: Paths, top: int, depth: int, limit: int) -> list[Dominator]:
    """The heaviest objects that `top` immediately dominates. NO_NODE is above the roots."""
    graph = paths.graph

    def children_of(parents: list[int]) -> dict[int, Array]:
        is_parent = np.zeros(len(graph) + 1, bool)
        is_parent[parents] = True
        nodes = graph.select(lambda batch: is_parent[graph.dominator[batch]])
        if parents == [NO_NODE]:
            nodes = nodes[graph.reach[nodes] == Reach.STRONG]
        dominators = graph.dominator[nodes]
        return {parent: nodes[dominators == parent] for parent in parents}

    shown: dict[int, list[int]] = {}
    others: dict[int, Amount] = {}
    level = [top]
    for _ in range(depth):
        following = []
        for parent, children in children_of(level).items():
            shown[parent] = heaviest(graph, children, limit)
            rest = graph.retained[children].sum(dtype=np.int64) - graph.retained[shown[parent]].sum(dtype=np.int64)
            others[parent] = Amount(len(children) - len(shown[parent]), int(rest) * WORD)
            following += shown[parent]
        # Only the branches that matter are opened, or the tree would have `limit ** depth` lines.
        total = graph.live_bytes if top == NO_NODE else graph.retained_bytes(top)
        level = [node for node in following if graph.retained_bytes(node) * 50 >= total]
        if not level:
            break

    def branch(node: int) -> Dominator:
        owner = int(graph.parent[node])
        is_direct = owner == ROOT or (owner != NO_NODE and owner == graph.dominator[node])
        reference = paths.reference(owner, node) if is_direct else None
        size = graph.retained_bytes(node)
        return Dominator(
            graph.id(node),
            graph.title(node),
            reference.label if reference else None,
            graph.shallow_bytes(node),
            size,
            graph.share(size),
            [branch(child) for child in shown.get(node, ())],
            others.get(node, Amount(0, 0)),
        )

    return [branch(node) for node in shown[top]]


def _value(graph: Graph, name: str, kind: BasicType, bits: int) -> Value:
    if kind is not BasicType.OBJECT:
        return Value(name, kind.name.lower(), primitive_value(kind, bits))
    target = graph.node(bits)
    if target == NO_NODE:
        return Value(name, "<missing object>", ObjectId(bits)) if bits else Value(name, "null", None)
    text = graph.text(target, _PREVIEW_CHARACTERS)
    return Value(name, graph.title(target), ObjectId(bits), graph.retained_bytes(target), text)


def values(graph: Graph, node: int, limit: int) -> list[Value]:
    """A class's statics, an instance's fields, or an array's first `limit` elements."""
    if node in graph.mirrored:
        return [_value(graph, *static) for static in graph.mirrored[node].statics]
    elements = graph.elements(node)
    if elements is None:
        return [_value(graph, slot.name, slot.type, bits) for slot, bits in graph.fields(node)]
    if graph.tag(node) == HeapTag.OBJECT_ARRAY_DUMP:
        used = np.flatnonzero(elements)[:limit].tolist()
        return [_value(graph, f"[{at}]", BasicType.OBJECT, int(elements[at])) for at in used]
    return [Value(f"[{at}]", graph.class_name(node)[:-2], each) for at, each in enumerate(elements[:limit].tolist())]


def preview(graph: Graph, node: int) -> str:
    """An object's contents in one line."""
    if (text := graph.text(node, _PREVIEW_CHARACTERS)) is not None:
        return f'"{text}"'
    parts = []
    for value in values(graph, node, _PREVIEW_VALUES + 1):
        is_object = isinstance(value.value, ObjectId) or value.value is None
        shown = f'"{value.text}"' if value.text is not None else value.type if is_object else str(value.value)
        parts.append(shown if value.name.startswith("[") else f"{value.name}={shown}")
    return "{" + ", ".join(parts[:_PREVIEW_VALUES]) + (", ...}" if len(parts) > _PREVIEW_VALUES else "}")


def describe_object(paths: Paths, node: int, site: str | None, limit: int) -> ObjectDetail:
    graph = paths.graph
    hits = [np.empty(0, np.int64)]
    for batch in batches(len(graph.edges)):
        hits.append(np.flatnonzero((graph.edges[batch] == node) | (graph.edges[batch] == ~node)) + batch.start)
    sources = np.unique(np.searchsorted(graph.first_edge, np.concatenate(hits).astype(np.uint32), "right") - 1)
    referrers = [
        Referrer(graph.id(source), graph.title(source), reference.label)
        for source in heaviest(graph, sources, limit)
        if (reference := paths.reference(source, node))
    ]
    elements, dominator = graph.elements(node), int(graph.dominator[node])
    return ObjectDetail(
        id=graph.id(node),
        class_name=graph.title(node),
        shallow_bytes=graph.shallow_bytes(node),
        retained_bytes=graph.retained_bytes(node),
        reachability=reach_name(graph, node),
        dominator=None if dominator == NO_NODE else graph.id(dominator),
        allocated_at=site,
        length=None if elements is None else len(elements),
        text=graph.text(node, _LONGEST_TEXT),
        values=values(graph, node, limit),
        referrer_count=len(sources),
        referrers=referrers,
    )
