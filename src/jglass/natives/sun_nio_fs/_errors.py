"""`UnixException`, which carries an `errno` to the Java code that words it."""

from dataclasses import dataclass
from typing import Any

from jglass.areas.throwing import Thrown
from jglass.loading.java import Java
from jglass.natives.posix import c_call


@dataclass(frozen=True)
class UnixErrors:
    """Within `with`, an `OSError` becomes a `UnixException`."""

    java: Java

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, OSError):
            raise Thrown(self.java.new("sun/nio/fs/UnixException", "(I)V", error.errno)) from None

    def call(self, name: str, *arguments: Any) -> int:
        with self:
            return c_call(name, *arguments)
