"""Direct memory: what `Unsafe.allocateMemory` takes from the C heap, for direct buffers and for anyone else."""

import ctypes
from typing import NamedTuple

from jglass.areas.budget import Budget
from jglass.areas.state import running
from jglass.codegen.memory import libc

libc.malloc.restype = ctypes.c_size_t
libc.malloc.argtypes = libc.free.argtypes = (ctypes.c_size_t,)


class Block(NamedTuple):
    size: int
    site: int


class DirectMemory:
    def __init__(self, budget: Budget) -> None:
        self.blocks: dict[int, Block] = {}
        self.used = 0
        self._budget = budget

    def allocate(self, size: int) -> int:
        """0 if there is no room."""
        if not self._budget.take(size):
            return 0
        address = libc.malloc(size)
        if not address:
            self._budget.give_back(size)
            return 0
        self.blocks[address] = Block(size, running.site)
        self.used += size
        return address

    def free(self, address: int) -> None:
        """An address that is not a block's is ignored, where the C library would abort."""
        if block := self.blocks.pop(address, None):
            libc.free(address)
            self.used -= block.size
            self._budget.give_back(block.size)
