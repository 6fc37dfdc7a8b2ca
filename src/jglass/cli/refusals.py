"""How a launch is refused or commented on. Scripts read these, so java's words and streams are kept."""

import sys

from jglass.errors import JglassError


class Refusal(JglassError):
    """A command line that `java` refuses too. It exits 1 after printing exactly this."""

    def __init__(self, stderr: str = "", *, stdout: str = "") -> None:
        super().__init__("\n".join(filter(None, (stdout, stderr))).strip())
        self.stdout = stdout
        self.stderr = stderr


def bad_option(*reasons: str, stdout: str = "", hint: str | None = None) -> Refusal:
    lines = [
        *reasons,
        "Error: Could not create the Java Virtual Machine.",
        "Error: A fatal exception has occurred. Program will exit.",
    ]
    if hint:
        lines.append(f"jglass: {hint}")
    return Refusal("\n".join(lines), stdout=stdout)


def bad_initialization(reason: str) -> Refusal:
    return Refusal(stdout=f"Error occurred during initialization of VM\n{reason}")


def note(text: str) -> None:
    """A remark of jglass's own."""
    print(f"jglass: {text}", file=sys.stderr)


def vm_warning(text: str) -> None:
    print(f"OpenJDK 64-Bit Server VM warning: {text}", file=sys.stderr)


def log_warning(tags: str, text: str) -> None:
    """A warning that HotSpot gives through its log, which is on stdout."""
    print(f"[0.000s][warning][{tags}] {text}")
