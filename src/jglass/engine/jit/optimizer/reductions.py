"""What operations on objects reduce to, given constants, types, and what was last loaded or stored."""

from ctypes import Structure
from typing import Any

from jglass.areas import layout
from jglass.areas.layout import ClassRecord, MethodRecord, ThreadRecord
from jglass.codegen.values import INT, LONG
from jglass.engine.intrinsics.objects import copy_object
from jglass.engine.jit.optimizer import nodes
from jglass.engine.jit.optimizer.builder import ALLOCATIONS, GraphBuilder, Rule
from jglass.engine.jit.optimizer.graph import Node
from jglass.engine.jit.optimizer.remote import RemoteClass, RemoteField
from jglass.engine.jit.optimizer.snapshot import RemoteObject
from jglass.engine.operations import STACK_KINDS, Operation, allocation, objects, types
from jglass.engine.operations.objects import STORED_KINDS

RULES: dict[Operation, Rule] = {}


def reduces(operation: Operation) -> Any:
    return lambda rule: RULES.setdefault(operation, rule)


def _constant(builder: GraphBuilder, letter: str, value: RemoteObject | int) -> Any:
    if isinstance(value, RemoteObject):
        return builder.constant_object(value)
    if letter in "FD":
        return builder.constant(INT if letter == "F" else LONG, value).bits_as(STACK_KINDS[letter])
    return as_loaded(letter, builder.constant(STACK_KINDS[letter], value))


def as_loaded(letter: str, value: Any) -> Any:
    """A value after it has been stored as this type, and loaded again."""
    if letter in "ZC":
        return value & (1 if letter == "Z" else 0xFFFF)
    return value.to(STORED_KINDS[letter]).to(INT) if letter in "BS" else value


# Records and constants.


@reduces(objects.constant_object)
def constant_object(builder: GraphBuilder, root: Node) -> Node | None:
    if root.number is None:
        node = builder.pure(objects.constant_object, root)
        # It is a mirror, or the current thread.
        node.never_null = True
        return node
    return _constant(builder, "L", builder.snapshot.read(None, root.number, "L"))


@reduces(objects.metadata)
def metadata(builder: GraphBuilder, record: type[Structure], field: str, address: Node) -> Node | None:
    if not address.number or record is ThreadRecord:
        return None
    return builder.constant(INT, builder.snapshot.vm.word(address.number + getattr(record, field).offset))


@reduces(objects.current)
def current(builder: GraphBuilder, record: type[Structure], field: str, address: Node) -> Node:
    if address.number and record is ClassRecord:
        value = getattr(builder.snapshot.vm.record(record, address.number), field)
        if (field == "array_class" and value) or (field == "initializer" and value == layout.CLASS_INITIALIZED):
            return builder.constant(INT, value)
    return builder.emit(objects.current, record, field, address)


@reduces(objects.class_of_mirror)
def class_of_mirror(builder: GraphBuilder, mirror: Node) -> Node | None:
    if mirror.object:
        return builder.constant_class(_mirrored(builder, mirror.object))
    if mirror.operation is objects.constant_object:
        root = mirror.arguments[0]
        if root.operation is objects.metadata and root.arguments[:2] == (ClassRecord, "mirror"):
            return root.arguments[2]
    return None


def _mirrored(builder: GraphBuilder, mirror: RemoteObject) -> RemoteClass:
    return builder.snapshot.klass(builder.snapshot.read(mirror, layout.MIRROR_CLASS_OFFSET, "I"))  # type: ignore[arg-type]


# Types.


@reduces(objects.class_of)
def class_of(builder: GraphBuilder, reference: Node) -> Node | None:
    exact = builder.exact_class(reference)
    return builder.constant_class(exact) if exact else None


@reduces(types.is_subtype)
def is_subtype(builder: GraphBuilder, klass: Node, supertype: Node) -> Any:
    if klass is supertype:
        return builder.true
    if not supertype.number:
        return None
    if klass.number:
        return builder.true if supertype.number in builder.snapshot.klass(klass.number).supertypes else builder.false
    check_offset = _check_offset(builder.snapshot.klass(supertype.number))
    if check_offset is None:
        return None
    return (nodes.displayed(klass, check_offset) if check_offset else klass).equals(supertype)


def _check_offset(klass: RemoteClass) -> int | None:
    """0 if only the class itself passes, and None if it is in no display."""
    if klass.is_leaf:
        return 0
    offset = klass.record.check_offset
    return offset if offset >= layout.DISPLAY_OFFSET else None


