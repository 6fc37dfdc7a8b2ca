"""Signal handlers that are machine code, and what Linux on x86-64 gives them."""

from ctypes import c_void_p
from struct import Struct

from jglass.codegen.memory import libc

ACTION = Struct("Q128xi12x")
"""A `struct sigaction`: the handler and its flags."""
_WITH_CONTEXT, ON_STACK, RESTART, NO_DEFER = 4, 0x8000000, 0x10000000, 0x40000000
SAVED_RAX, SAVED_SP, SAVED_RIP = 144, 160, 168
"""In a `ucontext_t`."""


def handle(number: int, handler: int, flags: int, earlier: int = 0) -> None:
    """The action that it replaces is written to `earlier`."""
    libc.sigaction(number, ACTION.pack(handler, flags | _WITH_CONTEXT), c_void_p(earlier))
