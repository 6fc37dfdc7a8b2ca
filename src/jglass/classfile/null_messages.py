"""The message of a NullPointerException that the VM threw: what failed, and which expression was null (JEP 358)."""

from jglass.classfile.blocks import slot_bits
from jglass.classfile.descriptors import parse_method, source_name
from jglass.classfile.effects import (
    CALLS,
    JSRS,
    LOAD,
    NO_FALL_THROUGH,
    SHUFFLES,
    SLOT_KINDS,
    STORE,
    effect,
    jump_targets,
    local_access,
    pool_index,
    real_opcode,
    shuffle,
    slot_effect,
)
from jglass.classfile.flags import ACC_STATIC
from jglass.classfile.model import ClassFile, Code, Method
from jglass.classfile.opcodes import LENGTHS, Op, instructions
from jglass.classfile.pool import ConstantPool

_MAX_DETAIL = 5
_TRACKED_LOCALS = 64
_MAX_TRACKED_SLOTS = 1_000_000
_ELEMENTS = ("int", "long", "float", "double", "object", "byte/boolean", "char", "short")
_ACTIONS: dict[int, str] = {
    **{Op.IALOAD + i: f"Cannot load from {element} array" for i, element in enumerate(_ELEMENTS)},
    **{Op.IASTORE + i: f"Cannot store to {element} array" for i, element in enumerate(_ELEMENTS)},
    Op.ARRAYLENGTH: "Cannot read the array length",
    Op.ATHROW: "Cannot throw exception",
    Op.MONITORENTER: "Cannot enter synchronized block",
    Op.MONITOREXIT: "Cannot exit synchronized block",
}
_SHORTENED = ("java.lang.Object", "java.lang.String")

_Sources = tuple[list[int | None], int]
"""The bci that pushed each stack slot (None if there are several), and the bit set of locals written so far."""


def null_message(classfile: ClassFile, method: Method, bci: int) -> str | None:
    """None unless the instruction at `bci` dereferences: an exception made with `new` gets no message."""
    code = method.code
    if code is None or not 0 <= bci < len(code.bytecode):
        return None
    action = _failed_action(code.bytecode, bci, classfile.pool)
    if action is None:
        return None
    # Whatever an instruction dereferences is its deepest operand.
    depth, _ = slot_effect(effect(code.bytecode, bci, classfile.pool))
    return action + _Expressions(method, code, _find_sources(code, bci)).cause(bci, depth)


def _failed_action(bytecode: bytes, bci: int, pool: ConstantPool) -> str | None:
    opcode = bytecode[bci]
    if opcode not in (Op.GETFIELD, Op.PUTFIELD, Op.INVOKEVIRTUAL, Op.INVOKESPECIAL, Op.INVOKEINTERFACE):
        return _ACTIONS.get(opcode)
    index = pool_index(bytecode, bci)
    name = pool.member(index)[1]
    if opcode in CALLS:
        return None if name == "<init>" else f'Cannot invoke "{_method_name(pool, index)}"'
    return f'Cannot {"read" if opcode == Op.GETFIELD else "assign"} field "{name}"'


def _member_name(pool: ConstantPool, index: int) -> str:
    owner_index, name, _ = pool.member(index)
    owner = pool.class_name(owner_index).replace("/", ".")
    return f"{owner.removeprefix('java.lang.') if owner in _SHORTENED else owner}.{name}"


def _method_name(pool: ConstantPool, index: int) -> str:
    names = map(source_name, parse_method(pool.member(index)[2])[0])
    # HotSpot shortens parameters by prefix, so StringBuilder loses its package here but not as an owner.
    parameters = (name.removeprefix("java.lang.") if name.startswith(_SHORTENED) else name for name in names)
    return f"{_member_name(pool, index)}({', '.join(parameters)})"


