"""Links a method at its first call: decodes its bytecode into cells, and chooses its entry."""

from array import array
from ctypes import sizeof
from struct import pack, unpack_from

from jglass.areas.classes import Method
from jglass.areas.layout import CELL_SIZE, HandlerRecord
from jglass.classfile import pool as constants
from jglass.classfile.descriptors import kinds
from jglass.classfile.flags import ACC_SYNCHRONIZED
from jglass.classfile.model import Code
from jglass.classfile.opcodes import LENGTHS, Op, branch_target, length_at, switch_at
from jglass.codegen.memory import u8
from jglass.engine import cells
from jglass.loading.resolution import is_polymorphic

_WORD = 0xFFFFFFFF
_LOCAL_SLOTS = (1, 2, 1, 2, 1)
"""For the five typed loads or stores, in the order of their opcodes."""
_LOCAL_ACCESSES = {
    first + offset: f"{name}{slots}"
    for first, name in ((Op.ILOAD, "load"), (Op.ISTORE, "store"))
    for offset, slots in enumerate(_LOCAL_SLOTS)
}
_NUMBERS = {
    constants.CONSTANT_INTEGER: "I",
    constants.CONSTANT_FLOAT: "F",
    constants.CONSTANT_LONG: "J",
    constants.CONSTANT_DOUBLE: "D",
}
_BRANCHES = frozenset((*range(Op.IFEQ, Op.GOTO + 1), Op.IFNULL, Op.IFNONNULL, Op.GOTO_W))
_RESOLVED_LATER = frozenset((*range(Op.GETSTATIC, Op.ANEWARRAY + 1), Op.MULTIANEWARRAY))
_NEW_BOOLEAN_ARRAY = bytes((Op.NEWARRAY, 4))
_NAMES = [op.name.lower().removesuffix("_w") for op in Op]


def _one_byte_forms() -> dict[int, tuple[str, int]]:
    """The instruction and the operand that each opcode with no operand stands for."""
    forms = {op.value: (_NAMES[op], 0) for op in Op if LENGTHS[op] == 1 and not Op.IRETURN <= op <= Op.RETURN}
    del forms[Op.BASTORE]
    for number in range(-1, 6):
        forms[Op.ICONST_0 + number] = "const.I.1", number & _WORD
    for number in range(3):
        forms[Op.FCONST_0 + number] = "const.F.1", int.from_bytes(pack(">f", number))
    for number in range(2):
        forms[Op.LCONST_0 + number], forms[Op.DCONST_0 + number] = ("const.J.1", number), ("const.D.1", number)
    for offset in range(20):
        forms[Op.ILOAD_0 + offset] = f"load{_LOCAL_SLOTS[offset // 4]}.1", offset % 4
        forms[Op.ISTORE_0 + offset] = f"store{_LOCAL_SLOTS[offset // 4]}.1", offset % 4
    return forms


def number_words(bits: int, letter: str) -> tuple[int, ...]:
    """The operands of a `const` instruction."""
    return (0, bits & _WORD, bits >> 32 & _WORD) if letter in "JD" else (bits & _WORD,)


