"""What the bytecode says of a place: who catches an error, which loop runs, what a variable is for."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from jglass.areas.classes import Class, Method, methods_by_address
from jglass.classfile.blocks import Block, basic_blocks
from jglass.classfile.effects import STORE, local_access, pool_index
from jglass.classfile.opcodes import Op, instructions
from jglass.hprof.model import Frame

_RETURNS = range(Op.IRETURN, Op.RETURN + 1)
_READS_FIELD = (Op.GETSTATIC, Op.GETFIELD)
_WRITES_FIELD = (Op.PUTSTATIC, Op.PUTFIELD)
_NAMES_MEMBER = range(Op.GETSTATIC, Op.INVOKEINTERFACE + 1)
_FLAG_TESTS = ("interrupted", "isInterrupted", "get", "isShutdown", "isClosed")
_ONLY_COUNTS = ("size", "length", "isEmpty")


class Place(NamedTuple):
    method: Method
    bci: int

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
    code = place.method.info.code
    assert code is not None
    bci, tried = place.bci, set()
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


class Variable(NamedTuple):
    slot: int
    name: str | None


class Flow:
    """The control flow of one method."""

    def __init__(self, method: Method) -> None:
        assert method.info.code is not None
        self._code = method.info.code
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
        return any(self._bytecode[self._blocks[start].bcis[-1]] in _RETURNS for start in blocks)

    def _member(self, bci: int) -> tuple[str, str, str]:
        """The class, name and descriptor of the field or method that an instruction names; empty if it names none."""
        if self._bytecode[bci] not in _NAMES_MEMBER:
            return "", "", ""
        owner, name, descriptor = self._code.pool.member(pool_index(self._bytecode, bci))
        return self._code.pool.class_name(owner).replace("/", "."), name, descriptor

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

    def reads_field(self, loop: set[int], name: str) -> bool:
        bcis = (bci for start in loop for bci in self._blocks[start].bcis)
        return any(self._bytecode[bci] in _READS_FIELD and self._member(bci)[1] == name for bci in bcis)

    def uses_after(self, bci: int, loop: set[int], variable: Variable) -> tuple[int, int]:
        """How often the variable is read once the loop (or else `bci`) is past, and how often only to count it."""
        starts = [target for _, target in self._exits(loop)] if loop else [self._block_at(bci)]
        bcis = [
            each for start in sorted(self._onward(starts)) for each in self._blocks[start].bcis if loop or each > bci
        ]
        reads = [
            following
            for each, following in pairwise(bcis)
            if (access := local_access(self._bytecode, each))
            and access[0] != STORE
            and access[2] == variable.slot
            and self._code.local_name(variable.slot, each) == variable.name
        ]
        return len(reads), sum(self._member(following)[1] in _ONLY_COUNTS for following in reads)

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
        return ends_call or opcode == Op.POP or opcode in _WRITES_FIELD or opcode in _RETURNS

    def field_assigned_on(self, line: int) -> str | None:
        """`Class.field`, if the line stores an object in a field."""
        for bci in self._from_line(line):
            owner, name, descriptor = self._member(bci)
            if self._bytecode[bci] in _WRITES_FIELD and descriptor[0] == "L" and descriptor != "Ljava/lang/String;":
                return f"{owner}.{name}"
        return None

    def variable_for(self, bci: int, klass: Class, made_on: int | None) -> Variable | None:
        """The variable that holds an object of `klass`, which this method made on a line or got from elsewhere.

        Compiled frames do not say which slot a reference is, so this goes by the assignment and the declared type.
        """
        types = {each.descriptor for each in klass.supertypes}
        in_scope = [each for each in self._code.local_variables() if each[0] <= bci < each[1]]
        fitting = [Variable(slot, name) for _, _, name, descriptor, slot in in_scope if descriptor in types]
        for each in self._from_line(made_on) if made_on is not None else ():
            access = local_access(self._bytecode, each)
            if access and access[0] == STORE and access[1][0] == "L":
                assigned = Variable(access[2], self._code.local_name(access[2], bci))
                if assigned in fitting or not in_scope:
                    return assigned
        return fitting[0] if len(fitting) == 1 else None
