"""The static constraints (JVMS 4.9.1): where instructions start, and what their operands may name."""

import struct
from itertools import pairwise
from typing import NamedTuple

from jglass.classfile import pool as constants
from jglass.classfile.descriptors import argument_slots
from jglass.classfile.effects import (
    CALLS,
    CONSTANT_TYPES,
    FIELD_ACCESSES,
    LOADS_CONSTANT,
    LOCAL_ACCESSES,
    class_descriptor,
    effect,
    pool_index,
)
from jglass.classfile.model import ClassFile
from jglass.classfile.opcodes import ARRAY_TYPES, LENGTHS, Op, length_at, switch_at
from jglass.loading.verifier.rejection import Budget, Rejection
from jglass.loading.verifier.types import TypeSystem, slots_of

_WIDENABLE = frozenset(opcode for opcode, (_, _, slot) in LOCAL_ACCESSES.items() if slot < 0)
_NAMES_A_CLASS = (Op.NEW, Op.ANEWARRAY, Op.CHECKCAST, Op.INSTANCEOF, Op.MULTIANEWARRAY)
_ON_AN_INSTANCE = frozenset((Op.GETFIELD, Op.PUTFIELD, Op.INVOKEVIRTUAL))

CHECKED_OPERANDS = frozenset((*LOADS_CONSTANT, *FIELD_ACCESSES, *CALLS, *_NAMES_A_CLASS, Op.INVOKEDYNAMIC, Op.NEWARRAY))
"""The opcodes that `Operands.rule` is for."""


class Rule(NamedTuple):
    """An instruction's effect on the stack, slot by slot."""

    popped: list[str]
    pushed: list[str]
    member: tuple[str, str, str] = ("", "", "")
    """`(class, name, descriptor)` of the field or method."""
    may_be_protected: bool = False


def instruction_starts(code: bytes, major: int) -> list[int]:
    """Proves that `code` is a row of whole, defined instructions."""
    starts = []
    bci, end = 0, len(code)
    try:
        while bci < end:
            starts.append(bci)
            bci += LENGTHS[code[bci]] or _irregular_length(code, bci, major)
    except (IndexError, ValueError, struct.error):
        bci = -1
    if bci != end:
        raise Rejection("Bad instruction", f"The bytes at {starts[-1]} are no whole instruction")
    return starts


def _irregular_length(code: bytes, bci: int, major: int) -> int:
    length = length_at(code, bci)
    if code[bci] == Op.WIDE:
        if code[bci + 1] not in _WIDENABLE:
            raise Rejection("Bad instruction", "This instruction has no wide form")
    elif bci + length <= len(code):
        if major < 51 and any(code[bci + 1 : (bci + 4) & ~3]):
            raise Rejection("Nonzero padding byte in lookupswitch or tableswitch")
        if any(a >= b for (a, _), (b, _) in pairwise(switch_at(code, bci)[1])):
            raise Rejection("Bad lookupswitch instruction", "Its keys are not in rising order")
    return length


