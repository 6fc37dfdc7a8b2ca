"""A class file as a value (JVMS 4.1, 4.5 to 4.7). Attributes stay bytes until somebody asks for them."""

from collections.abc import Iterator
from struct import Struct, iter_unpack, unpack_from

from jglass.classfile.annotations import annotation_types
from jglass.classfile.flags import ACC_STATIC
from jglass.classfile.pool import ConstantPool

_attribute_header = Struct(">HI").unpack_from
_code_header = Struct(">HHI").unpack_from

FIRST_VERSIONS = {
    "Signature": 49,
    "EnclosingMethod": 49,
    "LocalVariableTypeTable": 49,
    "RuntimeVisibleAnnotations": 49,
    "StackMapTable": 50,
    "BootstrapMethods": 51,
    "NestHost": 55,
    "NestMembers": 55,
    "Record": 60,
    "PermittedSubclasses": 61,
}
"""In an older class file these names are anybody's to use, so the attribute is ignored (JVMS 4.7)."""


def skip_attributes(data: bytes, at: int) -> int:
    """The end of the attribute table whose count is at `at`."""
    count = data[at] << 8 | data[at + 1]
    at += 2
    while count:
        at += _attribute_header(data, at)[1] + 6
        count -= 1
    return at


class Attributed:
    """Any structure that ends in a table of attributes."""

    __slots__ = ("_attributes_at", "data", "pool")

    data: bytes
    pool: ConstantPool
    _attributes_at: int

    def attribute_spans(self) -> Iterator[tuple[int, int, int]]:
        """`(name_index, start, end)` of each attribute's contents in `data`."""
        data, end = self.data, self._attributes_at + 2
        for _ in range(data[end - 2] << 8 | data[end - 1]):
            name_index, length = _attribute_header(data, end)
            end += 6 + length
            yield name_index, end - length, end

    def attributes(self, name: str) -> list[bytes]:
        """The contents of every attribute of this name: debug tables may come in several pieces."""
        utf8 = self.pool.utf8
        return [self.data[start:end] for index, start, end in self.attribute_spans() if utf8(index) == name]

    def attribute(self, name: str) -> bytes | None:
        span = self._span(name)
        return None if span is None else self.data[span[0] : span[1]]

    def _span(self, name: str) -> tuple[int, int] | None:
        for index, start, end in self.attribute_spans():
            if self.pool.utf8(index) == name:
                return (start, end) if self.data[7] >= FIRST_VERSIONS.get(name, 0) else None
        return None

    def _index(self, name: str) -> int | None:
        """An attribute that is one constant pool index."""
        contents = self.attribute(name)
        return None if contents is None else int.from_bytes(contents)

    def _text(self, name: str) -> str | None:
        index = self._index(name)
        return None if index is None else self.pool.utf8(index)

    def _class_names(self, name: str) -> list[str] | None:
        contents = self.attribute(name)
        return None if contents is None else [self.pool.class_name(i) for (i,) in iter_unpack(">H", contents[2:])]


class Declaration(Attributed):
    """A class, field, method or record component."""

    __slots__ = ("access", "name")

    access: int
    name: str

    @property
    def signature(self) -> str | None:
        """The generic signature."""
        return self._text("Signature")

    @property
    def annotation_names(self) -> list[str]:
        """Descriptors of the runtime-visible annotations."""
        contents = self.attribute("RuntimeVisibleAnnotations")
        return annotation_types(contents, self.pool) if contents else []


class Member(Declaration):
    __slots__ = ("_code", "descriptor")

    def __init__(self, data: bytes, pool: ConstantPool, access: int, name: str, descriptor: str, at: int) -> None:
        self.data = data
        self.pool = pool
        self.access = access
        self.name = name
        self.descriptor = descriptor
        self._attributes_at = at

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} {self.descriptor}>"


class RecordComponent(Member):
    __slots__ = ()


class Field(Member):
    __slots__ = ()

    @property
    def constant_value_index(self) -> int | None:
        """The initial value of a static field. On other fields the attribute means nothing (JVMS 4.7.2)."""
        return self._index("ConstantValue") or None if self.access & ACC_STATIC else None


class Method(Member):
    __slots__ = ()

    _code: "Code | None"

    @property
    def code(self) -> "Code | None":
        try:
            return self._code
        except AttributeError:
            span = self._span("Code")
            self._code = None if span is None else Code(self.data, self.pool, span[0])
            return self._code

    @property
    def exception_names(self) -> list[str]:
        return self._class_names("Exceptions") or []

    def read_parameters(self) -> list[tuple[str | None, int]] | None:
        """`(name, access)` of each parameter, or None without MethodParameters. May raise ClassFileError."""
        contents = self.attribute("MethodParameters")
        if contents is None:
            return None
        return [(self.pool.utf8(name) if name else None, access) for name, access in iter_unpack(">HH", contents[1:])]


