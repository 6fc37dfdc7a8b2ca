"""What each instruction does to the operand stack, the locals and the flow of control.

Type inference, the verifier and NullPointerException messages all read this one table.
"""

from functools import lru_cache
from sys import intern

from jglass.classfile import pool as constants
from jglass.classfile.descriptors import CACHE_SIZE, parse_method
from jglass.classfile.opcodes import ARRAY_TYPES, Op, branch_target, switch_at
from jglass.classfile.pool import ConstantPool

Effect = tuple[tuple[str, ...], str]
"""Field descriptors of the operands, deepest first, and that of the result or "V"."""

# Types that no descriptor can spell.
NULL = "Lnull"
ANY_REFERENCE = "Lreference"  # even an object whose constructor has not run
ANY_ARRAY = "[any"
BYTE_OR_BOOLEAN_ARRAY = "[byte-or-boolean"
OBJECT = "Ljava/lang/Object;"

_TABLE = {
    "()V": "NOP GOTO GOTO_W RETURN IINC RET",
    "()I": "ICONST_M1 ICONST_0 ICONST_1 ICONST_2 ICONST_3 ICONST_4 ICONST_5 BIPUSH SIPUSH",
    "()J": "LCONST_0 LCONST_1",
    "()F": "FCONST_0 FCONST_1 FCONST_2",
    "()D": "DCONST_0 DCONST_1",
    "([II)I": "IALOAD",
    "([JI)J": "LALOAD",
    "([FI)F": "FALOAD",
    "([DI)D": "DALOAD",
    "([CI)I": "CALOAD",
    "([SI)I": "SALOAD",
    f"([{OBJECT}I){OBJECT}": "AALOAD",
    "([III)V": "IASTORE",
    "([JIJ)V": "LASTORE",
    "([FIF)V": "FASTORE",
    "([DID)V": "DASTORE",
    "([CII)V": "CASTORE",
    "([SII)V": "SASTORE",
    f"([{OBJECT}I{OBJECT})V": "AASTORE",
    "(II)I": "IADD ISUB IMUL IDIV IREM ISHL ISHR IUSHR IAND IOR IXOR",
    "(JJ)J": "LADD LSUB LMUL LDIV LREM LAND LOR LXOR",
    "(JI)J": "LSHL LSHR LUSHR",
    "(FF)F": "FADD FSUB FMUL FDIV FREM",
    "(DD)D": "DADD DSUB DMUL DDIV DREM",
    "(I)I": "INEG I2B I2C I2S",
    "(J)J": "LNEG",
    "(F)F": "FNEG",
    "(D)D": "DNEG",
    **{
        f"({a}){b}": f"{a}2{b}".replace("J", "L")  # I2L, L2I and the other conversions
        for a in "IJFD"
        for b in "IJFD"
        if a != b
    },
    "(JJ)I": "LCMP",
    "(FF)I": "FCMPL FCMPG",
    "(DD)I": "DCMPL DCMPG",
    "(I)V": "IFEQ IFNE IFLT IFGE IFGT IFLE TABLESWITCH LOOKUPSWITCH IRETURN",
    "(II)V": "IF_ICMPEQ IF_ICMPNE IF_ICMPLT IF_ICMPGE IF_ICMPGT IF_ICMPLE",
    "(J)V": "LRETURN",
    "(F)V": "FRETURN",
    "(D)V": "DRETURN",
    f"({OBJECT})V": "ARETURN",
    f"({OBJECT})I": "INSTANCEOF",
    "(Ljava/lang/Throwable;)V": "ATHROW",
}

FIXED_EFFECTS: dict[int, Effect] = {
    **{Op[name].value: parse_method(descriptor) for descriptor, names in _TABLE.items() for name in names.split()},
    Op.ACONST_NULL: ((), NULL),
    Op.BALOAD: ((BYTE_OR_BOOLEAN_ARRAY, "I"), "I"),
    Op.BASTORE: ((BYTE_OR_BOOLEAN_ARRAY, "I", "I"), "V"),
    Op.ARRAYLENGTH: ((ANY_ARRAY,), "I"),
    **dict.fromkeys((Op.IF_ACMPEQ, Op.IF_ACMPNE), ((ANY_REFERENCE, ANY_REFERENCE), "V")),
    **dict.fromkeys((Op.IFNULL, Op.IFNONNULL, Op.MONITORENTER, Op.MONITOREXIT), ((ANY_REFERENCE,), "V")),
}

SHUFFLES: dict[int, tuple[int, tuple[int, ...]]] = {
    Op.POP: (1, ()),
    Op.POP2: (2, ()),
    Op.DUP: (1, (0, 0)),
    Op.DUP_X1: (2, (1, 0, 1)),
    Op.DUP_X2: (3, (2, 0, 1, 2)),
    Op.DUP2: (2, (0, 1, 0, 1)),
    Op.DUP2_X1: (3, (1, 2, 0, 1, 2)),
    Op.DUP2_X2: (4, (2, 3, 0, 1, 2, 3)),
    Op.SWAP: (2, (1, 0)),
}
"""How many slots an instruction takes off the stack, and which of them (0 is the deepest) it puts back."""

LOAD, STORE, INCREMENT, RETURN_TO = range(4)

LOCAL_ACCESSES: dict[int, tuple[int, str, int]] = {
    Op.IINC: (INCREMENT, "I", -1),
    Op.RET: (RETURN_TO, "R", -1),
    **{
        Op[f"{prefix}{name}{f'_{slot}' if slot >= 0 else ''}"].value: (action, kind, slot)
        for name, action in (("LOAD", LOAD), ("STORE", STORE))
        for prefix, kind in zip("ILFDA", "IJFDL", strict=True)
        for slot in range(-1, 4)
    },
}
"""`(action, kind, slot)`; the slot is -1 where an operand gives it."""

