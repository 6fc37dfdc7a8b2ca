"""`jdk.internal.io.JdkConsoleImpl`, which reads passwords from JDK 21 on."""

from dataclasses import dataclass

from jglass.natives.posix import set_echo
from jglass.natives.registry import native


@dataclass(frozen=True)
class JdkConsoleNatives:
    @native("jdk/internal/io/JdkConsoleImpl", "echo(Z)Z")
    def echo(self, on: bool) -> bool:
        return set_echo(on)
