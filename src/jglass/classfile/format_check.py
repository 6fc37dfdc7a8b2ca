"""Format checking (JVMS 4.8): what a class file must get right before the VM believes any of it."""

import struct
from collections import Counter
from collections.abc import Sequence

from jglass.classfile.attribute_check import AttributeCheck
from jglass.classfile.descriptors import argument_slots
from jglass.classfile.errors import (
    NO_CLASS_DEF_FOUND_ERROR,
    UNSUPPORTED_CLASS_VERSION_ERROR,
    ClassFileError,
    format_error,
)
from jglass.classfile.flags import ACC_INTERFACE, ACC_MODULE, ACC_STATIC
from jglass.classfile.model import ClassFile, Member, Method
from jglass.classfile.modifiers import check_class_modifiers, check_field_modifiers, check_method_modifiers
from jglass.classfile.names import Names
from jglass.classfile.pool_check import check_bootstrap_indexes, check_pool

_MAGIC = bytes.fromhex("cafebabe")
_PREVIEW_MINOR = 0xFFFF
_OBJECT = "java/lang/Object"


def check_format(classfile: ClassFile, max_major: int, preview: bool = False) -> None:
    """Raises ClassFileError. `max_major` is the class library's own version, and `preview` is `--enable-preview`."""
    check_version(classfile.data, classfile.name, max_major, preview)
    if classfile.major >= 53 and classfile.access & ACC_MODULE:
        problem = f"{classfile.name} is not a class because access_flag ACC_MODULE is set"
        raise ClassFileError(NO_CLASS_DEF_FOUND_ERROR, problem)
    names = Names(classfile.name, classfile.major)
    attributes = AttributeCheck(classfile, names)
    check_pool(classfile, names)
    check_class_modifiers(classfile, classfile.access)
    _refuse(classfile, _ancestry_problem(classfile))
    for field in classfile.fields:
        check_field_modifiers(classfile, field)
        names.check_field(field.name, field.descriptor)
        attributes.check_field(field)
    _refuse(classfile, _duplicate("field", classfile.fields))
    for method in classfile.methods:
        names.check_method(method.name, method.descriptor)
        if method.name != "<clinit>":
            check_method_modifiers(classfile, method)
        _refuse(classfile, _method_problem(classfile, method))
        attributes.check_method(method)
    _refuse(classfile, _duplicate("method", classfile.methods))
    attributes.check_class()
    check_bootstrap_indexes(classfile)


def check_version(data: bytes, name: str, max_major: int, preview: bool) -> None:
    """It reads only the header, since a later version may have a body that this one cannot parse."""
    if len(data) >= 8 and data[:4] == _MAGIC:
        minor, major = struct.unpack_from(">HH", data, 4)
        if problem := _version_problem(name, major, minor, max_major, preview):
            raise ClassFileError(UNSUPPORTED_CLASS_VERSION_ERROR, problem)


def _refuse(classfile: ClassFile, problem: str | None) -> None:
    if problem:
        raise format_error(problem).within(classfile.name)


def _version_problem(name: str, major: int, minor: int, max_major: int, preview: bool) -> str | None:
    version = f"(class file version {major}.{minor})"
    if major < 45:
        return f"{name} {version} was compiled with an invalid major version"
    if major > max_major:
        return (
            f"{name} has been compiled by a more recent version of the Java Runtime {version}, "
            f"this version of the Java Runtime only recognizes class file versions up to {max_major}.0"
        )
    if major < 56 or minor == 0:
        return None
    if minor != _PREVIEW_MINOR:
        return f"{name} {version} was compiled with an invalid non-zero minor version"
    if major != max_major:
        return (
            f"{name} {version} was compiled with preview features that are unsupported. This version of the "
            f"Java Runtime only recognizes preview features for class file version {max_major}.{_PREVIEW_MINOR}"
        )
    if not preview:
        return f"Preview features are not enabled for {name} {version}. Try running with '--enable-preview'"
    return None


def _ancestry_problem(classfile: ClassFile) -> str | None:
    if classfile.name[0] == "[":
        return "Bad class name"
    if classfile.super_name is None:
        if classfile.name != _OBJECT:
            return "Invalid superclass index 0"
    elif classfile.super_name[0] == "[":
        return "Bad superclass name"
    if classfile.access & ACC_INTERFACE and classfile.super_name != _OBJECT:
        return "Interfaces must have java.lang.Object as superclass"
    for name, count in Counter(classfile.interface_names).items():
        if name[0] == "[":
            return "Bad interface name"
        if count > 1:
            return f'Duplicate interface name "{name}"'
    return None


def _method_problem(classfile: ClassFile, method: Method) -> str | None:
    if method.name == "<clinit>" and not method.access & ACC_STATIC:
        return "Method <clinit> is not static"
    if method.name == "<init>" and classfile.access & ACC_INTERFACE:
        return "Interface cannot have a method named <init>"
    if argument_slots(method.descriptor) + (not method.access & ACC_STATIC) > 255:
        return "Too many arguments in method signature"
    return None


def _duplicate(what: str, members: Sequence[Member]) -> str | None:
    seen = set()
    for member in members:
        if (member.name, member.descriptor) in seen:
            return f'Duplicate {what} name "{member.name}" with signature "{member.descriptor}"'
        seen.add((member.name, member.descriptor))
    return None