JSRS = frozenset((Op.JSR, Op.JSR_W))
SWITCHES = frozenset((Op.TABLESWITCH, Op.LOOKUPSWITCH))
RETURNS = frozenset(range(Op.IRETURN, Op.RETURN + 1))
BRANCHES = frozenset((*range(Op.IFEQ, Op.JSR + 1), Op.IFNULL, Op.IFNONNULL, Op.GOTO_W, Op.JSR_W))
NO_FALL_THROUGH = frozenset((Op.GOTO, Op.GOTO_W, Op.RET, Op.ATHROW, *JSRS, *SWITCHES, *RETURNS))
LOADS_CONSTANT = frozenset((Op.LDC, Op.LDC_W, Op.LDC2_W))
FIELD_ACCESSES = frozenset(range(Op.GETSTATIC, Op.PUTFIELD + 1))
CALLS = frozenset(range(Op.INVOKEVIRTUAL, Op.INVOKEINTERFACE + 1))
"""All but `invokedynamic`, which names no method."""

CONSTANT_TYPES = {
    constants.CONSTANT_INTEGER: "I",
    constants.CONSTANT_FLOAT: "F",
    constants.CONSTANT_LONG: "J",
    constants.CONSTANT_DOUBLE: "D",
    constants.CONSTANT_STRING: "Ljava/lang/String;",
    constants.CONSTANT_CLASS: "Ljava/lang/Class;",
    constants.CONSTANT_METHOD_HANDLE: "Ljava/lang/invoke/MethodHandle;",
    constants.CONSTANT_METHOD_TYPE: "Ljava/lang/invoke/MethodType;",
}

_WIDE = Op.WIDE.value
_LDC = Op.LDC.value
_NEWARRAY = Op.NEWARRAY.value
_STORES_FIELD = frozenset((Op.PUTSTATIC, Op.PUTFIELD))
_WITHOUT_RECEIVER = frozenset((Op.GETSTATIC, Op.PUTSTATIC, Op.INVOKESTATIC))


def real_opcode(code: bytes, bci: int) -> int:
    """The opcode at `bci`, seen through `wide`."""
    opcode = code[bci]
    return code[bci + 1] if opcode == _WIDE else opcode


def local_access(code: bytes, bci: int) -> tuple[int, str, int] | None:
    """`(action, kind, slot)` if the instruction uses a local variable."""
    opcode = code[bci]
    if opcode == _WIDE:
        action, kind, _ = LOCAL_ACCESSES[code[bci + 1]]
        return action, kind, code[bci + 2] << 8 | code[bci + 3]
    access = LOCAL_ACCESSES.get(opcode)
    return access if access is None or access[2] >= 0 else (access[0], access[1], code[bci + 1])


def pool_index(code: bytes, bci: int) -> int:
    return code[bci + 1] if code[bci] == _LDC else code[bci + 1] << 8 | code[bci + 2]


def jump_targets(code: bytes, bci: int) -> list[int]:
    """Where the instruction may go, besides the next one. Those of `ret` are known only to inference."""
    opcode = code[bci]
    if opcode in BRANCHES:
        return [branch_target(code, bci)]
    if opcode in SWITCHES:
        default, cases = switch_at(code, bci)
        return list(dict.fromkeys([default, *(target for _, target in cases)]))
    return []


@lru_cache(CACHE_SIZE)
def class_descriptor(name: str) -> str:
    return name if name[0] == "[" else f"L{name};"


def effect(code: bytes, bci: int, pool: ConstantPool) -> Effect:
    """For any instruction but a shuffle, a `jsr` or one that uses a local."""
    opcode = code[bci]
    if fixed := FIXED_EFFECTS.get(opcode):
        return fixed
    if opcode == _NEWARRAY:
        return ("I",), ARRAY_TYPES[code[bci + 1]]
    index = pool_index(code, bci)
    if opcode in CALLS or opcode in FIELD_ACCESSES:
        owner_index, _, descriptor = pool.member(index)
        if opcode in CALLS:
            operands, result = parse_method(descriptor)
        else:
            operands, result = ((descriptor,), "V") if opcode in _STORES_FIELD else ((), descriptor)
        if opcode in _WITHOUT_RECEIVER:
            return operands, result
        return (class_descriptor(pool.class_name(owner_index)), *operands), result
    if opcode in LOADS_CONSTANT:
        return (), CONSTANT_TYPES.get(pool.tag(index)) or pool.dynamic(index)[2]
    if opcode == Op.INVOKEDYNAMIC:
        return parse_method(pool.dynamic(index)[2])
    named = class_descriptor(pool.class_name(index))
    if opcode == Op.NEW:
        return (), named
    if opcode == Op.CHECKCAST:
        return (OBJECT,), named
    if opcode == Op.ANEWARRAY:
        return ("I",), intern("[" + named)
    return ("I",) * code[bci + 3], named  # multianewarray


HIGH = "-"
"""The second slot of a long or a double."""

SLOT_KINDS = {**dict.fromkeys("ZBCSI", "I"), "F": "F", "J": "J" + HIGH, "D": "D" + HIGH, "L": "L", "[": "L", "V": ""}
"""The slots that a value takes, by the first letter of its descriptor."""


@lru_cache(CACHE_SIZE)
def slot_effect(typed: Effect) -> tuple[int, str]:
    """How many slots an effect pops, and the kinds of those that it pushes."""
    operands, result = typed
    return sum(len(SLOT_KINDS[operand[0]]) for operand in operands), SLOT_KINDS[result[0]]


def shuffle(opcode: int, stack: list) -> None:
    count, order = SHUFFLES[opcode]
    taken = stack[-count:]
    stack[-count:] = [taken[position] for position in order]
