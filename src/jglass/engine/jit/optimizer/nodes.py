"""The operations that only the graph has: arithmetic, control, calls, and the forms that checks are reduced to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from jglass.areas.layout import SLOT_SIZE
from jglass.codegen.ir import text_of, typed
from jglass.codegen.values import BOOL, INT, LONG, REF, Kind, Value
from jglass.engine.exits import Exit
from jglass.engine.interpreter.entries import REGISTER_ARGUMENTS, call_register_entry
from jglass.engine.interpreter.handlers import call_slot_entry
from jglass.engine.interpreter.routine import from_slots, slots_taken, to_slots
from jglass.engine.jit.optimizer.graph import VOID
from jglass.engine.operations import Effect, from_word, kind_given, operation, to_word
from jglass.engine.operations.allocation import new_instance, new_multi_array
from jglass.engine.operations.objects import class_of

if TYPE_CHECKING:
    from jglass.engine.jit.optimizer.lowering import UnitCode

_LIKELIEST = 100_000

# Values.


@operation(Effect.PURE)
def phi(code: UnitCode, *inputs: Value) -> None:
    raise AssertionError("a phi is lowered with its block")


@operation(Effect.PURE, lambda operator, left, right: left.kind)
def binary(code: UnitCode, operator: str, left: Value, right: Value) -> Value:
    return code.binary(operator, left, right)


@operation(Effect.PURE, BOOL)
def compare(code: UnitCode, relation: str, left: Value, right: Value) -> Value:
    return code.compare(relation, left, right)


@operation(Effect.PURE, BOOL)
def negation(code: UnitCode, condition: Value) -> Value:
    return ~condition


@operation(Effect.PURE, lambda how, value, kind: kind)
def convert(code: UnitCode, how: str, value: Value, kind: Kind) -> Value:
    return code.convert(how, value, kind)


@operation(Effect.PURE, lambda condition, if_true, if_false: if_true.kind)
def select(code: UnitCode, condition: Value, if_true: Value, if_false: Value) -> Value:
    return code.select(condition, if_true, if_false)


@operation(Effect.PURE, lambda counter, stride: counter.kind)
def step(code: UnitCode, counter: Value, stride: Value) -> Value:
    """An addition that cannot overflow."""
    return code.compute(counter.kind, f"add nsw {typed(counter)}, {text_of(stride)}")


ARITHMETIC = {binary, compare, negation, convert, select, step}


@operation(Effect.PURE, kind_given)
def parameter(code: UnitCode, kind: Kind, index: int) -> Value:
    return from_word(code.parameters[2 + index], kind)


@operation(Effect.PURE, kind_given)
def interpreter_slot(code: UnitCode, kind: Kind, offset: int) -> Value:
    """A slot of the frame that the unit takes over, by its distance from where the bridge will be."""
    places = range(offset, offset + slots_taken(kind) * SLOT_SIZE, SLOT_SIZE)
    return from_slots([code.load(LONG, code.caller, place) for place in places], kind)


@operation(Effect.PURE, REF)
def interpreter_lock(code: UnitCode) -> Value:
    return code.replaced_frame.locked.bits_as(REF)


@operation(Effect.WRITES)
def take_over(code: UnitCode) -> None:
    """Once its slots have been read, the interpreter's frame becomes a bridge."""
    code.thread.site = code.replaced_frame.caller_site
    code.replaced_frame.descriptor = 0
    code.start_frame()


@operation(Effect.WRITES)
def bridge_over_arguments(code: UnitCode) -> None:
    code.replaced_frame.descriptor = 0
    code.replaced_frame.caller_distance = code.caller - code.parameters[3]
    code.start_frame()


@operation(Effect.PURE, INT)
def entry_site(code: UnitCode) -> Value:
    return code.entry_site()


# Types.


@operation(Effect.PURE, BOOL)
def is_null_or(code: UnitCode, reference: Value, klass: Value, check_offset: int, if_null: bool) -> Value:
    """`is_instance` for a class with a place in the display, or with no offset for exactly that class."""
    result = code.variable(code.constant(BOOL, if_null))
    with code.when(reference.differs(0)):
        actual = class_of(reference)
        result.set((displayed(actual, check_offset) if check_offset else actual).equals(klass))
    return result.get()


@operation(Effect.PURE, INT)
def displayed(code: UnitCode, klass: Value, check_offset: int) -> Value:
    return code.load(INT, klass, check_offset, "display")


# Calls and exceptions.


