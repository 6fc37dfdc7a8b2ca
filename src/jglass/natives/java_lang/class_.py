"""`Class`. What its record alone can answer is an intrinsic."""

from contextlib import suppress
from dataclasses import dataclass

from jglass.areas.classes import Class
from jglass.areas.handles import Handle, reference_of
from jglass.areas.layout import CLASS_INITIALIZED
from jglass.areas.objects import text_of
from jglass.areas.recent_answers import Question, RecentAnswers
from jglass.areas.state import state
from jglass.areas.string_pool import StringPool
from jglass.areas.throwing import JavaError, Throw
from jglass.classfile.flags import ACC_FINAL, ACC_PUBLIC
from jglass.loading.initialization import Initializer
from jglass.loading.java import Java
from jglass.loading.loaders import ClassLoaders
from jglass.loading.resolution import Resolver
from jglass.natives.reflected import Reflected, attribute_of
from jglass.natives.registry import native
from jglass.options import Options

CLASS = "java/lang/Class"


@dataclass(frozen=True)
class ClassNatives:
    java: Java
    loaders: ClassLoaders
    initializer: Initializer
    resolver: Resolver
    reflected: Reflected
    pool: StringPool
    options: Options
    answers: RecentAnswers

    @native(CLASS, "forName0(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;")
    def for_name(self, string: Handle, initialize: bool, loader: Handle | None) -> Handle:
        name, name_hash = text_of(string), state.class_name_hash
        internal = name.replace(".", "/")
        well_formed = "/" not in name and all(internal.split("/")) and (name[0] == "[" or not {";", "["} & set(name))
        klass = self.loaders.find(internal, self.loaders.loader_of(loader)) if well_formed else None
        if klass is None:
            raise Throw("ClassNotFoundException", internal)
        mirror = Handle(klass.mirror.reference)
        if initialize:
            self.initializer.initialize(klass)
        if klass.record.initializer == CLASS_INITIALIZED:
            self.answers.remember(Question.NAME_ASKED_FOR, name_hash, reference_of(loader), string)
            self.answers.remember(Question.CLASS_FOR_NAME, name_hash, reference_of(loader), mirror)
        return mirror

    @native(CLASS, "getPrimitiveClass(Ljava/lang/String;)Ljava/lang/Class;")
    def primitive_class(self, name: str) -> Class:
        return next(klass for klass in self.loaders.primitives.values() if klass.name == name)

    @native(CLASS, "initClassName()Ljava/lang/String;")
    def init_name(self, this: Class) -> Handle:
        name = this.mirror["name"] = self.pool.literal(this.java_name)
        return name

    @native(CLASS, "desiredAssertionStatus0(Ljava/lang/Class;)Z")
    def desired_assertion_status(self, klass: Class) -> bool:
        return self.options.assertions.enabled_for(klass.name, system=not klass.loader.number)

    @native(CLASS, "getInterfaces0()[Ljava/lang/Class;")
    def interfaces(self, this: Class) -> list[Class]:
        return this.interfaces

    @native(CLASS, "getSigners()[Ljava/lang/Object;")
    def signers(self, this: Handle) -> Handle | None:
        signers = this["signers"]
        return signers and self.java.call(signers, "clone()Ljava/lang/Object;")

    @native(CLASS, "setSigners([Ljava/lang/Object;)V")
    def set_signers(self, this: Class, signers: Handle | None) -> None:
        if this.has_file:
            this.mirror["signers"] = signers

    @native(CLASS, "getProtectionDomain0()Ljava/security/ProtectionDomain;")
    def protection_domain(self, klass: Class) -> Handle | None:
        return klass.element.mirror["protectionDomain"]

    @native(CLASS, "getEnclosingMethod0()[Ljava/lang/Object;")
    def enclosing_method(self, this: Class) -> list[object] | None:
        enclosing = this.file.enclosing_method if this.has_file else None
        return enclosing and [self._named(this, enclosing[0]), *enclosing[1:]]

    @native(CLASS, "getDeclaringClass0()Ljava/lang/Class;")
    def declaring_class(self, this: Class) -> Class | None:
        row = _inner_class_row(this)
        if row is None or row[1] is None:
            return None
        outer = self._named(this, row[1])
        if not any(inner == this.name for inner, *_ in outer.file.inner_classes):
            problem = f"{outer.java_name} and {this.java_name} disagree on InnerClasses attribute"
            raise Throw("IncompatibleClassChangeError", problem)
        return outer

    @native(CLASS, "getSimpleBinaryName0()Ljava/lang/String;")
    def simple_binary_name(self, this: Class) -> Handle | None:
        row = _inner_class_row(this)
        return self.pool.literal(row[2]) if row and row[2] is not None else None

    @native(CLASS, "getDeclaredClasses0()[Ljava/lang/Class;")
    def declared_classes(self, this: Class) -> list[Class]:
        rows = this.file.inner_classes if this.has_file else ()
        return [self._named(this, inner) for inner, outer, _, _ in rows if outer == this.name]

    @native(CLASS, "getGenericSignature0()Ljava/lang/String;")
    def generic_signature(self, this: Class) -> str | None:
        return this.file.signature if this.has_file else None

    @native(CLASS, "getRawAnnotations()[B")
    def annotations(self, this: Class) -> bytes | None:
        return attribute_of(this, "RuntimeVisibleAnnotations")

    @native(CLASS, "getRawTypeAnnotations()[B")
    def type_annotations(self, this: Class) -> bytes | None:
        return attribute_of(this, "RuntimeVisibleTypeAnnotations")

    @native(CLASS, "getConstantPool()Ljdk/internal/reflect/ConstantPool;")
    def constant_pool(self, this: Class) -> Handle | None:
        return self.reflected.make("jdk/internal/reflect/ConstantPool", constantPoolOop=this) if this.has_file else None

    @native(CLASS, "getDeclaredFields0(Z)[Ljava/lang/reflect/Field;")
    def declared_fields(self, this: Class, public_only: bool) -> list[Handle]:
        self.initializer.link(this)
        return [self.reflected.field(field) for field in this.fields if field.access & ACC_PUBLIC or not public_only]

    @native(CLASS, "getDeclaredMethods0(Z)[Ljava/lang/reflect/Method;")
    def declared_methods(self, this: Class, public_only: bool) -> list[Handle]:
        return self._executables(this, public_only, constructors=False)

    @native(CLASS, "getDeclaredConstructors0(Z)[Ljava/lang/reflect/Constructor;")
    def declared_constructors(self, this: Class, public_only: bool) -> list[Handle]:
        return self._executables(this, public_only, constructors=True)

    def _executables(self, klass: Class, public_only: bool, constructors: bool) -> list[Handle]:
        self.initializer.link(klass)
        return [
            self.reflected.executable(klass, index)
            for index, info in enumerate(klass.file.methods if klass.has_file else ())
            if (info.name == "<init>" if constructors else info.name[0] != "<")
            and (info.access & ACC_PUBLIC or not public_only)
        ]

    @native(CLASS, "isRecord0()Z")
    def is_record(self, this: Class) -> bool:
        extends_record = this.superclass is not None and this.superclass.name == "java/lang/Record"
        return extends_record and bool(this.access & ACC_FINAL) and this.file.record_components is not None

    @native(CLASS, "getRecordComponents0()[Ljava/lang/reflect/RecordComponent;")
    def record_components(self, this: Class) -> list[Handle] | None:
        components = this.file.record_components if this.has_file else None
        return None if components is None else [self.reflected.record_component(this, each) for each in components]

    @native(CLASS, "getNestHost0()Ljava/lang/Class;")
    def nest_host(self, this: Class) -> Class:
        return self.resolver.nest_host(this)

    @native(CLASS, "getNestMembers0()[Ljava/lang/Class;")
    def nest_members(self, this: Class) -> list[Class]:
        host = self.resolver.nest_host(this)
        return [host, *(each for each in self._loadable(host, host.file.nest_members) if self.nest_host(each) is host)]

    @native(CLASS, "getPermittedSubclasses0()[Ljava/lang/Class;")
    def permitted_subclasses(self, this: Class) -> list[Class] | None:
        names = this.file.permitted_subclasses if this.has_file else None
        return None if names is None else self._loadable(this, names)

    @native(CLASS, "getClassFileVersion0()I")
    def class_file_version(self, this: Class) -> int:
        file = (this.element if this.element.has_file else self.java.klass(CLASS)).file
        return file.minor << 16 | file.major

    def _named(self, context: Class, name: str) -> Class:
        return context if name == context.file.name else self.loaders.load(name, context.loader)

    def _loadable(self, context: Class, names: list[str]) -> list[Class]:
        classes = []
        for name in names:
            with suppress(JavaError):
                classes.append(self._named(context, name))
        return classes


def _inner_class_row(klass: Class) -> tuple[str, str | None, str | None, int] | None:
    return next((row for row in klass.file.inner_classes if row[0] == klass.name), None) if klass.has_file else None
