"""`ClassLoader`: defining classes, and asking the VM for those that it has."""

from dataclasses import dataclass

from jglass.areas.classes import Class
from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.codegen.memory import u8
from jglass.loading.initialization import Initializer
from jglass.loading.loaders import ClassLoaders, Hidden
from jglass.loading.resolution import Resolver
from jglass.natives.reflected import Reflected
from jglass.natives.registry import native
from jglass.options import Options

LOADER = "java/lang/ClassLoader"
_NAMED = "Ljava/lang/ClassLoader;Ljava/lang/String;"
_DOMAIN = "Ljava/security/ProtectionDomain;"
_NESTMATE, _HIDDEN, _STRONG = 1, 2, 4


@dataclass(frozen=True)
class ClassLoaderNatives:
    loaders: ClassLoaders
    initializer: Initializer
    resolver: Resolver
    reflected: Reflected
    options: Options

    @native(LOADER, f"defineClass1({_NAMED}[BII{_DOMAIN}Ljava/lang/String;)Ljava/lang/Class;")
    def define_from_array(
        self,
        loader: Handle | None,
        name: str | None,
        array: Handle,
        start: int,
        length: int,
        domain: Handle | None,
        source: str | None,
    ) -> Class:
        return self._define(loader, name, _slice(array, start, length), domain, source)

    @native(LOADER, f"defineClass2({_NAMED}Ljava/nio/ByteBuffer;II{_DOMAIN}Ljava/lang/String;)Ljava/lang/Class;")
    def define_from_buffer(
        self,
        loader: Handle | None,
        name: str | None,
        buffer: Handle,
        start: int,
        length: int,
        domain: Handle | None,
        source: str | None,
    ) -> Class:
        start += buffer["address"]
        return self._define(loader, name, u8[start : start + length].tobytes(), domain, source)

    @native(
        LOADER,
        f"defineClass0(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BII{_DOMAIN}ZILjava/lang/Object;)"
        "Ljava/lang/Class;",
    )
    def define_for_lookup(
        self,
        loader: Handle | None,
        lookup: Class,
        name: str | None,
        array: Handle,
        start: int,
        length: int,
        domain: Handle | None,
        initialize: bool,
        how: int,
        class_data: Handle | None,
    ) -> Handle:
        host = self.resolver.nest_host(lookup) if how & _NESTMATE else None
        hidden = Hidden(host, bool(how & _STRONG), name and name.replace(".", "/")) if how & _HIDDEN else None
        klass = self._define(loader, name, _slice(array, start, length), domain, None, hidden)
        mirror = Handle(klass.mirror.reference)
        mirror["classData"] = class_data
        (self.initializer.initialize if initialize else self.initializer.link)(klass)
        return mirror

    def _define(
        self,
        loader: Handle | None,
        name: str | None,
        data: bytes,
        domain: Handle | None,
        source: str | None,
        hidden: Hidden | None = None,
    ) -> Class:
        klass = self.loaders.define(
            data, self.loaders.loader_of(loader), name and name.replace(".", "/"), source, hidden
        )
        klass.mirror["protectionDomain"] = domain
        return klass

    @native(LOADER, "findBootstrapClass(Ljava/lang/String;)Ljava/lang/Class;")
    def find_bootstrap_class(self, name: str | None) -> Class | None:
        return self.loaders.find(name.replace(".", "/"), self.loaders.boot) if name else None

    @native(LOADER, "findLoadedClass0(Ljava/lang/String;)Ljava/lang/Class;")
    def find_loaded_class(self, this: Handle, name: str | None) -> Class | None:
        return self.loaders.loader_of(this).classes.get(name.replace(".", "/")) if name else None

    @native(LOADER, "retrieveDirectives()Ljava/lang/AssertionStatusDirectives;")
    def assertion_directives(self) -> Handle:
        assertions = self.options.assertions
        return self.reflected.make(
            "java/lang/AssertionStatusDirectives",
            classes=[name for name, _ in assertions.classes],
            classEnabled=[enabled for _, enabled in assertions.classes],
            packages=[name for name, _ in assertions.packages],
            packageEnabled=[enabled for _, enabled in assertions.packages],
            deflt=assertions.user_default,
        )


def _slice(array: Handle, start: int, length: int) -> bytes:
    if start < 0 or length < 0 or start + length > array.length:
        raise Throw(
            "ArrayIndexOutOfBoundsException",
            f"Array region {start}..{start + length} out of bounds for length {array.length}",
        )
    return array.bytes()[start : start + length].tobytes()