@operation(Effect.LEAVES, kind_given)
def call(code: UnitCode, result: Kind, caught: bool, site: Value, method: Value, *arguments: Value) -> Any:
    """If `caught`, the graph itself tests for an exception."""
    code.prepare_call(site)
    if len(arguments) <= REGISTER_ARGUMENTS:
        word = call_register_entry(code, method, code.frame, list(map(to_word, arguments)))
    else:
        for index, slot in enumerate([slot for argument in arguments for slot in to_slots(argument)], 1):
            code.store(slot, code.frame, index * SLOT_SIZE)
        word = call_slot_entry(code, method, code.frame + SLOT_SIZE, code.frame)
    if not caught:
        code.pass_on_exception()
    return None if result is VOID else from_word(word, result)


# These three make the exception of a failed check. If no handler looks at it, they are dropped.


@operation(Effect.LEAVES, REF)
def failure_message(code: UnitCode, site: Value, failure: Exit, *details: Value) -> Value:
    code.prepare_call(site)
    padding = [site.like(0)] * (2 - len(details))
    return from_word(code.leave(Exit.MESSAGE, *details, *padding, site.like(failure)), REF)


@operation(Effect.LEAVES, REF)
def failure_object(code: UnitCode, site: Value, klass: Value, size: Value) -> Value:
    return new_instance.lower(code, klass, size, site)


@operation(Effect.LEAVES, REF)
def failure_constructed(code: UnitCode, site: Value, constructor: Value, exception: Value, *message: Value) -> Value:
    call.lower(code, VOID, False, site, constructor, exception, *message)
    return exception


@operation(Effect.WRITES, BOOL)
def has_thrown(code: UnitCode) -> Value:
    return code.thread.exception.differs(0)


@operation(Effect.WRITES, REF)
def take_exception(code: UnitCode) -> Value:
    exception = code.thread.exception.bits_as(REF)
    code.thread.exception = 0
    return exception


@operation(Effect.LEAVES)
def poll(code: UnitCode) -> None:
    with code.when(code.poll_is_due(), likely=False):
        code.leave(Exit.COMPILED_POLL)


@operation(Effect.LEAVES, BOOL)
def count_turn(code: UnitCode) -> Value:
    """Quick code's poll. False when the runtime has better code for this loop."""
    stays = code.variable(code.constant(BOOL, 1))
    with code.when(code.poll_is_due(), likely=False):
        stays.set(code.leave(Exit.COMPILED_POLL).equals(0))
    return stays.get()


@operation(Effect.WRITES)
def note_receiver(code: UnitCode, cell: int, klass: Value) -> None:
    code.call("note_receiver", None, code.constant(LONG, cell), klass)


@operation(Effect.LEAVES, REF)
def multi_array(code: UnitCode, klass: Value, site_and_dimensions: Value, *lengths: Value) -> Value:
    for index, length in enumerate(lengths, 1):
        code.store(to_word(length), code.frame, index * SLOT_SIZE)
    return new_multi_array.lower(code, klass, site_and_dimensions, code.frame + SLOT_SIZE)


@operation(Effect.WRITES)
def keep_alive(code: UnitCode, reference: Value) -> None:
    """`Reference.reachabilityFence`."""


@operation(Effect.WRITES)
def guard(code: UnitCode, condition: Value) -> None:
    code.exit_unless(condition)


# What ends a block.


@operation(Effect.WRITES)
def jump(code: UnitCode) -> None:
    code.go_on()


@operation(Effect.WRITES)
def branch(code: UnitCode, condition: Value, probability: float) -> None:
    weight = round(probability * _LIKELIEST)
    code.branch(condition, *code.successors(), (weight + 1, _LIKELIEST - weight + 1))  # type: ignore[call-arg,arg-type]


@operation(Effect.WRITES)
def switch(code: UnitCode, key: Value, cases: dict[int, int], probabilities: list[float]) -> None:
    """`cases` gives the index of a successor for each key. The first successor is the default."""
    labels, targets = code.successors(), [0, *cases.values()]
    shares = {target: targets.count(target) for target in set(targets)}
    weights = ", ".join(f"i32 {round(probabilities[t] * _LIKELIEST / shares[t]) + 1}" for t in targets)
    table = " ".join(f"i32 {number}, label %{labels[target]}" for number, target in cases.items())
    profile = code.module.metadata(f'!{{!"branch_weights", {weights}}}')
    code.terminate(f"switch {typed(key)}, label %{labels[0]} [{table}], !prof {profile}")


@operation(Effect.WRITES)
def give_up(code: UnitCode) -> None:
    code.exit_unless(None)


@operation(Effect.WRITES)
def finish(code: UnitCode, value: Value | None) -> None:
    code.return_to_caller(value)


@operation(Effect.WRITES)
def throw(code: UnitCode, exception: Value) -> None:
    code.thread.exception = exception
    code.return_to_caller(None)


CONTROL = {
    bridge_over_arguments,
    guard,
    keep_alive,
    note_receiver,
    has_thrown,
    take_exception,
    take_over,
    jump,
    branch,
    switch,
    give_up,
    finish,
    throw,
}
"""These stay in place, but write nothing that Java code reads."""
