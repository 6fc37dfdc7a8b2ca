"""The interpreter's `Frame`: it turns a bytecode's definition into its handler."""

from collections.abc import Callable

from jglass.areas.layout import CELL_SIZE, SLOT_SIZE, FrameRecord, MethodRecord
from jglass.codegen.ir import Code, Module
from jglass.codegen.values import INT, LONG, REF, Kind, Value
from jglass.engine import cells
from jglass.engine.bytecodes import Instruction
from jglass.engine.exits import Exit
from jglass.engine.frame import Frame
from jglass.engine.interpreter.routine import SIGNATURE, Routine, from_slots, slots_taken, to_slots
from jglass.engine.operations import JAVA_CONVENTION, from_word, to_word
from jglass.engine.operations.objects import class_of
from jglass.engine.operations.profiles import record_class


class Handler(Routine):
    """A function that runs with the interpreter's registers at the start of an instruction."""

    def __init__(self, module: Module, name: str, through_handles: bool) -> None:
        super().__init__(module, name, through_handles)
        self.pc, self.sp, self.locals, self.frame = self.parameters[:4]
        self.header = self.view(FrameRecord, self.frame)

    def publish(self) -> tuple[Value, Value]:
        self.header.pc = self.pc
        return self.frame, self.sp

    def pass_on_exception(self) -> None:
        self.go_to("unwind")

    def go_to(self, routine: str | Value, *details: Value) -> None:
        self.tail_call(routine, self.pc, self.sp, self.locals, self.frame, *map(to_word, details))

    def word(self, index: int, kind: Kind = INT) -> Value:
        return self.load(kind, self.pc, 4 * index, "cell")

    def set_word(self, index: int, value: Value) -> None:
        self.store(value, self.pc, 4 * index, "cell")

    def count(self, address: Value) -> None:
        self.store(self.load(INT, address, 0, "count") + 1, address, 0, "count")

    def return_to_caller(self, value: Value | None) -> None:
        self.thread.site = self.header.caller_site
        self.finish(self.undefined(LONG) if value is None else to_word(value))