class Decoder:
    def __init__(self, symbols: dict[str, int], countdown: int) -> None:
        self._symbols = symbols
        self.countdown = countdown
        """What each method's counter starts from."""
        self._simple: list[tuple[int, int] | None] = [None] * 256
        for opcode, (name, operand) in _one_byte_forms().items():
            self._simple[opcode] = symbols[name], operand
        self._indexed = {opcode: symbols[f"{name}.2"] for opcode, name in _LOCAL_ACCESSES.items()}
        self._branches = {op: (symbols[_NAMES[op]], symbols[f"{_NAMES[op]}.back"]) for op in map(int, _BRANCHES)}

    def link(self, method: Method) -> None:
        record, symbols, code = method.record, self._symbols, method.info.code
        suffix = ".synchronized" if method.access & ACC_SYNCHRONIZED else ""
        if code is None:
            returns_object = suffix and kinds(method.descriptor)[1] == "L"
            words = array("I", [symbols[f"native{'.L' if returns_object else ''}{suffix}"], 0])
            record.code = method.klass.store(words.tobytes() + bytes(sizeof(HandlerRecord)))
            record.handlers = record.code + CELL_SIZE
        else:
            size = CELL_SIZE * len(code.bytecode)
            start = record.code = method.klass.allocate(size + sizeof(HandlerRecord) * (len(code.handlers) + 1))
            words = self._decode(method, code, start, suffix)
            for first, end, target, catch_index in code.handlers:
                words.extend([start + CELL_SIZE * bci for bci in (first, end, target)] + [-catch_index & _WORD, 0])
            u8[start : start + 4 * len(words)] = words.tobytes()
            record.handlers = start + size
            record.local_slots, record.stack_slots = code.max_locals, code.max_stack
        record.countdown = self.countdown
        record.slot_entry = record.plain_entry = symbols[f"interpret{suffix}"]
        if not method.klass.loader.number:
            intrinsic = method.name if is_polymorphic(method) else repr(method)
            record.slot_entry = symbols.get(intrinsic, record.plain_entry)

    def _decode(self, method: Method, code: Code, start: int, suffix: str) -> "array[int]":
        bytecode, simple, symbols = code.bytecode, self._simple, self._symbols
        words = [0] * (2 * len(bytecode))
        resolve, indexed, branches = symbols["resolve"], self._indexed, self._branches
        bci, end = 0, len(bytecode)
        while bci < end:
            opcode = bytecode[bci]
            if form := simple[opcode]:
                words[2 * bci], words[2 * bci + 1] = form
                bci += 1
            elif opcode in _RESOLVED_LATER:
                words[2 * bci] = resolve
                bci += LENGTHS[opcode]
            elif handler := indexed.get(opcode):
                words[2 * bci], words[2 * bci + 1] = handler, bytecode[bci + 1]
                bci += 2
            elif handlers := branches.get(opcode):
                target = branch_target(bytecode, bci)
                words[2 * bci], words[2 * bci + 1] = handlers[target <= bci], start + CELL_SIZE * target
                bci += LENGTHS[opcode]
            else:
                length = LENGTHS[opcode] or length_at(bytecode, bci)
                name, *operands = _instruction(method, bytecode, bci, length, start, suffix)
                words[2 * bci : 2 * bci + 1 + len(operands)] = symbols[name], *operands
                bci += length
        return array("I", words)


def _instruction(method: Method, bytecode: bytes, bci: int, length: int, start: int, suffix: str) -> tuple:
    """Its name, and then its words from `cells.OPERAND` on."""
    opcode = bytecode[bci]
    if Op.IRETURN <= opcode <= Op.RETURN:
        narrows = opcode == Op.IRETURN and method.klass.loader.number
        return (f"return.{kinds(method.descriptor)[1] if narrows else 'IJFDLV'[opcode - Op.IRETURN]}{suffix}",)
    if opcode == Op.BASTORE:
        # Code has no way to a `boolean[]` but to name its type or to make one.
        either = method.klass.loader.number and (b"[Z" in method.info.data or _NEW_BOOLEAN_ARRAY in bytecode)
        return ("bastore.either" if either else "bastore",)
    wide = opcode == Op.WIDE
    if wide:
        opcode, index = bytecode[bci + 1], bytecode[bci + 2] << 8 | bytecode[bci + 3]
    else:
        index = bytecode[bci + 1]
    if opcode in _LOCAL_ACCESSES:
        return f"{_LOCAL_ACCESSES[opcode]}.{length}", index
    if opcode == Op.IINC:
        return (
            f"iinc.{length}",
            index,
            unpack_from(">h" if wide else "b", bytecode, bci + (4 if wide else 2))[0] & _WORD,
        )
    if opcode in (Op.BIPUSH, Op.SIPUSH):
        return f"const.I.{length}", int.from_bytes(bytecode[bci + 1 : bci + length], signed=True) & _WORD
    if Op.LDC <= opcode <= Op.LDC2_W:
        pool, index = method.info.pool, int.from_bytes(bytecode[bci + 1 : bci + length])
        letter = _NUMBERS.get(pool.tag(index))
        return (f"const.{letter}.{length}", *number_words(pool.bits(index), letter)) if letter else ("resolve",)
    if opcode in (Op.CHECKCAST, Op.INSTANCEOF):
        return (f"{_NAMES[opcode]}.unresolved",)
    if opcode in (Op.JSR, Op.JSR_W):
        return "jsr", start + CELL_SIZE * branch_target(bytecode, bci), start + CELL_SIZE * (bci + length)
    if opcode == Op.RET:
        return "ret", index
    return _switch(bytecode, bci, start)


def _switch(bytecode: bytes, bci: int, start: int) -> tuple:
    default, cases = switch_at(bytecode, bci)
    dense = bytecode[bci] == Op.TABLESWITCH
    words = [cases[0][0] & _WORD if dense else 0, len(cases), start + CELL_SIZE * default, 0]
    assert len(words) + 1 == cells.SWITCH_TABLE
    for key, target in cases:
        words += (start + CELL_SIZE * target, 0) if dense else (start + CELL_SIZE * target, 0, key & _WORD)
    backward = default <= bci or any(target <= bci for _, target in cases)
    return _NAMES[bytecode[bci]] + (".back" if backward else ""), *words
