"""The format check of attributes (JVMS 4.7). Once it passes, no accessor of the model can fail."""

import struct
from collections.abc import Callable, Iterator
from typing import Any

from jglass.classfile import pool as constants
from jglass.classfile.descriptors import argument_slots
from jglass.classfile.effects import CONSTANT_TYPES
from jglass.classfile.errors import ClassFileError, format_error
from jglass.classfile.flags import ACC_ABSTRACT, ACC_FINAL, ACC_NATIVE, ACC_STATIC
from jglass.classfile.model import FIRST_VERSIONS, Attributed, ClassFile, Code, Field, Method, skip_attributes
from jglass.classfile.modifiers import check_class_modifiers
from jglass.classfile.names import Names
from jglass.classfile.pool import CONSTANT_CLASS, CONSTANT_UTF8

_Check = Callable[["AttributeCheck", Any, str, bytes], None]

_MAY_REPEAT = frozenset(
    ("Synthetic", "Deprecated", "LineNumberTable", "LocalVariableTable", "LocalVariableTypeTable", "Exceptions")
)
_BAD_NAME = "Attribute name has bad constant pool index {}"
_BAD_NAMES: dict[type, str] = {
    Field: "Invalid field attribute index {}",
    Method: "Invalid method attribute name index {}",
    Code: "Invalid code attribute name index {}",
}
_LOADABLE = frozenset((*CONSTANT_TYPES, constants.CONSTANT_DYNAMIC))
_VALUE_TAGS = {
    **dict.fromkeys("ZBCSI", constants.CONSTANT_INTEGER),
    "F": constants.CONSTANT_FLOAT,
    "J": constants.CONSTANT_LONG,
    "D": constants.CONSTANT_DOUBLE,
    "Ljava/lang/String;": constants.CONSTANT_STRING,
}


