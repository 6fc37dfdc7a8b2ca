"""Chains from GC roots: the references along them, the holder that they name, and their folded form."""

import dataclasses
import re
from array import array
from dataclasses import dataclass

import numpy as np

from jglass.analysis.catalog import NO_NODE, ROOT, Reach, referent_strength
from jglass.analysis.elements import MANY, Elements
from jglass.analysis.graph import Graph
from jglass.analysis.origins import Application
from jglass.analysis.results import HolderKind, Step
from jglass.analysis.roots import class_references
from jglass.hprof.file import Array
from jglass.hprof.format import BasicType, HeapTag
from jglass.hprof.model import Frame
from jglass.language import N_, phrase

THREAD_LOCAL_ENTRY = "java.lang.ThreadLocal$ThreadLocalMap$Entry"
_STEPS_AT_EACH_END = 20
_COMMON_ROOTS = {"class": N_("GC root: class"), "thread": N_("GC root: thread")}


@dataclass(frozen=True)
class Reference:
    label: str
    owner: str = ""
    """The class that declares the field, if it is one."""
    field: str = ""
    is_static: bool = False
    frame: Frame | None = None


@dataclass(frozen=True)
class Holder:
    name: str
    kind: HolderKind
    target: int = dataclasses.field(default=NO_NODE, compare=False)
    """What the field or variable refers to on this chain."""


