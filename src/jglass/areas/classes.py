"""What the method area holds: loaders, modules, classes, fields and methods."""

from __future__ import annotations

from collections.abc import Iterator
from ctypes import sizeof
from typing import Any
from weakref import WeakSet

from jglass.areas import layout
from jglass.areas.handles import ClassRoot, Handle, WeakHandle, classes_by_address, read, write
from jglass.areas.layout import ClassRecord, MethodRecord
from jglass.areas.metaspace import Account, Footprint
from jglass.areas.state import state
from jglass.classfile import flags, model
from jglass.classfile.descriptors import argument_slots, kinds, source_name
from jglass.codegen.arena import Arena
from jglass.codegen.memory import u32

methods_by_address: dict[int, Method] = {}

_REGISTER_KINDS = str.maketrans("ZBCSFD", "IIIIIJ")
_FLAGS_BY_NAME = {"<init>": layout.METHOD_CONSTRUCTOR, "fillInStackTrace": layout.METHOD_FILLS_TRACE}
_METHOD_ACCESSOR = "jdk/internal/reflect/MethodAccessorImpl"
_HIDDEN = "Ljdk/internal/vm/annotation/Hidden;"


class Loader:
    """The VM's side of a class loader. Number 0 is the boot loader, which has no object."""

    def __init__(self, number: int, java_object: Handle | None, permanent: bool, trusted: bool) -> None:
        self.number = number
        self._object = None if java_object is None else WeakHandle(java_object)
        self.permanent = permanent
        """Its classes are never unloaded."""
        self.trusted = trusted
        """The boot or the platform loader."""
        self.classes: dict[str, Class] = {}
        """Those for which this is an initiating loader (JVMS 5.3)."""
        self.constraints: dict[str, WeakSet[Loader]] = {}
        """For a class's name, the loaders that must agree with this one about it (JVMS 5.3.4)."""
        self.defined: dict[Class, None] = {}
        self.charged = 0
        self.account: Account | None = None
        self.unnamed_module = Module(None, self)
        self.modules: dict[str, Module] = {}
        self.packages: dict[str, Module] = {}

    @property
    def object(self) -> Handle | None:
        return None if self._object is None else self._object.get()

    def module_of(self, package: str) -> Module:
        return self.packages.get(package, self.unnamed_module)


class Module:
    def __init__(self, name: str | None, loader: Loader) -> None:
        self.name = name
        self.loader = loader
        self.weak_object: WeakHandle | None = None
        self.is_open = name is None
        self.version: str | None = None
        self.location: str | None = None
        self.reads: set[Module | None] = set()
        """None stands for all unnamed modules."""
        self.exports: dict[str, set[Module | str]] = {}
        """For each package, the modules that it is exported to, or `"all"` or `"unnamed"`."""

    @property
    def object(self) -> Handle | None:
        return None if self.weak_object is None else self.weak_object.get()


class Field:
    """`info` is None for a field that the VM injects. A static field's offset is within the mirror."""

    __slots__ = ("access", "descriptor", "info", "kind", "klass", "name", "offset")

    def __init__(self, klass: Class, name: str, descriptor: str, access: int, info: model.Field | None) -> None:
        self.klass, self.name, self.descriptor, self.access, self.info = klass, name, descriptor, access, info
        self.kind = "L" if descriptor[0] == "[" else descriptor[0]
        self.offset = 0

    @property
    def is_static(self) -> bool:
        return bool(self.access & flags.ACC_STATIC)