class AttributeCheck:
    def __init__(self, classfile: ClassFile, names: Names) -> None:
        self._classfile = classfile
        self._pool = classfile.pool
        self._names = names

    def check_class(self) -> None:
        if {"NestHost", "NestMembers"} <= self._check(self._classfile, _ON_CLASSES):
            raise self._error("Conflicting NestHost and NestMembers attributes")

    def check_field(self, field: Field) -> None:
        self._check(field, _ON_STATIC_FIELDS if field.access & ACC_STATIC else _ON_DECLARATIONS)

    def check_method(self, method: Method) -> None:
        if "Code" not in self._check(method, _ON_METHODS) and not method.access & (ACC_NATIVE | ACC_ABSTRACT):
            raise self._error("Absent Code attribute in method that is not native or abstract")

    def _check(self, owner: Attributed, checks: dict[str, _Check]) -> set[str]:
        """Returns the names of the attributes that it knew. Others are skipped in silence."""
        seen = set()
        for name_index, start, end in owner.attribute_spans():
            self._expect(name_index, CONSTANT_UTF8, _BAD_NAMES.get(type(owner), _BAD_NAME))
            name = self._pool.utf8(name_index)
            if name in checks and self._classfile.major >= FIRST_VERSIONS.get(name, 0):
                if name in seen and name not in _MAY_REPEAT:
                    raise self._error(f"Multiple '{name}' attributes")
                seen.add(name)
                try:
                    checks[name](self, owner, name, owner.data[start:end])
                except (IndexError, struct.error):
                    raise self._wrong_length(name) from None
        return seen

    def _error(self, problem: str) -> ClassFileError:
        return format_error(problem).within(self._classfile.name)

    def _wrong_length(self, name: str) -> ClassFileError:
        subject = "Code segment" if name == "Code" else name if name.startswith("Local") else f"{name} attribute"
        return self._error(f"{subject} has wrong length")

    def _expect(self, index: int, tag: int, problem: str) -> None:
        if self._pool.tag(index) != tag:
            raise self._error(problem.format(index))

    def _rows(self, name: str, contents: bytes, columns: int) -> Iterator[tuple[int, ...]]:
        if len(contents) != 2 + 2 * columns * int.from_bytes(contents[:2]):
            raise self._wrong_length(name)
        return struct.iter_unpack(">" + "H" * columns, contents[2:])

    def _opaque(self, owner: Attributed, name: str, contents: bytes) -> None:
        """The class library or the verifier reads these, and reports their faults (JVMS 4.8)."""

    def _marker(self, owner: Attributed, name: str, contents: bytes) -> None:
        if contents:
            raise self._wrong_length(name)

    def _text(self, owner: Attributed, name: str, contents: bytes) -> None:
        (index,) = struct.unpack(">H", contents)
        self._expect(index, CONSTANT_UTF8, f"Invalid {name} attribute at constant pool index {{}}")

    def _classes(self, owner: Attributed, name: str, contents: bytes) -> None:
        for (index,) in self._rows(name, contents, 1):
            self._expect(index, CONSTANT_CLASS, f"{name} class_info_index {{}} has bad constant type")

    def _constant_value(self, field: Field, name: str, contents: bytes) -> None:
        (index,) = struct.unpack(">H", contents)
        if index:
            self._expect(index, _VALUE_TAGS.get(field.descriptor, -1), "Inconsistent constant value type")

    def _parameters(self, method: Method, name: str, contents: bytes) -> None:
        if len(contents) != 1 + 4 * contents[0]:
            raise self._wrong_length(name)

    def _code(self, method: Method, name: str, contents: bytes) -> None:
        if method.access & (ACC_NATIVE | ACC_ABSTRACT):
            raise self._error("Code attribute in native or abstract methods")
        max_locals, length = struct.unpack_from(">2xHI", contents)
        if argument_slots(method.descriptor) + (not method.access & ACC_STATIC) > max_locals:
            raise self._error("Arguments can't fit into locals")
        if not 0 < length <= 0xFFFF:
            raise self._error(f"Invalid method Code length {length}")
        (handler_count,) = struct.unpack_from(">H", contents, 8 + length)
        if skip_attributes(contents, 10 + length + 8 * handler_count) != len(contents):
            raise self._wrong_length(name)
        code = method.code
        assert code is not None
        for start, end, handler, catch_type in code.handlers:
            if not start < end <= length:
                raise self._error("Illegal exception table range")
            if handler >= length:
                raise self._error("Illegal exception table handler")
            if catch_type:
                self._expect(catch_type, CONSTANT_CLASS, "Catch type in exception table has bad constant type")
        if "LocalVariableTable" in self._check(code, _ON_CODE) and self._classfile.major >= 49:
            self._match_variables(code)

    def _lines(self, code: Code, name: str, contents: bytes) -> None:
        if max(self._rows(name, contents, 2), default=(0,))[0] >= len(code.bytecode):
            raise self._error("Invalid pc in LineNumberTable")

    def _variables(self, code: Code, name: str, contents: bytes) -> None:
        pool = self._pool
        for start, length, name_index, type_index, slot in self._rows(name, contents, 5):
            if start >= len(code.bytecode):
                raise self._error(f"Invalid start_pc {start} in {name}")
            if start + length > len(code.bytecode):
                raise self._error(f"Invalid length {length} in {name}")
            if pool.tag(name_index) != CONSTANT_UTF8:
                raise self._error(f"Name index {name_index} in {name} has bad constant type")
            if pool.tag(type_index) != CONSTANT_UTF8:
                raise self._error(f"Signature index {type_index} in {name} has bad constant type")
            last_slot = slot
            if name == "LocalVariableTable":
                self._names.check_field(pool.utf8(name_index), descriptor := pool.utf8(type_index))
                last_slot += descriptor in ("J", "D")
            else:
                self._names.check_field_name(pool.utf8(name_index))
            if last_slot >= code.max_locals:
                raise self._error(f"Invalid index {slot} in {name}")

    def _match_variables(self, code: Code) -> None:
        """Each variable is listed once, and has at most one generic type."""
        plain: set[tuple[int, ...]] = set()
        generic: set[tuple[int, ...]] = set()
        for name, seen in (("LocalVariableTable", plain), ("LocalVariableTypeTable", generic)):
            for table in code.attributes(name):
                for variable in struct.iter_unpack(">HHH2xH", table[2:]):
                    if variable in seen:
                        raise self._error(f"Duplicated {name} attribute entry '{self._pool.utf8(variable[2])}'")
                    seen.add(variable)
        if plain and (unmatched := generic - plain):
            raise self._error(f"LVTT entry for '{self._pool.utf8(min(unmatched)[2])}' does not match any LVT entry")

    def _inner_classes(self, classfile: ClassFile, name: str, contents: bytes) -> None:
        if classfile.major < 49:  # compilers of the time padded it
            contents = contents[: 2 + 8 * int.from_bytes(contents[:2])]
        rows = list(self._rows(name, contents, 4))
        for inner, outer, simple_name, access in rows:
            self._expect(inner, CONSTANT_CLASS, "inner_class_info_index {} has bad constant type")
            if outer:
                self._expect(outer, CONSTANT_CLASS, "outer_class_info_index {} has bad constant type")
                if self._pool.class_name(outer)[0] == "[":
                    raise self._error("Outer class is an array class in InnerClasses attribute")
            if simple_name:
                self._expect(simple_name, CONSTANT_UTF8, "inner_name_index {} has bad constant type")
            if inner == outer:
                raise self._error("Class is both outer and inner class")
            check_class_modifiers(classfile, access)
        if classfile.major >= 49 and len(set(rows)) < len(rows):
            raise self._error("Duplicate entry in InnerClasses attribute")

    def _enclosing_method(self, classfile: ClassFile, name: str, contents: bytes) -> None:
        owner, method = struct.unpack(">HH", contents)
        self._expect(owner, CONSTANT_CLASS, "Invalid or out-of-range class index in EnclosingMethod attribute")
        if method:
            problem = "Invalid or out-of-range method index in EnclosingMethod attribute"
            self._expect(method, constants.CONSTANT_NAME_AND_TYPE, problem)

    def _bootstrap_methods(self, classfile: ClassFile, name: str, contents: bytes) -> None:
        if len(contents) != 2 + sum(4 + 2 * len(arguments) for _, arguments in classfile.bootstrap_methods):
            raise self._wrong_length(name)
        for handle, arguments in classfile.bootstrap_methods:
            self._expect(handle, constants.CONSTANT_METHOD_HANDLE, "bootstrap_method_index {} has bad constant type")
            for argument in arguments:
                if self._pool.tag(argument) not in _LOADABLE:
                    raise self._error(f"argument_index {argument} has bad constant type")

    def _nest_host(self, classfile: ClassFile, name: str, contents: bytes) -> None:
        (index,) = struct.unpack(">H", contents)
        self._expect(index, CONSTANT_CLASS, "Nest-host class_info_index {} has bad constant type")

    def _permitted_subclasses(self, classfile: ClassFile, name: str, contents: bytes) -> None:
        if classfile.access & ACC_FINAL:
            raise self._error("PermittedSubclasses attribute in final class")
        self._classes(classfile, name, contents)
        if len(contents) == 2:
            raise self._error("PermittedSubclasses attribute is empty")

    def _record(self, classfile: ClassFile, name: str, contents: bytes) -> None:
        at = 2
        for _ in range(int.from_bytes(contents[:2])):
            for index in struct.unpack_from(">HH", contents, at):
                self._expect(index, CONSTANT_UTF8, "Invalid constant pool index {} in Record attribute")
            at = skip_attributes(contents, at + 4)
        if at != len(contents):
            raise self._wrong_length(name)
        for component in classfile.record_components or ():
            self._names.check_field(component.name, component.descriptor)
            self._check(component, _ON_RECORD_COMPONENTS)


