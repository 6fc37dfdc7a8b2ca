"""`reflect.Array`."""

from dataclasses import dataclass
from typing import Any

from jglass.areas.classes import Class
from jglass.areas.handles import Handle
from jglass.areas.objects import Objects
from jglass.areas.recent_answers import Question, RecentAnswers
from jglass.areas.throwing import Throw
from jglass.classfile.descriptors import PRIMITIVE_NAMES
from jglass.engine.traps import new_multi_array
from jglass.loading.java import BOXES, Java
from jglass.loading.loaders import ClassLoaders
from jglass.natives.conversions import assignable, widen
from jglass.natives.registry import native

ARRAY = "java/lang/reflect/Array"


@dataclass(frozen=True)
class ArrayNatives:
    java: Java
    loaders: ClassLoaders
    objects: Objects
    answers: RecentAnswers

    @native(ARRAY, "getLength(Ljava/lang/Object;)I")
    def length(self, array: Handle) -> int:
        _component(array)
        return array.length

    @native(ARRAY, "get(Ljava/lang/Object;I)Ljava/lang/Object;")
    def get(self, array: Handle, index: int) -> Handle | None:
        _component(array, index)
        self._teach_intrinsics(array.klass)
        return self.java.box(array[index], array.klass.element_kind)

    @native(ARRAY, "set(Ljava/lang/Object;ILjava/lang/Object;)V")
    def set(self, array: Handle, index: int, value: Handle | None) -> None:
        array[index] = assignable(value, _component(array, index), "array element type mismatch")
        self._teach_intrinsics(array.klass)

    def _teach_intrinsics(self, klass: Class) -> None:
        if box := BOXES.get(klass.element_kind):
            self.answers.remember(Question.BOX_CLASS, klass.address, 0, self.java.klass(box).mirror)

    @native(ARRAY, "newArray(Ljava/lang/Class;I)Ljava/lang/Object;")
    def new_array(self, component: Class, length: int) -> Handle:
        return self._new(component, [length])

    @native(ARRAY, "multiNewArray(Ljava/lang/Class;[I)Ljava/lang/Object;")
    def new_multi_array(self, component: Class, lengths: Handle) -> Handle:
        return self._new(component, lengths.to_list())

    def _new(self, klass: Class, lengths: list[int]) -> Handle:
        if klass.descriptor == "V" or not 0 < len(lengths) <= 255 - klass.name.count("["):
            raise Throw("IllegalArgumentException", None if lengths else "Empty dimensions array.")
        for _ in lengths:
            klass = self.loaders.array_of(klass)
        return new_multi_array(self.objects, klass, lengths)

    def _typed_accessors(kind: str) -> None:  # type: ignore[misc]
        name = PRIMITIVE_NAMES[kind].title()

        @native(ARRAY, f"get{name}(Ljava/lang/Object;I){kind}")
        def get(self: "ArrayNatives", array: Handle, index: int) -> Any:
            component = _component(array, index)
            return widen(array[index], component.descriptor, kind)

        @native(ARRAY, f"set{name}(Ljava/lang/Object;I{kind})V")
        def put(self: "ArrayNatives", array: Handle, index: int, value: float) -> None:
            array[index] = widen(value, kind, _component(array, index).descriptor)

    for _kind in "ZBCSIJFD":
        _typed_accessors(_kind)


def _component(array: Handle, index: int | None = None) -> Class:
    component = array.klass.component
    if component is None:
        raise Throw("IllegalArgumentException", "Argument is not an array")
    if index is not None and not 0 <= index < array.length:
        raise Throw("ArrayIndexOutOfBoundsException")
    return component
