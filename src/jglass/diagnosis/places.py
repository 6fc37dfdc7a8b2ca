"""What the bytecode says of a place: who catches an error, which loop runs, what a variable is for."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from jglass.areas.classes import Class, Method, methods_by_address
from jglass.classfile.blocks import Block, basic_blocks
from jglass.classfile.descriptors import parse_method
from jglass.classfile.effects import RETURNS, SLOT_KINDS, STORE, local_access, pool_index
from jglass.classfile.model import Code
from jglass.classfile.opcodes import Op, instructions
from jglass.hprof.model import Frame

WRITES_FIELD = (Op.PUTSTATIC, Op.PUTFIELD)
_NAMES_MEMBER = range(Op.GETSTATIC, Op.INVOKEINTERFACE + 1)
_FLAG_TESTS = ("interrupted", "isInterrupted", "get", "isShutdown", "isClosed")


class Member(NamedTuple):
    owner: str = ""
    name: str = ""
    descriptor: str = ""


class Place(NamedTuple):
    method: Method
    bci: int

    @property
    def code(self) -> Code:
        assert self.method.info.code is not None
        return self.method.info.code

    @property
    def opcode(self) -> int:
        return self.code.bytecode[self.bci]

    @property
    def member(self) -> Member:
        """The field or method that the instruction names; empty if it names none."""
        if self.opcode not in _NAMES_MEMBER:
            return Member()
        pool = self.code.pool
        owner, name, descriptor = pool.member(pool_index(self.code.bytecode, self.bci))
        return Member(pool.class_name(owner).replace("/", "."), name, descriptor)

    @property
    def is_application(self) -> bool:
        return self.method.klass.is_application

    @property
    def frame(self) -> Frame:
        method = self.method
        line = method.line_of(self.bci)
        return Frame(
            method.klass.java_name, method.name, method.klass.file.source_file or "", -3 if line == -2 else line
        )

    def __str__(self) -> str:
        return str(self.frame)


def places_of(rows: list[int]) -> list[Place]:
    """From the triples of `Walker.frames`."""
    return [Place(methods_by_address[method], bci) for method, bci in zip(rows[::3], rows[1::3], strict=True)]


def distinct_places(rows: list[int]) -> list[Place]:
    """As `places_of`, but quick on a deep recursion."""
    pairs = dict.fromkeys(zip(rows[::3], rows[1::3], strict=True))
    return [Place(methods_by_address[method], bci) for method, bci in pairs]


def find_catcher(places: Iterable[Place], thrown: Class) -> Place | None:
    """The innermost frame whose handler for `thrown` can do anything but throw again."""
    names = frozenset(each.name for each in thrown.superclasses())
    return next((place for place in places if place.bci >= 0 and _catches(place, names)), None)


@lru_cache(1 << 10)
def _catches(place: Place, names: frozenset[str]) -> bool:
    code, bci, tried = place.code, place.bci, set()
    while bci not in tried:
        tried.add(bci)
        for start, end, handler, caught in code.handlers:
            if start <= bci < end and (not caught or code.pool.class_name(caught) in names):
                rethrow = Flow(place.method).rethrow_in(handler)
                if rethrow is None:
                    return True
                bci = rethrow
                break
    return False


def all_places(method: Method) -> list[Place]:
    code = method.info.code
    return [Place(method, bci) for bci, _, _ in instructions(code.bytecode)] if code else []


class Variable(NamedTuple):
    slot: int
    name: str | None


class Flow:
    """The control flow of one method."""

    def __init__(self, method: Method) -> None:
        assert method.info.code is not None
        self._method, self._code = method, method.info.code
        self._bytecode = self._code.bytecode

    @cached_property
    def _blocks(self) -> dict[int, Block]:
        return basic_blocks(self._code)

    def _block_at(self, bci: int) -> int:
        return max(start for start in self._blocks if start <= bci)

    def _reach(self, starts: Iterable[int], edges: Callable[[Block], Iterable[int]]) -> set[int]:
        found = set(starts)
        pending = list(found)
        while pending:
            fresh = set(edges(self._blocks[pending.pop()])) - found
            found |= fresh
            pending += fresh
        return found

    def _onward(self, starts: Iterable[int]) -> set[int]:
        return self._reach(starts, lambda block: block.successors)

    def _returns(self, blocks: Iterable[int]) -> bool:
        return any(self._bytecode[self._blocks[start].bcis[-1]] in RETURNS for start in blocks)

    def _member(self, bci: int) -> Member:
        return Place(self._method, bci).member

    def _places(self, blocks: Iterable[int]) -> list[Place]:
        return [Place(self._method, bci) for start in sorted(blocks) for bci in self._blocks[start].bcis]

    def rethrow_in(self, handler: int) -> int | None:
        """Where a handler throws again, if it can do nothing else."""
        blocks = self._onward([handler])
        throws = [bci for start in blocks if self._bytecode[bci := self._blocks[start].bcis[-1]] == Op.ATHROW]
        return None if self._returns(blocks) or min(blocks) < handler or not throws else max(throws)

    def loop_at(self, bci: int, keeping: Variable | None = None) -> set[int]:
        """The blocks of the outermost loop around `bci` that does not assign the variable; none if there is none."""

        def edges(block: Block) -> list[int]:
            is_assigned = keeping is not None and block.writes >> keeping.slot & 1
            return [] if is_assigned else [*block.successors, *(handler for handler, _ in block.handlers)]

        here = self._block_at(bci)
        ahead = self._reach(edges(self._blocks[here]), edges)
        if here not in ahead:
            return set()
        sources: dict[int, list[int]] = {start: [] for start in ahead}
        for start in ahead:
            for target in edges(self._blocks[start]):
                sources[target].append(start)
        return self._reach([here], lambda block: sources[block.start])

    def _exits(self, loop: set[int]) -> Iterator[tuple[Block, int]]:
        for block in map(self._blocks.__getitem__, loop):
            yield from ((block, target) for target in block.successors if target not in loop)

    def is_endless(self, loop: set[int]) -> bool:
        """Whether only an exception, an interrupt or a flag can end it: it has no amount of work to finish."""
        exits = (block for block, target in self._exits(loop) if self._returns(self._onward([target])))
        return bool(loop) and all(map(self._tests_flag, exits))

    def _tests_flag(self, block: Block) -> bool:
        if len(block.bcis) < 2 or self._bytecode[block.bcis[-1]] not in (Op.IFEQ, Op.IFNE):
            return False
        _, name, descriptor = self._member(block.bcis[-2])
        return descriptor == "Z" or (descriptor == "()Z" and name in _FLAG_TESTS)

    def is_search(self, loop: set[int]) -> bool:
        """Whether it runs until a list of things to do is empty."""
        return any(self._member(bci).name == "isEmpty" for block, _ in self._exits(loop) for bci in block.bcis[-2:])

    def within(self, loop: set[int]) -> list[Place]:
        return self._places(loop)

    def after(self, bci: int, loop: set[int]) -> list[Place]:
        """What may run once the loop, or else the instruction, is past."""
        starts = [target for _, target in self._exits(loop)] if loop else [self._block_at(bci)]
        return [place for place in self._places(self._onward(starts)) if loop or place.bci > bci]

    def is_unavoidable(self, bci: int, target: int) -> bool:
        """Whether every way from `bci` to a return leads past `target`."""
        here, there = self._block_at(bci), self._block_at(target)
        if here == there and bci <= target:
            return True
        around = self._reach([here], lambda block: [each for each in block.successors if each != there])
        return there in self._onward([here]) and not self._returns(around)

    def _from_line(self, line: int) -> Iterator[int]:
        """The instructions of the statement that starts on a line, which may run on over the next few."""
        started = False
        for bci, _, _ in instructions(self._bytecode):
            here = self._code.line_of(bci)
            started |= here == line
            if started and line <= here:
                yield bci
                if self._is_end_of_statement(bci):
                    started = False

    def _is_end_of_statement(self, bci: int) -> bool:
        access, opcode = local_access(self._bytecode, bci), self._bytecode[bci]
        if access is not None:
            return access[0] == STORE
        _, name, descriptor = self._member(bci)
        ends_call = descriptor.endswith(")V") and name != "<init>"
        return ends_call or opcode == Op.POP or opcode in WRITES_FIELD or opcode in RETURNS

    def field_assigned_on(self, line: int) -> str | None:
        """`Class.field`, if the line stores an object in a field."""
        for bci in self._from_line(line):
            owner, name, descriptor = self._member(bci)
            if self._bytecode[bci] in WRITES_FIELD and descriptor[0] == "L" and descriptor != "Ljava/lang/String;":
                return f"{owner}.{name}"
        return None

    def variable_for(self, bci: int, klass: Class, made_on: int | None) -> Variable | None:
        """The variable that holds an object of `klass`, which this method made on a line or got from elsewhere.

        Compiled frames do not say which slot a reference is, so this goes by the assignment and the declared type.
        """
        types = {each.descriptor for each in klass.supertypes}
        declared = {slot: kind for start, end, _, kind, slot in self._code.local_variables() if start <= bci < end}
        slots = [slot for slot, kind in (declared or self._inferred_types(bci)).items() if kind in types]
        for each in self._from_line(made_on) if made_on is not None else ():
            access = local_access(self._bytecode, each)
            if access and access[0] == STORE and access[1] == "L" and (access[2] in slots or not declared):
                slots = [access[2]]
                break
        return Variable(slots[0], self._code.local_name(slots[0], bci)) if len(slots) == 1 else None

    def _inferred_types(self, bci: int) -> dict[int, str]:
        """For code without `javac -g`: the types of the parameters, and of what calls have given to variables."""
        method, types, slot = self._method, {}, 0
        for kind in ([] if method.is_static else [method.klass.descriptor]) + [*parse_method(method.descriptor)[0]]:
            types[slot] = kind
            slot += len(SLOT_KINDS[kind[0]])
        for before, place in pairwise(self._places(start for start in self._blocks if start <= bci)):
            access = local_access(self._bytecode, place.bci)
            if access and access[0] == STORE and place.bci < bci:
                owner, name, descriptor = before.member
                is_new = name == "<init>"
                types[access[2]] = f"L{owner.replace('.', '/')};" if is_new else descriptor.rpartition(")")[2]
        return types
