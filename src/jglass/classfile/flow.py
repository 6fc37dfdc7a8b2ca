"""The kind of every slot, and which locals are live, before each instruction of a method. No class is loaded.

The bytecode must be trusted or verified. A frame's kinds are strings with one letter a slot.
"""

from bisect import bisect_right
from functools import cached_property
from weakref import WeakKeyDictionary

from jglass.classfile.blocks import Block, basic_blocks, depth_first, slot_bits
from jglass.classfile.descriptors import kinds
from jglass.classfile.effects import (
    HIGH,
    JSRS,
    LOAD,
    SHUFFLES,
    SLOT_KINDS,
    STORE,
    effect,
    local_access,
    shuffle,
    slot_effect,
)
from jglass.classfile.flags import ACC_STATIC
from jglass.classfile.inference import Inference, return_address
from jglass.classfile.model import Code, Method
from jglass.classfile.opcodes import branch_target
from jglass.classfile.pool import ConstantPool

# A long or a double is LONG or DOUBLE, and then HIGH.
INT, LONG, FLOAT, DOUBLE, REFERENCE, RETURN_ADDRESS = "I", "J", "F", "D", "L", "R"
DEAD = "."
"""Never written, or of different kinds on the paths that meet here."""
PRESERVED = "?"
"""Only in methods with subroutines: a local whose kind depends on the caller, who may read it after the `ret`."""


class _Kinds:
    def __init__(self, bytecode: bytes, pool: ConstantPool) -> None:
        self._bytecode = bytecode
        self._pool = pool

    def step(self, bci: int, locals_: list[str], stack: list[str]) -> None:
        bytecode = self._bytecode
        opcode = bytecode[bci]
        if access := local_access(bytecode, bci):
            action, kind, slot = access
            if action == LOAD:
                stack += SLOT_KINDS[kind]
            elif action == STORE:
                end = slot + len(SLOT_KINDS[kind])
                if slot and locals_[slot - 1] in (LONG, DOUBLE):
                    locals_[slot - 1] = DEAD
                if end < len(locals_) and locals_[end] == HIGH:
                    locals_[end] = DEAD
                locals_[slot:end] = stack[slot - end :]
                del stack[slot - end :]
        elif opcode in SHUFFLES:
            shuffle(opcode, stack)
        elif opcode in JSRS:
            stack.append(return_address(branch_target(bytecode, bci)))
        else:
            popped, pushed = slot_effect(effect(bytecode, bci, self._pool))
            stack[len(stack) - popped :] = pushed

    def caught(self, catch_type_index: int) -> str:
        return REFERENCE

    def merge_locals(self, known: list[str], arriving: list[str]) -> list[str]:
        merged = [a if a == b else DEAD for a, b in zip(known, arriving, strict=True)]
        if HIGH in merged:  # a long that meets a double leaves no half behind
            return [DEAD if kind == HIGH and merged[slot - 1] == DEAD else kind for slot, kind in enumerate(merged)]
        return merged

    merge_stacks = merge_locals


class Flow:
    """Get one from `flow_of`. Asking about an unreachable bci raises KeyError."""

    def __init__(self, method: Method, code: Code, pool: ConstantPool) -> None:
        self._bytecode = code.bytecode
        self._kinds = _Kinds(code.bytecode, pool)
        receiver = "" if method.access & ACC_STATIC else REFERENCE
        arguments = receiver + "".join(SLOT_KINDS[letter] for letter in kinds(method.descriptor)[0])
        blocks = basic_blocks(code)
        self._entries = Inference(code.bytecode, blocks, self._kinds).run(list(arguments.ljust(code.max_locals, DEAD)))
        self._starts = list(blocks)
        self.blocks = {start: block for start, block in blocks.items() if start in self._entries}
        """The reachable blocks by their start, in bytecode order."""
        self.order, self.loop_headers = depth_first(self.blocks)
        """Block starts in reverse postorder, and the targets of the edges that go back in that order."""
        self.has_subroutines = any(code.bytecode[block.bcis[-1]] in JSRS for block in self.blocks.values())
        self._frames: dict[int, tuple[str, str]] = {}
        self._live: dict[int, int] = {}

    def block_at(self, bci: int) -> Block:
        return self.blocks[self._starts[bisect_right(self._starts, bci) - 1]]

    def kinds_at(self, bci: int) -> tuple[str, str]:
        """The locals and the operand stack (deepest first) before the instruction runs."""
        if bci not in self._frames:
            block = self.block_at(bci)
            locals_, stack = self._entries[block.start].locals[:], self._entries[block.start].stack[:]
            for at in block.bcis:
                self._frames[at] = self._spell(at, locals_, stack)
                self._kinds.step(at, locals_, stack)
        return self._frames[bci]

    def depth_at(self, bci: int) -> int:
        """Slots on the operand stack before the instruction runs."""
        return len(self.kinds_at(bci)[1])

    def live_at(self, bci: int) -> int:
        """Bit n is set if local n may be read, by this instruction or a later one, before it is written."""
        if bci not in self._live:
            block = self.block_at(bci)
            live, in_handlers = _live_after(block, self._live_on_entry)
            for at in reversed(block.bcis):
                if access := local_access(self._bytecode, at):
                    live = live & ~slot_bits(access) if access[0] == STORE else live | slot_bits(access)
                self._live[at] = live | in_handlers
        return self._live[bci]

    @cached_property
    def _live_on_entry(self) -> dict[int, int]:
        on_entry = dict.fromkeys(self.order, 0)
        changed = True
        while changed:
            changed = False
            for start in reversed(self.order):
                block = self.blocks[start]
                after, in_handlers = _live_after(block, on_entry)
                live = block.reads | after & ~block.writes | in_handlers
                if live != on_entry[start]:
                    on_entry[start] = live
                    changed = bool(self.loop_headers)
        return on_entry

    def _spell(self, bci: int, locals_: list[str], stack: list[str]) -> tuple[str, str]:
        if not self.has_subroutines:
            return "".join(locals_), "".join(stack)
        live = self.live_at(bci)
        letters = (PRESERVED if kind == DEAD and live >> slot & 1 else kind[0] for slot, kind in enumerate(locals_))
        return "".join(letters), "".join(kind[0] for kind in stack)


def _live_after(block: Block, on_entry: dict[int, int]) -> tuple[int, int]:
    """The locals that are live in the block's successors, and in its handlers."""
    after = in_handlers = 0
    for successor in block.successors:
        after |= on_entry[successor]
    for handler, _ in block.handlers:
        in_handlers |= on_entry[handler]
    return after, in_handlers


_flows: WeakKeyDictionary[Code, Flow] = WeakKeyDictionary()


def flow_of(method: Method, pool: ConstantPool) -> Flow:
    """The analysis of a method that has code. It is kept for as long as the method is."""
    code = method.code
    assert code is not None
    if code not in _flows:
        _flows[code] = Flow(method, code, pool)
    return _flows[code]


def reference_slots(method: Method, pool: ConstantPool, bci: int) -> frozenset[int]:
    """The slots that may hold a usable reference before `bci` runs: locals from 0, the stack from `max_locals`.

    As in HotSpot's interpreter, a reference counts even if nothing reads it again.
    """
    slots = "".join(flow_of(method, pool).kinds_at(bci))
    return frozenset(slot for slot, kind in enumerate(slots) if kind in (REFERENCE, PRESERVED))
