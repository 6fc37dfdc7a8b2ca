"""Creates a class in the method area (JVMS 5.3): its record, its place among the types, and its mirror."""

from array import array

from jglass.areas import layout
from jglass.areas.classes import Class, Loader
from jglass.areas.handles import Handle
from jglass.areas.layout import ClassRecord
from jglass.areas.method_area import MethodArea
from jglass.areas.objects import Objects
from jglass.areas.state import state
from jglass.classfile import flags
from jglass.classfile.descriptors import PRIMITIVE_NAMES
from jglass.classfile.model import ClassFile
from jglass.codegen.memory import u32
from jglass.loading.field_layout import SIZES, lay_out_instance, lay_out_statics

_SHAPES = {
    "java/lang/Class": layout.SHAPE_MIRROR,
    "java/lang/ref/SoftReference": layout.SHAPE_SOFT,
    "java/lang/ref/WeakReference": layout.SHAPE_WEAK,
    "java/lang/ref/FinalReference": layout.SHAPE_FINAL,
    "java/lang/ref/PhantomReference": layout.SHAPE_PHANTOM,
}
_VISIBILITY = flags.ACC_PUBLIC | flags.ACC_PRIVATE | flags.ACC_PROTECTED
_RETURN_ONLY = b"\xb1"


class ClassCreator:
    def __init__(self, method_area: MethodArea, objects: Objects) -> None:
        self._method_area, self._objects = method_area, objects
        self._mirror_class: Class | None = None
        self._awaiting_mirrors: list[Class] = []
        self._empty_table = method_area.arena.allocate(8)

    def instance_class(
        self, file: ClassFile, loader: Loader, superclass: Class | None, interfaces: list[Class], permanent: bool
    ) -> Class:
        klass = Class(self._method_area.arena, file.name, loader, file, superclass, interfaces, permanent)
        lay_out_instance(klass)
        record = klass.record
        record.shape = superclass.record.shape if superclass else layout.SHAPE_INSTANCE
        if not loader.number:
            record.shape = _SHAPES.get(file.name, record.shape)
        record.reference_count = len(klass.reference_offsets)
        record.reference_offsets = klass.store(array("I", klass.reference_offsets).tobytes())
        record.modifiers = next((row[3] for row in file.inner_classes if row[0] == file.name), file.access)
        record.modifiers &= 0x7FFF & ~flags.ACC_SUPER
        record.flags = layout.CLASS_INTERFACE if klass.is_interface else 0
        if not loader.trusted and klass.package != "jdk/internal/reflect":
            record.flags |= layout.CLASS_USER_DEFINED
        if record.shape < layout.SHAPE_SOFT and any(each.name == "java/lang/Cloneable" for each in klass.supertypes):
            record.flags |= layout.CLASS_CLONEABLE
        finalize = klass.declared_method("finalize()V")
        if finalize and finalize.info.code:
            klass.has_finalizer = finalize.info.code.bytecode != _RETURN_ONLY and file.name != "java/lang/Enum"
        elif superclass:
            klass.has_finalizer = superclass.has_finalizer
        plain = not (klass.has_finalizer or file.access & flags.ACC_ABSTRACT or record.shape == layout.SHAPE_MIRROR)
        record.allocation_size = record.instance_size if plain else layout.NEVER_INLINE
        self._place_among_types(klass, superclass)
        return klass

    def array_class(self, component: Class, root: Class, supertypes: list[Class], parent: Class) -> Class:
        """`root` is `Object`. `parent` is the array of the component's superclass, or else `Object` too."""
        name = "[" + component.descriptor
        klass = Class(self._method_area.arena, name, component.loader, None, root, supertypes, component.permanent)
        klass.interfaces = [each for each in supertypes if each.is_interface]
        klass.descriptor, klass.component, klass.package = name, component, component.package
        klass.element_kind = component.descriptor if component.is_primitive else "L"
        klass.access = component.access & _VISIBILITY | flags.ACC_FINAL | flags.ACC_ABSTRACT
        record = klass.record
        record.shape = layout.SHAPE_PRIMITIVE_ARRAY if component.is_primitive else layout.SHAPE_REFERENCE_ARRAY
        record.element_shift = SIZES[klass.element_kind].bit_length() - 1
        record.component = component.address
        record.flags = layout.CLASS_CLONEABLE | (layout.CLASS_BOOLEAN_ARRAY if name == "[Z" else 0)
        record.modifiers = component.record.modifiers & _VISIBILITY | flags.ACC_FINAL | flags.ACC_ABSTRACT
        self._complete_fileless(klass, parent)
        return klass

    def primitive_type(self, letter: str, boot: Loader) -> Class:
        klass = Class(self._method_area.arena, PRIMITIVE_NAMES[letter], boot, None, None, [], permanent=True)
        klass.descriptor = letter
        klass.record.flags = layout.CLASS_PRIMITIVE
        klass.record.modifiers = klass.access
        self._complete_fileless(klass, None)
        return klass

    def _complete_fileless(self, klass: Class, parent: Class | None) -> None:
        klass.is_linked = klass.is_initialized = True
        klass.record.initializer = layout.CLASS_INITIALIZED
        klass.record.allocation_size = layout.NEVER_INLINE
        self._place_among_types(klass, parent)

    def _place_among_types(self, klass: Class, parent: Class | None) -> None:
        """A class with a single line of supertypes has a fixed place in its subtypes' displays."""
        record = klass.record
        record.access = klass.access
        record.interface_table = self._empty_table
        if klass.superclass and not klass.is_interface:
            record.superclass = klass.superclass.address
        searched = ClassRecord.last_supertype.offset  # type: ignore[attr-defined]
        offset = parent.record.check_offset + 4 if parent else layout.DISPLAY_OFFSET
        in_display = layout.DISPLAY_OFFSET <= offset < layout.VIRTUAL_TABLE_OFFSET and offset != searched + 4
        record.check_offset = offset if in_display and not klass.element.is_interface else searched
        others = array("I")
        for supertype in klass.supertypes:
            offset = supertype.record.check_offset
            if offset == searched:
                others.append(supertype.address)
            else:
                u32[(klass.address + offset) >> 2] = supertype.address
        record.other_supertypes = klass.store(others.tobytes() + bytes(4))

    def create_mirror(self, klass: Class) -> Handle | None:
        """The caller holds the result until something else keeps the class loaded.

        The classes that `java.lang.Class` itself needs get their mirrors together with it.
        """
        if self._mirror_class is None:
            self._awaiting_mirrors.append(klass)
            if klass.name == "java/lang/Class":
                self._mirror_class = klass
                state.statics_offset = klass.record.instance_size
                while self._awaiting_mirrors:
                    self.create_mirror(self._awaiting_mirrors.pop(0))
            return None
        size, references = lay_out_statics(klass, state.statics_offset)
        mirror = self._objects.instance(self._mirror_class, size=size)
        mirror["<class>"], mirror["<size>"], mirror["<static references>"] = klass.address, size, references
        u32[klass.mirror.slot] = mirror.reference
        mirror["classLoader"] = klass.loader.object
        if klass.loader.number or klass.loader.modules:  # Until `java.base` is defined, the library expects null.
            mirror["module"] = klass.module.object
        if klass.component:
            mirror["componentType"] = klass.component.mirror
        # Later libraries keep in fields what JDK 17 asks the VM for.
        cached = {"modifiers": klass.record.modifiers, "primitive": klass.is_primitive}
        cached["classFileAccessFlags"] = klass.access if klass.has_file else 0
        for name in cached.keys() & self._mirror_class.instance_fields.keys():
            mirror[name] = cached[name]
        return mirror
