"""The VM's classes and methods as the worker sees them. Records are read from its memory; the rest is asked for."""

from __future__ import annotations

import os
from array import array
from collections.abc import Callable
from ctypes import Structure, sizeof
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from jglass.areas import layout
from jglass.areas.layout import ClassRecord, MethodRecord
from jglass.classfile import model
from jglass.classfile.descriptors import kinds
from jglass.classfile.flags import ACC_FINAL, ACC_STATIC, ACC_VOLATILE
from jglass.classfile.flow import Flow, flow_of
from jglass.classfile.parser import parse
from jglass.engine.interpreter.entries import REGISTER_ARGUMENTS
from jglass.engine.jit.messages import ClassAnswer, Guess, Question
from jglass.engine.jit.optimizer.plan import Plan

R = TypeVar("R", bound=Structure)

_ANNOTATIONS = "Ljdk/internal/vm/annotation/"
_BOXES = ("Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double", "String", "Enum")
_TRUSTED_CLASSES = {f"java/lang/{name}" for name in _BOXES}
_TRUSTED_PREFIXES = ("java/lang/invoke/", "sun/invoke/", "java/util/concurrent/atomic/Atomic", "jdk/internal/foreign/")
# The VM writes these behind the back of the code that declares them.
_NEVER_CONSTANT = {
    *(("java/lang/System", stream) for stream in ("in", "out", "err")),
    *(("java/lang/ref/Reference", name) for name in ("referent", "discovered")),
    ("java/lang/invoke/CallSite", "target"),
}


class StaleError(Exception):
    """What was read of the VM changed meanwhile."""


class RemoteField(NamedTuple):
    owner: RemoteClass
    name: str
    descriptor: str
    is_static: bool
    is_volatile: bool
    is_constant: bool
    """It is final, and not even reflection may change it."""
    is_stable: bool
    """It is constant once it is not zero, and so are the elements of the arrays in it."""


class RemoteVm:
    def __init__(self, memory: int, ask: Callable[[Question], Any]) -> None:
        self._memory, self._ask = memory, ask
        self.wrong_guesses: set[Guess] = set()
        self._classes: dict[int, RemoteClass] = {}
        self._methods: dict[int, RemoteMethod] = {}
        self._named: dict[tuple[int, str], RemoteClass] = {}

    def read(self, address: int, size: int) -> bytes:
        try:
            data = os.pread(self._memory, size, address)
        except OSError:
            raise StaleError from None
        if len(data) < size:
            raise StaleError
        return data

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, 4), "little")

    def record(self, record: type[R], address: int) -> R:
        return record.from_buffer_copy(self.read(address, sizeof(record)))

    def ask(self, name: str, *arguments: int | str) -> Any:
        return self._ask(Question(name, arguments))

    def class_at(self, address: int) -> RemoteClass | None:
        """A profile may hold the address of a class that has been unloaded."""
        if address not in self._classes:
            answer = self.ask("describe_class", address)
            if answer is None:
                return None
            self._classes[address] = RemoteClass(self, address, answer)
        return self._classes[address]

    def klass(self, address: int) -> RemoteClass:
        if klass := self.class_at(address):
            return klass
        raise StaleError

    def method(self, address: int) -> RemoteMethod:
        if address not in self._methods:
            answer = self.ask("describe_method", address)
            if answer is None:
                raise StaleError
            self._methods[address] = RemoteMethod(self, address, *answer)
        return self._methods[address]

    def selected(self, klass: int, interface_method: int) -> int:
        """What the class's interface table holds for the method, or 0."""
        record = self.record(ClassRecord, klass)
        table = array("I", self.read(record.interface_table, (record.interface_mask | 7) + 1))
        if self.record(ClassRecord, klass).interface_table != record.interface_table:
            raise StaleError
        return dict(zip(table[::2], table[1::2], strict=True)).get(interface_method, 0)

    def class_named(self, loader: int, name: str) -> RemoteClass | None:
        """What the name means to that loader, if it has been loaded."""
        key = 0 if name.lstrip("[L").startswith("java/lang/") else loader, name
        if key not in self._named:
            address = self.ask("find_class", *key)
            if not address:
                return None
            self._named[key] = self.klass(address)
        return self._named[key]


