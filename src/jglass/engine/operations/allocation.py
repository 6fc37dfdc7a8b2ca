"""Allocation: bump a pointer in Eden, or ask the runtime."""

from collections.abc import Callable

from jglass.areas import layout
from jglass.codegen.ir import Module, known
from jglass.codegen.values import INT, LONG, REF, Value
from jglass.engine.exits import Exit
from jglass.engine.operations import JAVA_CONVENTION, Effect, JavaCode, from_word, operation
from jglass.engine.operations.objects import referent_address, store_element

_SMALL_OBJECT = 64
_PREFETCH_DISTANCE = 512


@operation(Effect.LEAVES, REF)
def new_instance(code: JavaCode, klass: Value, size: Value, site: Value) -> Value:
    """`size` is the class's `allocation_size`."""
    fits = size.differs(layout.NEVER_INLINE)
    return _allocate(
        code, klass, size.unsigned(LONG), site, size.like(0), fits, lambda: code.leave(Exit.NEW_INSTANCE, klass, site)
    )


@operation(Effect.LEAVES, REF)
def new_array(code: JavaCode, klass: Value, element_shift: Value, length: Value, site: Value) -> Value:
    """`length` is not negative."""
    size = array_size(element_shift, length)
    fits = size <= code.state.largest_inline_array
    return _allocate(code, klass, size, site, length, fits, lambda: code.leave(Exit.NEW_ARRAY, klass, site, length))


@operation(Effect.LEAVES, REF)
def new_multi_array(code: JavaCode, klass: Value, site_and_dimensions: Value, lengths: Value) -> Value:
    arguments = klass.unsigned(LONG), site_and_dimensions.unsigned(LONG), lengths
    result = code.variable(code.call("nested_arrays", LONG, *arguments, convention=JAVA_CONVENTION))
    with code.when(result.equals(0), likely=False):
        result.set(code.leave(Exit.NEW_MULTI_ARRAY, *arguments))
    return from_word(result, REF)


class _WithoutRuntime(JavaCode):
    def leave(self, reason: Exit, *details: Value) -> Value:
        self.finish(self.constant(LONG, 0))
        return self.undefined(LONG)


def define_nested_arrays(module: Module, through_handles: bool) -> None:
    """It answers 0 where it would need the runtime, and what it has made by then is garbage."""
    code = _WithoutRuntime(module, "nested_arrays", (LONG,) * 3, through_handles)
    klass, site_and_dimensions, lengths = code.parameters
    dimensions, record = site_and_dimensions & 0xFF, code.view(layout.ClassRecord, klass)
    with code.each(lengths, lengths + dimensions * layout.SLOT_SIZE, layout.SLOT_SIZE) as slot:  # noqa: SIM117
        with code.when(code.load(INT, slot) < 0):
            code.leave(Exit.NEGATIVE_SIZE)
    length = code.load(INT, lengths)
    array = new_array(klass.to(INT), record.element_shift, length, (site_and_dimensions >> 8).to(INT))
    with code.when(dimensions > 1), code.each(length.like(0), length) as index:
        inner = record.component.unsigned(LONG), site_and_dimensions - 1, lengths + layout.SLOT_SIZE
        row = code.call("nested_arrays", LONG, *inner, convention=JAVA_CONVENTION)
        with code.when(row.equals(0)):
            code.finish(row)
        store_element("L", array, index, from_word(row, REF))
    code.finish(array.unsigned(LONG))


def array_size(element_shift: Value, length: Value) -> Value:
    unaligned = (length.unsigned(LONG) << element_shift.unsigned(LONG)) + layout.ELEMENTS_OFFSET
    return (unaligned + (layout.OBJECT_ALIGNMENT - 1)) & -layout.OBJECT_ALIGNMENT


def _allocate(
    code: JavaCode, klass: Value, size: Value, site: Value, length: Value, fits: Value, slowly: Callable[[], Value]
) -> Value:
    result = code.variable(code.constant(REF, 0))
    address = code.state.eden_top
    end = address + size
    fits = (end <= code.state.eden_limit) & fits
    if code.through_handles:
        handle = code.state.free_handle
        fits &= handle.differs(0)
    with code.block() as done:
        with code.when(~fits, likely=False):
            result.set(from_word(slowly(), REF))
            code.jump(done)
        code.state.eden_top = end
        code.prefetch_for_writing(address, _PREFETCH_DISTANCE)
        direct = address.shift_right_unsigned(layout.REFERENCE_SHIFT).unsigned(INT)
        if code.through_handles:
            record = code.view(layout.HandleRecord, referent_address(handle))
            code.state.free_handle = record.instance
            record.instance = direct
            record.klass = klass
        mark = site.unsigned(LONG) << (8 * layout.MARK_OFFSET + layout.MARK_SITE_SHIFT)
        class_word = handle if code.through_handles else klass
        code.store(mark, address, 0, "object")
        code.store(class_word.unsigned(LONG) | length.unsigned(LONG) << 32, address, layout.CLASS_OFFSET, "object")
        _clear_body(code, address + layout.ELEMENTS_OFFSET, size, known(size) is not None)
        result.set((handle if code.through_handles else direct).bits_as(REF))
    return result.get()


def _clear_body(code: JavaCode, body: Value, size: Value, size_is_known: bool) -> None:
    body_size = size - layout.ELEMENTS_OFFSET
    if size_is_known:
        code.fill(body, 0, body_size, "object")
        return
    # Eden is free above the new object, so a small one is cleared with a fixed overshoot and no call.
    with code.block() as done:
        with code.when((body_size <= _SMALL_OBJECT) & (body + _SMALL_OBJECT <= code.state.eden_limit)):
            code.fill(body, 0, size.like(_SMALL_OBJECT), "object")
            code.jump(done)
        code.fill(body, 0, body_size, "object")
