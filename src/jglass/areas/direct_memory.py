"""Direct memory: what `Unsafe.allocateMemory` takes from the C heap, for direct buffers and for anyone else."""

import ctypes
from enum import Enum, auto
from typing import NamedTuple

from jglass.areas.budget import CLASS_RESERVE, Budget
from jglass.areas.state import running
from jglass.codegen.memory import libc

libc.malloc.restype = ctypes.c_size_t
libc.malloc.argtypes = libc.free.argtypes = (ctypes.c_size_t,)


class Use(Enum):
    BUFFER = auto()
    """The program's `ByteBuffer.allocateDirect`."""
    RAW = auto()
    """The program's own call of `Unsafe`."""
    LIBRARY = auto()
    """The JDK's scratch space, which only the process's budget limits."""


class Block(NamedTuple):
    size: int
    site: int
    use: Use


class DirectMemory:
    """The program's buffers and raw blocks share `limit`. None leaves only the budget."""

    def __init__(self, budget: Budget, limit: int | None) -> None:
        self.blocks: dict[int, Block] = {}
        self.limit = limit
        self.used_by = dict.fromkeys(Use, 0)
        self._budget = budget

    @property
    def used(self) -> int:
        return sum(self.used_by.values())

    def allocate(self, size: int, use: Use = Use.LIBRARY, replacing: int = 0) -> int:
        """0 if there is no room. The block at `replacing` is copied and freed, as by `realloc`."""
        old = self.blocks.get(replacing)
        growth = size - (old.size if old else 0)
        reserve = 0 if use is Use.LIBRARY else CLASS_RESERVE
        if growth > 0 and (self._is_over_limit(growth, use) or growth + reserve > self._budget.free):
            return 0
        address = libc.malloc(size)
        if address:
            self.blocks[address] = Block(size, running.site, use)
            self.used_by[use] += size
            self._budget.used += size
            if old:
                ctypes.memmove(address, replacing, min(size, old.size))
                self.free(replacing)
        return address

    def _is_over_limit(self, size: int, use: Use) -> bool:
        raw, buffers = self.used_by[Use.RAW], self.used_by[Use.BUFFER]
        # The library itself limits buffers alone, and more exactly: by their capacity, before it is rounded up.
        is_limited = use is Use.RAW or (use is Use.BUFFER and raw > 0)
        return is_limited and self.limit is not None and raw + buffers + size > self.limit

    def free(self, address: int) -> None:
        """An address that is not a block's is ignored, where the C library would abort."""
        if block := self.blocks.pop(address, None):
            libc.free(address)
            self.used_by[block.use] -= block.size
            self._budget.give_back(block.size)