class RemoteClass:
    def __init__(self, vm: RemoteVm, address: int, answer: ClassAnswer) -> None:
        self._vm, self.address, self._answer = vm, address, answer
        self.name, self.loader = answer.name, answer.loader
        self.record = vm.record(ClassRecord, address)
        """Only for the fields that never change."""
        self.is_interface = bool(self.record.flags & layout.CLASS_INTERFACE)
        self._fields: dict[tuple[str, str], RemoteField | None] = {}

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def file(self) -> model.ClassFile | None:
        return parse(self._answer.class_file) if self._answer.class_file else None

    @cached_property
    def superclass(self) -> RemoteClass | None:
        return self._vm.klass(self.record.superclass) if self.record.superclass else None

    @cached_property
    def component(self) -> RemoteClass | None:
        return self._vm.klass(self.record.component) if self.record.component else None

    @cached_property
    def supertypes(self) -> set[int]:
        found = {
            self.address,
            *array("I", self._vm.read(self.address + layout.DISPLAY_OFFSET, 4 * layout.DISPLAY_DEPTH)),
        }
        cursor = self.record.other_supertypes
        while cursor and (supertype := self._vm.word(cursor)):
            found.add(supertype)
            cursor += 4
        return found - {0}

    @cached_property
    def is_leaf(self) -> bool:
        """It can have no subtype."""
        if self.component:
            return self.component.is_leaf
        return bool(self.record.flags & layout.CLASS_PRIMITIVE or self.record.access & ACC_FINAL)

    @property
    def is_verified(self) -> bool:
        """A value that is declared to be of this type must be one. The verifier lets anything pass for an interface."""
        return self.component.is_verified if self.component else not self.is_interface

    @property
    def initializer(self) -> int:
        return self._vm.record(ClassRecord, self.address).initializer

    @cached_property
    def methods(self) -> dict[tuple[str, str], model.Method]:
        return {(method.name, method.descriptor): method for method in self.file.methods} if self.file else {}

    def field(self, name: str, descriptor: str) -> RemoteField | None:
        """A field of this class or a superclass."""
        key = name, descriptor
        if key not in self._fields:
            declared = [f for f in self.file.fields if (f.name, f.descriptor) == key] if self.file else []
            inherited = None if declared or not self.superclass else self.superclass.field(*key)
            self._fields[key] = self._describe(declared[0]) if declared else inherited
        return self._fields[key]

    def field_at(self, offset: int, static: bool) -> RemoteField | None:
        for declared in self.file.fields if self.file else ():
            key = declared.name, declared.descriptor
            if self._answer.offsets.get(key) == offset and bool(declared.access & ACC_STATIC) == static:
                return self.field(*key)
        return None if static or not self.superclass else self.superclass.field_at(offset, static)

    def _describe(self, field: model.Field) -> RemoteField:
        identity = self, field.name, field.descriptor, bool(field.access & ACC_STATIC)
        if (self.name, field.name) in _NEVER_CONSTANT:
            return RemoteField(*identity, True, False, False)
        assert self.file
        if field.access & ACC_STATIC:
            # Before Java 9 any method of the class could assign a static final field, but javac never did.
            trusted = True
        else:
            trusted = bool(self.record.flags & layout.CLASS_HIDDEN) or self.file.super_name == "java/lang/Record"
            trusted |= not self.loader and (self.name in _TRUSTED_CLASSES or self.name.startswith(_TRUSTED_PREFIXES))
        is_stable = not self.loader and f"{_ANNOTATIONS}Stable;" in field.annotation_names
        is_constant = trusted and bool(field.access & ACC_FINAL)
        return RemoteField(*identity, bool(field.access & ACC_VOLATILE), is_constant, is_stable)


class RemoteMethod:
    def __init__(self, vm: RemoteVm, address: int, name: str, descriptor: str) -> None:
        self._vm, self.address, self.name, self.descriptor = vm, address, name, descriptor
        record = vm.record(MethodRecord, address)
        self.owner = vm.klass(record.klass)
        self.key = f"{self.owner.name}.{name}{descriptor}"
        self.is_static = bool(record.flags & layout.METHOD_STATIC)
        self.is_hidden = bool(record.flags & layout.METHOD_HIDDEN)
        self.passes_call_on = bool(record.flags & layout.METHOD_PASSES_CALL_ON)
        self.argument_count = len(kinds(descriptor)[0]) + (not self.is_static)
        self.takes_slots = self.argument_count > REGISTER_ARGUMENTS
        self.is_synchronized = bool(record.flags & layout.METHOD_SYNCHRONIZED)
        self.declaration = self.owner.methods.get((name, descriptor))
        is_opaque = record.flags & (layout.METHOD_NATIVE | layout.METHOD_STAYS_INTERPRETED)
        self.code = self.declaration.code if self.declaration and not is_opaque else None
        self.compiled_size = 0
        """How many nodes its own unit had."""
        self._fields: dict[int, RemoteField | None] = {}

    def __repr__(self) -> str:
        return self.key

    @cached_property
    def hints(self) -> set[str]:
        """Such as `ForceInline`. Only the library may give them."""
        names = self.declaration.annotation_names if self.declaration and not self.owner.loader else []
        return {name[len(_ANNOTATIONS) : -1] for name in names if name.startswith(_ANNOTATIONS)}

    @cached_property
    def flow(self) -> Flow:
        assert self.declaration
        return flow_of(self.declaration, self.declaration.pool)

    @cached_property
    def plan(self) -> Plan:
        assert self.code
        return Plan(self.flow, self.code.bytecode)

    def field_used_at(self, bci: int) -> RemoteField | None:
        if bci not in self._fields:
            assert self.code
            pool = self.code.pool
            class_index, name, descriptor = pool.member(int.from_bytes(self.code.bytecode[bci + 1 : bci + 3]))
            class_name, owner = pool.class_name(class_index), self.owner
            assert owner.file
            holder = owner if class_name == owner.file.name else self._vm.class_named(owner.loader, class_name)
            self._fields[bci] = holder.field(name, descriptor) if holder else None
        return self._fields[bci]