class Method:
    """Made when it is first looked up, since most methods never are."""

    __slots__ = ("access", "address", "descriptor", "index", "info", "is_static", "klass", "name", "record")

    def __init__(self, klass: Class, info: model.Method, index: int) -> None:
        self.klass, self.info, self.index = klass, info, index
        self.name, self.descriptor, self.access = info.name, info.descriptor, info.access
        self.is_static = is_static = bool(self.access & flags.ACC_STATIC)
        letters = ("" if is_static else "L") + kinds(self.descriptor)[0].translate(_REGISTER_KINDS)
        self.address = klass.store(bytes(sizeof(MethodRecord)) + letters.encode() + b"\0")
        methods_by_address[self.address] = self
        self.record = record = MethodRecord.from_address(self.address)
        record.frame_kind = layout.FRAME_INTERPRETED
        record.slot_entry = record.plain_entry = state.unlinked_entry
        record.register_entry = state.adapter_entry
        record.klass = klass.address
        record.argument_kinds = self.address + sizeof(MethodRecord)
        record.argument_slots = record.local_slots = argument_slots(self.descriptor) + (not is_static)
        if not klass.is_interface:
            record.selector = layout.VIRTUAL_TABLE_OFFSET + 4 * (klass.first_virtual + index)
        hidden = klass.is_hidden or (klass.loader.trusted and _HIDDEN in info.annotation_names)
        record.flags = (
            (layout.METHOD_HIDDEN if hidden else 0)
            | (layout.METHOD_NATIVE if self.access & (flags.ACC_NATIVE | flags.ACC_ABSTRACT) else 0)
            | (layout.METHOD_SYNCHRONIZED if self.access & flags.ACC_SYNCHRONIZED else 0)
            | (layout.METHOD_STAYS_INTERPRETED if self.name == "executePrivileged" and not klass.loader.number else 0)
            | (layout.METHOD_STATIC if is_static else 0)
            | _FLAGS_BY_NAME.get(self.name, 0)
            | (layout.METHOD_PASSES_CALL_ON if self._passes_call_on(hidden) else 0)
        )

    def _passes_call_on(self, hidden: bool) -> bool:
        klass = self.klass
        if klass.package == "java/lang/invoke":
            return hidden
        if klass.package == "jdk/internal/reflect":
            return any(each.name == _METHOD_ACCESSOR and not each.loader.number for each in klass.superclasses())
        return self.name == "invoke" and klass.name == "java/lang/reflect/Method"

    def __repr__(self) -> str:
        return f"{self.klass.name}.{self.name}{self.descriptor}"

    def line_of(self, bci: int) -> int:
        """As `StackTraceElement` has it: -1 if unknown, -2 in a native method."""
        code = self.info.code
        return -2 if code is None else code.line_of(bci)


