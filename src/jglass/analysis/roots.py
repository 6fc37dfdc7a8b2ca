"""Where reachability starts: the roots, and the edges that no instance's field shows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from jglass.analysis.catalog import NO_NODE, JavaThread
from jglass.analysis.origins import is_lambda
from jglass.hprof.file import Array
from jglass.hprof.format import BasicType, HeapTag
from jglass.hprof.model import Frame, JavaClass, Root

BUILT_IN_LOADERS = (
    "jdk.internal.loader.ClassLoaders$AppClassLoader",
    "jdk.internal.loader.ClassLoaders$PlatformClassLoader",
    "sun.misc.Launcher$AppClassLoader",
    "sun.misc.Launcher$ExtClassLoader",
)
JNI_GLOBAL = "JNI global"
_KINDS = {
    HeapTag.ROOT_STICKY_CLASS: "class",
    HeapTag.ROOT_THREAD_OBJECT: "thread",
    HeapTag.ROOT_JNI_GLOBAL: JNI_GLOBAL,
    HeapTag.ROOT_JNI_LOCAL: "JNI local",
    HeapTag.ROOT_JAVA_FRAME: "local",
    HeapTag.ROOT_MONITOR_USED: "monitor",
    HeapTag.ROOT_UNKNOWN: "JVM",
}


@dataclass
class RootSet:
    kinds: dict[int, str]
    threads: list[JavaThread]

    def add_thread(self, thread: JavaThread) -> None:
        self.kinds[thread.node] = "thread"
        self.threads.append(thread)


def resolve_roots(roots: list[Root], nodes: list[int], traces: dict[int, tuple[Frame, ...]]) -> RootSet:
    """What a stack refers to is no root of its own: it belongs to its thread."""
    found = RootSet({}, [])
    present = [(root, node) for root, node in zip(roots, nodes, strict=True) if node != NO_NODE]
    by_serial: dict[int, JavaThread] = {}
    for root, node in present:
        if root.tag is HeapTag.ROOT_THREAD_OBJECT and node not in found.kinds:
            by_serial[root.thread_serial] = JavaThread(node, traces.get(root.detail, ()))
            found.add_thread(by_serial[root.thread_serial])
    for root, node in present:
        if root.tag is not HeapTag.ROOT_THREAD_OBJECT and root.thread_serial in by_serial:
            by_serial[root.thread_serial].locals.append((root.detail, node))
        else:
            found.kinds.setdefault(node, _KINDS.get(root.tag, root.tag.name[5:].lower().replace("_", " ")))
    return found


def hold_running_classes(roots: RootSet, classes: list[JavaClass], class_nodes: Array) -> None:
    """A running method keeps its class alive, which no root says. Frames have only names, which must be unique."""
    by_name: dict[str, int] = {}
    for java_class, node in zip(classes, class_nodes.tolist(), strict=True):
        by_name[java_class.name] = NO_NODE if java_class.name in by_name or node in roots.kinds else node
    unloadable = {name: node for name, node in by_name.items() if node != NO_NODE and not is_lambda(name)}
    for thread in roots.threads if unloadable else ():
        outermost = {frame.class_name: number for number, frame in enumerate(thread.frames)}
        thread.locals += [(number, unloadable[name]) for name, number in outermost.items() if name in unloadable]


def is_permanent(loader_id: int, loader_class: JavaClass | None) -> bool:
    """The built-in loaders never unload, so their classes are roots, and no loader is blamed for a static field."""
    return not loader_id or loader_class is None or loader_class.name in BUILT_IN_LOADERS


def class_references(java_class: JavaClass) -> list[tuple[str, int]]:
    """The name and target id of each edge of a class object."""
    named = [(name, bits) for name, kind, bits in java_class.statics if kind is BasicType.OBJECT]
    named += [("<constant>", constant) for constant in java_class.constant_ids]
    named += [
        ("<superclass>", java_class.superclass.id if java_class.superclass else 0),
        ("<loader>", java_class.loader_id),
        ("<signers>", java_class.signers_id),
        ("<protection domain>", java_class.protection_domain_id),
    ]
    return [(name, target) for name, target in named if target]


def implied_edges(
    classes: list[JavaClass], class_nodes: Array, threads: list[JavaThread], find: Callable[[list[int]], Array]
) -> Array:
    references = [class_references(java_class) for java_class in classes]
    sources = np.repeat(class_nodes, [len(each) for each in references])
    targets = find([target for each in references for _, target in each])
    on_stacks = np.array([(thread.node, node) for thread in threads for _, node in thread.locals], np.int64)
    pairs = np.concatenate([np.column_stack([sources, targets]), on_stacks.reshape(-1, 2)])
    pairs = pairs[(pairs != NO_NODE).all(axis=1)]
    return pairs[np.argsort(pairs[:, 0], kind="stable")]