class Paths:
    def __init__(self, graph: Graph, application: Application) -> None:
        self.graph, self.application = graph, application
        self.elements = Elements(graph)
        self._key_holders: dict[int, Holder] = {}

    def chain(self, node: int) -> Array:
        """The nodes from a root to `node`; none for garbage."""
        parent, nodes = self.graph.parent.data, array("i")
        if parent[node] != NO_NODE:
            while node != ROOT:
                nodes.append(node)
                node = parent[node]
        return np.array(nodes, np.int32)[::-1]

    def reference(self, source: int, target: int) -> Reference | None:
        """How `source` refers to `target`, if it does."""
        graph = self.graph
        if source == ROOT:
            kind = graph.catalog.roots[target]
            return Reference(phrase(_COMMON_ROOTS.get(kind, N_("GC root: {kind}")), kind=kind))
        target_id = graph.id(target)
        if java_class := graph.mirrored.get(source):
            name = next((name for name, each in class_references(java_class) if each == target_id), None)
            if name is None or name.startswith("<"):
                return Reference(name) if name else None
            return Reference(f"static {java_class.name}.{name}", java_class.name, name, is_static=True)
        referent = None
        is_local = source in graph.threads and target not in self._thread_fields(source)
        for slot, bits in () if is_local else graph.fields(source):
            if bits == target_id and slot.type is BasicType.OBJECT:
                label = f"{slot.owner.name}.{slot.name}"
                if label != "java.lang.ref.Reference.referent":
                    return Reference(label, slot.owner.name, slot.name)
                referent = Reference(f"{referent_strength(graph.java_class(source)).name.lower()} referent")
        if source in graph.threads and (local := self._local(source, target)):
            return local
        elements = graph.elements(source) if graph.tag(source) == HeapTag.OBJECT_ARRAY_DUMP else None
        if elements is not None and len(matches := np.flatnonzero(elements == target_id)):
            return Reference(f"[{matches[0]}]")
        return Reference("<class>") if graph.java_class(source).id == target_id else referent

    def _thread_fields(self, node: int) -> list[int]:
        return self.graph.threads[node].field_targets(self.graph.targets(node))

    def _local(self, thread_node: int, target: int) -> Reference | None:
        """Of the frames that refer to it, the application's outermost."""
        thread = self.graph.threads[thread_node]
        numbers = sorted((number for number, node in thread.locals if node == target), reverse=True)
        frames = [frame for number in numbers if (frame := thread.frame(number))]
        if not frames:
            return Reference(phrase(N_("local"))) if numbers else None
        frame = next((each for each in frames if self.application.owns(each.class_name)), frames[0])
        return Reference(phrase(N_("local in {frame}"), frame=str(frame)), frame=frame)

    def first_frame(self, chain: Array) -> Frame | None:
        reference = self.reference(int(chain[0]), int(chain[1])) if len(chain) > 1 else None
        return reference.frame if reference else None

    def holder(self, chain: Array, keys: bool = True) -> Holder:
        """The application's field nearest to the end of a chain; failing that, the method, thread or other field.

        With `keys`, a thread-local's value counts as held by the field that declares the thread-local.
        """
        graph = self.graph
        # A chain is only ever long inside a linked structure, whose own links are no holders.
        nodes = chain[: 50 * _STEPS_AT_EACH_END].tolist()
        fallback = None
        for source, target in zip(nodes[-2::-1], nodes[:0:-1], strict=True):
            is_own = self.application.owns(graph.class_name(source))
            if graph.plumbing[graph.class_of[source]] and not is_own:
                continue
            reference = self.reference(source, target)
            if reference is None or not reference.field:
                continue
            holder = Holder(
                f"{reference.owner}.{reference.field}", "static" if reference.is_static else "field", target
            )
            if self.application.declares(reference.owner, reference.field):
                return holder
            if keys and reference.owner == THREAD_LOCAL_ENTRY and (declared := self._thread_local(source)):
                return dataclasses.replace(declared, target=target)
            if reference.is_static:
                fallback = holder
        root = nodes[0]
        if root in graph.threads:
            frame = self.first_frame(chain)
            # The methods of `Thread` and the executors only run someone else's work, and the thread says more.
            if frame and not frame.class_name.startswith(("java.lang.", "java.util.", "jdk.internal.")):
                return Holder(frame.method, "local", nodes[1])
            return Holder("thread " + re.sub(r"\d+", "*", graph.thread_name(root)), "thread")
        kind = "" if root in graph.mirrored else f"{graph.catalog.roots[root]} "
        return fallback or Holder(kind + graph.title(root), "root")

    def _thread_local(self, entry: int) -> Holder | None:
        """The field that declares the `ThreadLocal` which is an entry's key."""
        key = self.graph.follow(entry, "referent")
        if key == NO_NODE or self.graph.reach[key] != Reach.STRONG:
            return None
        if key not in self._key_holders:
            self._key_holders[key] = self.holder(self.chain(key), keys=False)
        declared = self._key_holders[key]
        return Holder(declared.name, "thread-local") if declared.kind in ("static", "field") else None

    def up_to_collection(self, chain: Array) -> Array:
        """Cuts the chain to one object where it enters a collection or linked structure of many like elements."""
        elements = self.elements
        names = self.graph.kind_of[self.graph.class_of[chain]]
        cut, most = len(chain), MANY - 1
        for position, node in enumerate(chain[: min(len(chain) - 1, 5 * _STEPS_AT_EACH_END)].tolist()):
            opens = self.graph.plumbing[names[position:]]
            if opens[0] and not (position and self.graph.plumbing[names[position - 1]]):
                element = names[position + int(np.argmin(opens))]
                like = int(np.sum(self.graph.kind_of[self.graph.class_of[elements.of(node)[1]]] == element))
                if self.graph.classes[element].name in ("java.lang.Class", THREAD_LOCAL_ENTRY):
                    continue
            else:
                like = int(np.sum(names[position:] == names[position])) if not opens[0] else 0
            if like > most:
                cut, most = position + 1, like
        return chain[:cut]

    def steps(self, chain: Array, fold: bool = True) -> list[Step]:
        """Folding leaves out collections' internals, runs of one class, and the middle of a chain that stays long."""
        graph = self.graph
        shown = np.ones(len(chain), bool)
        if fold and len(chain) > 2:
            classes = graph.class_of[chain]
            opens = graph.plumbing[classes]
            repeats = (classes[:-2] == classes[1:-1]) & (classes[1:-1] == classes[2:])
            shown[1:-1] = ~((opens[:-2] & opens[1:-1]) | repeats)
            shown[np.flatnonzero(shown)[_STEPS_AT_EACH_END:-_STEPS_AT_EACH_END]] = False
        steps = []
        previous = -1
        for position in np.flatnonzero(shown).tolist():
            node = int(chain[position])
            reference = self.reference(int(chain[previous]) if position else ROOT, int(chain[previous + 1]))
            via = reference.label if reference else "reference"
            name = graph.thread_name(node) if node in graph.threads else None
            folded = position - previous - 1
            steps.append(Step(graph.id(node), graph.title(node), via, graph.retained_bytes(node), folded, name))
            previous = position
        return steps
