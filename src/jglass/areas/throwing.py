"""Java's exceptions as they pass through Python."""

from jglass.areas.handles import Handle


class JavaError(Exception):
    """Becomes a Java exception when it reaches Java code."""


class Throw(JavaError):
    """An exception that is yet to be made. A bare `name` is in `java.lang`."""

    def __init__(self, name: str, message: str | None = None, cause: JavaError | None = None) -> None:
        self.name = name if "/" in name else f"java/lang/{name}"
        self.message = message
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.name}: {self.message}"


class Thrown(JavaError):
    """An exception that Java code has thrown."""

    def __init__(self, throwable: Handle) -> None:
        self.throwable = throwable


class AreaFull(Throw):
    """An `OutOfMemoryError`. `area` is `heap`, `method-area`, `threads` or `direct`; `request` is in bytes."""

    def __init__(self, area: str, message: str, request: int, what: str = "") -> None:
        super().__init__("OutOfMemoryError", message)
        self.area = area
        self.request = request
        self.what = what
