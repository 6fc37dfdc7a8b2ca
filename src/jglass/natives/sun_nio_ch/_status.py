"""`IOStatus`: the negative results by which a channel's native says why it moved no bytes."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from jglass.codegen.memory import u8, u64
from jglass.natives.posix import io_errors

FD = "Ljava/io/FileDescriptor;"
EOF, UNAVAILABLE, INTERRUPTED, UNSUPPORTED, UNSUPPORTED_CASE = -1, -2, -3, -4, -6


def status_of(call: Callable[[], int], errors: AbstractContextManager[None] = io_errors) -> int:
    with errors:
        try:
            return call()
        except BlockingIOError:
            return UNAVAILABLE
        except InterruptedError:
            return INTERRUPTED


def vector(address: int, count: int) -> list[memoryview]:
    """The buffers of an array of `struct iovec`."""
    words = u64[address >> 3 : (address >> 3) + 2 * count]
    return [u8[start : start + size] for start, size in zip(words[::2], words[1::2], strict=True)]
