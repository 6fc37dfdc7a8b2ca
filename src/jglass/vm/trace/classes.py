"""Reads the program's part of the method area: its classes, their static fields and their runtime constant pools."""

from collections.abc import Callable, Sequence
from typing import Any

from jglass.areas.classes import Class, Field, Method
from jglass.areas.handles import Handle, hold
from jglass.areas.throwing import Throw
from jglass.classfile.disassembly import describe_constant, disassemble
from jglass.loading.dynamic import Linkage, call_site_key
from jglass.vm.trace.model import Constant, LoadedClass
from jglass.vm.trace.objects import ObjectReader

_MOST_CLASSES = 12
_MOST_STATICS = 16


class ClassReader:
    """It hears of the classes that are loaded and unloaded."""

    def __init__(self, objects: ObjectReader, is_traced: Callable[[Class], bool]) -> None:
        self._objects, self._is_traced = objects, is_traced
        self._classes: dict[Class, None] = {}
        self._references: dict[Class, dict[int, tuple[Constant, list[int]]]] = {}

    def loaded(self, klass: Class) -> None:
        if not klass.loader.trusted and self._is_traced(klass):
            self._classes[klass] = None

    def unloaded(self, classes: Sequence[Class]) -> None:
        for klass in classes:
            self._classes.pop(klass, None)

    def classes(self, current: Class | None) -> list[LoadedClass]:
        """The program's first classes and the current one, and then the library's that they have resolved."""
        own = dict.fromkeys([*list(self._classes)[:_MOST_CLASSES], *([current] if current else [])])
        named = {entry: None for klass in own for entry in klass.resolved.values() if isinstance(entry, Class)}
        return [
            *map(self._read, own),
            *(
                LoadedClass(other.source_name, other.address, False, other.is_initialized, (), ())
                for other in named
                if other not in own
            ),
        ]

    def _read(self, klass: Class) -> LoadedClass:
        fields = [field for field in klass.fields if field.is_static and field.info][:_MOST_STATICS]
        statics = [self._objects.field(field, klass.mirror.address) for field in fields if klass.mirror.reference]
        if klass not in self._references:
            self._references[klass] = _references_in(klass)
        constants = []
        for constant, keys in self._references[klass].values():
            results = [klass.resolved[key] for key in keys if key in klass.resolved]
            constants.append(self._resolved(constant, results[0]) if results else constant)
        return LoadedClass(
            klass.source_name, klass.address, True, klass.is_initialized, tuple(statics), tuple(constants)
        )

    def _resolved(self, constant: Constant, result: Any) -> Constant:
        match result:
            case Class() | Method():
                return constant._replace(direct=f"{result.address:#x}")
            case Linkage():
                return constant._replace(direct=f"{result.adapter.address:#x}")
            case Field():
                return constant._replace(direct=f"+{result.offset}")
            case Handle():
                slot = self._objects.slot("", "Lreference;", hold(result.reference))
                return constant._replace(direct=slot.text, target=slot.target)
        assert isinstance(result, Throw)
        return constant._replace(direct=result.name.rpartition("/")[2])


def _references_in(klass: Class) -> dict[int, tuple[Constant, list[int]]]:
    """The symbolic references that its code uses, each with the keys under which `Class.resolved` may have it."""
    references: dict[int, tuple[Constant, list[int]]] = {}
    for position, method in enumerate(klass.file.methods):
        for instruction in disassemble(method.code) if method.code else ():
            if index := instruction.constant:
                kind, symbolic = describe_constant(klass.file.pool, index)
                if kind != "Number":
                    _, keys = references.setdefault(index, (Constant(index, kind, symbolic, "", 0), [index]))
                    if kind == "InvokeDynamic":
                        keys.append(call_site_key(position, instruction.bci))
    return dict(sorted(references.items()))
