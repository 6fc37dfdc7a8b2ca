"""`MethodHandleNatives`: resolves a `MemberName`. Its `<target>` is a method's record or a field's offset."""

from dataclasses import dataclass

from jglass.areas.classes import Class, Field, Method, class_of_mirror, methods_by_address
from jglass.areas.handles import Handle
from jglass.areas.objects import text_of
from jglass.areas.string_pool import StringPool
from jglass.areas.throwing import AreaFull, JavaError, Throw
from jglass.classfile import pool as constants
from jglass.engine.quickening import dispatch_kind, special_target
from jglass.loading.initialization import Initializer
from jglass.loading.java import Java
from jglass.loading.loaders import ClassLoaders
from jglass.loading.names import describe_method
from jglass.loading.resolution import LINKERS, Resolver, constrain_use, is_polymorphic
from jglass.natives.reflected import FIELD_MODIFIERS, METHOD_MODIFIERS, field_of, is_trusted_final, method_of
from jglass.natives.registry import native

NATIVES = "java/lang/invoke/MethodHandleNatives"
_MEMBER = "Ljava/lang/invoke/MemberName;"
_IS_METHOD, _IS_CONSTRUCTOR, _IS_FIELD = 0x10000, 0x20000, 0x40000
CALLER_SENSITIVE, _TRUSTED_FINAL, HIDDEN_MEMBER = 0x100000, 0x200000, 0x400000
_KIND_SHIFT = 24
_REFERENCE_KINDS = {
    "direct": constants.REF_INVOKE_SPECIAL,
    "virtual": constants.REF_INVOKE_VIRTUAL,
    "interface": constants.REF_INVOKE_INTERFACE,
}