class Class:
    """A class, an interface, an array class or a primitive type. `klass["name"]` is a static field.

    This is no root: a class stays loaded only while something holds its mirror.
    """

    def __init__(
        self,
        arena: Arena,
        name: str,
        loader: Loader,
        file: model.ClassFile | None,
        superclass: Class | None,
        interfaces: list[Class],
        permanent: bool,
    ) -> None:
        self.name, self.loader, self.superclass, self.interfaces = name, loader, superclass, interfaces
        self._file = file
        self.access = file.access if file else flags.ACC_PUBLIC | flags.ACC_FINAL | flags.ACC_ABSTRACT
        self.is_interface = bool(self.access & flags.ACC_INTERFACE)
        self.is_hidden = self.is_application = self.is_linked = self.is_initialized = False
        self.permanent = permanent
        self.package = name.rpartition("/")[0]
        self.descriptor = f"L{name};"
        self.source: str | None = None
        """Where its class file came from."""
        self.account: Account | None = None
        self.footprint = Footprint()
        self.component: Class | None = None
        self.array_class: Class | None = None
        self.element_kind = ""
        self.nest_host: Class | None = None
        self.supertypes: dict[Class, None] = {self: None}
        for supertype in (superclass, *interfaces) if superclass else interfaces:
            if supertype not in self.supertypes:
                self.supertypes |= supertype.supertypes

        self.fields: list[Field] = []
        self.instance_fields: dict[str, Field] = {}
        """By name, inherited ones too."""
        self.gaps: list[tuple[int, int]] = []
        self.fields_end = layout.HEADER_SIZE
        self.reference_offsets: list[int] = []
        self.has_finalizer = False
        self.resolved: dict[int, Any] = {}
        """The runtime constant pool: what each entry that has been used resolved to, or its error."""
        self.quickened: dict[int, Any] = {}
        """What the engine made of each opcode and index, for the next instruction that has the same."""
        self.failure: Any = None
        """Why the class could not be linked or initialised."""

        infos = file.methods if file else ()
        self._method_indexes = {info.name + info.descriptor: index for index, info in enumerate(infos)}
        self.methods: dict[int, Method] = {}
        # Each declared method has a place of its own in the virtual table, filled when it is first selected.
        self.first_virtual: int = superclass.virtual_count if superclass else 0
        self.virtual_count: int = self.first_virtual + (0 if self.is_interface else len(infos))
        self.interface_targets: dict[int, int] = {}

        self._arena = arena
        self.blocks: list[tuple[int, int]] = []
        self.address = self.allocate(layout.VIRTUAL_TABLE_OFFSET + 4 * self.virtual_count)
        self.record = ClassRecord.from_address(self.address)
        classes_by_address[self.address] = self
        self.roots: list[ClassRoot] = []
        self.mirror = self.keep(None)
        self.record.mirror = self.mirror.slot << 2

    def __repr__(self) -> str:
        return self.name

    @property
    def file(self) -> model.ClassFile:
        assert self._file is not None, f"{self.name} has no class file"
        return self._file

    @property
    def charged(self) -> int:
        return self.footprint.size

    @property
    def has_file(self) -> bool:
        """False for array classes and primitive types."""
        return self._file is not None

    @property
    def is_primitive(self) -> bool:
        return len(self.descriptor) == 1

    @property
    def element(self) -> Class:
        """This class without its array dimensions."""
        return self if self.component is None else self.component.element

    @property
    def java_name(self) -> str:
        """As `Class.getName` has it."""
        name = self.name.replace("/", ".")
        return "/".join(name.rsplit("+", 1)) if self.element.is_hidden else name

    @property
    def source_name(self) -> str:
        return source_name(self.descriptor)

    @property
    def module(self) -> Module:
        element = self.element
        return element.loader.module_of("java/lang" if element.is_primitive else element.package)

    def is_subtype_of(self, other: Class) -> bool:
        return other in self.supertypes

    def superclasses(self) -> Iterator[Class]:
        """This class, and then those above it."""
        klass: Class | None = self
        while klass:
            yield klass
            klass = klass.superclass

    def method_at(self, index: int) -> Method:
        method = self.methods.get(index)
        if method is None:
            method = self.methods[index] = Method(self, self.file.methods[index], index)
        return method

    def declared_method(self, signature: str) -> Method | None:
        """`signature` is the name and then the descriptor."""
        index = self._method_indexes.get(signature)
        return None if index is None else self.method_at(index)

    def declared_field(self, name: str, descriptor: str | None = None) -> Field | None:
        for field in self.fields:
            if field.name == name and descriptor in (None, field.descriptor):
                return field
        return None

    def __getitem__(self, name: str) -> Any:
        return read(*self._locate(name))

    def __setitem__(self, name: str, value: Any) -> None:
        write(*self._locate(name), value)

    def _locate(self, name: str) -> tuple[int, str]:
        field = self.declared_field(name)
        if field is None or not field.is_static:
            raise KeyError(name)
        return self.mirror.address + field.offset, field.kind

    def allocate(self, size: int) -> int:
        """Zeroed native memory that lasts as long as the class."""
        address = self._arena.allocate(size)
        self.blocks.append((address, size))
        return address

    def store(self, data: bytes) -> int:
        address = self._arena.store(data)
        self.blocks.append((address, len(data)))
        return address

    def keep(self, value: Handle | None) -> ClassRoot:
        """A root that holds an object for as long as the class is loaded, without keeping the class loaded."""
        reference = 0 if value is None else value.reference
        if self.permanent:
            return ClassRoot(reference, layout.ROOT_STRONG)
        root = ClassRoot(reference, self.record.first_root or layout.ROOT_LAST_OF_CLASS)
        self.record.first_root = root.slot
        self.roots.append(root)
        return root

    def depend_on(self, other: Class) -> None:
        """Keeps another class loaded for as long as this one is."""
        if not other.permanent and other is not self:
            self.keep(other.mirror)


def class_of_mirror(mirror: Handle) -> Class:
    return classes_by_address[u32[(mirror.address + layout.MIRROR_CLASS_OFFSET) >> 2]]