class Operands:
    """Checks each distinct instruction of a class once, however many methods use it."""

    def __init__(self, classfile: ClassFile, types: TypeSystem, budget: Budget) -> None:
        self._classfile = classfile
        self._pool = classfile.pool
        self._types = types
        self._budget = budget
        self._rules: dict[bytes, Rule] = {}
        field, method = constants.CONSTANT_FIELDREF, constants.CONSTANT_METHODREF
        interface_method = constants.CONSTANT_INTERFACE_METHODREF
        too_new = {constants.CONSTANT_CLASS} if classfile.major < 49 else set()
        self._tags: dict[int, set[int]] = {
            **dict.fromkeys(LOADS_CONSTANT, {*CONSTANT_TYPES, constants.CONSTANT_DYNAMIC} - too_new),
            **{opcode: {field} for opcode in FIELD_ACCESSES},
            **{opcode: {constants.CONSTANT_CLASS} for opcode in _NAMES_A_CLASS},
            **dict.fromkeys(CALLS, {method, interface_method} if classfile.major >= 52 else {method}),
            Op.INVOKEVIRTUAL: {method},
            Op.INVOKEINTERFACE: {interface_method},
            Op.INVOKEDYNAMIC: {constants.CONSTANT_INVOKE_DYNAMIC},
        }

    def rule(self, code: bytes, bci: int) -> Rule:
        instruction = code[bci : bci + LENGTHS[code[bci]]]
        rule = self._rules.get(instruction)
        if rule is None:
            rule = self._rules[instruction] = self._check(instruction)
        return rule

    def _check(self, instruction: bytes) -> Rule:
        opcode = instruction[0]
        if opcode not in self._tags:  # newarray
            if instruction[1] not in ARRAY_TYPES:
                raise Rejection("Illegal primitive array type")
        elif self._pool.tag(index := pool_index(instruction, 0)) not in self._tags[opcode]:
            raise Rejection(f"Illegal type at constant pool entry {index} in class {self._classfile.name}")
        operands, result = effect(instruction, 0, self._pool)
        popped, pushed = slots_of(*operands), slots_of(result)
        self._budget.spend(len(popped))
        if opcode in CALLS or opcode in FIELD_ACCESSES:
            return self._member_rule(instruction, index, popped, pushed)
        dimensions = len(result) - len(result.lstrip("["))
        if opcode in LOADS_CONSTANT:
            if (len(pushed) == 2) != (opcode == Op.LDC2_W):
                raise Rejection("Invalid type in ldc")
        elif opcode == Op.INVOKEDYNAMIC:
            if any(instruction[3:]):
                raise Rejection("Third and fourth operand bytes of invokedynamic must be zero")
            if self._pool.dynamic(index)[1][0] == "<":
                raise Rejection("Illegal call to internal method")
        elif opcode == Op.NEW and dimensions:
            raise Rejection("Illegal new instruction")
        elif opcode == Op.MULTIANEWARRAY and not 0 < instruction[3] <= dimensions:
            raise Rejection(f"Illegal dimension in multianewarray instruction: {instruction[3]}")
        elif dimensions > 255:
            raise Rejection("Illegal anewarray instruction, array has more than 255 dimensions")
        return Rule(popped, pushed)

    def _member_rule(self, instruction: bytes, index: int, popped: list[str], pushed: list[str]) -> Rule:
        opcode = instruction[0]
        owner_index, name, descriptor = self._pool.member(index)
        owner = self._pool.class_name(owner_index)
        if opcode in FIELD_ACCESSES:
            if owner[0] == "[":
                raise Rejection(f"Expecting reference to class in class {self._classfile.name} at index {index}")
        elif name[0] == "<":
            if opcode != Op.INVOKESPECIAL or name != "<init>":
                raise Rejection("Illegal call to internal method")
        elif opcode == Op.INVOKESPECIAL:
            self._check_special_owner(owner, self._pool.tag(index))
            popped[0] = self._types.this
        elif opcode == Op.INVOKEINTERFACE:
            if instruction[3] != argument_slots(descriptor) + 1:
                raise Rejection("Inconsistent args count operand in invokeinterface")
            if instruction[4]:
                raise Rejection("Fourth operand byte of invokeinterface must be zero")
        may_be_protected = opcode in _ON_AN_INSTANCE and owner in self._types.superclass_names
        return Rule(popped, pushed, (owner, name, descriptor), may_be_protected)

    def _check_special_owner(self, owner: str, tag: int) -> None:
        classfile = self._classfile
        if owner in (classfile.name, classfile.super_name) or owner in classfile.interface_names:
            return
        if not self._types.is_assignable(self._types.this, class_descriptor(owner)):
            raise Rejection("Bad invokespecial instruction: current class isn't assignable to reference class.")
        if tag == constants.CONSTANT_INTERFACE_METHODREF:
            raise Rejection(
                "Bad invokespecial instruction: interface method reference is in an indirect superinterface."
            )
