"""References, weak roots and class unloading."""

from ctypes import sizeof

import pytest

from jglass.areas import layout
from jglass.areas.handles import WeakHandle, hold
from jglass.areas.state import running
from jglass.codegen.memory import MIB, u32, u64
from tests.gc.world import NEXT, REFERENT, STATICS, arena, get, put


@pytest.fixture(params=["collect_young", "collect"])
def collect(request):
    return lambda world: getattr(world.collector, request.param)("Test")


def test_only_references_to_the_dead_are_cleared(world, collect):
    alive = world.new(world.node)
    kept, lost = world.reference(world.weak, alive), world.reference(world.weak, world.new(world.node))
    world.reference(world.weak, world.new(world.node))
    collect(world)
    assert (get(kept, REFERENT), get(lost, REFERENT), world.take_pending()) == (alive, None, [lost])


def test_an_object_is_weakly_then_finally_then_phantomly_lost(world, collect):
    dying = world.new(world.node)
    put(dying, 12, world.new(world.bytes, 7))
    weak, final, phantom = (world.reference(kind, dying) for kind in (world.weak, world.final, world.phantom))
    root = WeakHandle(dying)
    del dying
    collect(world)
    assert (world.take_pending(), get(weak, REFERENT), get(final, NEXT)) == ([final, weak], None, final)
    collect(world)
    assert not world.take_pending()
    assert get(final, REFERENT) == get(phantom, REFERENT) == root.get()
    assert get(root.get(), 12).length == 7
    put(final, REFERENT, None)
    collect(world)
    assert (world.take_pending(), get(phantom, REFERENT), root.get()) == ([phantom], None, None)


def test_a_soft_reference_lasts_a_second_for_each_free_megabyte(world, collect):
    soft = world.reference(world.soft, world.new(world.node))
    for world.now, lasts in ((5, True), (5.5, True), (5.5, False)):
        collect(world)
        assert bool(get(soft, REFERENT)) == lasts


def test_soft_references_go_before_the_heap_is_called_full(world):
    cache = [world.reference(world.soft, world.new(world.bytes, MIB)) for _ in range(20)]
    assert get(cache[-1], REFERENT) and not get(cache[0], REFERENT)


def test_a_waiting_thread_keeps_its_exception_and_its_locks(world, collect):
    waiting = layout.ThreadRecord.from_address(address := arena().allocate(sizeof(layout.ThreadRecord)))
    world.threads.append(address)
    waiting.locks = arena().allocate(8)
    waiting.locks_top = waiting.locks + 8
    waiting.exception, running.exception = (world.new(world.bytes, length).reference for length in (1, 2))
    u64[waiting.locks >> 3] = world.new(world.bytes, 3).reference << 32 | 1
    collect(world)
    held = waiting.exception, running.exception, u64[waiting.locks >> 3] >> 32
    assert [hold(reference).length for reference in held] == [1, 2, 3]


def plugin(world):
    """A class with a static field, and a root of its own that others hold too."""
    klass = world.define("Plugin", layout.SHAPE_INSTANCE, 16)
    mirror, constant = world.new(world.mirror, 1), world.new(world.node)
    put(mirror, STATICS, world.new(world.bytes, 9))
    return klass, constant, world.give_mirror(klass, mirror, constant)


@pytest.mark.parametrize("holder", ["mirror", "instance", "frame"])
def test_a_class_is_unloaded_when_its_last_holder_goes(world, holder):
    klass, constant, slots = plugin(world)
    held = [hold(u32[slots[0]]) if holder == "mirror" else world.new(klass) if holder == "instance" else None]
    if holder == "frame":
        world.method.klass = klass.address
    world.collector.collect("Test")
    assert (get(hold(u32[slots[0]]), STATICS).length, hold(u32[slots[1]])) == (9, constant)
    held.clear()
    world.method.klass = world.node.address
    world.collector.collect("Test")
    assert [u32[slot] for slot in slots] == [0, 0]
    assert world.heap.used == 24


def test_a_young_collection_unloads_nothing(world):
    _, _, slots = plugin(world)
    world.collector.collect_young("Test")
    assert get(hold(u32[slots[0]]), STATICS).length == 9


def test_unloading_can_be_switched_off(make_world):
    world = make_world(class_unloading=False)
    _, _, slots = plugin(world)
    world.collector.collect("Test")
    assert get(hold(u32[slots[0]]), STATICS).length == 9
