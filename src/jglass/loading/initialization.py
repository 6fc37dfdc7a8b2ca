"""Linking and initialisation of classes (JVMS 5.4 and 5.5)."""

from collections.abc import Callable

from jglass.areas.classes import Class
from jglass.areas.handles import Handle, narrow, write
from jglass.areas.layout import CLASS_INITIALIZED
from jglass.areas.objects import text_of
from jglass.areas.protocols import JavaCalls, Parking
from jglass.areas.state import running
from jglass.areas.string_pool import StringPool
from jglass.areas.throwing import JavaError, Throw, Thrown
from jglass.classfile.errors import ClassFileError
from jglass.classfile.flags import ACC_ABSTRACT, ACC_STATIC
from jglass.codegen.memory import u32
from jglass.loading.hierarchy import constrain_overrides

_BITS_OF = {"F": "I", "D": "J"}


class Initializer:
    def __init__(self, calls: JavaCalls, parking: Parking, pool: StringPool, verify: Callable[[Class], None]) -> None:
        self._calls, self._parking, self._pool, self._verify = calls, parking, pool, verify

    def link(self, klass: Class) -> None:
        if klass.is_linked:
            return
        for supertype in (klass.superclass, *klass.interfaces):
            if supertype:
                self.link(supertype)
        try:
            self._verify(klass)
        except ClassFileError as error:
            raise Throw(error.java_class, error.message) from None
        if klass.loader.number:
            constrain_overrides(klass)
        klass.is_linked = True

    def initialize(self, klass: Class) -> None:
        """Returns once the class is initialised, or at once if this thread is initialising it."""
        if klass.is_initialized:
            return
        self.link(klass)
        record = klass.record
        while record.initializer not in (0, CLASS_INITIALIZED, running.home):
            self._parking.wait_for(klass)
        if record.initializer:
            return
        if klass.failure:
            cause = Throw("ExceptionInInitializerError", klass.failure)
            raise Throw("NoClassDefFoundError", f"Could not initialize class {klass.java_name}", cause)
        record.initializer = running.home
        try:
            self._set_constants(klass)
            if not klass.is_interface and klass.superclass:
                self.initialize(klass.superclass)
                self._initialize_interfaces_of(klass, set())
            self._run_initializer(klass)
        except (JavaError, RecursionError) as error:
            klass.failure = klass.failure or _summary(error)
            record.initializer = 0
            raise
        else:
            klass.is_initialized = True
            record.initializer = CLASS_INITIALIZED
        finally:
            self._parking.wake(klass)

    def _initialize_interfaces_of(self, klass: Class, seen: set[Class]) -> None:
        """Only those with a default method, each after the ones it extends."""
        for interface in klass.interfaces:
            if interface not in seen:
                seen.add(interface)
                self._initialize_interfaces_of(interface, seen)
                if any(not method.access & (ACC_ABSTRACT | ACC_STATIC) for method in interface.file.methods):
                    self.initialize(interface)

    def _set_constants(self, klass: Class) -> None:
        pool = klass.file.pool
        for field in klass.fields:
            if field.info and (index := field.info.constant_value_index):
                if field.kind == "L":
                    string = self._pool.literal(pool.string(index))
                    write(klass.mirror.address + field.offset, "L", string)
                else:
                    kind = _BITS_OF.get(field.kind, field.kind)
                    write(klass.mirror.address + field.offset, kind, narrow(pool.bits(index), kind))

    def _run_initializer(self, klass: Class) -> None:
        method = klass.declared_method("<clinit>()V")
        try:
            if method:
                self._calls.call(method)
        except Thrown as thrown:
            if any(parent.name == "java/lang/Error" for parent in thrown.throwable.klass.superclasses()):
                raise
            klass.failure = _summary(thrown)
            raise Throw("ExceptionInInitializerError", cause=thrown) from None


def _summary(error: JavaError | RecursionError) -> str:
    if isinstance(error, RecursionError):
        name, message = "java.lang.StackOverflowError", None
    elif isinstance(error, Throw):
        name, message = error.name.replace("/", "."), error.message
    else:
        assert isinstance(error, Thrown)
        detail = error.throwable["detailMessage"]
        name, message = error.throwable.klass.java_name, detail and text_of(detail)
    thread = text_of(Handle(u32[running.thread_object >> 2])["name"]) if running.thread_object else "main"
    return f'Exception {name}{f": {message}" if message else ""} [in thread "{thread}"]'
