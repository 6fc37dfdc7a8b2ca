"""The one instruction of a JNI method: it moves the arguments as its plan says, and calls C on C's own stack."""

from ctypes import sizeof

from jglass.areas.layout import MethodRecord
from jglass.codegen.values import BYTE, DOUBLE_WORD, INT, LONG, REF, SHORT, Value
from jglass.engine import cells
from jglass.engine.exits import Exit
from jglass.engine.interpreter.handlers import Handler, InterpreterFrame
from jglass.engine.interpreter.routine import FRAME_SIZE, LOW_HALF, SLOT_SIZE
from jglass.engine.operations import to_word
from jglass.engine.operations.monitors import monitor_exit
from jglass.engine.operations.objects import mirror_of
from jglass.natives.jni.records import BLOCK_INTEGERS, HIGH_HALF, CallRecord, MoveRecord, PlanRecord
from jglass.natives.jni.staged.code import FIRST_LOCAL, ask_python, dereference


def downcall(code: Handler) -> None:
    with code.when(code.thread.jni_call.equals(0), likely=False):
        ask_python(code, "make_stack")
        code.dispatch(code.pc, code.sp, code.locals, code.frame)
    outer_address = code.thread.jni_call
    outer, plan_address = code.view(CallRecord, outer_address), code.word(cells.OPERAND)
    address = (outer.native_sp - sizeof(CallRecord)) & -16
    with code.when(address < outer.native_limit, likely=False):
        code.go_to("trap", code.constant(LONG, Exit.STACK_OVERFLOW))

    # The first local reference is the class. An instance method has no use for it, but it costs less than a test.
    call, plan, floor = code.view(CallRecord, address), code.view(PlanRecord, plan_address), code.frame + FIRST_LOCAL
    call.native_limit, call.frame, call.floor, call.top = outer.native_limit, code.frame, floor, floor + SLOT_SIZE
    call.free = call.has_spilled = 0
    code.store_slots(code.constant(REF, 0), code.frame, FRAME_SIZE)
    code.store_slots(mirror_of(code.view(MethodRecord, code.header.descriptor).klass), floor)
    block, letter = address - plan.block_size.unsigned(LONG), plan.result
    code.store(plan.function, block)
    code.store(code.symbol("jni_env").unsigned(LONG), block, BLOCK_INTEGERS)
    code.store(floor + HIGH_HALF, block, BLOCK_INTEGERS + 8)
    with code.each(plan_address + sizeof(PlanRecord), plan.moves_end, sizeof(MoveRecord)) as move:
        _move_argument(code, move, block)

    code.thread.jni_call = address
    registers = code.call("call_c", DOUBLE_WORD, address, block)
    code.thread.jni_call = outer_address

    integer, floating = registers.unsigned(LONG), registers.shift_right_unsigned(64).unsigned(LONG)
    pending = code.track(code.load_slots(REF, code.frame, FRAME_SIZE))
    returned = dereference(code, (letter.equals(ord("L")) & pending.equals(0)).select(integer, 0))
    with code.when(call.has_spilled.differs(0), likely=False):
        ask_python(code, "release_spilled", floor, call.top)
    with code.when(pending.differs(0), likely=False):
        code.thread.exception = pending.bits_as(INT)
        code.pass_on_exception()
    with code.when(code.header.locked.differs(0), likely=False):
        monitor_exit(InterpreterFrame(code).locked_object())
    code.return_to_caller(_result(letter, integer, floating, returned))


def _move_argument(code: Handler, address: Value, block: Value) -> None:
    move = code.view(MoveRecord, address)
    slot = code.locals + move.slot_offset.unsigned(LONG)
    first = code.load(LONG, slot)
    jobject = first.differs(0).select(slot + HIGH_HALF, 0)
    primitive = move.letter.equals(ord("J")).select(first | code.load(LONG, slot, SLOT_SIZE) << 32, first)
    code.store(move.letter.equals(ord("L")).select(jobject, primitive), block, move.block_offset)


def _result(letter: Value, integer: Value, floating: Value, reference: Value) -> Value:
    """C leaves the bits beyond a narrow result undefined."""
    words = {
        "Z": integer.unsigned(BYTE).differs(0).unsigned(INT),
        "B": integer.unsigned(BYTE).to(INT),
        "C": integer.unsigned(SHORT).unsigned(INT),
        "S": integer.unsigned(SHORT).to(INT),
        "F": floating & LOW_HALF,
        "J": integer,
        "D": floating,
        "L": reference,
    }
    result = integer & LOW_HALF
    for each, word in words.items():
        result = letter.equals(ord(each)).select(to_word(word), result)
    return result
