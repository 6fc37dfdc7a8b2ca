"""The format check and the verifier, which need not run twice on the same bytes.

The verifier's result follows from the class file and from what it learnt about other classes. So a
class that has passed before passes again if the same questions get the same answers.
"""

from typing import Any

from jglass.areas.classes import Class
from jglass.classfile.errors import ClassFileError
from jglass.classfile.flags import ACC_PROTECTED
from jglass.classfile.model import ClassFile
from jglass.classfile.parser import parse
from jglass.loading.loaders import ClassLoaders
from jglass.loading.members import find_field, find_method, same_package
from jglass.loading.passed_classes import PassedClasses


class LoadedHierarchy:
    """Answers the verifier through a class's defining loader."""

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


class _Recording:
    def __init__(self, hierarchy: LoadedHierarchy) -> None:
        self._hierarchy = hierarchy
        self.answers: dict[tuple[str, ...], Any] = {}

    def __getattr__(self, question: str) -> Any:
        def ask(*names: str) -> Any:
            answer = self.answers[question, *names] = getattr(self._hierarchy, question)(*names)
            return answer.copy() if isinstance(answer, list) else answer

        return ask


class Verifier:
    """Both checks raise `ClassFileError`."""

    def __init__(self, max_major: int, preview: bool) -> None:
        self._limits = max_major, preview
        self.passed = PassedClasses(f"{max_major}{'-preview' if preview else ''}")

    def read(self, data: bytes, name: str | None) -> ClassFile:
        """Parses a class file that is not trusted, and checks its format."""
        try:
            file = parse(data)
        except ClassFileError:
            from jglass.classfile.format_check import check_version

            check_version(data, name or "<Unknown>", *self._limits)
            raise
        if self.passed.find(file.data) is None:
            from jglass.classfile.format_check import check_format

            check_format(file, *self._limits)
            self.passed.add(file.data, False)
        return file

    def verify(self, loaders: ClassLoaders, klass: Class) -> None:
        hierarchy, known = LoadedHierarchy(loaders, klass), self.passed.find(klass.file.data)
        if isinstance(known, dict) and all(
            getattr(hierarchy, question)(*names) == answer for (question, *names), answer in known.items()
        ):
            return
        from jglass.loading.verifier import verify

        verify(klass.file, recording := _Recording(hierarchy))
        if known is not None:
            self.passed.add(klass.file.data, recording.answers)
