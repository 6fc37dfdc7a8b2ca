"""What a class is charged against the method area: an estimate of its size in HotSpot's Metaspace."""

from jglass.classfile.model import ClassFile

CLASS_BYTES = 640
METHOD_BYTES = 170
FIELD_BYTES = 12
CONSTANT_BYTES = 14


def footprint(file: ClassFile, virtual_methods: int) -> int:
    code = sum(len(method.code.bytecode) for method in file.methods if method.code)
    members = METHOD_BYTES * len(file.methods) + FIELD_BYTES * len(file.fields)
    return CLASS_BYTES + 8 * virtual_methods + members + CONSTANT_BYTES * len(file.pool) + code
