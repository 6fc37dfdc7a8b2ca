"""Where fields go. Like HotSpot, the widest come first and later ones fill gaps, so objects have its sizes."""

from jglass.areas import layout
from jglass.areas.classes import Class, Field
from jglass.classfile.flags import ACC_PRIVATE, ACC_STATIC
from jglass.codegen.memory import align

SIZES = {"Z": 1, "B": 1, "C": 2, "S": 2, "I": 4, "F": 4, "J": 8, "D": 8, "L": 4}
_ORDER = {"J": 0, "D": 0, "I": 1, "F": 1, "C": 2, "S": 2, "Z": 3, "B": 3, "L": 4}

SCOPED_CACHE = "<scoped value cache>"
_MIRROR_HEAD = ("<class>", "<size>", "<static references>")
"""At the offsets that `layout` gives for a mirror."""
_INJECTED = {
    "java/lang/Class": {"protectionDomain": "Ljava/lang/Object;", "signers": "[Ljava/lang/Object;"},
    "java/lang/ClassLoader": {"<loader>": "I"},
    "java/lang/invoke/MemberName": {"<target>": "I"},
    "java/lang/invoke/ResolvedMethodName": {"<target>": "I"},
}
"""Fields that the VM needs, unless the library declares them."""


def lay_out_instance(klass: Class) -> None:
    klass.fields = [Field(klass, info.name, info.descriptor, info.access, info) for info in klass.file.fields]
    own = [field for field in klass.fields if not field.access & ACC_STATIC]
    own.sort(key=lambda field: _ORDER[field.kind])
    if not klass.loader.number and klass.name in _INJECTED:
        for name, descriptor in _INJECTED[klass.name].items():
            if not klass.declared_field(name):
                own.append(Field(klass, name, descriptor, ACC_PRIVATE, None))
        if klass.name == "java/lang/Class":
            own[:0] = [Field(klass, name, "I", ACC_PRIVATE, None) for name in _MIRROR_HEAD]
    if klass.name == "java/lang/Thread" and klass.declared_field("scopedValueBindings"):
        own.append(Field(klass, SCOPED_CACHE, "[Ljava/lang/Object;", ACC_PRIVATE, None))
    if parent := klass.superclass:
        klass.gaps, klass.fields_end = parent.gaps.copy(), parent.fields_end
        klass.reference_offsets, klass.instance_fields = parent.reference_offsets.copy(), parent.instance_fields.copy()
    is_reference = klass.name == "java/lang/ref/Reference" and not klass.loader.number
    for field in own:
        field.offset = _place(klass, SIZES[field.kind])
        # The VM asks for the library's fields by name, so an application's subclass must not hide them.
        if klass.loader.trusted or field.name not in klass.instance_fields:
            klass.instance_fields[field.name] = field
        if field.kind == "L" and not (is_reference and field.name == "referent"):
            klass.reference_offsets.append(field.offset)
    klass.record.instance_size = align(klass.fields_end, layout.OBJECT_ALIGNMENT)


def _place(klass: Class, size: int) -> int:
    for index, (start, end) in enumerate(klass.gaps):
        offset = align(start, size)
        if offset + size <= end:
            klass.gaps[index : index + 1] = [gap for gap in ((start, offset), (offset + size, end)) if gap[0] < gap[1]]
            return offset
    offset = align(klass.fields_end, size)
    if offset > klass.fields_end:
        klass.gaps.append((klass.fields_end, offset))
    klass.fields_end = offset + size
    return offset


def lay_out_statics(klass: Class, start: int) -> tuple[int, int]:
    """Places the static fields in the mirror, references first. Gives its size, and how many references."""
    statics = [field for field in klass.fields if field.access & ACC_STATIC]
    statics.sort(key=lambda field: -1 if field.kind == "L" else _ORDER[field.kind])
    for field in statics:
        field.offset = align(start, SIZES[field.kind])
        start = field.offset + SIZES[field.kind]
    return align(start, layout.OBJECT_ALIGNMENT), sum(field.kind == "L" for field in statics)
