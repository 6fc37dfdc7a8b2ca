"""The process's address space as Python sees it, and the mappings that the VM makes in it.

`u32[address >> 2]` reads memory at an absolute address. Nothing checks that the address is mapped.
"""

import ctypes
import mmap

from jglass.errors import JglassError

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
PAGE = mmap.PAGESIZE

libc = ctypes.CDLL(None, use_errno=True)
libc.mmap.restype = ctypes.c_long
libc.mmap.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_long)
libc.munmap.argtypes = (ctypes.c_void_p, ctypes.c_size_t)
libc.madvise.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int)

u8 = memoryview((ctypes.c_char * (1 << 47)).from_address(0)).cast("B")
i8, u16, i16, u32, i32 = u8.cast("b"), u8.cast("H"), u8.cast("h"), u8.cast("I"), u8.cast("i")
u64, i64, f32, f64 = u8.cast("Q"), u8.cast("q"), u8.cast("f"), u8.cast("d")

_MAP_NORESERVE = 0x4000
_MAP_FIXED_NOREPLACE = 0x100000


def align(size: int, unit: int) -> int:
    return (size + unit - 1) & -unit


def reserve(size: int, at: int = 0, executable: bool = False) -> int:
    """Maps zeroed memory, which costs nothing until it is touched. Returns 0 if there is no room."""
    protection = mmap.PROT_READ | mmap.PROT_WRITE | (mmap.PROT_EXEC if executable else 0)
    flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _MAP_NORESERVE | (_MAP_FIXED_NOREPLACE if at else 0)
    address = libc.mmap(at, size, protection, flags, -1, 0)
    if address != -1 and at and address != at:  # Old kernels take the address as a hint.
        unmap(address, size)
        return 0
    return max(address, 0)


def reserve_low(size: int, executable: bool = False) -> int:
    """Maps memory below 2 GiB, so that its addresses fit an object header and a machine instruction.

    The first GiB is tried first, because the largest heap needs all that lies above it.
    """
    step = 16 * MIB
    for at in (*range(step, GIB - size + 1, step), *range(GIB, 2 * GIB - size + 1, step)):
        if reserve(size, at, executable):
            return at
    raise JglassError(f"cannot reserve {size // MIB} MiB of address space; is there a limit (ulimit -v)?")


def unmap(address: int, size: int) -> None:
    libc.munmap(address, size)


def discard(address: int, size: int) -> None:
    """Gives whole pages back to the OS. They stay mapped, and read as zero."""
    libc.madvise(address, size, mmap.MADV_DONTNEED)


def zero(address: int, size: int) -> None:
    if size < 4 * KIB:
        u8[address : address + size] = bytes(size)
    else:
        ctypes.memset(address, 0, size)
