"""The reasons for which generated code leaves for Python, with the details that each passes."""

from enum import IntEnum, unique


@unique
class Exit(IntEnum):
    RETURNED = 0  # the result
    NATIVE = 1
    LINK_METHOD = 2  # the method
    RESOLVE = 3
    INITIALIZE = 4  # the class
    SELECT = 5  # the receiver's class, the resolved method
    RESOLVE_CATCH = 6  # the handler record
    POLL = 7
    NEW_INSTANCE = 8  # the class, the site
    NEW_ARRAY = 9  # the class, the site, the length
    NEW_MULTI_ARRAY = 10  # the class, the site << 8 | the dimensions, the address of their slots
    MONITOR_ENTER = 11  # the object
    MONITOR_EXIT = 12  # the object
    SIDE_EXIT = 13  # which way out << 32 | the unit
    COMPILED_POLL = 21
    MESSAGE = 23  # the two details of a failure, the failure

    # These throw.
    STACK_OVERFLOW = 14
    NULL_POINTER = 15
    BAD_INDEX = 16  # the index, the length
    DIVISION_BY_ZERO = 17
    NEGATIVE_SIZE = 18  # the size
    BAD_CAST = 19  # the object, the class
    BAD_STORE = 20  # the object
    BAD_RECEIVER = 22  # the object, the interface


EXCEPTIONS = {
    Exit.NULL_POINTER: "java/lang/NullPointerException",
    Exit.BAD_INDEX: "java/lang/ArrayIndexOutOfBoundsException",
    Exit.DIVISION_BY_ZERO: "java/lang/ArithmeticException",
    Exit.NEGATIVE_SIZE: "java/lang/NegativeArraySizeException",
    Exit.BAD_CAST: "java/lang/ClassCastException",
    Exit.BAD_STORE: "java/lang/ArrayStoreException",
}
"""Of the failures that compiled code can throw for itself."""
