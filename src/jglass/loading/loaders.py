"""Loading (JVMS 5.3): finding a class by name through its loader, and defining one from bytes."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from time import perf_counter
from typing import NamedTuple

from jglass.areas import layout
from jglass.areas.classes import Class, Loader, class_of_mirror
from jglass.areas.handles import Handle, WeakHandle
from jglass.areas.method_area import MethodArea
from jglass.areas.objects import Objects
from jglass.areas.protocols import JavaCalls
from jglass.areas.state import running
from jglass.areas.throwing import JavaError, Throw, Thrown
from jglass.classfile.descriptors import PRIMITIVE_NAMES
from jglass.classfile.errors import ClassFileError
from jglass.classfile.model import ClassFile
from jglass.classfile.parser import parse
from jglass.loading.boot_path import BootPath
from jglass.loading.constraints import check_constraints
from jglass.loading.creation import ClassCreator
from jglass.loading.footprint import footprint
from jglass.loading.hierarchy import check_supertypes
from jglass.loading.members import find_method, select
from jglass.loading.names import describe_loader

_PLATFORM_LOADER = "jdk/internal/loader/ClassLoaders$PlatformClassLoader"
_APPLICATION_LOADER = "jdk/internal/loader/ClassLoaders$AppClassLoader"
_MAX_DIMENSIONS = 255


class LoadingSettings(NamedTuple):
    class_unloading: bool
    shared_classes: Callable[[], frozenset[str]]
    """Those that HotSpot maps from its archive, which are not charged."""
    read_untrusted: Callable[[bytes, str | None], ClassFile]


class Hidden(NamedTuple):
    """How a hidden class is defined. Unless it is `strong`, it may be unloaded before its loader."""

    nest_host: Class | None
    strong: bool
    name: str | None


class ClassLoaders:
    def __init__(
        self,
        boot_path: BootPath,
        method_area: MethodArea,
        objects: Objects,
        calls: JavaCalls,
        settings: LoadingSettings,
    ) -> None:
        self.boot = Loader(0, None, permanent=True, trusted=True)
        self.by_number = {0: self.boot}
        self.boot_path = boot_path
        self._method_area, self._objects, self._calls, self._settings = method_area, objects, calls, settings
        self._creator = ClassCreator(method_area, objects)
        self._loaders_made = self._hidden_made = 0
        self._in_progress: set[tuple[int, Loader, str]] = set()
        self._main_source: str | None = None
        self.primitives: dict[str, Class] = {}
        self.locking: Callable[[Handle], AbstractContextManager[object]] = nullcontext
        """Holds an object's monitor."""

    def load_core(self) -> None:
        """The classes without which no object can be made."""
        self.load("java/lang/Class", self.boot)
        for letter in PRIMITIVE_NAMES:
            self.primitives[letter] = primitive = self._creator.primitive_type(letter, self.boot)
            self._creator.create_mirror(primitive)
            if letter != "V":
                self._objects.array_classes[letter] = self.array_of(primitive)
        self._objects.string_class = self.load("java/lang/String", self.boot)

    def loader_of(self, java_object: Handle | None) -> Loader:
        if java_object is None:
            return self.boot
        if not java_object["<loader>"]:
            self._loaders_made = java_object["<loader>"] = number = self._loaders_made + 1
            name = None if java_object.klass.loader.number else java_object.klass.name
            permanent = name in (_PLATFORM_LOADER, _APPLICATION_LOADER) or not self._settings.class_unloading
            self.by_number[number] = loader = Loader(number, java_object, permanent, trusted=name == _PLATFORM_LOADER)
            if unnamed := java_object["unnamedModule"]:
                loader.unnamed_module.weak_object = WeakHandle(unnamed)
        return self.by_number[java_object["<loader>"]]

    def load(self, name: str, loader: Loader) -> Class:
        """As resolution needs it: a class that cannot be found is a `NoClassDefFoundError`."""
        try:
            klass = loader.classes.get(name) or self.find(name, loader)
        except Thrown as thrown:
            if any(each.name == "java/lang/ClassNotFoundException" for each in thrown.throwable.klass.supertypes):
                raise Throw("NoClassDefFoundError", name, thrown) from None
            raise
        if klass is None:
            raise Throw("NoClassDefFoundError", name)
        return klass

    def load_type(self, descriptor: str, loader: Loader) -> Class:
        return self.primitives.get(descriptor) or self.load(
            descriptor[1:-1] if descriptor[0] == "L" else descriptor, loader
        )

    def find(self, name: str, loader: Loader) -> Class | None:
        """None if there is no such class; or a loader may throw `ClassNotFoundException`."""
        if klass := loader.classes.get(name):
            return klass
        if name.startswith("["):
            return self._find_array(name, loader)
        if loader is self.boot:
            found = self.boot_path.find(name, loader)
            return found and self.define(found[0], loader, name, found[1])
        java_object = loader.object
        assert java_object is not None
        # A loader that is not parallel capable counts on the VM to lock it, as the first VMs did.
        with nullcontext() if java_object["parallelLockMap"] else self.locking(java_object):
            return loader.classes.get(name) or self._ask(loader, name)

    def _ask(self, loader: Loader, name: str) -> Class | None:
        binary_name = self._objects.string(name.replace("/", "."))
        mirror = self._call(loader, "loadClass(Ljava/lang/String;)Ljava/lang/Class;", binary_name)
        if mirror is None or (klass := class_of_mirror(mirror)).name != name or klass.is_primitive:
            return None
        if name not in loader.classes:
            if not klass.permanent and not _delegates_to(loader, klass.loader):
                # The name must go on meaning this class, so the class lives as long as the loader.
                self._call(loader, "addClass(Ljava/lang/Class;)V", mirror)
            check_constraints(loader, name, klass)
        return loader.classes.setdefault(name, klass)

    def _find_array(self, name: str, loader: Loader) -> Class | None:
        element = name.lstrip("[")
        if element[:1] == "L" and element[-1] == ";" and element[1] not in "[;":
            klass = self.find(element[1:-1], loader)
        else:
            klass = None if element == "V" else self.primitives.get(element)
        if klass is None or len(name) - len(element) > _MAX_DIMENSIONS:
            return None
        for _ in range(len(name) - len(element)):
            klass = self.array_of(klass)
        return klass

    def array_of(self, component: Class) -> Class:
        if component.array_class:
            return component.array_class
        pinned = Handle(component.mirror.reference)
        root = self.boot.classes["java/lang/Object"]
        # The highest first, so that each finds the arrays above it already made.
        above = sorted(component.supertypes, key=lambda each: len(each.supertypes))[:-1]
        supertypes = [self.load(name, self.boot) for name in ("java/lang/Cloneable", "java/io/Serializable")]
        supertypes += reversed([self.array_of(each) for each in above])  # The lowest brings most of the rest with it.
        # Of the arrays above this one, the deepest that has a place in the display, if this one can have one too.
        lineage = [each for each in supertypes if each.component and not each.element.is_interface]
        parent = max(lineage, key=lambda each: len(each.supertypes), default=root)
        klass = self._creator.array_class(component, root, supertypes, parent)
        mirror = self._mirror_or_undo(klass)
        component.array_class, component.record.array_class = klass, klass.address
        component.depend_on(klass)
        component.loader.defined[klass] = None
        del pinned, mirror
        return klass

    def define(
        self, data: bytes, loader: Loader, name: str | None, source: str | None, hidden: Hidden | None = None
    ) -> Class:
        """The caller must take hold of the mirror of a weak hidden class before it allocates."""
        area = self._method_area
        clock_offset = area.loading_seconds - perf_counter()  # So the supertypes' time is not counted twice.
        file = self._parse(data, loader, name, hidden)
        if not loader.trusted and self._main_source is None:
            self._main_source = source or ""
        java_name, supertypes = file.name.replace("/", "."), self._load_supertypes(file, loader)
        pinned = [Handle(each.mirror.reference) for each in supertypes if not each.permanent]
        if not hidden and file.name in loader.classes:
            raise Throw(
                "LinkageError",
                f"loader {describe_loader(loader)} attempted duplicate class definition for {java_name}.",
            )
        if not hidden:
            check_constraints(loader, file.name, None)
        unloads_alone = bool(hidden and not hidden.strong and self._settings.class_unloading)
        account = area.open_account(for_one_class=True) if unloads_alone else area.account_of(loader)
        is_shared = loader is self.boot and not hidden and file.name in self._shared_classes
        size = None if is_shared else footprint(file, supertypes)
        if size:
            area.make_room(account.growth(size), f"class {java_name}", for_library=loader.trusted)
        superclass = supertypes.pop(0) if file.super_name else None
        klass = self._creator.instance_class(
            file, loader, superclass, supertypes, loader.permanent and not unloads_alone
        )
        klass.source = source
        if size:
            area.charge(klass, account, size)
        if hidden:
            self._hide(klass, hidden)
        else:
            klass.is_application = not loader.trusted and self._is_application(file, source)
        try:
            check_supertypes(klass)
        except JavaError:
            self._method_area.free(klass)
            raise
        mirror = self._mirror_or_undo(klass)
        for supertype in pinned:
            klass.keep(supertype)
        loader.defined[klass] = None
        if not hidden:
            loader.classes[klass.name] = klass
        if loader is not self.boot and (not hidden or hidden.strong):
            self._call(loader, "addClass(Ljava/lang/Class;)V", mirror)
        area.loaded_count += 1
        area.loading_seconds = max(area.loading_seconds, clock_offset + perf_counter())
        for listener in area.listeners:
            listener.loaded(klass)
        return klass

    def _parse(self, data: bytes, loader: Loader, name: str | None, hidden: Hidden | None) -> ClassFile:
        try:
            file = parse(data) if loader is self.boot else self._settings.read_untrusted(data, name)
        except ClassFileError as error:
            raise Throw(error.java_class, error.message) from None
        if name not in (None, file.name) and not hidden:
            raise Throw("NoClassDefFoundError", f"{name} (wrong name: {file.name})")
        if file.name.startswith("java/") and not loader.trusted:
            raise Throw(
                "SecurityException", f"Prohibited package name: {file.name.rpartition('/')[0].replace('/', '.')}"
            )
        return file

    def _load_supertypes(self, file: ClassFile, loader: Loader) -> list[Class]:
        key = running.home, loader, file.name
        if key in self._in_progress:
            raise Throw("ClassCircularityError", file.name)
        self._in_progress.add(key)
        try:
            names = [file.super_name, *file.interface_names] if file.super_name else []
            return [self.load(name, loader) for name in names]
        finally:
            self._in_progress.remove(key)

    def _hide(self, klass: Class, hidden: Hidden) -> None:
        self._hidden_made += 1
        klass.name = f"{hidden.name or klass.name}+{self._hidden_made:#018x}"
        klass.descriptor = f"L{klass.name};"
        klass.is_hidden = True
        klass.record.flags |= layout.CLASS_HIDDEN
        klass.nest_host = hidden.nest_host or klass
        klass.depend_on(klass.nest_host)

    def _is_application(self, file: ClassFile, source: str | None) -> bool:
        """Jars and modules other than the main class's are libraries, and generated classes have no source."""
        in_library = source is not None and (source.startswith("jrt:") or source.rstrip("!/").endswith(".jar"))
        return (file.source_file or "<")[0] != "<" and (not in_library or source == self._main_source)

    def _mirror_or_undo(self, klass: Class) -> Handle | None:
        try:
            return self._creator.create_mirror(klass)
        except JavaError:
            self._method_area.free(klass)
            raise

    @cached_property
    def _shared_classes(self) -> frozenset[str]:
        return self._settings.shared_classes()

    def _call(self, loader: Loader, signature: str, argument: Handle | None) -> Handle | None:
        java_object = loader.object
        declared = find_method(self.load("java/lang/ClassLoader", self.boot), signature)
        assert java_object is not None and declared is not None
        return self._calls.call(select(java_object.klass, declared), java_object, argument)


def _delegates_to(loader: Loader, ancestor: Loader) -> bool:
    java_object = loader.object
    while java_object and java_object["<loader>"] != ancestor.number:
        java_object = java_object["parent"]
    return java_object is not None
