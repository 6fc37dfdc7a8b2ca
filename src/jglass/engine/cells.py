"""The layout of a decoded instruction.

An instruction of n bytes has n cells, so 2n words. Word 0 is the address of its handler, and the
others hold what was decoded or resolved, and its profile. The interpreter loads them; to the JIT
they are constants.
"""

HANDLER = 0
OPERAND = 1
"""A local's index, a constant, a field's offset, a root slot, a class, a method or a branch's target cell."""

WIDE_OPERAND = 2
INCREMENT = 2
RETURN_ADDRESS = 2
MIRROR = 2
"""The root slot of the mirror that holds a static field."""
SITE = 2
"""The allocation site << 8, with the slots of a call's arguments or the dimensions of an array below it."""

TAKEN, NOT_TAKEN = 2, 3

FIRST_CLASS, SECOND_CLASS, CLASS_COUNTS = 3, 4, 5
"""The receivers, or the objects of a type check: the last two classes seen, the later first. See `profiles`."""

RECEIVER_INTERFACE = 3
"""What the receiver of a direct call must implement, since the verifier lets any object pass for an interface."""

APPENDIX = 3
"""The root slot of the extra argument that `invokedynamic` and method handle calls push."""

UNINITIALIZED_CLASS, GUARDED_HANDLER = 4, 5
"""While a class is not yet initialised, the `initialize` handler stands in front of the real one."""

SWITCH_LOW, SWITCH_CASES, SWITCH_DEFAULT, SWITCH_TABLE = 1, 2, 3, 5
"""The default and each case are a target cell and a count. In a `lookupswitch`, a case's key follows them."""