class Code(Attributed):
    __slots__ = ("__weakref__", "_lines", "bytecode", "handlers", "max_locals", "max_stack")

    max_stack: int
    max_locals: int

    def __init__(self, data: bytes, pool: ConstantPool, at: int) -> None:
        self.data = data
        self.pool = pool
        self.max_stack, self.max_locals, length = _code_header(data, at)
        at += 8 + length
        self.bytecode = data[at - length : at]
        self._attributes_at = end = at + 2 + 8 * (data[at] << 8 | data[at + 1])
        self.handlers: list[tuple[int, int, int, int]] = list(iter_unpack(">HHHH", data[at + 2 : end]))
        """`(start, end, handler, catch_type_index)`, in the order in which they are tried."""
        self._lines: list[tuple[int, int]] | None = None

    @property
    def lines(self) -> list[tuple[int, int]]:
        """`(start_bci, line)`, in the file's order."""
        if self._lines is None:
            self._lines = [row for table in self.attributes("LineNumberTable") for row in iter_unpack(">HH", table[2:])]
        return self._lines

    def line_of(self, bci: int) -> int:
        """-1 if no line is recorded."""
        best_start, best_line = 0, -1
        for start, line in self.lines:
            if start == bci:
                return line
            if best_start <= start < bci:
                best_start, best_line = start, line
        return best_line

    def local_variables(self) -> Iterator[tuple[int, int, str, str, int]]:
        """`(start, end, name, descriptor, slot)` of each variable that `javac -g` recorded."""
        for table in self.attributes("LocalVariableTable"):
            for start, length, name, descriptor, slot in iter_unpack(">HHHHH", table[2:]):
                yield start, start + length, self.pool.utf8(name), self.pool.utf8(descriptor), slot

    def local_name(self, slot: int, bci: int) -> str | None:
        for start, end, name, _, variable_slot in self.local_variables():
            if variable_slot == slot and start <= bci < end:
                return name
        return None


class ClassFile(Declaration):
    __slots__ = (
        "_bootstrap_methods",
        "_source_file",
        "fields",
        "interface_names",
        "major",
        "methods",
        "minor",
        "super_name",
    )

    def __init__(
        self,
        data: bytes,
        pool: ConstantPool,
        access: int,
        name: str,
        super_name: str | None,
        interface_names: list[str],
        fields: list[Field],
        methods: list[Method],
        attributes_at: int,
    ) -> None:
        self.data = data
        self.minor = data[4] << 8 | data[5]
        self.major = data[6] << 8 | data[7]
        self.pool = pool
        self.access = access
        self.name = name
        self.super_name = super_name
        self.interface_names = interface_names
        self.fields = fields
        self.methods = methods
        self._attributes_at = attributes_at
        self._bootstrap_methods: list[tuple[int, tuple[int, ...]]] | None = None

    def __repr__(self) -> str:
        return f"<ClassFile {self.name}>"

    @property
    def source_file(self) -> str | None:
        try:
            return self._source_file
        except AttributeError:
            self._source_file: str | None = self._text("SourceFile")
            return self._source_file

    @property
    def bootstrap_methods(self) -> list[tuple[int, tuple[int, ...]]]:
        """`(handle_index, argument_indexes)`."""
        if self._bootstrap_methods is None:
            contents = self.attribute("BootstrapMethods") or b""
            methods, at = [], 2
            for _ in range(int.from_bytes(contents[:2])):
                handle, count = unpack_from(">HH", contents, at)
                methods.append((handle, unpack_from(f">{count}H", contents, at + 4)))
                at += 4 + 2 * count
            self._bootstrap_methods = methods
        return self._bootstrap_methods

    @property
    def inner_classes(self) -> list[tuple[str, str | None, str | None, int]]:
        """`(inner_name, outer_name, simple_name, access)`. A local class has no outer, an anonymous one no name."""
        contents = self.attribute("InnerClasses") or b""
        rows = iter_unpack(">HHHH", contents[2 : 2 + 8 * int.from_bytes(contents[:2])])
        class_name, utf8 = self.pool.class_name, self.pool.utf8
        return [
            (class_name(inner), class_name(outer) if outer else None, utf8(simple) if simple else None, access)
            for inner, outer, simple, access in rows
        ]

    @property
    def enclosing_method(self) -> tuple[str, str | None, str | None] | None:
        """`(class_name, method_name, descriptor)`; the last two are None inside an initialiser."""
        contents = self.attribute("EnclosingMethod")
        if contents is None:
            return None
        owner, method = unpack_from(">HH", contents)
        name, descriptor = self.pool.name_and_type(method) if method else (None, None)
        return self.pool.class_name(owner), name, descriptor

    @property
    def nest_host(self) -> str | None:
        index = self._index("NestHost")
        return None if index is None else self.pool.class_name(index)

    @property
    def nest_members(self) -> list[str]:
        return self._class_names("NestMembers") or []

    @property
    def permitted_subclasses(self) -> list[str] | None:
        """None unless the class is sealed."""
        return self._class_names("PermittedSubclasses")

    @property
    def record_components(self) -> list[RecordComponent] | None:
        """None without a Record attribute."""
        span = self._span("Record")
        if span is None:
            return None
        data, pool, at = self.data, self.pool, span[0] + 2
        components = []
        for _ in range(data[at - 2] << 8 | data[at - 1]):
            name, descriptor = unpack_from(">HH", data, at)
            components.append(RecordComponent(data, pool, 0, pool.utf8(name), pool.utf8(descriptor), at + 4))
            at = skip_attributes(data, at + 4)
        return components
