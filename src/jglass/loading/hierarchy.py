"""The rules that a class's supertypes must obey before it is defined (JVMS 5.3.5)."""

from jglass.areas.classes import Class
from jglass.areas.throwing import Throw
from jglass.classfile.flags import ACC_FINAL, ACC_PRIVATE, ACC_PUBLIC, ACC_STATIC
from jglass.loading.access import check_class_access
from jglass.loading.constraints import constrained_names
from jglass.loading.members import can_override, constrain_override, same_package


def check_supertypes(klass: Class) -> None:
    parent = klass.superclass
    if parent is None or not klass.loader.number:
        return
    name = klass.java_name
    if parent.is_interface:
        raise _incompatible(f"class {name} has interface {parent.java_name} as super class")
    if parent.access & ACC_FINAL:
        raise _incompatible(f"class {name} cannot inherit from final class {parent.java_name}")
    for interface in klass.interfaces:
        if not interface.is_interface:
            raise _incompatible(f"class {name} can not implement {interface.java_name}, because it is not an interface")
    for supertype in (parent, *klass.interfaces):
        if not _permits(supertype, klass):
            how = "implement sealed interface" if supertype.is_interface else "inherit from sealed class"
            raise _incompatible(f"class {name} cannot {how} {supertype.java_name}")
        check_class_access(klass, supertype)
    _check_no_final_is_overridden(klass, parent)


def _permits(supertype: Class, klass: Class) -> bool:
    permitted = supertype.file.permitted_subclasses if supertype.file.major >= 61 else None
    if permitted is None:
        return True
    visible = bool(klass.access & ACC_PUBLIC) or same_package(klass, supertype)
    return klass.name in permitted and klass.module is supertype.module and visible


def _check_no_final_is_overridden(klass: Class, parent: Class) -> None:
    for owner in parent.superclasses():
        for index, info in enumerate(owner.file.methods):
            if info.access & (ACC_FINAL | ACC_PRIVATE | ACC_STATIC) == ACC_FINAL:
                method = klass.declared_method(info.name + info.descriptor)
                if method and can_override(method, owner.method_at(index)):
                    final = f"{owner.java_name}.{info.name}{info.descriptor}"
                    raise _incompatible(f"class {klass.java_name} overrides final method {final}")


def constrain_overrides(klass: Class) -> None:
    """At linking (JVMS 5.4.2). Selection sees to an inherited method that implements another supertype's."""
    foreign = [each for each in klass.supertypes if each.loader is not klass.loader and each.superclass]
    for index, info in enumerate(klass.file.methods if foreign else ()):
        if info.name[0] != "<" and constrained_names(info.descriptor):
            for owner in foreign:
                inherited = owner.declared_method(info.name + info.descriptor)
                overridable = inherited and not inherited.access & (ACC_PRIVATE | ACC_STATIC)
                if inherited and overridable and can_override(klass.method_at(index), inherited):
                    constrain_override(klass.method_at(index), inherited)


def _incompatible(message: str) -> Throw:
    return Throw("IncompatibleClassChangeError", message)
