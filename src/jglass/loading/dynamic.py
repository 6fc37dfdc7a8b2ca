"""Constants and call sites that the library's `java.lang.invoke` resolves for the VM (JVMS 5.4.3.5 and 5.4.3.6)."""

from functools import cached_property
from typing import Any, NamedTuple

from jglass.areas.classes import Class, Method, methods_by_address
from jglass.areas.handles import Handle
from jglass.areas.string_pool import StringPool
from jglass.classfile import pool as constants
from jglass.classfile.descriptors import parse_method
from jglass.loading.java import Java
from jglass.loading.loaders import ClassLoaders
from jglass.loading.resolution import Resolver, resolved_once

_NATIVES = "java/lang/invoke/MethodHandleNatives"
_NUMBER_KINDS = {
    constants.CONSTANT_INTEGER: "I",
    constants.CONSTANT_FLOAT: "F",
    constants.CONSTANT_LONG: "J",
    constants.CONSTANT_DOUBLE: "D",
}
_OBJECTS = "[Ljava/lang/Object;"


class Linkage(NamedTuple):
    """A call becomes one of `adapter`, with the object in the root `appendix` as a last argument."""

    adapter: Method
    appendix: Handle


def call_site_key(method_index: int, bci: int) -> int:
    """Where `Class.resolved` keeps the linkage of an `invokedynamic` instruction."""
    return -(method_index << 16 | bci) - 1


class DynamicResolver:
    def __init__(self, java: Java, loaders: ClassLoaders, resolver: Resolver, pool: StringPool) -> None:
        self._java, self._loaders, self._resolver, self._pool = java, loaders, resolver, pool

    def constant(self, klass: Class, index: int) -> Handle:
        """The root that holds a loadable constant. A number is boxed, and a dynamic constant may be null."""
        if klass.file.pool.tag(index) == constants.CONSTANT_CLASS:
            return self._resolver.class_at(klass, index).mirror
        return resolved_once(klass, index, lambda: klass.keep(self._make_constant(klass, index)))

    def _make_constant(self, klass: Class, index: int) -> Handle | None:
        pool = klass.file.pool
        tag = pool.tag(index)
        if tag == constants.CONSTANT_STRING:
            return self._pool.literal(pool.string(index))
        if tag in _NUMBER_KINDS:
            return self._java.box(pool.number(index), _NUMBER_KINDS[tag])
        if tag == constants.CONSTANT_METHOD_TYPE:
            return self.method_type(klass, pool.method_type(index))
        if tag == constants.CONSTANT_METHOD_HANDLE:
            kind, member = pool.method_handle(index)
            owner_index, name, descriptor = pool.member(member)
            owner = self._resolver.class_at(klass, owner_index)
            member_type = self._type(klass, descriptor)
            return self._upcall("linkMethodHandleConstant", klass, kind, owner, self._pool.literal(name), member_type)
        return self._bootstrap("linkDynamicConstant", klass, index)

    def method_type(self, klass: Class, descriptor: str) -> Handle:
        parameters, result = parse_method(descriptor)
        types = [self._type(klass, each) for each in (result, *parameters)]
        return self._upcall("findMethodHandleType", types[0], types[1:])

    def _type(self, klass: Class, descriptor: str) -> Handle:
        if descriptor[0] == "(":
            return self.method_type(klass, descriptor)
        name = descriptor[1:-1] if descriptor[0] == "L" else descriptor
        return (self._loaders.primitives.get(descriptor) or self._resolver.class_named(klass, name)).mirror

    def call_site(self, method: Method, bci: int, index: int) -> Linkage:
        """Each `invokedynamic` instruction is a call site of its own."""
        klass = method.klass

        def link() -> Linkage:
            appendix = self._java.value([None], _OBJECTS)
            return self._linkage(klass, self._bootstrap("linkCallSite", klass, index, appendix), appendix)

        return resolved_once(klass, call_site_key(method.index, bci), link)

    def polymorphic_call(self, klass: Class, index: int, method: Method) -> Linkage:
        def link() -> Linkage:
            call_type = self.method_type(klass, klass.file.pool.member(index)[2])
            appendix, name = self._java.value([None], _OBJECTS), self._pool.literal(method.name)
            adapter = self._upcall(
                "linkMethod", klass, constants.REF_INVOKE_VIRTUAL, method.klass, name, call_type, appendix
            )
            return self._linkage(klass, adapter, appendix)

        return resolved_once(klass, 1 << 16 | index, link)

    def _linkage(self, klass: Class, member: Handle, appendix: Handle) -> Linkage:
        adapter = methods_by_address[member["<target>"]]
        klass.depend_on(adapter.klass)
        return Linkage(adapter, klass.keep(appendix[0]))

    def _bootstrap(self, upcall: str, klass: Class, index: int, *rest: Handle) -> Any:
        bootstrap_index, name, descriptor = klass.file.pool.dynamic(index)
        handle_index, argument_indexes = klass.file.bootstrap_methods[bootstrap_index]
        bootstrap, member_type = self.constant(klass, handle_index), self._type(klass, descriptor)
        arguments = [self.constant(klass, each) for each in argument_indexes]
        packed = self._java.value(arguments, _OBJECTS) if arguments else None
        # JDK 17 also takes the constant's index.
        index_if_wanted = [index] if self._upcalls[upcall].startswith(f"{upcall}(Ljava/lang/Object;I") else []
        return self._upcall(
            upcall, klass, *index_if_wanted, bootstrap, self._pool.literal(name), member_type, packed, *rest
        )

    def _upcall(self, name: str, *arguments: Any) -> Any:
        return self._java.call_static(_NATIVES, self._upcalls[name], *arguments)

    @cached_property
    def _upcalls(self) -> dict[str, str]:
        return {info.name: info.name + info.descriptor for info in self._java.klass(_NATIVES).file.methods}
