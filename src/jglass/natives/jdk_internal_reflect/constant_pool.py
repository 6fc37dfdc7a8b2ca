"""`ConstantPool`, through which the library reads the values of annotations."""

from dataclasses import dataclass

from jglass.areas.classes import Class
from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.classfile import pool as constants
from jglass.loading.resolution import Resolver
from jglass.natives.reflected import Reflected
from jglass.natives.registry import native

POOL = "jdk/internal/reflect/ConstantPool"
_AT = "(Ljava/lang/Object;I)"
_MEMBERS = (constants.CONSTANT_FIELDREF, constants.CONSTANT_METHODREF, constants.CONSTANT_INTERFACE_METHODREF)


@dataclass(frozen=True)
class ConstantPoolNatives:
    resolver: Resolver
    reflected: Reflected

    @native(POOL, "getSize0(Ljava/lang/Object;)I")
    def size(self, this: Handle, klass: Class) -> int:
        return len(klass.file.pool)

    @native(POOL, f"getTagAt0{_AT}B")
    def tag(self, this: Handle, klass: Class, index: int) -> int:
        return _pool(klass, index).tag(index)

    @native(POOL, f"getUTF8At0{_AT}Ljava/lang/String;")
    def utf8(self, this: Handle, klass: Class, index: int) -> str:
        return _pool(klass, index, constants.CONSTANT_UTF8).utf8(index)

    @native(POOL, f"getStringAt0{_AT}Ljava/lang/String;")
    def string(self, this: Handle, klass: Class, index: int) -> str:
        return _pool(klass, index, constants.CONSTANT_STRING).string(index)

    @native(POOL, f"getIntAt0{_AT}I", f"getLongAt0{_AT}J")
    def integer(self, this: Handle, klass: Class, index: int) -> float:
        return _pool(klass, index, constants.CONSTANT_INTEGER, constants.CONSTANT_LONG).number(index)

    @native(POOL, f"getFloatAt0{_AT}F", f"getDoubleAt0{_AT}D")
    def real(self, this: Handle, klass: Class, index: int) -> float:
        return _pool(klass, index, constants.CONSTANT_FLOAT, constants.CONSTANT_DOUBLE).number(index)

    @native(POOL, f"getClassAt0{_AT}Ljava/lang/Class;")
    def class_at(self, this: Handle, klass: Class, index: int) -> Class:
        _pool(klass, index, constants.CONSTANT_CLASS)
        return self.resolver.class_at(klass, index)

    @native(POOL, f"getClassAtIfLoaded0{_AT}Ljava/lang/Class;")
    def loaded_class_at(self, this: Handle, klass: Class, index: int) -> Class | None:
        return klass.loader.classes.get(_pool(klass, index, constants.CONSTANT_CLASS).class_name(index))

    @native(POOL, f"getClassRefIndexAt0{_AT}I")
    def owner_index(self, this: Handle, klass: Class, index: int) -> int:
        return _pool(klass, index, *_MEMBERS).member(index)[0]

    @native(POOL, f"getNameAndTypeRefIndexAt0{_AT}I")
    def name_and_type_index(self, this: Handle, klass: Class, index: int) -> int:
        return _pool(klass, index, *_MEMBERS, constants.CONSTANT_INVOKE_DYNAMIC).name_and_type_index(index)

    @native(POOL, f"getNameAndTypeRefInfoAt0{_AT}[Ljava/lang/String;")
    def name_and_type(self, this: Handle, klass: Class, index: int) -> tuple[str, str]:
        return _pool(klass, index, constants.CONSTANT_NAME_AND_TYPE).name_and_type(index)

    @native(POOL, f"getMemberRefInfoAt0{_AT}[Ljava/lang/String;")
    def member_names(self, this: Handle, klass: Class, index: int) -> list[str]:
        owner, *names = _pool(klass, index, *_MEMBERS).member(index)
        return [klass.file.pool.class_name(owner), *names]

    @native(POOL, f"getFieldAt0{_AT}Ljava/lang/reflect/Field;")
    def field_at(self, this: Handle, klass: Class, index: int) -> Handle:
        owner, name, descriptor = _pool(klass, index, constants.CONSTANT_FIELDREF).member(index)
        return self.reflected.field(self.resolver.field_named(self.resolver.class_at(klass, owner), name, descriptor))

    @native(POOL, f"getMethodAt0{_AT}Ljava/lang/reflect/Member;")
    def method_at(self, this: Handle, klass: Class, index: int) -> Handle:
        owner, name, descriptor = _pool(klass, index, *_MEMBERS[1:]).member(index)
        method = self.resolver.method_named(self.resolver.class_at(klass, owner), name, descriptor)
        return self.reflected.executable(method.klass, method.index)

    @native(POOL, f"getFieldAtIfLoaded0{_AT}Ljava/lang/reflect/Field;")
    def loaded_field_at(self, this: Handle, klass: Class, index: int) -> Handle | None:
        is_loaded = self.loaded_class_at(this, klass, self.owner_index(this, klass, index))
        return self.field_at(this, klass, index) if is_loaded else None

    @native(POOL, f"getMethodAtIfLoaded0{_AT}Ljava/lang/reflect/Member;")
    def loaded_method_at(self, this: Handle, klass: Class, index: int) -> Handle | None:
        is_loaded = self.loaded_class_at(this, klass, self.owner_index(this, klass, index))
        return self.method_at(this, klass, index) if is_loaded else None


def _pool(klass: Class, index: int, *tags: int) -> constants.ConstantPool:
    pool = klass.file.pool
    if not 0 < index < len(pool):
        raise Throw("IllegalArgumentException", "Constant pool index out of bounds")
    if tags and pool.tag(index) not in tags:
        raise Throw("IllegalArgumentException", "Wrong type at constant pool index")
    return pool
