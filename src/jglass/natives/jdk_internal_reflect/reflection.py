"""Reflective calls, and the questions that access checks ask."""

from dataclasses import dataclass
from typing import Any

from jglass.areas.classes import Class, Method, class_of_mirror
from jglass.areas.handles import Handle
from jglass.areas.throwing import JavaError, Throw
from jglass.classfile.descriptors import kinds
from jglass.classfile.flags import ACC_ABSTRACT
from jglass.engine.executor import Executor
from jglass.loading.java import Java
from jglass.loading.members import select
from jglass.loading.resolution import Resolver
from jglass.natives.conversions import assignable
from jglass.natives.reflected import method_of
from jglass.natives.registry import native

_PACKAGE = "jdk/internal/reflect"
_INVOKE = "invoke0(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;"
_NEW_INSTANCE = "newInstance0(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;"


@dataclass(frozen=True)
class ReflectionNatives:
    java: Java
    executor: Executor
    resolver: Resolver

    @native(f"{_PACKAGE}/Reflection", "getCallerClass()Ljava/lang/Class;")
    def no_caller_class(self) -> None:
        """The intrinsic finds the caller if there is one. A thread that native code has attached may have none."""

    @native(f"{_PACKAGE}/Reflection", "areNestMates(Ljava/lang/Class;Ljava/lang/Class;)Z")
    def are_nestmates(self, first: Class, second: Class) -> bool:
        return self.resolver.nest_host(first) is self.resolver.nest_host(second)

    @native(f"{_PACKAGE}/NativeMethodAccessorImpl", _INVOKE)
    @native(f"{_PACKAGE}/DirectMethodHandleAccessor$NativeAccessor", _INVOKE)
    def invoke(self, reflected: Handle, receiver: Handle | None, arguments: Handle | None) -> Handle | None:
        method = method_of(reflected)
        self.java.klass(method.klass)
        if not method.is_static:
            if receiver is None:
                raise Throw("NullPointerException")
            assignable(receiver, method.klass, "object is not an instance of declaring class")
        result = self._call(method, None if method.is_static else receiver, _unpack(reflected, arguments))
        return self.java.box(result, kinds(method.descriptor)[1])

    @native(f"{_PACKAGE}/NativeConstructorAccessorImpl", _NEW_INSTANCE)
    @native(f"{_PACKAGE}/DirectConstructorHandleAccessor$NativeAccessor", _NEW_INSTANCE)
    def new_instance(self, reflected: Handle, arguments: Handle | None) -> Handle:
        constructor = method_of(reflected)
        if constructor.klass.access & ACC_ABSTRACT:
            raise Throw("InstantiationException", constructor.klass.java_name)
        instance = self.java.allocate(constructor.klass)
        self._call(constructor, instance, _unpack(reflected, arguments))
        return instance

    def _call(self, method: Method, receiver: Handle | None, values: list[Any]) -> Any:
        try:
            if receiver is None:
                return self.executor.call(method, *values)
            return self.executor.call(select(receiver.klass, method), receiver, *values)
        except JavaError as error:
            raise Throw("java/lang/reflect/InvocationTargetException", cause=error) from None


def _unpack(reflected: Handle, arguments: Handle | None) -> list[Any]:
    types, values = reflected["parameterTypes"].to_list(), arguments.to_list() if arguments else []
    if len(types) != len(values):
        raise Throw("IllegalArgumentException", "wrong number of arguments")
    return [assignable(value, class_of_mirror(mirror)) for value, mirror in zip(values, types, strict=True)]
