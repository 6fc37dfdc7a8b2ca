"""Where everything lies in native memory: the object header, frames and the VM's records.

Python, the kernels and staged code all take their offsets from here. A *reference* is an object's
address divided by eight, in 32 bits, and null is 0. Records and machine code lie below 2 GiB, so
their addresses are 32 bits too.
"""

from ctypes import Structure, sizeof

from jglass.codegen.records import I32, I64, U32, record

# The address space.

STATE_ADDRESS = 0x100000
"""Of the one `StateRecord`. It lies below any executable, so code can name it as a constant."""
REFERENCE_SHIFT = 3
HEAP_END = 1 << (32 + REFERENCE_SHIFT)
CARD_TABLE = HEAP_END
"""A store of a reference sets the byte at `CARD_TABLE + (address of the field >> CARD_SHIFT)` to 1."""
CARD_SHIFT = 9

SPACES_ADDRESS = STATE_ADDRESS + 0x800
"""Of the heap's `SpaceRecord`s. The rest of the page, from here on, is the collector's."""


@record
class SpaceRecord(Structure):
    start: I64
    top: I64
    limit: I64
    compacted_top: I64
    """Where the top will be after the full collection that is running."""


# Objects. The header is HotSpot's twelve bytes, used differently.

HASH_OFFSET = 0
"""The identity hash in 31 bits, or 0 until it is asked for."""
HASH_WAITERS = 1 << 31
"""The word's last bit: a thread is in `wait` on this object."""
MARK_OFFSET = 4
CLASS_OFFSET = 8
"""The `ClassRecord`. Under `--object-access handle`, the object's own handle."""
HEADER_SIZE = 12
LENGTH_OFFSET = 12
ELEMENTS_OFFSET = 16
OBJECT_ALIGNMENT = 8
MAX_ARRAY_LENGTH = (1 << 31) - 3

MARK_LOCKED = 1
MARK_CONTENDED = 2
"""A thread is waiting to enter the monitor, so its release must go through the scheduler."""
MARK_COLLECTOR_BITS = 4 | 8
MARK_AGE_SHIFT = 4
MARK_AGE_MASK = 15 << MARK_AGE_SHIFT
MARK_SITE_SHIFT = 8
MAX_SITE = (1 << 24) - 1


@record
class HandleRecord(Structure):
    """Under `--object-access handle` a reference leads to one of these, in the handle pool."""

    instance: U32
    """The object's address divided by eight. In a free handle, the next free one, or 0."""
    klass: U32
    """0 in a free handle."""


# The root table. Slot `i` is `u32[i]`, and its link is `u32[i + ROOT_CAPACITY]`.

ROOT_CAPACITY = 1 << 24
ROOT_STRONG = 0
ROOT_WEAK = 1
"""Cleared when its object dies."""
ROOT_LAST_OF_CLASS = 2
"""This link, or the next slot of the chain, marks a root that lives only as long as its class."""

# Classes and methods.

SHAPE_INSTANCE, SHAPE_PRIMITIVE_ARRAY, SHAPE_REFERENCE_ARRAY, SHAPE_MIRROR = range(4)
SHAPE_SOFT, SHAPE_WEAK, SHAPE_FINAL, SHAPE_PHANTOM = range(4, 8)
DISPLAY_DEPTH = 8
NEVER_INLINE = 1 << 30
"""An `allocation_size` that sends every allocation of a class to the runtime."""

CLASS_INITIALIZED = -1
CLASS_CLONEABLE = 1
CLASS_PRIMITIVE = 2
CLASS_HIDDEN = 4
CLASS_INTERFACE = 8
CLASS_BOOLEAN_ARRAY = 16
CLASS_USER_DEFINED = 32
"""Its loader is not the boot or the platform loader, nor one of reflection's."""


