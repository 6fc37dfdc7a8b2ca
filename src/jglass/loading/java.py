"""The library as Python calls it: by name, with Python's strings, bytes, lists and classes converted."""

from typing import Any

from jglass.areas.classes import Class, Method
from jglass.areas.handles import Handle
from jglass.areas.layout import SHAPE_MIRROR
from jglass.areas.objects import Objects
from jglass.areas.protocols import JavaCalls
from jglass.areas.throwing import Throw
from jglass.classfile.descriptors import parse_method
from jglass.classfile.flags import ACC_ABSTRACT
from jglass.loading.initialization import Initializer
from jglass.loading.loaders import ClassLoaders
from jglass.loading.members import find_method, select

BOXES = {
    "Z": "java/lang/Boolean",
    "B": "java/lang/Byte",
    "C": "java/lang/Character",
    "S": "java/lang/Short",
    "I": "java/lang/Integer",
    "J": "java/lang/Long",
    "F": "java/lang/Float",
    "D": "java/lang/Double",
}
BOXED_KINDS = {name: kind for kind, name in BOXES.items()}


class Java:
    """A class is a `Class`, or the name of one of the boot loader's. A signature is a name and a descriptor."""

    def __init__(self, loaders: ClassLoaders, initializer: Initializer, objects: Objects, calls: JavaCalls) -> None:
        self._loaders, self._initializer, self._objects, self._calls = loaders, initializer, objects, calls

    def klass(self, name: str | Class) -> Class:
        """Loaded and initialised."""
        klass = self._loaders.load(name, self._loaders.boot) if isinstance(name, str) else name
        self._initializer.initialize(klass)
        return klass

    def allocate(self, name: str | Class, site: int | None = None) -> Handle:
        """An instance whose constructor has not run."""
        klass = self.klass(name)
        instance = self._objects.instance(klass, site)
        if klass.has_finalizer:
            self.call_static("java/lang/ref/Finalizer", "register(Ljava/lang/Object;)V", instance)
        return instance

    def allocate_checked(self, klass: Class) -> Handle:
        """For a class that the program has chosen."""
        if klass.access & ACC_ABSTRACT:
            raise Throw("InstantiationException", klass.java_name)
        if klass.record.shape == SHAPE_MIRROR:
            raise Throw("IllegalAccessException", klass.java_name)
        return self.allocate(klass)

    def new(self, name: str | Class, descriptor: str = "()V", *arguments: Any) -> Handle:
        instance = self.allocate(name)
        self._call(self.method(instance.klass, f"<init>{descriptor}"), instance, arguments)
        return instance

    def call_static(self, name: str | Class, signature: str, *arguments: Any) -> Any:
        return self._call(self.method(self.klass(name), signature), None, arguments)

    def call(self, receiver: Handle, signature: str, *arguments: Any, declared_in: str | None = None) -> Any:
        """A virtual call. A private method needs the class that it is `declared_in`."""
        owner = receiver.klass if declared_in is None else self.klass(declared_in)
        return self._call(select(receiver.klass, self.method(owner, signature)), receiver, arguments)

    def method(self, klass: Class, signature: str) -> Method:
        method = find_method(klass, signature)
        if method is None:
            raise Throw("NoSuchMethodError", f"{klass.java_name}.{signature}")
        return method

    def _call(self, method: Method, receiver: Handle | None, arguments: tuple[Any, ...]) -> Any:
        values = list(map(self.value, arguments, parse_method(method.descriptor)[0]))
        return self._calls.call(method, *values) if receiver is None else self._calls.call(method, receiver, *values)

    def value(self, value: Any, descriptor: str) -> Any:
        """A Python value as a Java one of this type. Numbers, handles and None pass unchanged."""
        if value is None or isinstance(value, Handle | int | float):
            return value
        if isinstance(value, str):
            return self._objects.string(value)
        if isinstance(value, Class):
            return Handle(value.mirror.reference)
        if isinstance(value, bytes | bytearray):
            return self._objects.byte_array(value)
        elements = [self.value(element, descriptor[1:]) for element in value]
        return self._objects.array_of(self._loaders.load(descriptor, self._loaders.boot), elements)

    def direct_buffer(self, address: int, size: int) -> Handle:
        """A `ByteBuffer` over native memory that it does not own."""
        constructor = self.direct_buffer_constructor()
        return self.new(constructor.klass, constructor.descriptor, address, size)

    def direct_buffer_constructor(self) -> Method:
        klass = self.klass("java/nio/DirectByteBuffer")
        return klass.declared_method("<init>(JI)V") or self.method(klass, "<init>(JJ)V")

    def box(self, value: Any, kind: str) -> Handle | None:
        """A value of any of `ZBCSIJFDLV` as an object."""
        if kind not in BOXES:
            return value
        box = self._objects.instance(self.klass(BOXES[kind]))
        box["value"] = value
        return box
