"""Unloading (JLS 12.7): after a full collection, frees the classes and loaders that it did not reach."""

from jglass.areas.classes import Class, Loader, Module
from jglass.areas.method_area import MethodArea


def unload_dead_classes(loaders: dict[int, Loader], method_area: MethodArea) -> None:
    """An instance holds its mirror, a mirror its loader, and a loader all its mirrors: so the mirror decides."""
    classes = [klass for loader in loaders.values() for klass in loader.defined if not klass.mirror.reference]
    dead_loaders = [loader for loader in loaders.values() if loader.number and loader.object is None]
    if classes:
        for listener in method_area.listeners:
            listener.unloaded(classes)
    for loader in dead_loaders:
        del loaders[loader.number]
    dead_classes = set(classes)
    dead_modules = {module for loader in dead_loaders for module in _modules_of(loader)}
    if dead_classes or dead_modules:
        for loader in loaders.values():
            _forget(loader, dead_classes, dead_modules)
    method_area.unloaded_count += sum(klass.has_file for klass in classes)
    method_area.unloaded_bytes += sum(klass.footprint.size for klass in classes)
    for klass in classes:
        del klass.loader.defined[klass]
        method_area.free(klass)
    for part in (*dead_modules, *dead_loaders):  # They are in cycles, as classes are.
        vars(part).clear()


def _modules_of(loader: Loader) -> tuple[Module, ...]:
    return loader.unnamed_module, *loader.modules.values()


def _forget(loader: Loader, classes: set[Class], modules: set[Module]) -> None:
    if not classes.isdisjoint(loader.classes.values()):
        loader.classes = {name: klass for name, klass in loader.classes.items() if klass not in classes}
    for module in _modules_of(loader):
        module.reads.difference_update(module.reads & modules)
        for readers in module.exports.values():
            readers.difference_update(readers & modules)
