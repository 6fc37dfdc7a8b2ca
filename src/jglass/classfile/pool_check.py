"""The format check of the constant pool (JVMS 4.4): every entry is well formed and refers to the right kinds."""

import re

from jglass.classfile import pool as constants
from jglass.classfile.errors import ClassFileError, format_error
from jglass.classfile.model import ClassFile
from jglass.classfile.names import Names

_FIRST_VERSIONS = {
    constants.CONSTANT_METHOD_HANDLE: 51,
    constants.CONSTANT_METHOD_TYPE: 51,
    constants.CONSTANT_INVOKE_DYNAMIC: 51,
    constants.CONSTANT_DYNAMIC: 55,
}
# Plain UTF-8 has these bytes and modified UTF-8 does not.
_forbidden_byte = re.compile(rb"[\x00\xf0-\xff]").search
_MEMBERS = (constants.CONSTANT_FIELDREF, constants.CONSTANT_METHODREF, constants.CONSTANT_INTERFACE_METHODREF)


def check_pool(classfile: ClassFile, names: Names) -> None:
    try:
        classes, pairs, method_types = _check_structure(classfile)
    except ClassFileError as error:
        raise error.within(classfile.name) from None
    for name in classes:
        names.check_class(name)
    for descriptor in method_types:
        names.check_method_type("", descriptor)
    for is_method, name, descriptor in pairs:
        (names.check_method if is_method else names.check_field)(name, descriptor)


def _check_structure(classfile: ClassFile) -> tuple[list[str], dict[tuple[bool, str, str], None], list[str]]:
    """Follows every reference. Returns the class names, the names with types and the method types that it met."""
    pool = classfile.pool
    texts = b" ".join(pool.all_utf8())  # the spaces keep a broken end from joining the next entry's start
    if _forbidden_byte(texts):
        raise constants.illegal_text()
    constants.decode_text(texts)
    classes, method_types = [], []
    pairs: dict[tuple[bool, str, str], None] = {}
    for index, tag in enumerate(pool.tags()):
        if tag == constants.CONSTANT_UTF8:
            continue
        if tag in _MEMBERS:
            owner, name, descriptor = pool.member(index)
            pool.class_name(owner)
            pairs[tag != constants.CONSTANT_FIELDREF, name, descriptor] = None
            if name == "<clinit>" and tag == constants.CONSTANT_METHODREF:
                raise format_error(f"Bad method name at constant pool index {index}")
        elif tag == constants.CONSTANT_NAME_AND_TYPE:
            name, descriptor = pool.name_and_type(index)
            pairs[descriptor[:1] == "(", name, descriptor] = None
        elif tag == constants.CONSTANT_CLASS:
            classes.append(pool.class_name(index))
        elif tag == constants.CONSTANT_STRING:
            pool.string(index)
        elif tag in (constants.CONSTANT_MODULE, constants.CONSTANT_PACKAGE):
            raise format_error(f"Unknown constant tag {tag}")
        elif classfile.major < _FIRST_VERSIONS.get(tag, 0):
            raise format_error(f"Class file version does not support constant tag {tag}")
        elif tag == constants.CONSTANT_METHOD_HANDLE:
            _check_handle(classfile, index)
        elif tag == constants.CONSTANT_METHOD_TYPE:
            method_types.append(pool.method_type(index))
        elif tag in (constants.CONSTANT_DYNAMIC, constants.CONSTANT_INVOKE_DYNAMIC):
            _, name, descriptor = pool.dynamic(index)
            pairs[tag == constants.CONSTANT_INVOKE_DYNAMIC, name, descriptor] = None
    return classes, pairs, method_types


def _check_handle(classfile: ClassFile, index: int) -> None:
    kind, member = classfile.pool.method_handle(index)
    field, method, interface_method = _MEMBERS
    if not constants.REF_GET_FIELD <= kind <= constants.REF_INVOKE_INTERFACE:
        raise format_error(f"Bad method handle kind at constant pool index {index}")
    if kind <= constants.REF_PUT_STATIC:
        allowed = [field]
    elif kind == constants.REF_INVOKE_INTERFACE:
        allowed = [interface_method]
    elif kind in (constants.REF_INVOKE_STATIC, constants.REF_INVOKE_SPECIAL) and classfile.major >= 52:
        allowed = [method, interface_method]
    else:
        allowed = [method]
    if classfile.pool.tag(member) not in allowed:
        raise constants.invalid_index(member)
    name = classfile.pool.member(member)[1]
    if kind == constants.REF_NEW_INVOKE_SPECIAL:
        if name != "<init>":
            raise format_error(f"Bad constructor name at constant pool index {index}")
    elif kind > constants.REF_PUT_STATIC and name.startswith("<"):
        raise format_error(f"Bad method name at constant pool index {index}")


def check_bootstrap_indexes(classfile: ClassFile) -> None:
    """Runs after `check_pool`, which leaves no tag above the two dynamic ones, and after the attributes' check."""
    pool, count = classfile.pool, len(classfile.bootstrap_methods)
    for index, tag in enumerate(pool.tags()):
        if tag >= constants.CONSTANT_DYNAMIC and pool.dynamic(index)[0] >= count:
            problem = "Short length on BootstrapMethods" if count else "Missing BootstrapMethods attribute"
            raise format_error(problem).within(classfile.name)
