"""Reading and writing regular files, which never makes a thread wait.

A call that fails has changed nothing, so the native makes it again and words the error.
"""

from collections.abc import Callable
from functools import partial

from jglass.areas.layout import PLAIN_FILE_COUNT, THREAD_ADDRESS, ThreadRecord
from jglass.codegen.values import INT, LONG, Value
from jglass.engine.frame import Call
from jglass.engine.intrinsics import intrinsic
from jglass.engine.intrinsics.arrays import elements, routine
from jglass.engine.operations import Effect, JavaCode, operation
from jglass.engine.operations.objects import load, load_field, metadata, setting

_DESCRIPTOR = "Ljava/io/FileDescriptor;"
_END_OF_FILE = -1


@operation(Effect.READS, INT)
def is_plain_file(code: JavaCode, fd: Value) -> Value:
    return load(code, "Z", code.state.plain_files.unsigned(LONG), fd, None)


def number_of(call: Call, descriptor: Value) -> Value:
    call.assume(descriptor.differs(0))
    fd = load_field("I", descriptor, setting(call.builder, "fd_offset"))
    call.assume(fd.below(PLAIN_FILE_COUNT))
    call.assume(is_plain_file(fd).differs(0))
    return fd


def of_stream(field: str, call: Call, stream: Value) -> Value:
    return number_of(call, load_field("L", stream, setting(call.builder, field)))


def transfer(call: Call, function: str, *arguments: Value) -> Value:
    count = routine(function, *arguments, writes=True)
    call.assume(count >= 0)
    return count


def channel_read(function: str, call: Call, descriptor: Value, *where: Value) -> Value:
    count = transfer(call, function, number_of(call, descriptor), *where)
    return count.equals(0).select(count.like(_END_OF_FILE), count)


def channel_write(function: str, call: Call, descriptor: Value, *where: Value) -> Value:
    return transfer(call, function, number_of(call, descriptor), *where)


Locate = Callable[[Call, Value], Value]


def stream_read(locate: Locate, call: Call, stream: Value, array: Value, start: Value, size: Value) -> Value:
    count = routine("read", locate(call, stream), elements(call, array, start, size), size, writes=True)
    call.assume(count > 0)
    return count


def stream_write(locate: Locate, call: Call, stream: Value, array: Value, start: Value, size: Value, *_: Value) -> None:
    count = routine("write_whole", locate(call, stream), elements(call, array, start, size), size, writes=True)
    call.assume(count.equals(size))


def seek(locate: Locate, call: Call, stream: Value, position: Value) -> None:
    call.assume(routine("lseek", locate(call, stream), position, call.constant(0), writes=True).differs(-1))


for _owner in ("sun/nio/ch/FileDispatcherImpl", "sun/nio/ch/UnixFileDispatcherImpl"):
    for _prefix, _position in (("", ""), ("p", "J")):
        for _name, _define in ((f"{_prefix}read", channel_read), (f"{_prefix}write", channel_write)):
            intrinsic(_owner, f"{_name}0({_DESCRIPTOR}JI{_position})I", static=True)(partial(_define, _name))

_input, _output, _random = (partial(of_stream, f"{kind}_fd_offset") for kind in ("input", "output", "random"))
_RANDOM = "java/io/RandomAccessFile"
intrinsic("java/io/FileInputStream", "readBytes([BII)I")(partial(stream_read, _input))
intrinsic("java/io/FileOutputStream", "writeBytes([BIIZ)V")(partial(stream_write, _output))
intrinsic(_RANDOM, "readBytes([BII)I", "readBytes0([BII)I")(partial(stream_read, _random))
intrinsic(_RANDOM, "writeBytes([BII)V", "writeBytes0([BII)V")(partial(stream_write, _random))
intrinsic(_RANDOM, "seek0(J)V")(partial(seek, _random))


@intrinsic("sun/nio/ch/NativeThread", "current()J", "current0()J", static=True)
def current_native_thread(call: Call) -> Value:
    return metadata(ThreadRecord, "home", call.constant(THREAD_ADDRESS)).unsigned(LONG)