@record
class ClassRecord(Structure):
    """Followed by the display (the superclasses, `Object` first), and then by the virtual method table."""

    shape: U32
    instance_size: U32
    element_shift: U32
    reference_count: U32
    reference_offsets: U32
    """A table of `reference_count` words. It leaves out `Reference.referent`."""
    mirror: U32
    """The address of the root slot that holds the `java.lang.Class`."""
    first_root: U32
    """0 for a class that is never unloaded. Otherwise a chain of root slots, the mirror's among them."""
    allocation_size: U32
    component: U32
    array_class: U32
    superclass: U32
    flags: U32
    modifiers: U32
    access: U32
    initializer: I32
    """`CLASS_INITIALIZED`, or the `ThreadRecord` of the thread that is initialising the class, or 0."""
    interface_table: U32
    """Open-addressed pairs of an interface method and the method that it selects here, filled on demand."""
    interface_mask: U32
    check_offset: U32
    """Where a subtype holds this class: a place in its display, or else `last_supertype`."""
    last_supertype: U32
    other_supertypes: U32
    """The supertypes that are not in the display, ended by 0."""


DISPLAY_OFFSET = sizeof(ClassRecord)
VIRTUAL_TABLE_OFFSET = DISPLAY_OFFSET + 4 * DISPLAY_DEPTH

# The injected fields of `java.lang.Class`, which come first. A mirror holds its class's static
# fields after its own, with the references first.
MIRROR_CLASS_OFFSET = 12
MIRROR_SIZE_OFFSET = 16
MIRROR_STATIC_REFERENCES_OFFSET = 20

METHOD_HIDDEN = 1
"""Left out of stack traces."""
METHOD_NATIVE = 2
METHOD_SYNCHRONIZED = 4
METHOD_STATIC = 8
METHOD_CONSTRUCTOR = 16
METHOD_FILLS_TRACE = 32
METHOD_PASSES_CALL_ON = 64
"""It belongs to reflection or method handles, so it is nobody's caller."""
METHOD_STAYS_INTERPRETED = 128
"""A native reads its locals."""

FRAME_INTERPRETED, FRAME_COMPILED = 1, 2
CELL_SIZE = 8
"""The interpreter's code has this many bytes for each byte of bytecode."""


@record
class MethodRecord(Structure):
    frame_kind: U32
    slot_entry: U32
    """Takes the arguments in interpreter slots."""
    register_entry: U32
    """Takes them in registers."""
    plain_entry: U32
    """The slot entry that interprets the bytecode or calls the native, with no intrinsic or compiled code."""
    klass: U32
    flags: U32
    argument_slots: U32
    local_slots: U32
    stack_slots: U32
    code: U32
    handlers: U32
    """`HandlerRecord`s, ended by one whose `end` is 0."""
    selector: U32
    """The offset of this method's place in a class's virtual table; 0 if it is chosen through the interface table."""
    countdown: I32
    """Calls and loop turns left until the compiler hears of this method."""
    calls: U32
    """How often the interpreter has entered it."""
    argument_kinds: U32
    """The address of one letter of `IJL` for each argument, ended by 0."""


@record
class HandlerRecord(Structure):
    start: U32
    end: U32
    target: U32
    catch_class: I32
    """0 catches everything. Until it is resolved, minus the constant pool index."""
    count: U32


# Frames. A thread's slots grow up from the bottom of its stack, and its machine frames down from
# the top. A frame is named by the address of its first word, its *descriptor*: a `MethodRecord`, a
# `SafepointRecord`, or 0 for a bridge, which is a `FrameRecord` that holds only the link to its caller.

SLOT_SIZE = 8
"""A slot has a primitive in its low half or a reference in its high half, and 0 in the other.
A long or double spreads over the low halves of two slots, its low word first."""
STACK_MARGIN = 16 << 10
"""What must stay free between the slots and the machine frames. It is not counted in `-Xss`."""


