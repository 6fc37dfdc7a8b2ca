"""`java.lang.ProcessEnvironment`."""

from dataclasses import dataclass
from functools import cache

from jglass.natives.registry import native


def parse_environment(block: bytes) -> dict[bytes, bytes]:
    entries = (entry.partition(b"=") for entry in block.split(b"\0"))
    return {name: value for name, equals, value in entries if equals}


@cache
def environment() -> dict[bytes, bytes]:
    """As the process received it. Python and its libraries add to `os.environ`, as with LC_CTYPE."""
    with open("/proc/self/environ", "rb") as file:
        return parse_environment(file.read())


@dataclass(frozen=True)
class ProcessEnvironmentNatives:
    @native("java/lang/ProcessEnvironment", "environ()[[B")
    def names_and_values(self) -> list[bytes]:
        return [part for variable in environment().items() for part in variable]
