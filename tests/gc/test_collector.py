"""The policy: ages, promotion, sizing and failure."""

from jglass.areas.state import state
from jglass.codegen.memory import GIB, KIB, MIB, PAGE, u8
from jglass.gc.events import Kind, Outcome
from tests.gc.world import get, put


def grow_list(world, head, garbage=0):
    """Links new nodes to a list until the heap is full. Returns its head and length."""
    length = 0
    while (node := world.new(world.node)) and (data := world.new(world.bytes, 984)):
        put(node, 12, head)
        put(node, 16, data)
        head, length = node, length + 1
        if garbage and not world.new(world.bytes, garbage):
            break
    return head, length


def length_of(node):
    length = 0
    while node:
        node, length = get(node, 12), length + 1
    return length


def test_an_object_ages_and_is_then_promoted(make_world):
    world = make_world(max_tenuring_threshold=3)
    survivor = world.new(world.node)
    places = [world.space_of(survivor)]
    for age in range(1, 5):
        world.collector.collect_young("Test")
        places.append(world.space_of(survivor))
        assert world.collector.census.latest.bytes_by_age[age] == (24 if age < 4 else 0)
    assert places == ["eden", "from", "from", "from", "old"]


def test_a_crowded_survivor_space_lowers_the_threshold(world):
    crowd = world.new(world.bytes, world.heap.from_space.capacity * 3 // 4)
    world.collector.collect_young("Test")
    assert (world.space_of(crowd), world.collector.tenuring_threshold) == ("from", 1)
    world.collector.collect_young("Test")
    assert (world.space_of(crowd), world.collector.tenuring_threshold) == ("old", 15)


def test_large_objects_are_born_old(make_world):
    world = make_world(pretenure=1024)
    assert [world.space_of(world.new(world.bytes, length)) for length in (1000, 1008)] == ["eden", "old"]
    assert not world.collections


def test_an_array_of_over_half_the_heap_can_be_made_again_and_again(make_world):
    world = make_world(20 * MIB)
    assert all(world.new(world.bytes, 11 * MIB) is not None for _ in range(5))
    assert world.new(world.bytes, 14 * MIB) is None


def test_a_failed_promotion_loses_nothing(world):
    ballast = world.new(world.bytes, world.heap.old.capacity - 100 * KIB)
    head, length = grow_list(world, None)
    assert [(c.kind, c.outcome) for c in world.collections[:2]] == [
        (Kind.YOUNG, Outcome.PROMOTION_FAILED),
        (Kind.FULL, Outcome.DONE),
    ]
    assert (length_of(head), world.space_of(ballast)) == (length, "old")


def test_the_whole_heap_fills_and_is_usable_afterwards(make_world):
    world = make_world(12 * MIB, initial=2 * MIB)
    head, length = grow_list(world, None)
    assert length_of(head) == length
    assert world.heap.used > 0.999 * world.heap.max_capacity
    del head
    assert world.new(world.bytes, MIB)
    assert world.heap.used < 2 * MIB


def test_a_slow_leak_fails_promptly(world):
    _, length = grow_list(world, None, garbage=10 * KIB)
    assert 1024 * length > 0.97 * world.heap.max_capacity
    assert world.collector.totals.counts[Kind.FULL] < 50  # Carrying on to the last byte takes over 60.


def test_a_steady_program_may_fill_the_heap_to_the_brim(world):
    heap = world.heap
    held = [world.new(world.bytes, 4 * KIB - 16) for _ in range(int(0.99 * heap.max_capacity) // (4 * KIB))]
    assert all(held) and all(world.new(world.bytes, 1000) for _ in range(2000))


def test_the_heap_grows_and_shrinks_by_the_free_ratios(make_world):
    world = make_world(64 * MIB, initial=6 * MIB)
    heap, initial = world.heap, world.heap.capacity
    big = world.new(world.bytes, 12 * MIB)
    last_page = big.address + 12 * MIB - PAGE
    u8[last_page] = 1
    world.collector.collect("Test")
    assert 0.39 < heap.old.free / heap.old.capacity < 0.41
    assert abs(heap.young_size - heap.old.capacity / 2) <= 64 * KIB
    del big
    capacities = [heap.capacity]
    for _ in range(4):
        world.collector.collect("Test")
        capacities.append(heap.capacity)
    assert capacities[0] == capacities[1] > capacities[2] > capacities[3] > capacities[4] == initial
    assert u8[last_page] == 0


def test_only_a_full_collection_clears_the_permanent_generation(make_world):
    world = make_world(permanent=64 * KIB)
    kept = world.new(world.node, permanent=True)
    put(kept, 12, world.new(world.bytes, 5))
    world.new(world.bytes, 40 * KIB, permanent=True)
    world.collector.collect_young("Test")
    assert world.heap.permanent.used > 40 * KIB and get(kept, 12).length == 5
    second = world.new(world.bytes, 40 * KIB, permanent=True)
    assert (world.space_of(second), world.collections[-1].cause) == ("permanent", "Permanent Generation Full")
    assert world.new(world.bytes, 40 * KIB, permanent=True) is None


def test_a_move_rewrites_every_reference_or_only_the_handle(world):
    array = world.new(world.objects, 100)
    shared = world.new(world.node)
    for index in range(100):
        put(array, 16 + 4 * index, shared)
    world.collector.collect_young("Test")
    world.collector.collect("Test")
    expected = 2 if world.heap.handle_pool.capacity else 102
    assert [collection.references_rewritten for collection in world.collections] == [expected, expected]


def test_dead_handles_are_used_again(world):
    for _ in range(3):
        for _ in range(5000):
            world.new(world.node)
        world.collector.collect_young("Test")
    assert world.heap.handle_pool.used <= 8 * 8192
    assert world.collector.bytes_allocated == 15000 * 24


def test_stress_collects_at_every_nth_allocation(make_world):
    world = make_world(gc_every=3)
    for _ in range(96):
        world.new(world.node)
    assert (state.eden_limit, world.collector.totals.counts) == (0, {Kind.YOUNG: 30, Kind.FULL: 2})


def test_nothing_is_collected_until_it_is_enabled(world):
    world.collector.enabled = False
    assert all(world.new(world.bytes, MIB) for _ in range(4))
    assert not world.collections


def test_the_largest_heap(make_world):
    world = make_world(20 * GIB if make_world.handles else 31 * GIB, initial=8 * MIB)
    node = world.new(world.node)
    put(node, 12, world.new(world.bytes, 3))
    world.collector.collect_young("Test")
    world.collector.collect("Test")
    assert (get(node, 12).length, world.heap.used) == (3, 48)