@dataclass(frozen=True)
class MethodHandleNatives:
    resolver: Resolver
    loaders: ClassLoaders
    initializer: Initializer
    pool: StringPool
    java: Java

    @native(NATIVES, f"init({_MEMBER}Ljava/lang/Object;)V")
    def init(self, member: Handle, reflected: Handle) -> None:
        if reflected.klass.name == "java/lang/reflect/Field":
            self._set_field(member, field_of(reflected), is_setter=False)
        elif not is_polymorphic(method := method_of(reflected)):
            self._set_method(member, method, method.klass, dispatched=True)

    @native(NATIVES, f"expand({_MEMBER})V")
    def expand(self, member: Handle) -> None:
        if member["flags"] & (_IS_METHOD | _IS_CONSTRUCTOR) and member["<target>"]:
            method = methods_by_address[member["<target>"]]
            member["name"] = member["name"] or self.pool.literal(method.name)
            member["type"] = member["type"] or self.pool.literal(method.descriptor)

    @native(NATIVES, f"resolve({_MEMBER}Ljava/lang/Class;IZ){_MEMBER}")
    def resolve(self, member: Handle, caller: Class | None, lookup_mode: int, speculative: bool) -> Handle | None:
        try:
            if not member["<target>"]:
                self._resolve(member, caller)
        except JavaError as error:
            if not speculative or isinstance(error, AreaFull):
                raise
            return None
        return member

    def _resolve(self, member: Handle, caller: Class | None) -> None:
        owner, name, descriptor = class_of_mirror(member["clazz"]), text_of(member["name"]), _descriptor(member["type"])
        kind = member["flags"] >> _KIND_SHIFT & 0xF
        self.initializer.link(owner)
        if member["flags"] & _IS_FIELD:
            field = self.resolver.field_named(owner, name, descriptor)
            if caller:
                constrain_use(caller, field)
            self._set_field(member, field, is_setter=kind >= constants.REF_PUT_FIELD)
            return
        method = self.resolver.method_named(owner, name, descriptor)
        if is_polymorphic(method) and name not in LINKERS:
            raise Throw("NoSuchMethodError", "method resolution failed")
        if method.is_static != (kind == constants.REF_INVOKE_STATIC):
            expected = "Expecting non-static" if method.is_static else "Expected static"
            raise Throw("IncompatibleClassChangeError", f"{expected} method {describe_method(method)}")
        if caller:
            self.resolver.check_member_access(caller, owner, method)
            constrain_use(caller, method)
            if kind == constants.REF_INVOKE_SPECIAL:
                method = special_target(caller, owner, method)
        dispatched = kind in (constants.REF_INVOKE_VIRTUAL, constants.REF_INVOKE_INTERFACE)
        self._set_method(member, method, owner, dispatched)

    def _set_method(self, member: Handle, method: Method, owner: Class, dispatched: bool) -> None:
        kind = _REFERENCE_KINDS[dispatch_kind(method) if dispatched and method.name != "<init>" else "direct"]
        declarer = method.klass
        if kind == constants.REF_INVOKE_INTERFACE and not owner.is_interface:
            kind, declarer = constants.REF_INVOKE_VIRTUAL, owner
        member["flags"], member["clazz"] = member_flags(method, kind), declarer.mirror
        member["<target>"] = method.address

    def _set_field(self, member: Handle, field: Field, is_setter: bool) -> None:
        kind = (constants.REF_PUT_FIELD if is_setter else constants.REF_GET_FIELD) + field.is_static
        flags = field.access & FIELD_MODIFIERS | _IS_FIELD | (_TRUSTED_FINAL if is_trusted_final(field) else 0)
        member["flags"], member["clazz"], member["<target>"] = (
            flags | kind << _KIND_SHIFT,
            field.klass.mirror,
            field.offset,
        )
        member["name"] = member["name"] or self.pool.literal(field.name)
        member["type"] = member["type"] or self.loaders.load_type(field.descriptor, field.klass.loader).mirror

    @native(NATIVES, f"objectFieldOffset({_MEMBER})J", f"staticFieldOffset({_MEMBER})J")
    def field_offset(self, member: Handle) -> int:
        return member["<target>"]

    @native(NATIVES, f"staticFieldBase({_MEMBER})Ljava/lang/Object;")
    def static_field_base(self, member: Handle) -> Handle:
        return member["clazz"]

    @native(
        NATIVES,
        "setCallSiteTargetNormal(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V",
        "setCallSiteTargetVolatile(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V",
    )
    def set_call_site_target(self, site: Handle, target: Handle) -> None:
        site["target"] = target

    @native(NATIVES, f"getMemberVMInfo({_MEMBER})Ljava/lang/Object;")
    def describe_member(self, member: Handle) -> Handle:
        """For the library's assertions: an offset or an index, negative if the call is direct, and the target."""
        kind = member["flags"] >> _KIND_SHIFT & 0xF
        is_direct = constants.REF_INVOKE_STATIC <= kind <= constants.REF_NEW_INVOKE_SPECIAL
        index = self.java.box(-1 if is_direct else member["<target>"], "J")
        return self.java.value(
            [index, member["clazz"] if member["flags"] & _IS_FIELD else member], "[Ljava/lang/Object;"
        )

    @native(NATIVES, "getNamedCon(I[Ljava/lang/Object;)I")
    def named_constant(self) -> int:
        """Only a debug build of HotSpot lists its constants for the library to compare."""
        return 0

    @native(NATIVES, "clearCallSiteContext(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V")
    def clear_call_site_context(self) -> None:
        """HotSpot keeps a call site's dependent code there."""


def member_flags(method: Method, kind: int = constants.REF_INVOKE_SPECIAL) -> int:
    """A `MemberName`'s. `kind` is how an instance method is called."""
    flags = method.access & METHOD_MODIFIERS | (_IS_CONSTRUCTOR if method.name == "<init>" else _IS_METHOD)
    if method.klass.loader.trusted and "Ljdk/internal/reflect/CallerSensitive;" in method.info.annotation_names:
        flags |= CALLER_SENSITIVE
    return flags | (constants.REF_INVOKE_STATIC if method.is_static else kind) << _KIND_SHIFT


def _descriptor(member_type: Handle) -> str:
    """Of a `MethodType`, a `Class`, or a descriptor already."""
    if member_type.klass.name == "java/lang/String":
        return text_of(member_type)
    if member_type.klass.name == "java/lang/Class":
        return class_of_mirror(member_type).descriptor
    return f"({''.join(map(_descriptor, member_type['ptypes'].to_list()))}){_descriptor(member_type['rtype'])}"
