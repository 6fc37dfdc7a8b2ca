"""Fields, arrays, allocation, type checks and monitors."""

from jglass.areas.layout import CLASS_BOOLEAN_ARRAY, ClassRecord
from jglass.codegen.values import INT, REF, Value
from jglass.engine import cells
from jglass.engine.bytecodes import define, instruction
from jglass.engine.exits import Exit
from jglass.engine.frame import Checks, Frame
from jglass.engine.operations import STACK_KINDS
from jglass.engine.operations.allocation import new_array, new_instance, new_multi_array
from jglass.engine.operations.monitors import monitor_enter, monitor_exit
from jglass.engine.operations.objects import (
    array_length,
    class_of,
    constant_object,
    load_element,
    load_field,
    metadata,
    store_element,
    store_field,
)
from jglass.engine.operations.types import is_instance


def pop_holder(frame: Frame, static: bool) -> Value:
    """A class's static fields are fields of its mirror."""
    return constant_object(frame.operand(cells.MIRROR)) if static else frame.not_null(frame.pop(REF))


def get(letter: str, static: bool, frame: Frame) -> None:
    frame.push(load_field(letter, pop_holder(frame, static), frame.operand(cells.OPERAND)))


def put(letter: str, static: bool, frame: Frame) -> None:
    value = frame.pop(STACK_KINDS[letter])
    store_field(letter, pop_holder(frame, static), frame.operand(cells.OPERAND), value)


def pop_element(frame: Frame) -> tuple[Value, Value]:
    index = frame.pop(INT)
    array = frame.not_null(frame.pop(REF))
    length = array_length(array)
    frame.check(index.below(length), Exit.BAD_INDEX, index, length)
    return array, index


def array_load(letter: str, frame: Frame) -> None:
    frame.push(load_element(letter, *pop_element(frame)))


def array_store(letter: str, frame: Frame) -> None:
    value = frame.pop(STACK_KINDS[letter])
    array, index = pop_element(frame)
    if letter == "L":
        component = metadata(ClassRecord, "component", class_of(array))
        frame.check(is_instance(value, component, True), Exit.BAD_STORE, value)
    store_element(letter, array, index, value)


@instruction("bastore.either")
def store_byte_or_boolean(frame: Frame) -> None:
    """Where the array may be of booleans, which keep only the lowest bit."""
    value = frame.pop(INT)
    array, index = pop_element(frame)
    is_boolean = (metadata(ClassRecord, "flags", class_of(array)) & CLASS_BOOLEAN_ARRAY).differs(0)
    store_element("B", array, index, value & is_boolean.select(value.like(1), 0xFF))


@instruction("arraylength")
def arraylength(frame: Frame) -> None:
    frame.push(array_length(frame.not_null(frame.pop(REF))))


def allocate_instance(frame: Checks, klass: Value) -> Value:
    return new_instance(klass, metadata(ClassRecord, "allocation_size", klass), frame.site())


def allocate_array(frame: Checks, klass: Value, length: Value) -> Value:
    frame.check(length >= 0, Exit.NEGATIVE_SIZE, length)
    return new_array(klass, metadata(ClassRecord, "element_shift", klass), length, frame.site())


@instruction("new", 3)
def new(frame: Frame) -> None:
    frame.push(allocate_instance(frame, frame.operand(cells.OPERAND)))


def newarray(frame: Frame) -> None:
    frame.push(allocate_array(frame, frame.operand(cells.OPERAND), frame.pop(INT)))


@instruction("multianewarray", 4)
def multianewarray(frame: Frame) -> None:
    dimensions = frame.operand(cells.SITE) & 0xFF
    lengths = frame.pop_dimensions(dimensions)
    frame.push(new_multi_array(frame.operand(cells.OPERAND), frame.site() << 8 | dimensions, lengths))


@instruction("checkcast", 3)
def checkcast(frame: Frame) -> None:
    value, klass = frame.pop(REF), frame.operand(cells.OPERAND)
    frame.observe_class(value)
    frame.check(is_instance(value, klass, True), Exit.BAD_CAST, value, klass)
    frame.push(value)


@instruction("instanceof", 3)
def instanceof(frame: Frame) -> None:
    value = frame.pop(REF)
    frame.observe_class(value)
    frame.push(is_instance(value, frame.operand(cells.OPERAND), False).unsigned(INT))


def unresolved_type_check(result_is_int: bool, frame: Frame) -> None:
    """Null passes a cast, and is no instance, without the class being loaded."""
    frame.require(frame.pop(REF).equals(0), Exit.RESOLVE)
    frame.push(frame.constant(0, INT if result_is_int else REF))


@instruction("monitorenter")
def monitorenter(frame: Frame) -> None:
    monitor_enter(frame.not_null(frame.pop(REF)))


@instruction("monitorexit")
def monitorexit(frame: Frame) -> None:
    monitor_exit(frame.not_null(frame.pop(REF)))


for letter in "ZBCSIJFDL":
    for suffix, static in (("field", False), ("static", True)):
        define(f"get{suffix}.{letter}", 3, get, letter, static)
        define(f"put{suffix}.{letter}", 3, put, letter, static)
for prefix, letter in zip("bcsilfda", "BCSIJFDL", strict=True):
    define(f"{prefix}aload", 1, array_load, letter)
    define(f"{prefix}astore", 1, array_store, letter)
for length in (2, 3):
    define(f"newarray.{length}", length, newarray)
define("checkcast.unresolved", 3, unresolved_type_check, False)
define("instanceof.unresolved", 3, unresolved_type_check, True)
