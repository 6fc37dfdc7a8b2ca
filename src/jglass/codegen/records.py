"""Native records, declared once for Python, kernels and staged code.

Python uses a record as the ctypes structure that it is, a kernel takes `offsets(Record)` as a
constant, and staged code reaches it through `Code.view`.
"""

import ctypes
from collections import namedtuple
from typing import Annotated, Any, TypeVar, cast

U32 = Annotated[int, ctypes.c_uint32]
I32 = Annotated[int, ctypes.c_int32]
I64 = Annotated[int, ctypes.c_int64]

R = TypeVar("R", bound=type[ctypes.Structure])


def record(structure: R) -> R:
    """Lays a structure out from its annotations, which are `U32`, `I32` or `I64`."""
    structure._fields_ = [(name, kind.__metadata__[0]) for name, kind in structure.__annotations__.items()]
    return structure


def offsets(structure: type[ctypes.Structure]) -> Any:
    """The offset of each field by name, and `end`, the record's size."""
    names = [field[0] for field in structure._fields_]
    table = cast(Any, namedtuple(f"{structure.__name__}Offsets", [*names, "end"]))
    return table(*(getattr(structure, name).offset for name in names), ctypes.sizeof(structure))
