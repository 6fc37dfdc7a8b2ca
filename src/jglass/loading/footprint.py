"""What a class is charged against the method area: its size, once linked, in the Metaspace of HotSpot 17."""

from collections.abc import Iterable

from jglass.areas.classes import Class
from jglass.areas.metaspace import Footprint
from jglass.classfile.flags import ACC_FINAL, ACC_INTERFACE, ACC_PRIVATE, ACC_STATIC
from jglass.classfile.model import ClassFile
from jglass.classfile.pool import CONSTANT_FIELDREF, CONSTANT_INTERFACE_METHODREF, CONSTANT_METHODREF

_WORD = 8
_CLASS = 480
_INTERFACE = 16
_POOL_AND_ARRAYS = 170
_METHOD = 150
_FIELD = 12
_CONSTANT = 9
_MEMBER_REFERENCE = 32
"""Its entry in the cache of resolved members."""
_KEPT_OF_MEMBERS = 0.7
"""Of the file after its constants. Bytecode is kept whole, attribute headers go, and line tables are packed."""


def footprint(file: ClassFile, direct_supertypes: Iterable[Class]) -> Footprint:
    """The texts of constants are left out, as HotSpot keeps them elsewhere."""
    tags = file.pool.tags()
    references = sum(map(tags.count, (CONSTANT_FIELDREF, CONSTANT_METHODREF, CONSTANT_INTERFACE_METHODREF)))
    pool = _POOL_AND_ARRAYS + _CONSTANT * len(tags) + _MEMBER_REFERENCE * references
    members = _METHOD * len(file.methods) + _FIELD * len(file.fields)
    code = int(_KEPT_OF_MEMBERS * (len(file.data) - file.pool.end))
    supertypes = {each for direct in direct_supertypes for each in direct.supertypes}
    return Footprint(_CLASS + _dispatch_tables(file, supertypes), pool + members + code)


def _dispatch_tables(file: ClassFile, supertypes: set[Class]) -> int:
    interfaces = [each.file for each in supertypes if each.is_interface]
    if file.access & ACC_INTERFACE:
        return _INTERFACE * len(interfaces)
    virtual = {
        (method.name, method.descriptor)
        for each in (file, *(supertype.file for supertype in supertypes))
        for method in each.methods
        if not method.access & (ACC_STATIC | ACC_PRIVATE | ACC_FINAL) and method.name != "<init>"
    }
    return _WORD * len(virtual) + sum(_INTERFACE + _WORD * len(each.methods) for each in interfaces)
