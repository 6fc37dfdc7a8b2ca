"""Verification by type checking (JVMS 4.10.1): one pass, against the frames that the compiler recorded."""

import struct

from jglass.classfile.effects import BRANCHES, JSRS, NO_FALL_THROUGH, SWITCHES, jump_targets
from jglass.classfile.errors import VERIFY_ERROR, ClassFileError, format_error
from jglass.classfile.model import Code, Method
from jglass.classfile.opcodes import Op
from jglass.loading.verifier.instructions import RULES, Instructions, Slots, overflow
from jglass.loading.verifier.operands import Operands, instruction_starts
from jglass.loading.verifier.rejection import Budget, Rejection
from jglass.loading.verifier.stack_maps import read_stack_maps
from jglass.loading.verifier.types import CONSTRUCTED, TOP, TypeSystem

_TRANSFERS = frozenset(map(int, BRANCHES | SWITCHES | NO_FALL_THROUGH))
_INVOKESPECIAL = Op.INVOKESPECIAL.value


def check_types(method: Method, code: Code, types: TypeSystem, operands: Operands, budget: Budget) -> None:
    checker = _Checker(code, types, Instructions(method, code, types, operands, budget), budget)
    try:
        checker.run()
    except Rejection as rejection:
        location = f"{types.classfile.name}.{method.name}{method.descriptor}"
        if checker.bci is not None:
            location += f" @{checker.bci}: {Op(code.bytecode[checker.bci]).name.lower()}"
        details = f"Exception Details:\n  Location:\n    {location}\n"
        reason = f"  Reason:\n    {rejection.reason or 'Error exists in the bytecode'}\n"
        raise ClassFileError(VERIFY_ERROR, f"{rejection.problem}\n{details}{reason}") from None


class _Checker:
    def __init__(self, code: Code, types: TypeSystem, instructions: Instructions, budget: Budget) -> None:
        self._code = code
        self._types = types
        self._instructions = instructions
        self._budget = budget
        self._frames: dict[int, tuple[Slots, Slots]] = {}
        self.bci: int | None = None

    def run(self) -> None:
        code, instructions = self._code, self._instructions
        bytecode, max_stack = code.bytecode, code.max_stack
        starts = instruction_starts(bytecode, self._types.classfile.major)
        start_set = set(starts)
        self._check_tables(start_set)
        handlers = [(start, end, target, instructions.caught(caught)) for start, end, target, caught in code.handlers]
        range_edges = {edge for handler in handlers for edge in handler[:2]}
        self._budget.spend(len(range_edges) * len(handlers))
        self._frames = frames = read_stack_maps(code, start_set, instructions)
        # Each frame is copied once, and under a handler the locals are compared at each instruction. Both are quick.
        self._budget.spend((len(starts) if handlers else len(frames)) * code.max_locals // Budget.PER_CALL)
        locals_ = instructions.entry_locals()
        stack: Slots = []
        covering: list[tuple[int, str]] = []
        thrown_with = None
        falls_through = True
        for bci in starts:
            self.bci = bci
            if bci in frames:
                if falls_through:
                    self._match(bci, locals_, stack, "Instruction type does not match stack map")
                locals_, stack = frames[bci][0][:], frames[bci][1][:]
                falls_through = True
            elif not falls_through:
                raise Rejection("Expecting a stack map frame", "Expected stackmap frame at this location.")
            if bci in range_edges:
                covering = [(target, caught) for start, end, target, caught in handlers if start <= bci < end]
                thrown_with = None
            if covering and locals_ != thrown_with:
                thrown_with = self._match_handlers(covering, locals_)
            opcode = bytecode[bci]
            if opcode in JSRS:  # without one there is no return address, so `ret` fails by itself
                raise Rejection(f"Bad instruction: {opcode:x}", "Subroutines cannot be checked against stack maps")
            RULES[opcode](instructions, bci, locals_, stack)
            if len(stack) > max_stack:
                raise overflow()
            if opcode in _TRANSFERS:
                for target in jump_targets(bytecode, bci):
                    self._match(target, locals_, stack, "Inconsistent stackmap frames at branch target {}")
                falls_through = opcode not in NO_FALL_THROUGH
            elif covering and opcode == _INVOKESPECIAL and locals_ != thrown_with:
                # A constructor that throws leaves its object half made: the handler must not try it again.
                thrown_with = self._match_handlers(covering, locals_)
        if falls_through:
            raise Rejection("Control flow falls through code end")

    def _check_tables(self, starts: set[int]) -> None:
        length = len(self._code.bytecode)
        for start, end, handler, _ in self._code.handlers:
            for name, bci in (("start_pc", start), ("end_pc", end), ("handler_pc", handler)):
                if bci not in starts and bci != length:
                    raise format_error(f"Illegal exception table {name} {bci}")
        for table in self._code.attributes("LocalVariableTable"):
            for start, span in struct.iter_unpack(">HH6x", table[2:]):
                if start not in starts:
                    raise format_error(f"Illegal local variable table start_pc {start}")
                if start + span not in starts and start + span != length:
                    raise format_error(f"Illegal local variable table length {span}")

    def _match_handlers(self, covering: list[tuple[int, str]], locals_: Slots) -> Slots:
        for target, caught in covering:
            self._match(target, locals_, [caught], "Stack map does not match the one at exception handler {}")
        return locals_[:]

    def _match(self, target: int, locals_: Slots, stack: Slots, problem: str) -> None:
        frame = self._frames.get(target)
        if frame is None:
            raise Rejection(f"Expecting a stackmap frame at branch target {target}")
        self._budget.spend(len(locals_) + len(stack) + Budget.PER_CALL)
        if frame[0] != locals_:
            self._match_slots(locals_, frame[0], "locals", problem.format(target))
        if frame[1] != stack:
            if len(stack) != len(frame[1]):
                raise Rejection(problem.format(target), "Current frame's stack size doesn't match stackmap.")
            self._match_slots(stack, frame[1], "stack", problem.format(target))

    def _match_slots(self, current: Slots, recorded: Slots, part: str, problem: str) -> None:
        for position, wanted in enumerate(recorded):
            if wanted != TOP and (found := current[position]) != wanted:
                if wanted == CONSTRUCTED:
                    raise Rejection(problem, "Current frame's flags are not assignable to stack map frame's.")
                if not self._types.is_assignable(found, wanted):
                    raise self._types.mismatch(problem, found, f"{part}[{position}]", wanted)
