"""Bytecode and constants as people read them, after the manner of `javap -c`."""

from collections.abc import Iterator
from typing import NamedTuple

from jglass.classfile import pool as constants
from jglass.classfile.descriptors import source_name
from jglass.classfile.effects import BRANCHES, INCREMENT, LOADS_CONSTANT, SWITCHES, local_access, pool_index
from jglass.classfile.model import Code
from jglass.classfile.opcodes import ARRAY_TYPES, Op, branch_target, instructions, switch_at
from jglass.classfile.pool import ConstantPool

_USES_POOL = LOADS_CONSTANT | {*range(Op.GETSTATIC, Op.NEW + 1), Op.ANEWARRAY, Op.CHECKCAST, Op.INSTANCEOF}
_USES_POOL |= {Op.MULTIANEWARRAY}
_MEMBERS = {
    constants.CONSTANT_FIELDREF: "Fieldref",
    constants.CONSTANT_METHODREF: "Methodref",
    constants.CONSTANT_INTERFACE_METHODREF: "InterfaceMethodref",
}
_DYNAMIC = {constants.CONSTANT_DYNAMIC: "Dynamic", constants.CONSTANT_INVOKE_DYNAMIC: "InvokeDynamic"}


class Instruction(NamedTuple):
    bci: int
    line: int
    mnemonic: str
    operands: str
    comment: str
    """The constant or the variable that the operands stand for."""
    constant: int
    """Its index in the constant pool, or 0."""


def disassemble(code: Code) -> Iterator[Instruction]:
    bytecode = code.bytecode
    for bci, opcode, following in instructions(bytecode):
        mnemonic, comment, constant = Op(opcode).name.lower(), "", 0
        if opcode == Op.WIDE:
            mnemonic = f"{Op(bytecode[bci + 1]).name.lower()}_w"
        if opcode in _USES_POOL:
            constant = pool_index(bytecode, bci)
            operands, comment = f"#{constant}", describe_constant(code.pool, constant)[1]
        elif access := local_access(bytecode, bci):
            action, _, slot = access
            operands = str(slot) if following - bci > 1 else ""
            if action == INCREMENT:
                operands += f", {int.from_bytes(bytecode[(bci + following + 2) // 2 : following], signed=True)}"
            # A variable's scope starts after the store that gives it its first value.
            comment = code.local_name(slot, bci) or code.local_name(slot, following) or ""
        else:
            operands = _immediate(bytecode, bci, following)
        yield Instruction(bci, code.line_of(bci), mnemonic, operands, comment, constant)


def _immediate(bytecode: bytes, bci: int, following: int) -> str:
    opcode = bytecode[bci]
    if opcode in BRANCHES:
        return str(branch_target(bytecode, bci))
    if opcode in SWITCHES:
        default, cases = switch_at(bytecode, bci)
        return ", ".join(f"{key}: {target}" for key, target in (*cases, ("default", default)))
    if opcode == Op.NEWARRAY:
        return source_name(ARRAY_TYPES[bytecode[bci + 1]][1:])
    return str(int.from_bytes(bytecode[bci + 1 : following], signed=True)) if following - bci > 1 else ""


def describe_constant(pool: ConstantPool, index: int) -> tuple[str, str]:
    """The kind and the symbolic form of an entry that an instruction can name."""
    tag = pool.tag(index)
    if tag == constants.CONSTANT_CLASS:
        return "Class", pool.class_name(index)
    if tag == constants.CONSTANT_STRING:
        return "String", f'"{pool.string(index)}"'
    if tag in _MEMBERS:
        owner, name, descriptor = pool.member(index)
        return _MEMBERS[tag], f"{pool.class_name(owner)}.{name}:{descriptor}"
    if tag in _DYNAMIC:
        return _DYNAMIC[tag], ":".join(pool.dynamic(index)[1:])
    if tag == constants.CONSTANT_METHOD_TYPE:
        return "MethodType", pool.method_type(index)
    if tag == constants.CONSTANT_METHOD_HANDLE:
        return "MethodHandle", describe_constant(pool, pool.method_handle(index)[1])[1]
    return "Number", float_text(pool.number(index)) if tag == constants.CONSTANT_FLOAT else str(pool.number(index))


def float_text(number: float) -> str:
    """The shortest digits that tell a 32-bit float from its neighbours."""
    from numpy import float32

    return str(float32(number))
