"""`java.io.ObjectStreamClass`."""

from dataclasses import dataclass

from jglass.areas.classes import Class
from jglass.loading.java import Java
from jglass.natives.registry import native


@dataclass(frozen=True)
class ObjectStreamClassNatives:
    java: Java

    @native("java/io/ObjectStreamClass", "hasStaticInitializer(Ljava/lang/Class;)Z")
    def has_static_initializer(self, klass: Class) -> bool:
        """HotSpot looks for it through JNI, which initialises the class."""
        return self.java.klass(klass).declared_method("<clinit>()V") is not None