class InterpreterFrame(Frame):
    """Pushes wait in registers until the handler ends, so a trap finds the stack as the instruction did."""

    def __init__(self, code: Handler) -> None:
        self.builder = self.code = code
        self._top = code.sp
        self._pushed: list[Value] = []
        self._backward = False

    def run(self, instruction: Instruction) -> None:
        self._backward = instruction.backward
        instruction.define(self)
        if self.code.reachable:
            self._continue_at(self.code.pc + instruction.length * CELL_SIZE)

    def _flush(self) -> Value:
        """Writes the waiting pushes, and gives the stack pointer."""
        for index, slot in enumerate(self._pushed):
            self.code.store(slot, self._top, index * SLOT_SIZE, "slot")
        return self._top + len(self._pushed) * SLOT_SIZE

    def _continue_at(self, pc: Value) -> None:
        self.code.dispatch(pc, self._flush(), self.code.locals, self.code.frame)

    def check(self, condition: Value, failure: Exit, *details: Value) -> None:
        with self.code.when(~condition, likely=False):
            self.code.go_to("trap", self.constant(failure), *details)

    def require(self, condition: Value, remedy: Exit, *details: Value) -> None:
        self.check(condition, remedy, *details)

    def site(self) -> Value:
        own = self.operand(cells.SITE).shift_right_unsigned(8)
        return own.differs(0).select(own, self.code.thread.site)

    def operand(self, word: int, kind: Kind = INT) -> Value:
        return self.code.word(word, kind)

    def push(self, value: Value) -> None:
        self._pushed += to_slots(value)

    def pop(self, kind: Kind) -> Value:
        slots = [self._pop_slot() for _ in range(slots_taken(kind))]
        return self.code.track(from_slots(slots[::-1], kind))

    def _pop_slot(self) -> Value:
        if self._pushed:
            return self._pushed.pop()
        self._top -= SLOT_SIZE
        return self.code.load(LONG, self._top, 0, "slot")

    def pop_dimensions(self, count: Value) -> Value:
        self._top = self._flush() - count.unsigned(LONG) * SLOT_SIZE
        self._pushed = []
        return self._top

    def _arguments(self) -> Value:
        return self._flush() - (self.operand(cells.SITE) & 0xFF).unsigned(LONG) * SLOT_SIZE

    def receiver(self) -> Value:
        return self.code.load_slots(REF, self._arguments())

    def _local(self, index: Value) -> Value:
        return self.code.locals + index.unsigned(LONG) * SLOT_SIZE

    def local(self, index: Value, kind: Kind) -> Value:
        return self.code.track(self.code.load_slots(kind, self._local(index)))

    def set_local(self, index: Value, value: Value) -> None:
        self.code.store_slots(value, self._local(index))

    def observe_class(self, reference: Value) -> None:
        with self.code.when(reference.differs(0), likely=True):
            record_class(self.code, self.code.pc, class_of(reference))

    def branch(self, condition: Value) -> None:
        code = self.code
        with code.when(condition):
            code.count(code.pc + 4 * cells.TAKEN)
            self.jump(self.operand(cells.OPERAND))
        code.count(code.pc + 4 * cells.NOT_TAKEN)

    def jump(self, cell: Value) -> None:
        code = self.code
        if self._backward:
            with code.when(code.spend(code.header.descriptor), likely=False):
                code.tail_call("poll", cell.unsigned(LONG), self._flush(), code.locals, code.frame)
        self._continue_at(cell)

    def switch(self, key: Value, dense: bool) -> None:
        code = self.code
        cases, table = self.operand(cells.SWITCH_CASES), code.pc + 4 * cells.SWITCH_TABLE
        chosen = code.variable(code.pc + 4 * cells.SWITCH_DEFAULT)
        if dense:
            index = key - self.operand(cells.SWITCH_LOW)
            chosen.set(index.below(cases).select(table + index.unsigned(LONG) * 8, chosen))
        else:
            low, high = code.variable(cases.like(0)), code.variable(cases)
            with code.loop() as searched:
                code.jump_if(low >= high, searched)
                middle = (low + high) >> 1
                case = table + middle.unsigned(LONG) * 12
                candidate = code.load(INT, case, 8)
                with code.when(candidate.equals(key)):
                    chosen.set(case)
                    code.jump(searched)
                low.set((candidate < key).select(middle + 1, low))
                high.set((candidate < key).select(high, middle))
        code.count(chosen + 4)
        self.jump(code.load(INT, chosen))

    def invoke(self, method: Value, result: Kind | None) -> None:
        code = self.code
        self._top = self._arguments()
        self._pushed = []
        code.publish()
        code.header.top_distance = self._top - code.frame
        code.thread.site = self.site()
        word = call_slot_entry(code, method, self._top, code.frame)
        with code.when(code.thread.exception.differs(0), likely=False):
            code.tail_call("unwind", code.pc, code.undefined(LONG), code.locals, code.frame)
        if result is not None:
            self.push(from_word(word, result))

    def invoke_selected(self, receiver: Value, select: Callable[[Value], Value], result: Kind | None) -> None:
        klass = class_of(receiver)
        method = select(klass)
        record_class(self.code, self.code.pc, klass)
        self.invoke(method, result)

    def locked_object(self) -> Value:
        locked = self.code.track(self.code.header.locked.bits_as(REF))
        self.code.header.locked = 0
        return locked

    def return_value(self, value: Value | None) -> None:
        self.code.return_to_caller(value)

    def throw(self, exception: Value) -> None:
        self.code.thread.exception = exception
        self.code.pass_on_exception()


def call_slot_entry(
    code: Code, method: Value, arguments: Value, caller: Value, entry: str | Value | None = None
) -> Value:
    unused = code.undefined(LONG)
    padding = [unused] * (len(SIGNATURE) - 4)
    if entry is None:
        entry = code.view(MethodRecord, method).slot_entry
    return code.call(
        entry, LONG, method.unsigned(LONG), unused, arguments, caller, *padding, convention=JAVA_CONVENTION
    )
