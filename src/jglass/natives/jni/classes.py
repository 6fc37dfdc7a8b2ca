"""The JNI functions of classes and their members."""

from dataclasses import dataclass, field
from struct import iter_unpack
from weakref import WeakKeyDictionary

from jglass.areas.classes import Class, Field, Loader, Method, class_of_mirror, methods_by_address
from jglass.areas.handles import Handle, classes_by_address
from jglass.areas.state import running
from jglass.areas.throwing import Throw
from jglass.classfile import flags
from jglass.classfile.names import is_method_descriptor
from jglass.codegen.memory import u8
from jglass.engine.callers import Callers
from jglass.loading.java import Java
from jglass.loading.loaders import ClassLoaders
from jglass.loading.members import find_field, find_method
from jglass.loading.names import describe_signature
from jglass.natives.jni.bridge import LIBRARIES, Bridge, store_method_id
from jglass.natives.jni.records import MethodIdRecord
from jglass.natives.jni.requests import Pointer, serves, text_at
from jglass.natives.reflected import Reflected, field_of, method_of

_NATIVE_METHOD = "QQQ"
"""A `JNINativeMethod`: its name, its descriptor and its function."""


@dataclass(frozen=True)
class ClassFunctions:
    java: Java
    loaders: ClassLoaders
    callers: Callers
    reflected: Reflected
    bridge: Bridge
    _method_ids: WeakKeyDictionary[Class, dict[int, int]] = field(init=False, default_factory=WeakKeyDictionary)

    @serves("FindClass")
    def find(self, name: str | None) -> Class:
        if name is None:
            raise Throw("NoClassDefFoundError", "No class name given")
        if "." in name:
            raise Throw("NoClassDefFoundError", name)
        bare = name[1:-1] if name.startswith("L") and name.endswith(";") else name
        return self.java.klass(self.loaders.load(bare, self._callers_loader()))

    def _callers_loader(self) -> Loader:
        """The native method's; in `JNI_OnLoad`, that of the class that loads the library; else the system's."""
        frames = self.callers.frames(running.frame, 1)
        if frames and frames[0][0].klass.name != LIBRARIES:
            return frames[0][0].klass.loader
        if frames and (mirror := self.java.call_static(LIBRARIES, "getFromClass()Ljava/lang/Class;")):
            return class_of_mirror(mirror).loader
        system = self.java.call_static("java/lang/ClassLoader", "getSystemClassLoader()Ljava/lang/ClassLoader;")
        return self.loaders.loader_of(system)

    @serves("DefineClass")
    def define(self, name: str | None, loader: Handle | None, data: Pointer, size: int) -> Class:
        return self.loaders.define(u8[data : data + size].tobytes(), self.loaders.loader_of(loader), name, None)

    @serves("GetSuperclass")
    def superclass(self, klass: Class) -> Class | None:
        return None if klass.is_interface else klass.superclass

    @serves("GetModule")
    def module(self, mirror: Handle) -> Handle | None:
        if mirror.klass.name != "java/lang/Class":
            raise Throw("IllegalArgumentException", "Invalid class")
        return mirror["module"]

    @serves("AllocObject")
    def allocate(self, klass: Class) -> Handle:
        return self.java.allocate_checked(klass)

    # Methods.

    @serves("GetMethodID")
    def instance_method(self, klass: Class, name: str | None, descriptor: str) -> int:
        return self._method_id(self._method(klass, name or "<init>", descriptor, is_static=False))

    @serves("GetStaticMethodID")
    def static_method(self, klass: Class, name: str, descriptor: str) -> int:
        return self._method_id(self._method(klass, name, descriptor, is_static=True))

    def _method(self, klass: Class, name: str, descriptor: str, is_static: bool) -> Method:
        self.java.klass(klass)
        signature = name + descriptor
        method = klass.declared_method(signature) if name.startswith("<") else find_method(klass, signature)
        if method is None or method.is_static != is_static:
            raise Throw("NoSuchMethodError", f"{'static ' * is_static}{klass.descriptor}.{signature}")
        return method

    def _method_id(self, method: Method) -> int:
        ids = self._method_ids.setdefault(method.klass, {})
        if method.address not in ids:
            ids[method.address] = store_method_id(method)
        return ids[method.address]

    @serves("FromReflectedMethod")
    def unreflect_method(self, reflected: Handle) -> int:
        method = method_of(reflected)
        self.java.klass(method.klass)
        return self._method_id(method)

    @serves("ToReflectedMethod")
    def reflect_method(self, klass: Class | None, method_id: Pointer) -> Handle:
        method = methods_by_address[MethodIdRecord.from_address(method_id).method]
        return self.reflected.executable(method.klass, method.index)

    @serves("RegisterNatives")
    def register(self, klass: Class, table: Pointer, count: int) -> None:
        for name_at, descriptor_at, function in iter_unpack(_NATIVE_METHOD, u8[table : table + 24 * max(count, 0)]):
            name, descriptor = text_at(name_at), text_at(descriptor_at)
            method = find_method(klass, name + descriptor)
            if method is None or not method.access & flags.ACC_NATIVE:
                problem = "name or signature does not match" if method is None else "is not declared as native"
                raise Throw("NoSuchMethodError", f"Method '{_describe(klass, name, descriptor)}' {problem}")
            self.bridge.register(method, function)

    @serves("UnregisterNatives")
    def unregister(self, klass: Class) -> None:
        for method in klass.methods.values():
            if method.access & flags.ACC_NATIVE:
                self.bridge.register(method, 0)

    # Fields.

    @serves("GetFieldID")
    def instance_field(self, klass: Class, name: str, descriptor: str) -> int:
        self.java.klass(klass)
        for owner in klass.superclasses():
            if (found := owner.declared_field(name, descriptor)) and not found.is_static:
                return _field_id(found)
        raise Throw("NoSuchFieldError", f"{klass.java_name}.{name} {descriptor}")

    @serves("GetStaticFieldID")
    def static_field(self, klass: Class, name: str, descriptor: str) -> int:
        found = find_field(self.java.klass(klass), name, descriptor)
        if found is None or not found.is_static:
            raise Throw("NoSuchFieldError", name)
        return _field_id(found)

    @serves("FromReflectedField")
    def unreflect_field(self, reflected: Handle) -> int:
        found = field_of(reflected)
        self.java.klass(found.klass)
        return _field_id(found)

    @serves("ToReflectedField")
    def reflect_field(self, klass: Class | None, field_id: Pointer, is_static: int) -> Handle:
        fields, wanted = classes_by_address[field_id >> 32].fields, (field_id, bool(is_static & 0xFF))
        return self.reflected.field(next(each for each in fields if (_field_id(each), each.is_static) == wanted))


def _field_id(found: Field) -> int:
    return found.klass.address << 32 | found.offset


def _describe(klass: Class, name: str, descriptor: str) -> str:
    """C's descriptor may be any text."""
    qualified = f"{klass.java_name}.{name}"
    return describe_signature(qualified, descriptor) if is_method_descriptor(descriptor) else qualified + descriptor
