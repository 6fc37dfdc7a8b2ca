"""A method's control flow graph."""

from jglass.classfile.effects import (
    BRANCHES,
    HIGH,
    NO_FALL_THROUGH,
    SLOT_KINDS,
    STORE,
    jump_targets,
    local_access,
    real_opcode,
)
from jglass.classfile.model import Code
from jglass.classfile.opcodes import instructions


class Block:
    """Instructions that are entered only at the first, and that the same handlers cover."""

    __slots__ = ("bcis", "end", "handlers", "reads", "start", "successors", "writes")

    def __init__(self, start: int, handlers: list[tuple[int, int]]) -> None:
        self.start = self.end = start
        self.bcis: list[int] = []
        self.successors: list[int] = []
        """Starts of the blocks that may run next, exceptions aside. Inference fills in those of a `ret`."""
        self.handlers = handlers
        """`(handler, catch_type_index)`, in the order in which they are tried."""
        self.reads = 0
        """Bit n is set if the block reads local n before writing it."""
        self.writes = 0


def basic_blocks(code: Code) -> dict[int, Block]:
    """Every block, reachable or not, by its start and in bytecode order."""
    bytecode = code.bytecode
    listing = list(instructions(bytecode))
    starts = {0, len(bytecode)}.union(*(handler[:3] for handler in code.handlers))
    for bci, opcode, following in listing:
        if opcode in BRANCHES or real_opcode(bytecode, bci) in NO_FALL_THROUGH:
            starts.add(following)
            starts.update(jump_targets(bytecode, bci))
    blocks = {}
    for bci, _, following in listing:
        if bci in starts:
            covering = [(handler, caught) for start, end, handler, caught in code.handlers if start <= bci < end]
            block = blocks[bci] = Block(bci, covering)
        block.bcis.append(bci)
        if access := local_access(bytecode, bci):
            if access[0] == STORE:
                block.writes |= slot_bits(access)
            else:
                block.reads |= slot_bits(access) & ~block.writes
        if following in starts:
            block.end = following
            block.successors = jump_targets(bytecode, bci)
            if real_opcode(bytecode, bci) not in NO_FALL_THROUGH and following not in block.successors:
                block.successors.append(following)
    return blocks


def slot_bits(access: tuple[int, str, int]) -> int:
    """The locals that a `local_access` touches, as a bit set."""
    _, kind, slot = access
    return (3 if SLOT_KINDS.get(kind) == kind + HIGH else 1) << slot


def depth_first(blocks: dict[int, Block]) -> tuple[list[int], set[int]]:
    """The reachable blocks in reverse postorder, and the loop headers among them. Exceptions count as edges."""

    def edges(start: int) -> list[int]:
        return blocks[start].successors + [handler for handler, _ in blocks[start].handlers]

    postorder, headers = [], set()
    is_open = {0: True}
    path = [(0, edges(0))]
    while path:
        start, remaining = path[-1]
        if not remaining:
            path.pop()
            is_open[start] = False
            postorder.append(start)
        elif (target := remaining.pop()) not in is_open:
            is_open[target] = True
            path.append((target, edges(target)))
        elif is_open[target]:
            headers.add(target)
    return postorder[::-1], headers
