"""Shared objects that hold only a name and symbols. Many JNI libraries are linked against `libjvm.so`."""

import os
from collections.abc import Mapping
from struct import Struct, pack

from jglass.codegen.memory import PAGE, align

_HEADER, _SEGMENT = Struct("<4s3B9xHHI3QI6H"), Struct("<II6Q")
_ET_DYN, _X86_64, _READ_WRITE = 3, 62, 6
_PT_LOAD, _PT_DYNAMIC, _PT_GNU_STACK = 1, 2, 0x6474E551
_DT_HASH, _DT_STRTAB, _DT_SYMTAB, _DT_STRSZ, _DT_SYMENT, _DT_SONAME = 4, 5, 6, 10, 11, 14
_DT_VERSYM, _DT_VERDEF, _DT_VERDEFNUM = 0x6FFFFFF0, 0x6FFFFFFC, 0x6FFFFFFD
_SYMBOL, _GLOBAL_FUNCTION, _ABSOLUTE = Struct("<IBxHQ8x"), 0x12, 0xFFF1
_VERSION, _VERSION_HASH, _VERSION_INDEX = "SUNWprivate_1.1", 0x0B4ECC71, 2
"""What HotSpot's symbols carry, so a library asks for it."""


def stand_in(name: str, functions: Mapping[str, int]) -> str:
    """Gives a path to open. The dynamic linker then takes it for `name`, and looks for no file."""
    descriptor = os.memfd_create(name)
    os.write(descriptor, _image(name, functions))
    return f"/proc/self/fd/{descriptor}"


def _image(name: str, functions: Mapping[str, int]) -> bytes:
    strings, count = "\0".join(["", name, _VERSION, *functions, ""]).encode(), len(functions)

    def place(text: str) -> int:
        return strings.index(f"\0{text}\0".encode()) + 1

    symbols = (_SYMBOL.pack(place(text), _GLOBAL_FUNCTION, _ABSOLUTE, address) for text, address in functions.items())
    tables = {
        _DT_STRTAB: strings,
        _DT_SYMTAB: b"".join([bytes(_SYMBOL.size), *symbols]),
        _DT_HASH: pack(f"<{count + 4}I", 1, count + 1, count, 0, *range(count)),  # One bucket chains them all.
        _DT_VERSYM: pack(f"<{count + 1}H", 0, *[_VERSION_INDEX] * count),
        _DT_VERDEF: pack("<4H5I", 1, 0, _VERSION_INDEX, 1, _VERSION_HASH, 20, 0, place(_VERSION), 0),
    }
    dynamic = {_DT_SONAME: place(name), _DT_STRSZ: len(strings), _DT_SYMENT: _SYMBOL.size, _DT_VERDEFNUM: 1}
    start, body = _HEADER.size + 3 * _SEGMENT.size, b""
    for tag, table in tables.items():
        dynamic[tag] = start + len(body)
        body += table.ljust(align(len(table), 8), b"\0")
    entries = b"".join(pack("<QQ", *entry) for entry in [*dynamic.items(), (0, 0)])
    at, end = start + len(body), start + len(body) + len(entries)
    return b"".join(
        [
            _HEADER.pack(
                b"\x7fELF", 2, 1, 1, _ET_DYN, _X86_64, 1, 0, _HEADER.size, 0, 0, _HEADER.size, _SEGMENT.size, 3, 0, 0, 0
            ),
            _SEGMENT.pack(_PT_LOAD, _READ_WRITE, 0, 0, 0, end, end, PAGE),
            _SEGMENT.pack(_PT_DYNAMIC, _READ_WRITE, at, at, at, len(entries), len(entries), 8),
            _SEGMENT.pack(_PT_GNU_STACK, _READ_WRITE, 0, 0, 0, 0, 0, 16),
            body,
            entries,
        ]
    )