@reduces(types.is_instance)
def is_instance(builder: GraphBuilder, reference: Node, klass: Node, if_null: bool) -> Any:
    if reference.number == 0:
        return builder.true if if_null else builder.false
    wanted = builder.snapshot.klass(klass.number) if klass.number else None
    if wanted:
        bound = builder.bound(reference)
        if wanted.name == "java/lang/Object" or (bound and wanted.address in bound.supertypes):
            return builder.true if if_null else reference.differs(0)
        if builder.exact_class(reference):
            return reference.equals(0) if if_null else builder.false
    if builder.is_never_null(reference):
        return types.is_subtype(objects.class_of(reference), klass)
    check_offset = _check_offset(wanted) if wanted else None
    return None if check_offset is None else builder.pure(nodes.is_null_or, reference, klass, check_offset, if_null)


def is_null_or_exactly(builder: GraphBuilder, reference: Node, klass: RemoteClass) -> Any:
    if builder.is_never_null(reference):
        return objects.class_of(reference).equals(builder.constant_class(klass))
    return builder.pure(nodes.is_null_or, reference, builder.constant_class(klass), 0, True)


# An entry of a table of methods is 0 or final, and code that finds 0 leaves. So reading one is pure.


@reduces(types.virtual_method)
def virtual_method(builder: GraphBuilder, klass: Node, selector: Node) -> Node:
    if klass.number and selector.number and (method := builder.snapshot.vm.word(klass.number + selector.number)):
        return builder.constant(INT, method)
    return builder.pure(types.virtual_method, klass, selector)


@reduces(types.interface_method)
def interface_method(builder: GraphBuilder, klass: Node, method: Node) -> Node:
    if klass.number and method.number and (target := builder.snapshot.vm.selected(klass.number, method.number)):
        return builder.constant(INT, target)
    return builder.pure(types.interface_method, klass, method)


@reduces(types.either_method)
def either_method(builder: GraphBuilder, klass: Node, method: Node) -> Any:
    if not method.number:
        return builder.emit(types.either_method, klass, method)
    selector: Any = objects.metadata(MethodRecord, "selector", method)
    return types.virtual_method(klass, selector) if selector.number else types.interface_method(klass, method)


# Allocation.


def _allocate(builder: GraphBuilder, operation: Operation, klass: Node, *rest: Node) -> Node:
    node = builder.emit(operation, klass, *rest)
    node.never_null = True
    node.exact = builder.snapshot.klass(klass.number) if klass.number else None
    return node


for _operation in ALLOCATIONS:
    RULES[_operation] = lambda builder, *arguments, operation=_operation: _allocate(builder, operation, *arguments)


@reduces(allocation.new_multi_array)
def new_multi_array(builder: GraphBuilder, klass: Node, site_and_dimensions: Node, lengths: tuple[Node, ...]) -> Node:
    return _allocate(builder, nodes.multi_array, klass, site_and_dimensions, *lengths)


@reduces(copy_object)
def clone(builder: GraphBuilder, original: Node, site: Node) -> Node:
    node = builder.emit(copy_object, original, site)
    node.never_null, node.exact, node.bound = True, builder.exact_class(original), builder.bound(original)
    return node


@reduces(objects.array_length)
def array_length(builder: GraphBuilder, array: Node) -> Node | None:
    if array.object:
        return _constant(builder, "I", builder.snapshot.read(array.object, layout.LENGTH_OFFSET, "I"))
    return array.arguments[2] if array.operation is allocation.new_array else None


# Fields and elements.


@reduces(objects.load_field)
def load_field(builder: GraphBuilder, letter: str, holder: Node, offset: Node) -> Node:
    if builder.follows_linkage:
        return _load_linkage(builder, letter, holder, offset)
    field = builder.position.field()
    if holder.object and offset.number is not None:
        field = field or _field_of_constant(builder, holder.object, offset.number)
        if field and (value := _fold_field(builder, field, letter, holder.object, offset.number)) is not None:
            return value
    if field is None or field.is_volatile or offset.number is None:
        builder.path.memory = {}
        node = builder.emit(objects.load_field, letter, holder, offset)
        node.is_volatile = True
    else:
        alias, path = (letter, offset.number), builder.path
        known = path.facts.get((alias, holder)) if field.is_constant else path.memory.get(alias, {}).get(holder)
        if known is not None:
            return known
        node = builder.emit(objects.load_field, letter, holder, offset)
        if field.is_constant:
            path.facts[alias, holder] = node
        else:
            path.memory[alias] = {**path.memory.get(alias, {}), holder: node}
    if field and letter == "L":
        node.declared = field.owner.loader, field.descriptor
    if field and field.name == "target" and field.owner.name == "java/lang/invoke/CallSite" and holder.object:
        return _expected_target(builder, node, holder.object, offset.number)
    return node