def _find_sources(code: Code, goal: int) -> dict[int, _Sources]:
    """Sweeps the code in order until it gets to `goal`.

    This is no fixed point, on purpose: HotSpot stops early too, and the wording depends on it. A parameter that is
    assigned only further down a loop is still called a parameter.
    """
    bytecode = code.bytecode
    sources: dict[int, _Sources] = {0: ([], 0), **{handler: ([None], 0) for _, _, handler, _ in code.handlers}}
    known = tracked = 0
    while known < len(sources):
        known = len(sources)
        for bci, _, following in instructions(bytecode):
            if bci not in sources:
                continue
            if bci == goal or tracked > _MAX_TRACKED_SLOTS:
                return sources
            stack, written = _after(code, bci, sources[bci])
            falls_through = real_opcode(bytecode, bci) not in NO_FALL_THROUGH
            for target in [following] * falls_through + jump_targets(bytecode, bci):
                if target in sources:
                    written |= sources[target][1]
                    stack = [a if a == b else None for a, b in zip(stack, sources[target][0], strict=False)]
                sources[target] = stack, written
                tracked += len(stack)
    return sources


def _after(code: Code, bci: int, before: _Sources) -> _Sources:
    stack, written = before[0][:], before[1]
    opcode = code.bytecode[bci]
    if access := local_access(code.bytecode, bci):
        action, kind, _ = access
        if action == LOAD:
            stack += [bci] * len(SLOT_KINDS[kind])
        elif action == STORE:
            del stack[-len(SLOT_KINDS[kind]) :]
            written |= slot_bits(access)
    elif opcode in SHUFFLES:
        shuffle(opcode, stack)
    elif opcode in JSRS:
        stack.append(bci)
    elif opcode != Op.CHECKCAST:
        popped, pushed = slot_effect(effect(code.bytecode, bci, code.pool))
        stack[len(stack) - popped :] = [bci] * len(pushed)
    return stack, written


class _Expressions:
    """Spells the source expression behind a stack slot. `depth` counts slots from the top, which is 1."""

    def __init__(self, method: Method, code: Code, sources: dict[int, _Sources]) -> None:
        self._method = method
        self._code = code
        self._sources = sources

    def cause(self, bci: int, depth: int) -> str:
        source = self._source(bci, depth)
        expression = self._spell(bci, depth, _MAX_DETAIL)
        if source is None or expression is None:
            return ""
        is_call = self._code.bytecode[source] in CALLS
        return f' because {"the return value of " if is_call else ""}"{expression}" is null'

    def _source(self, bci: int, depth: int) -> int | None:
        return self._sources[bci][0][-depth] if bci in self._sources else None

    def _spell(self, bci: int, depth: int, detail: int, nesting: int = 0) -> str | None:
        source = self._source(bci, depth)
        # An index costs no detail, so a[a[a[...]]] needs a limit of its own.
        if source is None or not detail or nesting > 100:
            return None
        bytecode, pool = self._code.bytecode, self._code.pool
        opcode = bytecode[source]
        if access := local_access(bytecode, source):
            slot = access[2]
            return self._local(source, slot, slot < _TRACKED_LOCALS and not self._sources[bci][1] >> slot & 1)
        if opcode == Op.ACONST_NULL:
            return "null"
        if Op.ICONST_M1 <= opcode <= Op.ICONST_5:
            return str(opcode - Op.ICONST_0)
        if opcode in (Op.BIPUSH, Op.SIPUSH):
            return str(int.from_bytes(bytecode[source + 1 : source + LENGTHS[opcode]], signed=True))
        if opcode in (Op.IALOAD, Op.AALOAD):
            array, index = self._spell(source, 2, detail - 1, nesting), self._spell(source, 1, detail, nesting + 1)
            return f"{array or '<array>'}[{index or '...'}]"
        if opcode == Op.GETSTATIC:
            return _member_name(pool, pool_index(bytecode, source))
        if opcode == Op.GETFIELD:
            holder, name = self._spell(source, 1, detail - 1, nesting), pool.member(pool_index(bytecode, source))[1]
            return f"{holder}.{name}" if holder else name
        return _method_name(pool, pool_index(bytecode, source)) if opcode in CALLS else None

    def _local(self, bci: int, slot: int, is_unwritten: bool) -> str:
        if name := self._code.local_name(slot, bci):
            return name
        if is_unwritten:
            names = [] if self._method.access & ACC_STATIC else ["this"]
            for number, parameter in enumerate(parse_method(self._method.descriptor)[0], 1):
                names += [f"<parameter{number}>"] * len(SLOT_KINDS[parameter[0]])
            if slot < len(names):
                return names[slot]
        return f"<local{slot}>"
