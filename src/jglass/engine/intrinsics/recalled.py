"""Natives that are slow only for a new question. The first call leaves for Python, which remembers its answer."""

from jglass.areas import layout
from jglass.areas.layout import ClassRecord
from jglass.areas.recent_answers import ENTRY_SIZE, TABLE_SIZE, Question, first_probe
from jglass.codegen.values import BOOL, INT, LONG, REF, Value
from jglass.engine.frame import Call
from jglass.engine.intrinsics import intrinsic
from jglass.engine.intrinsics.arrays import At, routine
from jglass.engine.intrinsics.objects import copy_body
from jglass.engine.operations import Effect, JavaCode, operation
from jglass.engine.operations.allocation import new_instance
from jglass.engine.operations.objects import (
    address_of,
    array_length,
    class_of,
    class_of_mirror,
    load_element,
    load_field,
    metadata,
    setting,
    store_element,
)
from jglass.engine.operations.types import is_instance

_ARRAY, _ELEMENT = "java/lang/reflect/Array", "java/lang/StackTraceElement"


@operation(Effect.READS, REF)
def recall(code: JavaCode, question: Question, first: Value, second: Value) -> Value:
    """Null if it is not known."""
    first, second = first.bits_as(INT), second.bits_as(INT)
    offset = code.variable(first_probe(first, second))
    with code.loop() as found:
        asked, one, other = (code.load(INT, code.state.recent_answers + offset, at) for at in (0, 4, 8))
        code.jump_if(asked.equals(0) | asked.equals(question) & one.equals(first) & other.equals(second), found)
        offset.set(offset + ENTRY_SIZE & TABLE_SIZE - 1)
    return code.load(REF, code.state.recent_answers + offset, 12)


def _content(code: JavaCode, string: Value) -> tuple[At, Value, Value]:
    value = load_field("L", string, code.state.string_value_offset)
    start = At(value, code.constant(LONG, layout.ELEMENTS_OFFSET))
    return start, array_length(value), load_field("B", string, code.state.string_coder_offset)


def _equal_or_null(code: JavaCode, candidate: Value, string: Value) -> Value:
    result = code.variable(candidate.like(0))
    with code.when(candidate.differs(0)):
        (start, length, coder), (other, other_length, other_coder) = _content(code, string), _content(code, candidate)
        with code.when(length.equals(other_length) & coder.equals(other_coder)):
            result.set(routine("first_difference", start, other, length).equals(length).select(candidate, 0))
    return result.get()


@operation(Effect.WRITES, REF)
def recently_interned(code: JavaCode, string: Value) -> Value:
    """An equal string from the pool's cache, or null. It notes where the native should put one."""
    hashed = routine("polynomial_hash", *_content(code, string)) * 0x61C88647
    entry = code.state.intern_cache + hashed.shift_right_unsigned(32 - layout.INTERN_CACHE_BITS) * 4
    code.state.intern_cache_entry = entry
    return _equal_or_null(code, code.load(REF, entry), string)


@intrinsic("java/lang/String", "intern()Ljava/lang/String;")
def intern(call: Call, this: Value) -> Value:
    found = recently_interned(this)
    call.assume(found.differs(0))
    return found


@operation(Effect.WRITES, REF)
def recently_found_class(code: JavaCode, name: Value, loader: Value) -> Value:
    """Null if there is none. It notes the hash under which the native should remember one."""
    code.state.class_name_hash = hashed = routine("polynomial_hash", *_content(code, name))
    is_same = _equal_or_null(code, recall(Question.NAME_ASKED_FOR, hashed, loader), name).differs(0)
    return is_same.select(recall(Question.CLASS_FOR_NAME, hashed, loader), 0)


@intrinsic(
    "java/lang/Class",
    "forName0(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;",
    static=True,
)
def for_name(call: Call, name: Value, initialize: Value, loader: Value, caller: Value) -> Value:
    mirror = recently_found_class(call.not_null(name), loader)
    call.assume(mirror.differs(0))
    return mirror


