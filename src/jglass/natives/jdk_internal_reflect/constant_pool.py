"""`ConstantPool`, through which the library reads the values of annotations."""

from dataclasses import dataclass

from jglass.areas.classes import Class
from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.classfile import pool as constants
from jglass.natives.registry import native

POOL = "jdk/internal/reflect/ConstantPool"
_AT = "(Ljava/lang/Object;I)"


@dataclass(frozen=True)
class ConstantPoolNatives:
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


def _pool(klass: Class, index: int, *tags: int) -> constants.ConstantPool:
    pool = klass.file.pool
    if not 0 < index < len(pool):
        raise Throw("IllegalArgumentException", "Constant pool index out of bounds")
    if tags and pool.tag(index) not in tags:
        raise Throw("IllegalArgumentException", "Wrong type at constant pool index")
    return pool
