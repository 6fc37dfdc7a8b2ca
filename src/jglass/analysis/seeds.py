"""The order in which roots claim objects for the ownership tree."""

import numpy as np

from jglass.analysis.catalog import NO_NODE, ROOT
from jglass.analysis.graph import Objects
from jglass.analysis.origins import Application
from jglass.analysis.ownership import CLAIM, QUEUE, SPREAD
from jglass.analysis.roots import BUILT_IN_LOADERS
from jglass.hprof.file import Array


def ownership_seeds(objects: Objects) -> Array:
    """A field is named before a frame, and the application's before a library's.

    So objects go, in this order, to the application's statics, other statics, the statics of a web application or
    plug-in (through threads' loaders and code), thread-locals and the fields of the application's threads, the
    application's frames from the outermost in, other threads' fields, other frames, and last to native code.
    """
    application, roots = Application(), objects.catalog.roots
    is_own = [application.owns(java_class.name) for java_class in objects.classes]
    classes = {node: objects.mirrored[node] for node in roots if node in objects.mirrored}
    seeds = [(node, ROOT, CLAIM) for node, kind in roots.items() if kind == "thread" or node in classes]

    def spread_from(owners_and_targets: list[tuple[int, list[int]]]) -> None:
        seeds.extend((target, owner, QUEUE) for owner, targets in owners_and_targets for target in targets)
        seeds.append((NO_NODE, NO_NODE, SPREAD))

    # Everything refers to the built-in loaders, and none but the JDK's own fields should be charged for them.
    is_loader = [java_class.name in BUILT_IN_LOADERS for java_class in objects.classes]
    statics = {node: objects.targets(node) for node in sorted(classes, key=lambda node: classes[node].loader_id)}
    loaders = {each: node for node in reversed(statics) for each in statics[node] if is_loader[objects.class_of[each]]}
    seeds += [(loader, owner, CLAIM) for loader, owner in loaders.items()]
    spread_from([(node, targets) for node, targets in statics.items() if application.owns(classes[node].name)])
    spread_from([*statics.items(), *((loader, objects.targets(loader)) for loader in loaders)])
    is_any_loader = [java_class.extends("java.lang.ClassLoader") for java_class in objects.classes]
    contexts, lasting, other_fields, own_locals, other_locals = [], [], [], [], []
    for thread in objects.catalog.threads:
        fields = thread.field_targets(objects.targets(thread.node))
        other_fields.append((thread.node, fields))
        contexts.append((thread.node, [each for each in fields if is_any_loader[objects.class_of[each]]]))
        if not is_own[objects.class_of[thread.node]]:
            fields = [each for each in fields if objects.class_name(each) == "java.lang.ThreadLocal$ThreadLocalMap"]
        lasting.append((thread.node, fields))
        for number, node in thread.locals:
            if node in roots:
                continue
            if node in objects.mirrored:
                contexts.append((thread.node, [node]))
            frame = thread.frame(number)
            height = len(thread.frames) - number
            if frame and application.owns(frame.class_name):
                own_locals.append((not is_own[objects.class_of[node]], height, node, thread.node))
            else:
                other_locals.append((False, height, node, thread.node))
    spread_from(contexts)
    spread_from(lasting)
    seeds += [(node, owner, SPREAD) for _, _, node, owner in sorted(own_locals, key=lambda local: local[:2])]
    spread_from(other_fields)
    seeds += [(node, owner, SPREAD) for _, _, node, owner in sorted(other_locals, key=lambda local: local[:2])]
    spread_from([(ROOT, list(roots))])
    return np.array(seeds, np.int32)
