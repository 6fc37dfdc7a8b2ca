import pytest

from jglass.codegen.memory import u32
from jglass.gc.verifier import HeapCorruptionError


def complaint(world):
    with pytest.raises(HeapCorruptionError) as raised:
        world.collector.collect_young("Test")
    return str(raised.value)


def test_a_wild_reference_in_an_object(world):
    holder = world.new(world.node)
    u32[(holder.address + 16) >> 2] = 0x1234
    expected = f"the Node at {holder.address:#x} in eden, at offset 16, holds the reference 0x1234, which is no object"
    assert complaint(world) == f"before collection 0: {expected}"


def test_a_stale_reference_in_a_frame(world):
    stale = world.new(world.node).reference
    world.collector.collect_young("Test")
    u32[world.locals[-1] >> 2] = stale
    assert f"at offset -4, holds the reference {stale:#x}" in complaint(world)


def test_a_store_that_marked_no_card(world):
    holder = world.new(world.node)
    world.collector.collect("Test")
    u32[(holder.address + 12) >> 2] = world.new(world.node).reference
    assert "its card is clean" in complaint(world)


def test_an_overwritten_header(world):
    address = world.new(world.node).address
    u32[(address + 8) >> 2] = 0xFFFF_FFF0
    assert f"the object at {address:#x} in eden, at offset 8," in complaint(world)
