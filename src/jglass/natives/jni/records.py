"""The native records that JNI's staged code shares with Python.

A `jobject` is the address of a 32-bit reference that the collector knows. An argument or a local
reference lies in a slot of the native method's own frame, and a global or weak one in the root table.
"""

from ctypes import Structure

from jglass.codegen.records import I64, U32, record

JNI_OK, JNI_ERR, JNI_EDETACHED, JNI_EVERSION, JNI_EEXIST = 0, -1, -2, -3, -5
VERSIONS = (0x10001, 0x10002, 0x10004, 0x10006, 0x10008, 0x90000, 0xA0000, 0x130000, 0x140000, 0x150000, 0x180000)

HIGH_HALF = 4
ROOT_TABLE_END = 1 << 31
"""Stacks lie above this."""
STACK_RESERVE = 1 << 20
"""What a JNI method can count on finding free on its stack."""
INTEGER_REGISTERS, FLOAT_REGISTERS = 6, 8
LOOK_UP_BITS = 11

# An argument block is the function, the integer registers, the float registers, a spare word, and what
# the function finds on its stack.
BLOCK_INTEGERS = 8
BLOCK_FLOATS = BLOCK_INTEGERS + 8 * INTEGER_REGISTERS
BLOCK_STACK = BLOCK_FLOATS + 8 * FLOAT_REGISTERS + 8


@record
class CallRecord(Structure):
    """One running JNI method. It lies on the native method stack, above the C frames."""

    java_sp: I64
    native_sp: I64
    """Each stack's pointer, while the other is in use."""
    native_limit: I64
    """No JNI method starts below this."""
    frame: I64
    """The first operand of this frame is the pending exception, and the others are local references."""
    top: I64
    floor: I64
    """Where the local references end, and where those since the last `PushLocalFrame` start."""
    free: I64
    """A deleted local reference above the floor, or 0. Its low half holds the next one's distance from the frame."""
    has_spilled: I64
    """Not 0 if Python holds local references for which the frame had no room."""


@record
class PlanRecord(Structure):
    """How to call one method's C function. A `MoveRecord` for each argument follows it."""

    function: I64
    block_size: U32
    moves_end: U32
    result: U32
    """A letter of `ZBCSIJFDLV`."""
    unbound_handler: U32
    """What the method's one instruction was before."""


@record
class MoveRecord(Structure):
    slot_offset: U32
    block_offset: U32
    letter: U32
    """`L`, `J` for both wide types, or `I` for the rest."""


@record
class MethodIdRecord(Structure):
    """A `jmethodID`. The letters of its parameters follow it, ended by 0."""

    method: U32
    is_exact: U32
    """No subclass can override it."""


@record
class LookUpRecord(Structure):
    """A class, method or field that C has asked for by name. The texts are copies from `malloc`."""

    question: I64
    """The JNI function and the class, or 0."""
    name: I64
    descriptor: I64
    answer: I64


@record
class FactsRecord(Structure):
    """What staged code needs to know of the VM, and its requests to Python."""

    services: U32
    """The `MethodRecord` under which Python takes requests."""
    string_class: U32
    value_offset: U32
    coder_offset: U32
    array_classes: U32
    """A table, in the order of `PRIMITIVE_TYPES`."""
    direct_buffer_class: U32
    address_offset: U32
    capacity_offset: U32
    newest_version: U32
    buffer_constructor: U32
    """The `jmethodID` that makes a direct buffer from an address and a capacity."""
    look_ups: I64
    """A table of `LookUpRecord`s."""
    earlier_actions: I64
    """By signal: who handles a fault that is not a library's."""
    vm_thread: I64
    """The `pthread_t` on which every Java thread runs."""
    invoke: I64
    forward: I64
    """Python's entries for other OS threads: for the invocation interface, and for their JNI functions."""
    first: I64
    second: I64
    third: I64
    fourth: I64
    """The arguments of the current request."""


@record
class ForwardRecord(Structure):
    """A JNI function that another OS thread has called, on that thread's stack."""

    index: I64
    first: I64
    second: I64
    third: I64
    fourth: I64
    bits: I64
    """Its floating-point argument, and then its result."""
