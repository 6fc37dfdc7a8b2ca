from jglass.areas.layout import MAX_SITE
from jglass.codegen.memory import KIB, MIB


def test_old_totals_are_carried_until_a_full_collection(make_world):
    world = make_world(max_tenuring_threshold=1)
    census, collect_young = world.collector.census, world.collector.collect_young
    old = [world.new(world.node, site=5) for _ in range(3)]
    collect_young("Test")
    collect_young("Test")
    held = world.new(world.wide, site=MAX_SITE), world.new(world.bytes, 2 * MIB - 16, site=6)
    world.new(world.node, site=7)
    old.pop()
    collect_young("Test")
    assert not census.latest.is_exact
    assert census.latest.sites() == {5: (3, 72), 6: (1, 2 * MIB), MAX_SITE: (1, 56)}
    world.collector.collect("Test")
    assert census.latest.is_exact
    assert census.latest.sites() == census.by_site() == {5: (2, 48), 6: (1, 2 * MIB), MAX_SITE: (1, 56)}
    assert list(census.by_class()) == [held[1].klass.address, world.wide.address, world.node.address]


def test_a_histogram_of_many_sites(world):
    for site in range(10_000):
        world.new(world.node, site=site)
    assert world.collector.census.histogram() == {(world.node.address, site): (1, 24) for site in range(10_000)}


def test_a_long_history_is_thinned_evenly(make_world):
    world = make_world(verify_heap=False)
    world.collector.collect("Test")
    for _ in range(1000):
        world.new(world.bytes, KIB - 16)
        world.collector.collect_young("Test")
    history = world.collector.census.history
    assert [sample.collection.id for sample in history] == [0, *range(1, 1000, 8), 1000]
    assert history[-1].bytes_allocated == 1000 * KIB
