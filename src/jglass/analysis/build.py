"""Builds the index of a dump: two passes over the file, then the dominator and ownership trees side by side."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

import numpy as np

from jglass.analysis import linking, ownership, roots
from jglass.analysis.catalog import NO_NODE, WORD, Catalog, JavaThread, Reach, References, referent_strength
from jglass.analysis.columns import Columns, Scratch
from jglass.analysis.dominators import DominatorSearch
from jglass.analysis.graph import Objects
from jglass.analysis.results import Progress
from jglass.analysis.seeds import ownership_seeds
from jglass.errors import JglassError
from jglass.hprof.file import Array, DumpFile
from jglass.hprof.format import HeapTag
from jglass.hprof.layout import Layout, infer_layout
from jglass.hprof.metadata import Metadata
from jglass.hprof.model import JavaClass
from jglass.hprof.scan import HeapScanner, Records, scan_records
from jglass.language import N_, phrase

_TRUNCATED = N_(
    "the dump is truncated after {size:,} bytes. Only the {objects:,} objects before that are counted, and what the "
    "missing objects held looks like garbage."
)
_SEVERAL_HEAPS = N_("the file holds {heaps} heaps, and only the first is read.")
_NO_ROOTS = N_("the dump lacks its GC roots, so classes and threads stand in for them.")
_WORKERS = max(2, min(os.cpu_count() or 1, 4))
_LAYOUT_SAMPLE = 200_000
_MOST_OBJECTS = 2**31 - 2
_MOST_EDGES = 2**32 - 1

Task = TypeVar("Task")
Result = TypeVar("Result")


def _in_order(pool: ThreadPoolExecutor, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """Like `pool.map`, but only a few results wait at a time."""
    running: deque[Future[Result]] = deque()
    for task in tasks:
        running.append(pool.submit(work, task))
        if len(running) > _WORKERS:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


@dataclass
class _Survey:
    """What the first pass learns."""

    runs: list[tuple[int, int, int, int]] = field(default_factory=list)
    """The first node, node count, start and end offset of each piece."""
    classes_and_roots: list[Array] = field(default_factory=list)
    objects: int = 0
    lowest_id: int = 2**63
    highest_id: int = -(2**63)
    id_bits: int = 0
    lowest_serial: int = 2**32
    highest_serial: int = 0


class IndexBuilder:
    def __init__(self, dump: DumpFile, columns: Columns, scratch: Scratch, progress: Progress) -> None:
        self._dump, self._columns, self._scratch, self._progress = dump, columns, scratch, progress

    def build(self, cut_short: bool) -> Catalog:
        with ThreadPoolExecutor(_WORKERS) as pool:
            catalog = self._read(pool, cut_short)
            self._columns.delete("ids")
            self._columns.release()
            self._dump.release()
            self._grow_trees(pool, catalog)
        self._columns.release()
        return catalog

    def _read(self, pool: ThreadPoolExecutor, cut_short: bool) -> Catalog:
        dump, columns = self._dump, self._columns
        self._progress("Reading objects", 0)
        records = scan_records(dump)
        truncated = records.truncated or cut_short
        survey = self._survey(pool, records)
        if not survey.objects:
            raise JglassError(f"the dump is truncated at offset {dump.size}, or has no heap: it holds no objects")
        if survey.objects > _MOST_OBJECTS:
            raise JglassError(f"the dump has {survey.objects:,} objects, and jglass reads {_MOST_OBJECTS:,} at most")

        indexing = pool.submit(
            linking.index_ids, columns["ids"], survey.lowest_id, survey.highest_id, survey.id_bits, self._scratch
        )
        metadata = Metadata(dump, records)
        offsets = np.concatenate(survey.classes_and_roots)
        classes = linking.with_implied_classes(metadata.classes(offsets))
        traces, root_records = metadata.traces(), metadata.roots(offsets)
        layout = infer_layout(dump, classes, columns["ids"][:_LAYOUT_SAMPLE], columns["offsets"][:_LAYOUT_SAMPLE])
        ids = indexing.result()
        columns.release()
        columns.append("by_id", ids.by_rank)

        find = partial(linking.find_nodes, ids)
        root_set = roots.resolve_roots(root_records, find([root.id for root in root_records]).tolist(), traces)
        class_nodes = find([java_class.id for java_class in classes])
        class_nodes[dump.data[columns["offsets"][class_nodes]] != HeapTag.CLASS_DUMP] = NO_NODE
        lacks_roots = not root_set.kinds or (truncated and not root_set.threads)
        self._root_permanent_classes(classes, class_nodes, find, root_set, everything=lacks_roots)
        roots.hold_running_classes(root_set, classes, class_nodes)
        mirrors = np.where(np.isin(class_nodes, list(root_set.kinds)), NO_NODE, class_nodes)
        linker = linking.Linker(
            dump.data,
            dump.id_size,
            ids,
            linking.tabulate_classes(classes, mirrors, layout, dump.id_size),
            roots.implied_edges(classes, class_nodes, root_set.threads, find),
            _mirror_words(classes, class_nodes, layout),
            self._scratch,
        )
        class_totals = self._link(pool, linker, survey)

        warnings = []
        if truncated:
            warnings.append(phrase(_TRUNCATED, size=dump.size, objects=survey.objects))
        if records.heaps > 1:
            warnings.append(phrase(_SEVERAL_HEAPS, heaps=records.heaps))
        if lacks_roots:
            warnings.append(phrase(_NO_ROOTS))
            is_thread = np.array([java_class.extends("java.lang.Thread") for java_class in classes])
            for node in np.flatnonzero(is_thread[columns["class_of"]]).tolist():
                root_set.add_thread(JavaThread(node, ()))
        sites = {key: trace for key, trace in traces.items() if survey.lowest_serial <= key <= survey.highest_serial}
        threads, kinds = root_set.threads, root_set.kinds
        return Catalog(
            layout, classes, class_nodes, class_totals, np.empty(0), threads, kinds, sites, truncated, warnings
        )

    def _survey(self, pool: ThreadPoolExecutor, records: Records) -> _Survey:
        scanner, survey = HeapScanner(self._dump, records), _Survey()
        for piece in _in_order(pool, scanner.scan, scanner.batches()):
            while True:
                survey.classes_and_roots.append(piece.classes_and_roots)
                if len(piece.ids):
                    self._columns.append("ids", piece.ids)
                    self._columns.append("offsets", piece.offsets)
                    survey.runs.append((survey.objects, len(piece.ids), piece.start, piece.end))
                    survey.objects += len(piece.ids)
                    survey.lowest_id = min(survey.lowest_id, int(piece.ids.min()))
                    survey.highest_id = max(survey.highest_id, int(piece.ids.max()))
                    survey.id_bits |= int(np.bitwise_or.reduce(piece.ids))
                    survey.lowest_serial = min(survey.lowest_serial, piece.trace_serials[0])
                    survey.highest_serial = max(survey.highest_serial, piece.trace_serials[1])
                self._progress("Reading objects", piece.end / self._dump.size)
                if piece.rest is None:
                    break
                piece = scanner.scan(piece.rest)
        return survey

    def _root_permanent_classes(
        self,
        classes: list[JavaClass],
        class_nodes: Array,
        find: Callable[[list[int]], Array],
        root_set: roots.RootSet,
        everything: bool,
    ) -> None:
        loader_nodes = find([java_class.loader_id for java_class in classes])
        loader_class_ids = self._dump.ids(self._columns["offsets"][loader_nodes] + 5 + self._dump.id_size)
        loader_class_ids[loader_nodes == NO_NODE] = 0
        by_id = {java_class.id: java_class for java_class in classes if java_class.id}
        for java_class, node, loader in zip(classes, class_nodes.tolist(), loader_class_ids.tolist(), strict=True):
            if node != NO_NODE and (everything or roots.is_permanent(java_class.loader_id, by_id.get(loader))):
                root_set.kinds.setdefault(node, "class")

    def _link(self, pool: ThreadPoolExecutor, linker: linking.Linker, survey: _Survey) -> Array:
        columns = self._columns
        offsets = columns["offsets"]

        def link(run: tuple[int, int, int, int]) -> linking.Links:
            first, count, start, end = run
            last = int(offsets[first + count - 1])
            # Only a run's last object can be huge, and a primitive array needs room for no edge but that to its class.
            span = (last + 8 if self._dump.data[last] == HeapTag.PRIMITIVE_ARRAY_DUMP else end) - start
            links = linker.link(first, offsets[first : first + count], span)
            self._dump.release(start, end)
            columns.release("offsets")
            return links

        totals = np.zeros((len(linker.classes.instance_words), 2), np.int64)
        edge_count = 0
        columns.append("first_edge", np.zeros(1, np.uint32))
        for run, links in zip(survey.runs, _in_order(pool, link, survey.runs), strict=True):
            if edge_count + len(links.edges) > _MOST_EDGES:
                raise JglassError(f"the dump has more than {_MOST_EDGES:,} references, the most that jglass reads")
            columns.append("class_of", links.class_of)
            columns.append("words", links.words)
            columns.append("first_edge", np.add(links.edge_ends, edge_count, out=links.edge_ends))
            columns.append("edges", links.edges)
            edge_count += len(links.edges)
            totals += links.class_totals
            self._progress("Linking references", run[3] / self._dump.size)
        return totals

    def _grow_trees(self, pool: ThreadPoolExecutor, catalog: Catalog) -> None:
        columns, scratch = self._columns, self._scratch
        self._progress("Finding dominators", 0)
        size_type = np.uint32 if catalog.class_totals[:, 1].sum() < 2**32 else np.int64
        strengths = np.array([referent_strength(java_class) for java_class in catalog.classes], np.uint8)
        root_nodes = np.array(list(catalog.roots), np.int32)
        objects = Objects(self._dump, columns, catalog)
        is_reference = strengths != Reach.STRONG
        nodes = objects.select(lambda batch: is_reference.take(objects.class_of[batch]))
        references = References(nodes, strengths[objects.class_of[nodes]])
        searching = pool.submit(DominatorSearch, columns, scratch, root_nodes, references)

        seeds = ownership_seeds(objects)
        columns.release("class_of", "offsets")
        self._dump.release()
        parent, order = scratch.zeros(len(objects), np.int32), scratch.zeros(len(objects), np.int32)
        parent.fill(NO_NODE)
        strong = ownership.claim(objects.first_edge, objects.edges, references, seeds, parent, order)
        search = searching.result()
        columns.release()
        self._progress("Finding dominators", 0.5)
        owned = scratch.zeros(len(objects), size_type)
        columns.read_into("words", owned)
        adding = pool.submit(ownership.add_up, parent, order[:strong], owned)
        columns.append("parent", parent)
        columns.append("order", order[:strong])
        adding.result()
        del parent, order  # the dominators need their room
        finishing = pool.submit(search.finish, size_type)
        columns.append("owned", owned)
        del owned
        catalog.reach_totals = finishing.result()


def _mirror_words(classes: list[JavaClass], class_nodes: Array, layout: Layout) -> Array:
    class_class = next(each for each in classes if each.name == "java.lang.Class" and not each.loader_id)
    pairs = [
        (node, layout.mirror_size(java_class, class_class) // WORD)
        for java_class, node in zip(classes, class_nodes.tolist(), strict=True)
        if node != NO_NODE
    ]
    return np.array(sorted(pairs), np.int64).reshape(-1, 2)
