"""`Module`: the library tells the VM of each module, so that it can check access."""

from dataclasses import dataclass

from jglass.areas.classes import Module
from jglass.areas.handles import Handle, WeakHandle
from jglass.areas.objects import text_of
from jglass.areas.throwing import Throw
from jglass.loading.loaders import ClassLoaders
from jglass.natives.registry import native

MODULE = "java/lang/Module"


@dataclass(frozen=True)
class ModuleNatives:
    loaders: ClassLoaders

    @native(MODULE, "defineModule0(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V")
    def define(
        self, java_object: Handle, is_open: bool, version: str | None, location: str | None, names: Handle
    ) -> None:
        loader, name = self.loaders.loader_of(java_object["loader"]), text_of(java_object["name"])
        packages = [text_of(each).replace(".", "/") for each in names.to_list()]
        if name in loader.modules:
            raise Throw("IllegalStateException", f"Module {name} is already defined")
        in_use = {klass.package for klass in loader.defined} if loader.number else ()
        for package in packages:
            if package in loader.packages or package in in_use:
                raise Throw(
                    "IllegalStateException",
                    f"Package {package.replace('/', '.')} for module {name} is already in another module",
                )
        module = loader.modules[name] = Module(name, loader)
        module.weak_object, module.is_open = WeakHandle(java_object), is_open
        module.version, module.location = version, location
        loader.packages.update(dict.fromkeys(packages, module))
        if name == "java.base":
            # All that was loaded so far belongs to it.
            for klass in (*loader.defined, *self.loaders.primitives.values()):
                klass.mirror["module"] = java_object

    @native(MODULE, "addReads0(Ljava/lang/Module;Ljava/lang/Module;)V")
    def add_reads(self, reader: Handle, other: Handle | None) -> None:
        self._module(reader).reads.add(self._module(other) if other else None)

    @native(MODULE, "addExports0(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V")
    def add_exports(self, owner: Handle, package: str, target: Handle) -> None:
        self._export(owner, package, self._module(target))

    @native(MODULE, "addExportsToAll0(Ljava/lang/Module;Ljava/lang/String;)V")
    def export_to_all(self, owner: Handle, package: str) -> None:
        self._export(owner, package, "all")

    @native(MODULE, "addExportsToAllUnnamed0(Ljava/lang/Module;Ljava/lang/String;)V")
    def export_to_unnamed(self, owner: Handle, package: str) -> None:
        self._export(owner, package, "unnamed")

    def _export(self, owner: Handle, package: str, target: Module | str) -> None:
        self._module(owner).exports.setdefault(package.replace(".", "/"), set()).add(target)

    def _module(self, java_object: Handle) -> Module:
        loader, name = self.loaders.loader_of(java_object["loader"]), java_object["name"]
        return loader.unnamed_module if name is None else loader.modules[text_of(name)]
