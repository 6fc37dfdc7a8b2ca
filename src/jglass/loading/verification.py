"""Runs the verifier on a class, answering its questions through the class's defining loader."""

from jglass.areas.classes import Class
from jglass.classfile.flags import ACC_PROTECTED
from jglass.loading.loaders import ClassLoaders
from jglass.loading.members import find_field, find_method, same_package
from jglass.loading.verifier import verify


class _LoadedHierarchy:
    def __init__(self, loaders: ClassLoaders, klass: Class) -> None:
        self._loaders, self._klass = loaders, klass

    def _load(self, name: str) -> Class:
        return self._klass if name == self._klass.file.name else self._loaders.load(name, self._klass.loader)

    def superclass_names(self, name: str) -> list[str]:
        return [parent.name for parent in self._load(name).superclasses()][1:]

    def is_interface(self, name: str) -> bool:
        return self._load(name).is_interface

    def is_subclass(self, name: str, ancestor: str) -> bool:
        return self._load(ancestor) in self._load(name).superclasses()

    def is_protected_elsewhere(self, class_name: str, name: str, descriptor: str) -> bool:
        owner = self._load(class_name)
        member = find_method(owner, name + descriptor) if descriptor[0] == "(" else find_field(owner, name, descriptor)
        return bool(member and member.access & ACC_PROTECTED and not same_package(member.klass, self._klass))


def verify_class(loaders: ClassLoaders, klass: Class) -> None:
    verify(klass.file, _LoadedHierarchy(loaders, klass))
