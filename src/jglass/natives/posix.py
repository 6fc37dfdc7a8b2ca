"""The C library as the JDK's natives use it: calls on raw addresses, names as bytes, and errors as exceptions."""

import ctypes
import errno
import os
import sys
from functools import cache
from typing import Any

from jglass.areas.throwing import Throw
from jglass.codegen.memory import libc

IO_EXCEPTION = "java/io/IOException"
PATH_MAX = 4096
_ENCODING = sys.getfilesystemencoding()


@cache
def _function(name: str, parameters: int, result: Any) -> Any:
    function = libc[name]
    # Integers and pointers travel in the same registers, and `c_void_p` takes numbers, bytes and buffers.
    function.argtypes, function.restype = (ctypes.c_void_p,) * parameters, result
    return function


def os_error(code: int) -> OSError:
    return OSError(code, os.strerror(code))


def c_call(name: str, *arguments: Any) -> int:
    """Calls a function that gives an `int`, and -1 if it fails."""
    function = _function(name, len(arguments), ctypes.c_int)
    while (result := function(*arguments)) == -1:
        if ctypes.get_errno() != errno.EINTR:
            raise os_error(ctypes.get_errno())
    return result


def c_pointer(name: str, *arguments: Any) -> int:
    """Calls a function that gives a pointer. It is 0 only where the function set no `errno`."""
    ctypes.set_errno(0)
    result = _function(name, len(arguments), ctypes.c_size_t)(*arguments)
    if not result and ctypes.get_errno():
        raise os_error(ctypes.get_errno())
    return result


def c_string(address: int) -> bytes:
    return ctypes.string_at(address)


def real_path(path: bytes | int) -> bytes:
    resolved = ctypes.create_string_buffer(PATH_MAX + 1)
    c_pointer("realpath", path, resolved)
    return resolved.value


def to_os(text: str) -> bytes:
    return text.encode(_ENCODING, "replace")


def from_os(name: bytes) -> str:
    return name.decode(_ENCODING, "replace")


def set_echo(on: bool) -> bool:
    """Whether the terminal shows what is typed. Gives the old setting."""
    import termios

    try:
        settings = termios.tcgetattr(0)
        modes = settings[3]
        settings[3] = modes | termios.ECHO if on else modes & ~termios.ECHO
        termios.tcsetattr(0, termios.TCSANOW, settings)
    except termios.error as error:
        raise Throw(IO_EXCEPTION, error.args[1]) from None
    return bool(modes & termios.ECHO)


class Raising:
    """Within `with`, an `OSError` becomes this Java exception. `{}` in the message stands for `strerror`'s text."""

    __slots__ = ("_exception", "_message")

    def __init__(self, exception: str, message: str = "{}") -> None:
        self._exception, self._message = exception, message

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, OSError):
            raise Throw(self._exception, self._message.format(error.strerror)) from None


io_errors = Raising(IO_EXCEPTION)
