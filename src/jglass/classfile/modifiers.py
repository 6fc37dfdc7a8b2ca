"""Which access flags go together (JVMS 4.1, 4.5, 4.6). The rules tightened as versions went by."""

from jglass.classfile import flags
from jglass.classfile.errors import format_error
from jglass.classfile.flags import (
    ACC_ABSTRACT,
    ACC_FINAL,
    ACC_INTERFACE,
    ACC_NATIVE,
    ACC_PRIVATE,
    ACC_PROTECTED,
    ACC_PUBLIC,
    ACC_STATIC,
    ACC_SYNCHRONIZED,
)
from jglass.classfile.model import ClassFile, Field, Method

_VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED


def check_class_modifiers(classfile: ClassFile, access: int) -> None:
    """For the class itself, and for each entry of its InnerClasses attribute."""
    is_modern = classfile.major >= 49
    if access & ACC_INTERFACE:
        forbidden = ACC_FINAL | (flags.ACC_SUPER | flags.ACC_ENUM if is_modern else 0)
        is_illegal = access & forbidden or (classfile.major >= 50 and not access & ACC_ABSTRACT)
    else:
        is_illegal = (access & ACC_ABSTRACT and access & ACC_FINAL) or (is_modern and access & flags.ACC_ANNOTATION)
    if is_illegal or (classfile.major >= 53 and access & flags.ACC_MODULE):
        raise format_error(f"Illegal class modifiers in class {classfile.name}: 0x{access:X}")


def check_field_modifiers(classfile: ClassFile, field: Field) -> None:
    required = forbidden = 0
    if classfile.access & ACC_INTERFACE:
        required = ACC_PUBLIC | ACC_STATIC | ACC_FINAL
        forbidden = flags.ACC_TRANSIENT | (flags.ACC_ENUM if classfile.major >= 49 else 0)
    if field.access & ACC_FINAL:
        forbidden |= flags.ACC_VOLATILE
    if _breaks(field.access, required, forbidden):
        raise format_error(f"Illegal field modifiers in class {classfile.name}: 0x{field.access:X}")


def check_method_modifiers(classfile: ClassFile, method: Method) -> None:
    access, major = method.access, classfile.major
    required = forbidden = 0
    if classfile.access & ACC_INTERFACE:
        required = ACC_PUBLIC | ACC_ABSTRACT if major < 52 else 0 if access & ACC_PRIVATE else ACC_PUBLIC
        forbidden = ACC_FINAL | ACC_NATIVE | (ACC_SYNCHRONIZED if major >= 49 else 0)
    if method.name == "<init>":
        forbidden |= ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT
        forbidden |= flags.ACC_BRIDGE if major >= 49 else 0
    if access & ACC_ABSTRACT:
        forbidden |= ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_NATIVE
        forbidden |= (ACC_SYNCHRONIZED if major >= 49 else 0) | (flags.ACC_STRICT if 49 <= major < 61 else 0)
    if _breaks(access, required, forbidden):
        raise format_error(f"Method {method.name} in class {classfile.name} has illegal modifiers: 0x{access:X}")


def _breaks(access: int, required: int, forbidden: int) -> bool:
    return access & (required | forbidden) != required or (access & _VISIBILITY).bit_count() > 1
