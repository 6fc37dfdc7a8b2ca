"""Links LLVM's object files into an arena.

Linking here, rather than in LLVM's own JIT, keeps LLVM out of the VM's process, puts all code at
32-bit addresses, and lets the code cache be bounded and freed.
"""

import ctypes
import struct
from collections.abc import Mapping
from typing import NamedTuple

from jglass.codegen import memory
from jglass.codegen.arena import Arena

_SECTION = struct.Struct("<IIQQQQIIQQ")
_SYMBOL = struct.Struct("<IBBHQQ")
_RELOCATION = struct.Struct("<QIIq")
_SYMBOL_TABLE, _RELOCATIONS, _ZERO_FILLED = 2, 4, 8
_ALLOCATED = 2
_ABSOLUTE_64, _RELATIVE_32, _CALL_32, _ABSOLUTE_32, _ABSOLUTE_32_SIGNED = 1, 2, 4, 10, 11
_FAR_JUMP = b"\xff\x25\0\0\0\0"
_LARGEST_ALIGNMENT = 64


class _Section(NamedTuple):
    name: int
    kind: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int
    entry_size: int


class Linked(NamedTuple):
    """One object file in memory. `block` and `size` are what `Arena.free` takes."""

    block: int
    size: int
    symbols: dict[str, int]


class Linker:
    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.symbols: dict[str, int] = {}
        """What every later object may refer to."""
        self._c_library = ctypes.CDLL("libm.so.6")  # It depends on libc, so look-ups reach both.

    def link_shared(self, image: bytes) -> dict[str, int]:
        """Links an object for good, and lets later ones use its symbols."""
        symbols = self.link(image).symbols
        self.symbols.update(symbols)
        return symbols

    def link(self, image: bytes, imports: Mapping[str, int] | None = None) -> Linked:
        (table,), (count,) = struct.unpack_from("<Q", image, 0x28), struct.unpack_from("<H", image, 0x3C)
        sections = [_Section(*row) for row in _SECTION.iter_unpack(image[table : table + count * _SECTION.size])]

        def content(section: _Section) -> bytes:
            return image[section.offset : section.offset + section.size]

        places, size = {}, 0
        for index, section in enumerate(sections):
            if section.flags & _ALLOCATED:
                places[index] = memory.align(size, section.alignment or 1)
                size = places[index] + section.size
        size += _LARGEST_ALIGNMENT
        block = self.arena.allocate(size)
        for index in places:
            at = places[index] = places[index] + memory.align(block, _LARGEST_ALIGNMENT)
            if sections[index].kind != _ZERO_FILLED:
                memory.u8[at : at + sections[index].size] = content(sections[index])

        symbol_table = next(section for section in sections if section.kind == _SYMBOL_TABLE)
        names = content(sections[symbol_table.link])
        addresses, exported = [], {}
        for name_at, info, _, section_index, value, _ in _SYMBOL.iter_unpack(content(symbol_table)):
            name = names[name_at : names.index(0, name_at)].decode()
            if section_index in places:
                value += places[section_index]
                if info >> 4:
                    exported[name] = value
            elif name and not section_index:
                value = imports[name] if imports and name in imports else self._shared(name)
            addresses.append(value)

        for section in sections:
            if section.kind == _RELOCATIONS and section.info in places:
                for offset, kind, symbol, addend in _RELOCATION.iter_unpack(content(section)):
                    _relocate(kind, places[section.info] + offset, addresses[symbol] + addend)
        return Linked(block, size, exported)

    def _shared(self, name: str) -> int:
        if name not in self.symbols:
            # The C library lies beyond the reach of a 32-bit call.
            self.symbols[name] = self.arena.store(_FAR_JUMP + bytes(getattr(self._c_library, name)))
        return self.symbols[name]


def _relocate(kind: int, place: int, target: int) -> None:
    if kind == _ABSOLUTE_64:
        struct.pack_into("<Q", memory.u8, place, target)
    elif kind in (_RELATIVE_32, _CALL_32):
        struct.pack_into("<i", memory.u8, place, target - place)
    elif kind in (_ABSOLUTE_32, _ABSOLUTE_32_SIGNED):
        struct.pack_into("<i", memory.u8, place, target)
    else:
        raise NotImplementedError(f"ELF relocation {kind}")
