"""Subtype checks and method selection."""

from jglass.areas.layout import ClassRecord, MethodRecord
from jglass.codegen.values import BOOL, INT, Value
from jglass.engine.operations import Effect, JavaCode, operation, out_of_line
from jglass.engine.operations.objects import class_of


@operation(Effect.PURE, BOOL)
def is_subtype(code: JavaCode, klass: Value, supertype: Value) -> Value:
    """One comparison for a class in the display, or for the interface last asked about; else a search."""
    check_offset = code.view(ClassRecord, supertype).check_offset
    found = code.variable(code.load(INT, klass, check_offset).equals(supertype))
    with code.when(~found & check_offset.equals(ClassRecord.last_supertype.offset)):  # type: ignore[attr-defined]
        found.set(has_other_supertype(code, klass, supertype))
    return found.get()


@out_of_line(BOOL, INT, INT)
def has_other_supertype(code: JavaCode, klass: Value, supertype: Value) -> Value:
    record = code.view(ClassRecord, klass)
    cursor = code.variable(record.other_supertypes)
    with code.loop() as done:
        candidate = code.load(INT, cursor, 0, "supertypes")
        code.jump_if(candidate.equals(0), done)
        with code.when(candidate.equals(supertype)):
            record.last_supertype = supertype
            code.finish(code.constant(BOOL, 1))
        cursor.set(cursor + 4)
    return code.constant(BOOL, 0)


@operation(Effect.PURE, BOOL)
def is_instance(code: JavaCode, reference: Value, klass: Value, if_null: bool) -> Value:
    result = code.variable(code.constant(BOOL, if_null))
    with code.when(reference.differs(0)):
        result.set(is_subtype(class_of(reference), klass))
    return result.get()


@operation(Effect.READS, INT)
def virtual_method(code: JavaCode, klass: Value, selector: Value) -> Value:
    """The entry of the class's virtual table, or 0 if it has not been selected yet."""
    return code.load(INT, klass, selector, "virtual table")


@operation(Effect.READS, INT)
def interface_method(code: JavaCode, klass: Value, method: Value) -> Value:
    """What an interface's method selects in the class, or 0 if it has not been selected yet."""
    record = code.view(ClassRecord, klass)
    entry = code.variable(record.interface_table + (method.shift_right_unsigned(3) & record.interface_mask))
    with code.when(code.load(INT, entry, 0, "interface table").differs(method), likely=False):
        entry.set(probe_interface_table(code, klass, method, entry))
    return code.load(INT, entry, 4, "interface table")


@out_of_line(INT, INT, INT, INT)
def probe_interface_table(code: JavaCode, klass: Value, method: Value, first: Value) -> Value:
    """The method's entry, or else an empty one."""
    record, entry = code.view(ClassRecord, klass), code.variable(first)
    with code.loop() as found:
        key = code.load(INT, entry, 0, "interface table")
        code.jump_if(key.equals(method) | key.equals(0), found)
        entry.set(record.interface_table + ((entry - record.interface_table + 8) & record.interface_mask))
    return entry.get()


@operation(Effect.READS, INT)
def either_method(code: JavaCode, klass: Value, method: Value) -> Value:
    """`virtual_method` or `interface_method`, whichever the method needs."""
    target = code.variable(code.view(MethodRecord, method).selector)
    with code.block() as done:
        with code.when(target.equals(0)):
            target.set(interface_method(klass, method))
            code.jump(done)
        target.set(virtual_method(klass, target))
    return target.get()