def _annotations(*kinds: str) -> dict[str, _Check]:
    return {
        f"Runtime{seen}{kind}Annotations": AttributeCheck._opaque for seen in ("Visible", "Invisible") for kind in kinds
    }


_ON_RECORD_COMPONENTS: dict[str, _Check] = {"Signature": AttributeCheck._text, **_annotations("", "Type")}
_ON_DECLARATIONS: dict[str, _Check] = {
    **_ON_RECORD_COMPONENTS,
    "Synthetic": AttributeCheck._marker,
    "Deprecated": AttributeCheck._marker,
}
_ON_STATIC_FIELDS: dict[str, _Check] = {**_ON_DECLARATIONS, "ConstantValue": AttributeCheck._constant_value}
_ON_METHODS: dict[str, _Check] = {
    **_ON_DECLARATIONS,
    **_annotations("Parameter"),
    "AnnotationDefault": AttributeCheck._opaque,
    "Code": AttributeCheck._code,
    "Exceptions": AttributeCheck._classes,
    "MethodParameters": AttributeCheck._parameters,
}
_ON_CODE: dict[str, _Check] = {
    "LineNumberTable": AttributeCheck._lines,
    "LocalVariableTable": AttributeCheck._variables,
    "LocalVariableTypeTable": AttributeCheck._variables,
    "StackMapTable": AttributeCheck._opaque,
}
_ON_CLASSES: dict[str, _Check] = {
    **_ON_DECLARATIONS,
    "SourceFile": AttributeCheck._text,
    "SourceDebugExtension": AttributeCheck._opaque,
    "InnerClasses": AttributeCheck._inner_classes,
    "EnclosingMethod": AttributeCheck._enclosing_method,
    "BootstrapMethods": AttributeCheck._bootstrap_methods,
    "NestHost": AttributeCheck._nest_host,
    "NestMembers": AttributeCheck._classes,
    "PermittedSubclasses": AttributeCheck._permitted_subclasses,
    "Record": AttributeCheck._record,
}
