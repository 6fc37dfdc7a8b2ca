"""An allocator for native records and machine code, over one low mapping."""

from collections import defaultdict

from jglass.codegen import memory


class ArenaFullError(Exception):
    pass


class Arena:
    """Hands out zeroed blocks aligned to 16 bytes. A freed block serves a later request of its size class."""

    def __init__(self, size: int, executable: bool = False) -> None:
        self.start = self._top = memory.reserve_low(size, executable)
        self.end = self.start + size
        self.used = 0
        self._free: defaultdict[int, list[int]] = defaultdict(list)

    def allocate(self, size: int) -> int:
        size = _size_class(size)
        if free := self._free[size]:
            address = free.pop()
            memory.zero(address, size)
        elif self._top + size <= self.end:
            address = self._top
            self._top += size
        else:
            raise ArenaFullError
        self.used += size
        return address

    def store(self, data: bytes | bytearray) -> int:
        address = self.allocate(len(data))
        memory.u8[address : address + len(data)] = data
        return address

    def free(self, address: int, size: int) -> None:
        size = _size_class(size)
        self.used -= size
        self._free[size].append(address)


def _size_class(size: int) -> int:
    """Eight classes to each doubling, so at most an eighth of a block is wasted."""
    return memory.align(size or 1, 16 if size < 256 else 1 << (size.bit_length() - 4))