@record
class FrameRecord(Structure):
    """An interpreted or native method's frame: its locals lie below this record, its operand stack above."""

    descriptor: U32
    caller_distance: U32
    """From the caller's frame up to this one, or 0 in the thread's first frame."""
    pc: U32
    """The current instruction's cell, or 0 in a native method and before the first instruction."""
    top_distance: U32
    """From this frame up to the end of its operand stack. The arguments of a call belong to the callee."""
    caller_site: U32
    locked: U32
    """The reference that a synchronized method has locked."""


@record
class SafepointRecord(Structure):
    """A point where compiled code calls out. Its frame is one slot, with its spilled references below it."""

    frame_kind: U32
    caller_distance: U32
    reference_count: U32
    reference_distances: U32
    """A table of how far below the frame each 32-bit reference lies."""
    scope_count: U32
    scopes: U32
    """A table of pairs of `MethodRecord` and bytecode index, the innermost inlined method first."""


# Threads. They are green, so the running one's record is copied to a fixed address.


@record
class ThreadRecord(Structure):
    frame: I64
    """The top frame, as of the last exit from Java code. 0 if there is none."""
    machine_sp: I64
    locks: I64
    """A slot for each monitor entry: the object, and in the low half 1 if the thread already held it."""
    locks_top: I64
    locks_end: I64
    exception: U32
    """The reference being thrown. Every caller tests it after a call."""
    site: U32
    """The application's line that is running, on whose behalf library code allocates."""
    thread_object: U32
    """The address of the root slot that holds the `java.lang.Thread`."""
    home: U32
    """The address of the thread's own record, which is stale while the thread runs."""
    jni_call: I64
    """The innermost call of a JNI method, on the thread's native method stack. 0 until it has that stack."""


THREAD_ADDRESS = STATE_ADDRESS + 0x200
INTERN_CACHE_BITS = 14
PLAIN_FILE_COUNT = 1 << 16


@record
class StateRecord(Structure):
    eden_top: I64
    eden_limit: I64
    """Inline allocation stops here. 0 sends every allocation to the runtime."""
    largest_inline_array: I64
    free_handle: U32
    fuel: I32
    """The interpreter's polls spend it, and leave for the scheduler when it is gone."""
    poll_margin: I64
    """`STACK_MARGIN`, or huge when compiled code should leave for the scheduler."""
    python_sp: I64
    exit_a: I64
    exit_b: I64
    exit_c: I64
    hash_seed: U32
    critical_regions: I32
    """How many arrays C code holds by their address. Meanwhile nothing may move."""
    has_real_clock: U32
    unlinked_entry: U32
    adapter_entry: U32
    """The slot entry and the register entry that a new method starts with."""
    roots_start: U32
    roots_end: U32
    """The slots of the root table that have ever been used."""
    statics_offset: U32
    """Where a mirror's static fields start."""
    trace_limit: U32
    """The most frames in an exception's backtrace."""
    backtrace_offset: U32
    depth_offset: U32
    int_array_class: U32
    out_of_memory_class: U32
    string_value_offset: U32
    string_coder_offset: U32
    intern_cache: U32
    """The references of strings interned since the last collection, by a hash of their content."""
    intern_cache_entry: U32
    recent_answers: U32
    class_name_hash: U32
    class_loader_offset: U32
    referent_offset: U32
    discovered_offset: U32
    next_offset: U32
    soft_timestamp_offset: U32
    pending_references: U32
    """The reference at the head of the list, through `discovered`, that awaits the reference handler. A root."""
    handle_form_offset: U32
    form_entry_offset: U32
    member_target_offset: U32
    """With the two above, the way from a method handle to the `MethodRecord` that it runs."""
    plain_files: U32
    """A byte for each low file descriptor: 1 if it is known to be a regular file, not opened for appending."""
    fd_offset: U32
    input_fd_offset: U32
    output_fd_offset: U32
    random_fd_offset: U32
    strict_math: U32
    """The kernel behind JDK 17's `StrictMath`, or 0 until it is first needed."""
    scoped_cache_offset: U32
    """Of the field that the VM injects into `Thread` for its scoped values."""
