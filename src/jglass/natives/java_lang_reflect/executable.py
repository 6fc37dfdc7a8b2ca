"""The attributes that reflection reads only on demand."""

from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.throwing import Throw
from jglass.classfile.errors import ClassFileError
from jglass.natives.reflected import Reflected, field_of, method_of
from jglass.natives.registry import native

_TYPE_ANNOTATIONS = "RuntimeVisibleTypeAnnotations"


@dataclass(frozen=True)
class MemberNatives:
    reflected: Reflected

    @native("java/lang/reflect/Executable", "getParameters0()[Ljava/lang/reflect/Parameter;")
    def parameters(self, this: Handle) -> list[Handle] | None:
        try:
            parameters = method_of(this).info.read_parameters()
        except ClassFileError as error:  # Format checking leaves this attribute's indexes alone (JVMS 4.8).
            raise Throw("IllegalArgumentException", error.message) from None
        if parameters is None:
            return None
        return [
            self.reflected.make(
                "java/lang/reflect/Parameter", name=name, modifiers=access, executable=this, index=index
            )
            for index, (name, access) in enumerate(parameters)
        ]

    @native("java/lang/reflect/Executable", "getTypeAnnotationBytes0()[B")
    def method_type_annotations(self, this: Handle) -> bytes | None:
        return method_of(this).info.attribute(_TYPE_ANNOTATIONS)

    @native("java/lang/reflect/Field", "getTypeAnnotationBytes0()[B")
    def field_type_annotations(self, this: Handle) -> bytes | None:
        info = field_of(this).info
        return info.attribute(_TYPE_ANNOTATIONS) if info else None
