"""`java.io.Console`."""

import os
from dataclasses import dataclass

from jglass.natives.posix import set_echo
from jglass.natives.registry import native

OWNER = "java/io/Console"


@dataclass(frozen=True)
class ConsoleNatives:
    @native(OWNER, "istty()Z")
    def is_terminal(self) -> bool:
        return os.isatty(0) and os.isatty(1)

    @native(OWNER, "ttyStatus()I")
    def terminals(self) -> int:
        return sum(os.isatty(fd) << fd for fd in range(3))

    @native(OWNER, "encoding()Ljava/lang/String;")
    def encoding(self) -> None:
        """Only on Windows has a console an encoding of its own."""

    @native(OWNER, "echo(Z)Z")
    def echo(self, on: bool) -> bool:
        return set_echo(on)
