"""Class loaders: what each has defined, what pins it, and the classes that more than one has defined."""

from collections import defaultdict

from jglass.analysis.catalog import NO_NODE
from jglass.analysis.histogram import BOOTSTRAP_LOADER
from jglass.analysis.inspection import root_path
from jglass.analysis.paths import Paths
from jglass.analysis.results import Loader, Loaders, ObjectId, RepeatedClass
from jglass.analysis.roots import is_permanent


def describe_loaders(paths: Paths, limit: int) -> Loaders:
    graph = paths.graph
    classes: defaultdict[int, int] = defaultdict(int)
    objects: defaultdict[int, int] = defaultdict(int)
    definers: defaultdict[str, list[ObjectId | None]] = defaultdict(list)
    catalog = graph.catalog
    for java_class, node, count in zip(graph.classes, catalog.class_nodes, catalog.class_totals[:, 0], strict=True):
        objects[java_class.loader_id] += int(count)
        if node != NO_NODE and not java_class.is_array:
            classes[java_class.loader_id] += 1
            definers[java_class.name].append(ObjectId(java_class.loader_id) or None)
    nodes = {loader_id: graph.node(loader_id) for loader_id in classes}
    retained = {key: 0 if node == NO_NODE else graph.retained_bytes(node) for key, node in nodes.items()}

    def describe(loader_id: int) -> Loader:
        node, counts = nodes[loader_id], (classes[loader_id], objects[loader_id], retained[loader_id])
        if node == NO_NODE:
            name = "<missing loader>" if loader_id else BOOTSTRAP_LOADER
            return Loader(ObjectId(loader_id) or None, name, *counts, "strong", None, [])
        identity = ObjectId(loader_id), graph.class_name(node)
        if is_permanent(loader_id, graph.java_class(node)):
            return Loader(*identity, *counts, "strong", None, [])
        found = root_path(paths, node, fold=True)
        return Loader(*identity, *counts, found.reachability, found.holder, found.path)

    largest = sorted(classes, key=lambda key: (key != 0, -retained[key], key))[:limit]
    repeated = [RepeatedClass(name, loaders) for name, loaders in definers.items() if len(set(loaders)) > 1]
    repeated.sort(key=lambda each: (-len(each.loaders), each.class_name))
    return Loaders(len(classes), [describe(key) for key in largest], repeated[:limit])
