"""`NativeImageBuffer`."""

from dataclasses import dataclass

from jglass.natives.registry import native


@dataclass(frozen=True)
class ImageNatives:
    @native("jdk/internal/jimage/NativeImageBuffer", "getNativeMap(Ljava/lang/String;)Ljava/nio/ByteBuffer;")
    def native_map(self) -> None:
        """With no mapping of the VM's to share, the library maps the image itself."""
