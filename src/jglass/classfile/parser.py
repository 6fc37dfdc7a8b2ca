"""Finds the structure of a class file. `format_check` judges its contents, for classes that are not trusted."""

import struct
from typing import TypeVar

from jglass.classfile.errors import ClassFileError, format_error
from jglass.classfile.flags import ACC_ABSTRACT, ACC_INTERFACE, ACC_STATIC
from jglass.classfile.model import ClassFile, Field, Member, Method, skip_attributes
from jglass.classfile.pool import ConstantPool

M = TypeVar("M", bound=Member)

_four_shorts = struct.Struct(">HHHH").unpack_from


def parse(data: bytes, expected_name: str = "<Unknown>") -> ClassFile:
    """Raises ClassFileError, and nothing else, whatever the bytes. `expected_name` serves only its message."""
    try:
        (magic,) = struct.unpack_from(">I4x", data)
        if magic != 0xCAFEBABE:
            raise format_error(f"Incompatible magic value {magic}")
        pool = ConstantPool(data)
        access, this, parent, count = _four_shorts(data, pool.end)
        name = pool.class_name(this)
        super_name = pool.class_name(parent) if parent else None
        interface_names = [pool.class_name(i) for i in struct.unpack_from(f">{count}H", data, pool.end + 8)]
        fields, at = _members(Field, data, pool, pool.end + 8 + 2 * count)
        methods, at = _members(Method, data, pool, at)
        end = skip_attributes(data, at)
    except ClassFileError as error:
        raise error.within(expected_name) from None
    except (IndexError, struct.error):
        end = len(data) + 1
    if end > len(data):
        raise format_error("Truncated class file")
    if end < len(data):
        raise format_error(f"Extra bytes at the end of class file {name}")
    major = data[6] << 8 | data[7]
    if access & ACC_INTERFACE and major < 50:  # old compilers left the flag out
        access |= ACC_ABSTRACT
    for method in methods:
        if method.name == "<clinit>":  # its other flags mean nothing, and once this one did not either (JVMS 4.6)
            method.access = ACC_STATIC if major < 51 else method.access & ACC_STATIC
    return ClassFile(data, pool, access, name, super_name, interface_names, fields, methods, at)


def _members(kind: type[M], data: bytes, pool: ConstantPool, at: int) -> tuple[list[M], int]:
    members = []
    utf8 = pool.utf8
    at += 2
    for _ in range(data[at - 2] << 8 | data[at - 1]):
        access, name, descriptor, _count = _four_shorts(data, at)
        members.append(kind(data, pool, access, utf8(name), utf8(descriptor), at + 6))
        at = skip_attributes(data, at + 6)
    return members, at
