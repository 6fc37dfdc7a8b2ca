from array import array
from ctypes import sizeof

import pytest

from jglass.areas import layout
from jglass.areas.layout import FrameRecord, MethodRecord, SafepointRecord
from jglass.areas.walker import Walker
from jglass.codegen.arena import Arena
from jglass.codegen.linker import Linker
from jglass.codegen.memory import MIB, u32, u64


@pytest.fixture(scope="module")
def arena():
    return Arena(4 * MIB, executable=True)


@pytest.fixture(scope="module")
def walker(arena):
    return Walker(Linker(arena))


def put(arena, record):
    return arena.store(bytes(record))


def method(arena, flags=0, local_slots=0):
    return put(arena, MethodRecord(frame_kind=layout.FRAME_INTERPRETED, flags=flags, local_slots=local_slots, code=800))


def frame_at(address, **fields):
    for name, value in fields.items():
        setattr(FrameRecord.from_address(address), name, value)
    return address


def test_frames_of_every_kind(arena, walker):
    main, native, outer = method(arena), method(arena, layout.METHOD_NATIVE), method(arena)
    hidden, fresh = method(arena, layout.METHOD_HIDDEN), method(arena)
    scopes = arena.store(array("I", [hidden, 3, outer, 9]).tobytes())
    safepoint = SafepointRecord(frame_kind=layout.FRAME_COMPILED, caller_distance=64, scope_count=2, scopes=scopes)
    first = frame_at(arena.allocate(512), descriptor=main, pc=800 + 5 * layout.CELL_SIZE)
    second = frame_at(first + 64, descriptor=native, caller_distance=64)
    frame_at(first + 128, caller_distance=64)
    compiled = frame_at(first + 192, descriptor=put(arena, safepoint))
    top = frame_at(first + 256, descriptor=fresh, caller_distance=64)

    expected = [fresh, 0, top, hidden, 3, compiled, outer, 9, compiled, native, -1, second, main, 5, first]
    assert walker.frames(top) == expected
    assert walker.frames(top, limit=2) == expected[:6]
    assert walker.frames(top, limit=2, skip_hidden=True) == expected[:3] + expected[6:9]
    assert walker.frames(0) == []


def test_a_deep_stack_is_listed_whole(arena, walker):
    size, recursive = sizeof(FrameRecord), method(arena)
    bottom = arena.allocate(5000 * size)
    for depth in range(5000):
        top = frame_at(bottom + depth * size, descriptor=recursive, caller_distance=size if depth else 0)
    assert walker.frames(top)[2::3] == list(range(top, bottom - 1, -size))


def test_references_of_an_interpreted_frame(arena, walker):
    stack, size = arena.allocate(256), sizeof(FrameRecord)
    frame = frame_at(stack + 24, descriptor=method(arena, local_slots=2), top_distance=size + 8, locked=44)
    for address, value in ((stack, 1 << 32), (stack + 8, 22 << 32), (stack + 16, 7)):
        u64[address >> 3] = value
    u64[(frame + size) >> 3], u64[(frame + size + 8) >> 3] = 33 << 32, 2 << 32
    assert walker.references(frame) == [22, 33, 44]


def test_references_of_a_compiled_frame(arena, walker):
    distances = arena.store(array("I", [4, 12]).tobytes())
    safepoint = SafepointRecord(frame_kind=layout.FRAME_COMPILED, reference_count=2, reference_distances=distances)
    frame = frame_at(arena.allocate(64) + 16, descriptor=put(arena, safepoint))
    u32[(frame >> 2) - 3 : frame >> 2] = array("I", [5, 6, 7])
    assert walker.references(frame) == [7, 5]
