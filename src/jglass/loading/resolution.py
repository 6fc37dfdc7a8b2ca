"""Resolution (JVMS 5.4.3): from a symbolic reference in the runtime constant pool to a direct one."""

import copy
from collections.abc import Callable
from typing import Any, TypeVar

from jglass.areas.classes import Class, Field, Method
from jglass.areas.layout import METHOD_HIDDEN
from jglass.areas.objects import text_of
from jglass.areas.throwing import AreaFull, JavaError, Throw, Thrown
from jglass.classfile import flags
from jglass.classfile.descriptors import kinds, source_name
from jglass.classfile.pool import CONSTANT_INTERFACE_METHODREF
from jglass.loading.access import check_class_access, may_access_anything
from jglass.loading.constraints import constrain, constrained_names
from jglass.loading.loaders import ClassLoaders
from jglass.loading.members import find_field, find_method, same_package
from jglass.loading.names import describe_method, describe_places, describe_signature
from jglass.loading.releases import Release

T = TypeVar("T")

LINKERS = frozenset(
    ("invokeBasic", "linkToStatic", "linkToSpecial", "linkToVirtual", "linkToInterface", "linkToNative")
)
_POLYMORPHIC_CLASSES = ("java/lang/invoke/MethodHandle", "java/lang/invoke/VarHandle")
_POLYMORPHIC_FLAGS = flags.ACC_NATIVE | flags.ACC_VARARGS


def resolved_once(klass: Class, key: int, resolve: Callable[[], T]) -> T:
    """A reference that failed to link fails in the same way every time. Of two racing threads, the first wins."""
    if key not in klass.resolved:
        try:
            klass.resolved.setdefault(key, resolve())
        except Thrown as thrown:
            failure = thrown.throwable
            if any(parent.name == "java/lang/LinkageError" for parent in failure.klass.superclasses()):
                message = failure["detailMessage"]
                name = next(parent.name for parent in failure.klass.superclasses() if not parent.loader.number)
                klass.resolved.setdefault(key, Throw(name, message and text_of(message)))
            raise
        except Throw as error:
            if not isinstance(error, AreaFull) and not error.name.endswith("StackOverflowError"):
                klass.resolved.setdefault(key, Throw(error.name, error.message))
            raise
    result: Any = klass.resolved[key]
    if isinstance(result, Throw):
        raise Throw(result.name, result.message)
    return result