def _field_of_constant(builder: GraphBuilder, holder: RemoteObject, offset: int) -> RemoteField | None:
    field = holder.klass.field_at(offset, static=False)
    if not field and holder.klass.name == "java/lang/Class":
        return _mirrored(builder, holder).field_at(offset, static=True)
    return field


def _fold_field(builder: GraphBuilder, field: RemoteField, letter: str, holder: RemoteObject, offset: int) -> Any:
    is_static = holder.klass.name == "java/lang/Class" and field.is_static
    is_constant = field.is_constant and (not is_static or field.owner.initializer == layout.CLASS_INITIALIZED)
    if not (is_constant or field.is_stable):
        return None
    value = builder.snapshot.read(holder, offset, letter, unless_zero=not is_constant)
    if field.is_stable and isinstance(value, RemoteObject):
        value.stable_dimensions = field.descriptor.count("[")
    return _constant(builder, letter, value) if value or is_constant else None


def _expected_target(builder: GraphBuilder, loaded: Node, site: RemoteObject, offset: int) -> Node:
    """A mutable call site seldom changes."""
    point = builder.position.point()
    root = point
    while root.scope.caller:
        root = root.scope.caller
    guess = root.scope.method.address, root.bci, "call site"
    if builder.is_wrong(guess):
        return loaded
    expected = _constant(builder, "L", builder.snapshot.read(site, offset, "L"))
    builder.guard(loaded.equals(expected), guess)
    return expected


def _load_linkage(builder: GraphBuilder, letter: str, holder: Node, offset: Node) -> Node:
    """A step from a method handle to its method. Should the library replace it, the old one still does the same."""
    if holder.object and (value := builder.snapshot.read(holder.object, offset.number, letter, unless_zero=True)):
        return _constant(builder, letter, value)
    node = builder.emit(objects.load_field, letter, holder, offset)
    node.is_volatile = True
    return node


def _may_be_same(first: Node, second: Node) -> bool:
    if first is second:
        return True
    newer = max(first, second, key=lambda node: node.serial if node.operation else -1)
    return newer.operation not in ALLOCATIONS


@reduces(objects.store_field)
def store_field(builder: GraphBuilder, letter: str, holder: Node, offset: Node, value: Node) -> Node:
    field, path, value = builder.position.field(), builder.path, as_loaded(letter, value)
    if offset.number is None:
        path.memory = {}
    else:
        alias = letter, offset.number
        kept = {other: known for other, known in path.memory.get(alias, {}).items() if not _may_be_same(other, holder)}
        path.memory[alias] = {**kept, holder: value}
        if field and field.is_constant:
            path.facts[alias, holder] = value
    return builder.emit(objects.store_field, letter, holder, offset, value)


@reduces(objects.load_element)
def load_element(builder: GraphBuilder, letter: str, array: Node, index: Node) -> Node:
    if array.object and array.object.stable_dimensions and index.number is not None:
        offset = layout.ELEMENTS_OFFSET + index.number * (STORED_KINDS[letter].bits // 8)
        if value := builder.snapshot.read(array.object, offset, letter, unless_zero=True):
            if isinstance(value, RemoteObject):
                value.stable_dimensions = array.object.stable_dimensions - 1
            return _constant(builder, letter, value)
    known = builder.path.memory.get(letter, {})
    if (array, index) in known:
        return known[array, index]
    node = builder.emit(objects.load_element, letter, array, index)
    builder.path.memory[letter] = {**known, (array, index): node}
    if letter == "L":
        facts = builder.path.facts
        bound = array.exact or facts.get(("exact", array)) or facts.get(("bound", array)) or array.bound
        if bound and bound.component:
            node.bound = bound.component if bound.component.is_verified else None
        elif array.declared and array.declared[1][0] == "[":
            node.declared = array.declared[0], array.declared[1][1:]
    return node


@reduces(objects.store_element)
def store_element(builder: GraphBuilder, letter: str, array: Node, index: Node, value: Node) -> Node:
    memory, value = builder.path.memory, as_loaded(letter, value)

    def is_apart(other: Node, at: Node) -> bool:
        return (at.number is not None and index.number is not None and at is not index) or not _may_be_same(
            other, array
        )

    kept = {place: known for place, known in memory.get(letter, {}).items() if is_apart(*place)}
    memory[letter] = {**kept, (array, index): value}
    return builder.emit(objects.store_element, letter, array, index, value)
