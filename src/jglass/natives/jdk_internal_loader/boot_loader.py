"""`BootLoader`: the packages that the VM has defined classes in."""

from dataclasses import dataclass

from jglass.areas.handles import Handle, WeakHandle
from jglass.loading.loaders import ClassLoaders
from jglass.natives.registry import native

BOOT_LOADER = "jdk/internal/loader/BootLoader"


@dataclass(frozen=True)
class BootLoaderNatives:
    loaders: ClassLoaders

    @native(BOOT_LOADER, "getSystemPackageNames()[Ljava/lang/String;")
    def package_names(self) -> list[str]:
        return list({klass.package: None for klass in self.loaders.boot.classes.values() if klass.package})

    @native(BOOT_LOADER, "getSystemPackageLocation(Ljava/lang/String;)Ljava/lang/String;")
    def package_location(self, package: str) -> str | None:
        classes = self.loaders.boot.classes.values()
        return next((klass.source for klass in classes if klass.package == package and klass.source), None)

    @native(BOOT_LOADER, "setBootLoaderUnnamedModule0(Ljava/lang/Module;)V")
    def set_boot_unnamed_module(self, java_object: Handle) -> None:
        self.loaders.boot.unnamed_module.weak_object = WeakHandle(java_object)