@operation(Effect.WRITES, BOOL)
def copy_trace_elements(code: JavaCode, elements: Value, backtrace: Value) -> Value:
    """Whether all were known. If not, the native writes them all again."""
    all_known = code.variable(code.constant(BOOL, 0))
    with code.block() as given_up:
        with code.each(code.constant(INT, 0), array_length(elements)) as index:
            method, bci = (load_element("I", backtrace, index * 2 + word) for word in range(2))
            example = recall(Question.TRACE_ELEMENT, method, bci)
            code.jump_if(example.equals(0), given_up)
            size = code.view(ClassRecord, class_of(example)).instance_size.unsigned(LONG)
            copy_body(code, load_element("L", elements, index), example, size)
        all_known.set(1)
    return all_known.get()


@intrinsic(_ELEMENT, f"initStackTraceElements([L{_ELEMENT};Ljava/lang/Object;I)V", static=True)
def describe_backtrace(call: Call, elements: Value, backtrace: Value, depth: Value) -> None:
    call.assume(backtrace.differs(0))
    call.assume(class_of(backtrace).equals(setting(call.builder, "int_array_class")))
    call.assume(array_length(call.not_null(elements)).equals(depth))
    call.assume(copy_trace_elements(elements, backtrace))


@intrinsic(_ELEMENT, f"initStackTraceElements([L{_ELEMENT};Ljava/lang/Throwable;)V", static=True)
def describe_throwable(call: Call, elements: Value, throwable: Value) -> None:
    backtrace = load_field("L", call.not_null(throwable), setting(call.builder, "backtrace_offset"))
    describe_backtrace(call, elements, backtrace, load_field("I", throwable, setting(call.builder, "depth_offset")))


def _element_class(call: Call, array: Value, index: Value) -> Value:
    """An array's component, or the class that boxes it. The exceptions are left to the natives."""
    klass = reflected_element_class(class_of(call.not_null(array)))
    call.assume(klass.differs(0))
    call.assume(index.below(array_length(array)))
    return klass


def _holds_references(code: JavaCode, klass: Value) -> Value:
    return code.view(ClassRecord, klass).shape.equals(layout.SHAPE_REFERENCE_ARRAY)


@operation(Effect.READS, INT)
def reflected_element_class(code: JavaCode, klass: Value) -> Value:
    result = code.variable(code.view(ClassRecord, klass).component)
    with code.when(~_holds_references(code, klass)):
        result.set(0)
        mirror = recall(Question.BOX_CLASS, klass, klass.like(0))
        with code.when(mirror.differs(0)):
            result.set(class_of_mirror(mirror))
    return result.get()


def _places(code: JavaCode, array: Value, index: Value, box: Value) -> tuple[Value, Value, Value]:
    """The address of a primitive element, that of a box's one field, and their size."""
    shift = code.view(ClassRecord, class_of(array)).element_shift.unsigned(LONG)
    size = shift.like(1) << shift
    element = address_of(code, array) + layout.ELEMENTS_OFFSET + (index.unsigned(LONG) << shift)
    return element, address_of(code, box) + (size + layout.HEADER_SIZE - 1 & -size), size


@operation(Effect.LEAVES, REF)
def boxed_element(code: JavaCode, array: Value, index: Value, klass: Value, site: Value) -> Value:
    result = code.variable(array.like(0))
    with code.block() as done:
        with code.when(_holds_references(code, class_of(array))):
            result.set(load_element("L", array, index))
            code.jump(done)
        result.set(new_instance(klass, code.view(ClassRecord, klass).allocation_size, site))
        element, field, size = _places(code, array, index, result.get())
        code.move(field, element, size)
    return result.get()


@operation(Effect.WRITES)
def store_unboxed(code: JavaCode, array: Value, index: Value, value: Value) -> None:
    with code.block() as done:
        with code.when(_holds_references(code, class_of(array))):
            store_element("L", array, index, value)
            code.jump(done)
        code.move(*_places(code, array, index, value))


@intrinsic(_ARRAY, "get(Ljava/lang/Object;I)Ljava/lang/Object;", static=True)
def reflect_get(call: Call, array: Value, index: Value) -> Value:
    return boxed_element(array, index, _element_class(call, array, index), call.site())


@intrinsic(_ARRAY, "set(Ljava/lang/Object;ILjava/lang/Object;)V", static=True)
def reflect_set(call: Call, array: Value, index: Value, value: Value) -> None:
    klass = _element_class(call, array, index)
    takes_null = metadata(ClassRecord, "shape", class_of(array)).equals(layout.SHAPE_REFERENCE_ARRAY)
    call.assume(is_instance(value, klass, True) & (takes_null | value.differs(0)))
    store_unboxed(array, index, value)