class Resolver:
    def __init__(self, loaders: ClassLoaders, release: Release) -> None:
        self._loaders, self._release = loaders, release
        self._linkers: dict[str, Method] = {}

    def class_at(self, klass: Class, index: int) -> Class:
        return resolved_once(klass, index, lambda: self.class_named(klass, klass.file.pool.class_name(index)))

    def class_named(self, accessor: Class, name: str) -> Class:
        if name == accessor.file.name:
            return accessor
        target = self._loaders.load(name, accessor.loader)
        if accessor.loader.number:
            check_class_access(accessor, target)
            accessor.depend_on(target)
        return target

    def field_at(self, klass: Class, index: int) -> Field:
        def resolve() -> Field:
            owner_index, name, descriptor = klass.file.pool.member(index)
            owner = self.class_at(klass, owner_index)
            field = self.field_named(owner, name, descriptor)
            self.check_member_access(klass, owner, field)
            constrain_use(klass, field)
            return field

        return resolved_once(klass, index, resolve)

    def field_named(self, owner: Class, name: str, descriptor: str) -> Field:
        field = find_field(owner, name, descriptor)
        if field is None:
            message = self._release.missing_field.format(owner=owner.java_name, type=source_name(descriptor), name=name)
            raise Throw("NoSuchFieldError", message)
        return field

    def method_at(self, klass: Class, index: int) -> Method:
        def resolve() -> Method:
            owner_index, name, descriptor = klass.file.pool.member(index)
            owner = self.class_at(klass, owner_index)
            if owner.is_interface != (klass.file.pool.tag(index) == CONSTANT_INTERFACE_METHODREF):
                found, expected = ("interface", "class") if owner.is_interface else ("class", "interface")
                raise Throw(
                    "IncompatibleClassChangeError", f"Found {found} {owner.java_name}, but {expected} was expected"
                )
            method = self.method_named(owner, name, descriptor)
            self.check_member_access(klass, owner, method)
            constrain_use(klass, method)
            return method

        return resolved_once(klass, index, resolve)

    def method_named(self, owner: Class, name: str, descriptor: str) -> Method:
        method = find_method(owner, name + descriptor)
        if owner.name in _POLYMORPHIC_CLASSES:
            method = self._polymorphic(owner, name, descriptor) or method
        if method is None or (name == "<init>" and method.klass is not owner):
            raise Throw("NoSuchMethodError", f"'{describe_signature(f'{owner.java_name}.{name}', descriptor)}'")
        return method

    def _polymorphic(self, owner: Class, name: str, descriptor: str) -> Method | None:
        """A signature polymorphic method (JVMS 2.9.3). A linker is a method of its own for each shape of call."""
        for index, info in enumerate(owner.file.methods):
            if info.name == name and info.access & _POLYMORPHIC_FLAGS == _POLYMORPHIC_FLAGS:
                if name not in LINKERS:
                    return owner.method_at(index)
                parameters, result = kinds(descriptor)
                erased = f"({parameters}){result}".replace("L", "Ljava/lang/Object;")
                if name + erased not in self._linkers:
                    shaped = copy.copy(info)
                    shaped.descriptor = erased
                    self._linkers[name + erased] = linker = Method(owner, shaped, index)
                    linker.record.flags |= METHOD_HIDDEN
                return self._linkers[name + erased]
        return None

    def check_member_access(self, accessor: Class, owner: Class, member: Field | Method) -> None:
        access, declarer = member.access, member.klass
        if access & flags.ACC_PUBLIC or declarer is accessor or may_access_anything(accessor):
            return
        if access & flags.ACC_PRIVATE:
            allowed = self.nest_host(accessor) is self.nest_host(declarer)
        elif access & flags.ACC_PROTECTED and not same_package(accessor, declarer):
            related = access & flags.ACC_STATIC or owner.is_subtype_of(accessor) or accessor.is_subtype_of(owner)
            is_array_clone = owner.component is not None and member.name == "clone"
            allowed = is_array_clone or bool(accessor.is_subtype_of(declarer) and related)
        else:
            allowed = same_package(accessor, declarer)
        if not allowed:
            what = "private " if access & flags.ACC_PRIVATE else "protected " if access & flags.ACC_PROTECTED else ""
            what += (
                f"method {describe_method(member)}"
                if isinstance(member, Method)
                else f"field {declarer.java_name}.{member.name}"
            )
            places = describe_places(accessor, declarer)
            raise Throw("IllegalAccessError", f"class {accessor.java_name} tried to access {what} {places}")

    def nest_host(self, klass: Class) -> Class:
        """A class whose claim to a nest does not hold is its own host."""
        if klass.nest_host is None:
            name = klass.file.nest_host if klass.has_file and klass.file.major >= 55 else None
            try:
                host = klass if name is None else self.class_named(klass, name)
            except AreaFull:
                raise
            except JavaError:
                host = klass
            belongs = host.has_file and same_package(host, klass) and klass.name in host.file.nest_members
            klass.nest_host = host if belongs else klass
        return klass.nest_host


def constrain_use(accessor: Class, member: Field | Method) -> None:
    if accessor.loader is not member.klass.loader and constrained_names(member.descriptor):
        what = f"method {describe_method(member)}" if isinstance(member, Method) else f'field "{member.name}"'
        constrain(member.descriptor, accessor, member.klass, f"resolving {what}")


def is_polymorphic(method: Method) -> bool:
    return method.klass.name in _POLYMORPHIC_CLASSES and method.access & _POLYMORPHIC_FLAGS == _POLYMORPHIC_FLAGS
