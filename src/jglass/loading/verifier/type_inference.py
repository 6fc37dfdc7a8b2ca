"""Verification by type inference (JVMS 4.10.2), for class files from before stack maps."""

from jglass.classfile.blocks import basic_blocks, slot_bits
from jglass.classfile.effects import JSRS, jump_targets, local_access, real_opcode
from jglass.classfile.errors import VERIFY_ERROR, ClassFileError, format_error
from jglass.classfile.inference import FlowError, Inference
from jglass.classfile.model import Code, Method
from jglass.classfile.opcodes import Op
from jglass.loading.verifier.instructions import RULES, Instructions, Slots, overflow
from jglass.loading.verifier.operands import CHECKED_OPERANDS, Operands, instruction_starts
from jglass.loading.verifier.rejection import Budget, Rejection
from jglass.loading.verifier.types import TOP, TypeSystem


def infer_types(method: Method, code: Code, types: TypeSystem, operands: Operands, budget: Budget) -> None:
    instructions = Instructions(method, code, types, operands, budget)
    try:
        _check_statically(code, instruction_starts(code.bytecode, types.classfile.major), operands, budget)
        for _, _, _, catch_type in code.handlers:
            instructions.caught(catch_type)
        inference = Inference(code.bytecode, basic_blocks(code), _InferredTypes(code, types, instructions, budget))
        inference.run(instructions.entry_locals())
    except (Rejection, FlowError) as error:
        place = f"(class: {types.classfile.name}, method: {method.name} signature: {method.descriptor})"
        raise ClassFileError(VERIFY_ERROR, f"{place} {error}") from None


def _check_statically(code: Code, starts: list[int], operands: Operands, budget: Budget) -> None:
    """Inference sees only the code that can run, but the static constraints hold for all of it."""
    bytecode, start_set = code.bytecode, set(starts)
    jumps = calls = returns = 0
    for bci in starts:
        opcode = real_opcode(bytecode, bci)
        if opcode in CHECKED_OPERANDS:
            operands.rule(bytecode, bci)
        elif access := local_access(bytecode, bci):
            if slot_bits(access) >> code.max_locals:
                raise Rejection("Illegal local variable number")
            returns += opcode == Op.RET
        elif targets := jump_targets(bytecode, bci):
            if not start_set.issuperset(targets):
                raise Rejection("Illegal target of jump or branch")
            jumps += len(targets)
            calls += opcode in JSRS
    for start, end, handler, _ in code.handlers:
        if not start_set.issuperset((start, handler)) or not (end in start_set or end == len(bytecode)):
            raise format_error("Illegal exception table range")
    budget.spend(len(starts) * len(code.handlers) + (jumps + calls * returns) * (code.max_locals + Budget.PER_CALL))


class _InferredTypes:
    def __init__(self, code: Code, types: TypeSystem, instructions: Instructions, budget: Budget) -> None:
        self._code = code
        self._types = types
        self._instructions = instructions
        self._budget = budget

    def step(self, bci: int, locals_: Slots, stack: Slots) -> None:
        self._budget.spend(Budget.PER_CALL + (len(locals_) + len(stack)) // Budget.PER_CALL)
        RULES[self._code.bytecode[bci]](self._instructions, bci, locals_, stack)
        if len(stack) > self._code.max_stack:
            raise overflow()

    def caught(self, catch_type_index: int) -> str:
        self._budget.spend(self._code.max_locals + Budget.PER_CALL)
        if not self._code.max_stack:
            raise overflow()
        return self._instructions.caught(catch_type_index)

    def merge_locals(self, known: Slots, arriving: Slots) -> Slots:
        self._budget.spend(len(known) + Budget.PER_CALL)
        merge = self._types.merge
        return [a if a == b else merge(a, b) for a, b in zip(known, arriving, strict=True)]

    def merge_stacks(self, known: Slots, arriving: Slots) -> Slots:
        merged = self.merge_locals(known, arriving)
        if merged.count(TOP) > known.count(TOP):
            raise Rejection("Mismatched stack types")
        return merged
