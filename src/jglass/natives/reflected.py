"""The objects of `java.lang.reflect` for the VM's fields and methods, and the way back."""

from dataclasses import dataclass
from typing import Any

from jglass.areas.classes import Class, Field, Method, class_of_mirror
from jglass.areas.handles import Handle
from jglass.areas.string_pool import StringPool
from jglass.classfile import flags, model
from jglass.classfile.descriptors import parse_method
from jglass.loading.java import Java
from jglass.loading.loaders import ClassLoaders

FIELD_MODIFIERS = 0x50DF
METHOD_MODIFIERS = 0x1DFF


@dataclass(frozen=True)
class Reflected:
    java: Java
    loaders: ClassLoaders
    pool: StringPool

    def make(self, class_name: str, /, **values: Any) -> Handle:
        """An object with these fields set, and no constructor run."""
        instance = self.java.allocate(class_name)
        fields = instance.klass.instance_fields
        for name, value in values.items():
            if value is not None:
                instance[name] = self.java.value(value, fields[name].descriptor)
        return instance

    def field(self, field: Field) -> Handle:
        assert field.info is not None
        return self.make(
            "java/lang/reflect/Field",
            **self._common(field.klass, field.info),
            name=self.pool.literal(field.name),
            type=self.loaders.load_type(field.descriptor, field.klass.loader),
            slot=field.klass.fields.index(field),
            modifiers=field.access & FIELD_MODIFIERS,
            trustedFinal=is_trusted_final(field),
        )

    def executable(self, klass: Class, index: int) -> Handle:
        info, loader = klass.file.methods[index], klass.loader
        parameters, result = parse_method(info.descriptor)
        values = self._common(klass, info) | {
            "slot": index,
            "modifiers": info.access & METHOD_MODIFIERS,
            "parameterTypes": [self.loaders.load_type(each, loader) for each in parameters],
            "exceptionTypes": [self.loaders.load(each, loader) for each in info.exception_names],
            "parameterAnnotations": info.attribute("RuntimeVisibleParameterAnnotations"),
        }
        if info.name == "<init>":
            return self.make("java/lang/reflect/Constructor", **values)
        return self.make(
            "java/lang/reflect/Method",
            **values,
            name=self.pool.literal(info.name),
            returnType=self.loaders.load_type(result, loader),
            annotationDefault=info.attribute("AnnotationDefault"),
        )

    def record_component(self, klass: Class, info: model.RecordComponent) -> Handle:
        accessor = klass.declared_method(f"{info.name}(){info.descriptor}")
        return self.make(
            "java/lang/reflect/RecordComponent",
            **self._common(klass, info),
            name=self.pool.literal(info.name),
            type=self.loaders.load_type(info.descriptor, klass.loader),
            accessor=accessor and self.executable(klass, accessor.index),
            typeAnnotations=info.attribute("RuntimeVisibleTypeAnnotations"),
        )

    def _common(self, klass: Class, info: model.Member) -> dict[str, Any]:
        return {"clazz": klass, "signature": info.signature, "annotations": info.attribute("RuntimeVisibleAnnotations")}


def field_of(reflected: Handle) -> Field:
    return class_of_mirror(reflected["clazz"]).fields[reflected["slot"]]


def method_of(reflected: Handle) -> Method:
    return class_of_mirror(reflected["clazz"]).method_at(reflected["slot"])


def is_trusted_final(field: Field) -> bool:
    """Not even reflection may change it."""
    parent = field.klass.superclass
    frozen = field.is_static or field.klass.is_hidden or (parent is not None and parent.name == "java/lang/Record")
    return bool(field.access & flags.ACC_FINAL) and frozen


def attribute_of(klass: Class, name: str) -> bytes | None:
    return klass.file.attribute(name) if klass.has_file else None
