"""What one compilation reads of the running VM: the interpreter's cells and profiles, and constant objects."""

from __future__ import annotations

from array import array
from collections.abc import Mapping
from ctypes import sizeof
from dataclasses import dataclass
from typing import NamedTuple

from jglass.areas import layout
from jglass.areas.layout import CELL_SIZE, HandlerRecord, MethodRecord
from jglass.classfile.opcodes import Op
from jglass.engine import cells
from jglass.engine.bytecodes import Instruction
from jglass.engine.jit.messages import Reading
from jglass.engine.jit.optimizer.plan import Place, Plan
from jglass.engine.jit.optimizer.remote import RemoteClass, RemoteMethod, RemoteVm, StaleError
from jglass.engine.operations.objects import STORED_KINDS

_CONDITIONAL = {*range(Op.IFEQ, Op.GOTO), Op.IFNULL, Op.IFNONNULL}
_FEW_CALLS = 100
_USUAL_TURNS = 8
_MOST_TURNS = 1000


class Case(NamedTuple):
    key: int | None
    target: int
    times: int


class Profile:
    """A method's cells, copied at one moment."""

    def __init__(self, vm: RemoteVm, method: RemoteMethod, record: MethodRecord) -> None:
        assert method.code
        self._bytecode, self._cells = method.code.bytecode, record.code
        self.calls = record.calls
        self.is_warm = record.calls >= _FEW_CALLS or record.slot_entry != record.plain_entry
        # A handler is written after its operands, so these must be read after it.
        size = CELL_SIZE * len(self._bytecode)
        self.handlers = array("I", vm.read(record.code, size))[::2]
        self.words = array("I", vm.read(record.code, size))
        rows = [record.handlers + sizeof(HandlerRecord) * row for row in range(len(method.code.handlers))]
        self._catches = [vm.record(HandlerRecord, row) for row in rows]

    def bci_of(self, cell: int) -> int:
        return (cell - self._cells) // CELL_SIZE

    def cell_at(self, bci: int) -> int:
        return self._cells + CELL_SIZE * bci

    def catches_at(self, bci: int) -> list[HandlerRecord]:
        return [row for row in self._catches if row.start <= self.cell_at(bci) < row.end]

    def cases(self, bci: int) -> list[Case]:
        """Those of a switch or a conditional branch, the default first."""
        words, at, opcode = self.words, 2 * bci, self._bytecode[bci]
        if opcode in _CONDITIONAL:
            taken = Case(1, self.bci_of(words[at + cells.OPERAND]), words[at + cells.TAKEN])
            return [Case(None, bci + 3, words[at + cells.NOT_TAKEN]), taken]
        if opcode not in (Op.TABLESWITCH, Op.LOOKUPSWITCH):
            return []
        found = [Case(None, self.bci_of(words[at + cells.SWITCH_DEFAULT]), words[at + cells.SWITCH_DEFAULT + 1])]
        for index in range(words[at + cells.SWITCH_CASES]):
            row = at + cells.SWITCH_TABLE + index * (2 if opcode == Op.TABLESWITCH else 3)
            key = words[at + cells.SWITCH_LOW] + index if opcode == Op.TABLESWITCH else words[row + 2]
            found.append(Case((key + (1 << 31)) % (1 << 32) - (1 << 31), self.bci_of(words[row]), words[row + 1]))
        return found

    def turns(self, plan: Plan, header: Place) -> float:
        """How often a loop turns each time that it is entered."""
        body = plan.loops[header].body
        nested = {
            place for inner, loop in plan.loops.items() if inner in body and inner != header for place in loop.body
        }
        turns = exits = 0
        for place in body:
            cases = self.cases(plan.blocks[place[0]].bcis[-1])
            exits += sum(case.times for case in cases if plan.follow(place, case.target) not in body)
            if place not in nested:
                turns = max(turns, sum(case.times for case in cases))
        return min(max(turns / max(exits, 1), 1), _MOST_TURNS) if turns else _USUAL_TURNS


@dataclass(eq=False, slots=True)
class RemoteObject:
    """An object that is known by the way to it from a root, since it may move at any time."""

    index: int
    holder: RemoteObject | None
    offset: int
    klass: RemoteClass
    stable_dimensions: int = 0

    def __repr__(self) -> str:
        return f"<{self.klass}>"


class Snapshot:
    def __init__(self, vm: RemoteVm, instructions: Mapping[int, Instruction | str], through_handles: bool) -> None:
        self.vm, self.instructions, self._through_handles = vm, instructions, through_handles
        self.readings: list[Reading] = []
        self.identities: list[tuple[int, int, bool]] = []
        self.mentioned: set[RemoteClass] = set()
        self._profiles: dict[RemoteMethod, Profile | None] = {}
        self._values: dict[tuple[RemoteObject | None, int], RemoteObject | int] = {}
        self._object_count = 0

    def profile(self, method: RemoteMethod) -> Profile | None:
        """None if the method has no bytecode, or has never run."""
        if method not in self._profiles:
            record = self.vm.record(MethodRecord, method.address)
            self._profiles[method] = Profile(self.vm, method, record) if method.code and record.code else None
        return self._profiles[method]

    def klass(self, address: int) -> RemoteClass:
        self.mentioned.add(klass := self.vm.klass(address))
        return klass

    def method(self, address: int) -> RemoteMethod:
        method = self.vm.method(address)
        self.mentioned.add(method.owner)
        return method

    def read(
        self, holder: RemoteObject | None, offset: int, letter: str, unless_zero: bool = False
    ) -> RemoteObject | int:
        """A field or element that will not change, or with no holder a root slot. Null is 0."""
        if (holder, offset) not in self._values:
            bits = self._settled(holder, offset, letter)
            if unless_zero and not bits:
                return 0
            self.readings.append(Reading(holder.index if holder else -1, offset, letter, bits))
            self._values[holder, offset] = bits
            if letter == "L" and bits:
                self._values[holder, offset] = RemoteObject(self._object_count, holder, offset, self.klass(bits))
                self._object_count += 1
        return self._values[holder, offset]

    def are_same(self, first: RemoteObject, second: RemoteObject) -> bool:
        if first is second or first.klass is not second.klass:
            return first is second
        same = self._reference(first.holder, first.offset) == self._reference(second.holder, second.offset)
        self.identities.append((first.index, second.index, same))
        return same

    def _settled(self, holder: RemoteObject | None, offset: int, letter: str) -> int:
        """A collection may be moving the objects. Two readings that agree are seldom wrong, and the VM checks them."""
        first, second = (self._peek(holder, offset, letter) for _ in range(2))
        if first != second:
            raise StaleError
        return first

    def _peek(self, holder: RemoteObject | None, offset: int, letter: str) -> int:
        if letter != "L":
            return int.from_bytes(
                self.vm.read(self._address(holder) + offset, STORED_KINDS[letter].bits // 8), "little"
            )
        reference = self._reference(holder, offset)
        class_offset = layout.HandleRecord.klass.offset if self._through_handles else layout.CLASS_OFFSET  # type: ignore[attr-defined]
        return reference and self.vm.word((reference << layout.REFERENCE_SHIFT) + class_offset)

    def _reference(self, holder: RemoteObject | None, offset: int) -> int:
        return self.vm.word(self._address(holder) + offset)

    def _address(self, constant: RemoteObject | None) -> int:
        if constant is None:
            return 0
        address = self._reference(constant.holder, constant.offset) << layout.REFERENCE_SHIFT
        return self.vm.word(address) << layout.REFERENCE_SHIFT if self._through_handles else address
