"""Random heap actions, checked after each collection against a graph of Python objects."""

import random
from collections import Counter
from dataclasses import dataclass, field

import pytest

from jglass.areas import layout
from jglass.areas.handles import address_of, hold, reference_of
from jglass.areas.state import state
from jglass.codegen.memory import KIB, MIB, u8, u32
from jglass.gc.events import Kind, Outcome
from tests.gc.world import DISCOVERED, NEXT, REFERENT, STATICS, put

SITES = 7


@dataclass(eq=False)
class Twin:
    """An object's double in the model. Its number is the object's identity hash."""

    number: int
    klass: object
    size: int
    offsets: object
    fields: dict = field(default_factory=dict)
    referent: object = None
    finalized: bool = False


class Mutator:
    def __init__(self, world, seed, large):
        self.world, self.random, self.large = world, random.Random(seed), large
        self.count = 0
        self.roots = [None] * 24  # Pairs of a handle and a twin.
        self.locals = dict.fromkeys(world.locals)
        self.weak_roots = {world.root(0, layout.ROOT_WEAK): None for _ in range(8)}
        self.unloadable = {}  # By a class's address: the class, and the twin in each of its root slots.
        self.seen = Counter()
        world.collector.after.append(self.check)

    def step(self):
        choose = self.random.choice
        action = choose([self.create] * 8 + [self.link] * 8 + [self.follow] * 2 + [self.stash, self.drop])
        if self.random.random() < 0.01:
            action = choose([self.define, self.define, self.collect])
        action()

    def pick(self):
        return self.random.choice(self.roots) or (None, None)

    def keep(self, handle, twin):
        self.roots[self.random.randrange(len(self.roots))] = handle and (handle, twin)

    def make(self, klass, length=0, permanent=False):
        self.count += 1
        handle = self.world.new(klass, length, self.count % SITES, permanent)
        if handle is None:
            self.seen["full heap"] += 1
            self.roots[::2] = [None] * len(self.roots[::2])
            return None, None
        u32[handle.address >> 2] = self.count
        shape, size, offsets = klass.record.shape, klass.record.instance_size, klass.offsets
        if shape == layout.SHAPE_PRIMITIVE_ARRAY:
            size = 16 + length
            u8[handle.address + 16 : handle.address + size] = bytes([self.count & 255]) * length
        elif shape == layout.SHAPE_REFERENCE_ARRAY:
            size, offsets = 16 + 4 * length, range(16, 16 + 4 * length, 4)
        elif shape == layout.SHAPE_MIRROR:
            size, offsets = STATICS + 4 * length, [24, *range(STATICS, STATICS + 4 * length, 4)]
        elif shape >= layout.SHAPE_SOFT:
            offsets = ()
        return handle, Twin(self.count, klass, size, offsets)

    def create(self):
        world, rng = self.world, self.random
        match rng.randrange(10):
            case 0 | 1:
                made = self.make(world.bytes, rng.choice([rng.randrange(80), rng.randrange(self.large)]))
            case 2:
                made = self.make(world.objects, rng.choice([rng.randrange(9), rng.randrange(400)]))
            case 3:
                made = handle, twin = self.make(rng.choice([world.weak, world.final, world.phantom]))
                if handle:
                    referent, twin.referent = self.pick()
                    put(handle, REFERENT, referent)
            case 4 if self.unloadable:
                klass, slots = rng.choice(list(self.unloadable.values()))
                mirror, mirror_twin = next(iter(slots.items()))
                self.keep(hold(u32[mirror]), mirror_twin)
                made = self.make(klass)
            case _:
                is_permanent = world.heap.permanent.capacity and rng.random() < 0.1
                made = self.make(rng.choice([world.node, world.wide]), permanent=is_permanent)
        self.store(self.pick(), made)
        self.store(made, self.pick())
        self.keep(*made)

    def define(self):
        handle, twin = self.make(self.world.mirror, self.random.randrange(5))
        owned, owned_twin = self.pick()
        if handle and owned:
            klass = self.world.define("Generated", layout.SHAPE_INSTANCE, 16, [12])
            slots = self.world.give_mirror(klass, handle, owned)
            self.unloadable[klass.address] = klass, dict(zip(slots, (twin, owned_twin), strict=True))
            twin.mirror_of = klass
            self.keep(handle, twin)

    def store(self, holder, value):
        handle, twin = holder
        if handle and twin.offsets:
            offset = self.random.choice(twin.offsets)
            put(handle, offset, value[0])
            twin.fields[offset] = value[1]

    def link(self):
        self.store(self.pick(), self.pick())

    def follow(self):
        handle, twin = self.pick()
        if handle and twin.fields:
            offset, child = self.random.choice(list(twin.fields.items()))
            self.keep(hold(u32[(handle.address + offset) >> 2]), child)

    def stash(self):
        handle, twin = self.pick()
        local, weak = self.random.choice(list(self.locals)), self.random.choice(list(self.weak_roots))
        u32[local >> 2] = u32[weak] = reference_of(handle)
        self.locals[local] = self.weak_roots[weak] = twin

    def crowd_the_old_generation(self):
        """Leaves it a little more room than promotions have needed, and then makes them need more."""
        world = self.world
        self.roots = [None] * len(self.roots)
        for _ in range(30):
            world.collector.collect_young("Test")
        world.collector.collect("Test")
        self.keep(*self.make(world.bytes, max(world.heap.old.free - 200 * KIB, 0)))
        for _ in range(60):
            self.create()
        self.keep(*self.make(world.bytes, 300 * KIB))
        world.collector.collect_young("Test")

    def drop(self):
        self.keep(None, None)

    def collect(self):
        self.random.choice([self.world.collector.collect, self.world.collector.collect_young])("Test")

    def check(self, collection):
        self.seen[collection.kind, collection.outcome] += 1
        if collection.outcome is not Outcome.DONE:
            return
        found = self.compare_graphs()
        if collection.kind is Kind.FULL:
            self.check_exactness(found)
        self.world.take_pending()

    def compare_graphs(self):
        """Walks the heap and the model side by side from the roots. Returns each twin's reference."""
        held = [(handle.reference, twin) for handle, twin in filter(None, self.roots)]
        work = held + [(u32[local >> 2], twin) for local, twin in self.locals.items()]
        strong = set(self.walk(list(work), through_referents=False))
        for slot, twin in self.weak_roots.items():
            assert u32[slot] or twin not in strong
            self.weak_roots[slot] = twin if u32[slot] else None
        for address, (_, slots) in list(self.unloadable.items()):
            if not u32[next(iter(slots))]:
                assert not any(u32[slot] for slot in slots)
                self.seen["unloaded"] += 1
                del self.unloadable[address]
        self.strong = strong
        return self.walk(work, through_referents=True)

    def walk(self, work, through_referents):
        found = {}
        while work:
            reference, twin = work.pop()
            assert (twin is None) == (reference == 0)
            if twin is None or twin in found:
                assert found.get(twin, 0) == reference
                continue
            found[twin] = reference
            address = address_of(reference)
            assert u32[address >> 2] == twin.number
            assert u32[(address >> 2) + 1] >> layout.MARK_SITE_SHIFT == twin.number % SITES
            if twin.klass is self.world.bytes:
                assert bytes(u8[address + 16 : address + twin.size]) == bytes([twin.number & 255]) * (twin.size - 16)
            work += [(u32[(address + offset) >> 2], child) for offset, child in twin.fields.items()]
            for klass in (twin.klass, getattr(twin, "mirror_of", twin.klass)):
                if klass.record.first_root:
                    work += [(u32[slot], owned) for slot, owned in self.unloadable[klass.address][1].items()]
            if twin.referent and through_referents:
                referent = u32[(address + REFERENT) >> 2]
                if referent:
                    work.append((referent, twin.referent))
                if not referent or u32[(address + NEXT) >> 2]:
                    assert referent == 0 or twin.klass is self.world.final
                    assert twin.finalized or twin.referent not in self.strong
                    self.seen["settled"] += not twin.finalized
                    twin.finalized = True
        return found

    def check_exactness(self, found):
        """Nothing is left but what the model reaches, and what is being handed to the reference handler."""
        link, in_transit = state.pending_references, False
        while link:
            in_transit |= link not in found.values()
            link = u32[(address_of(link) + DISCOVERED) >> 2]
        census = self.world.collector.census
        assert census.latest.sites() == census.by_site()
        if not in_transit:
            expected = Counter()
            for twin in found:
                expected[twin.number % SITES] += (twin.size + 7) & -8
            assert {site: count.bytes for site, count in census.latest.sites().items()} == expected
            self.seen["exact"] += 1


HEAPS = {
    "roomy": ({"maximum": 6 * MIB}, 30 * KIB),
    "tight": ({"maximum": 2 * MIB}, 200 * KIB),
    "crowded": ({"maximum": 4 * MIB, "max_tenuring_threshold": 2}, 120 * KIB),
    "growing": ({"maximum": 8 * MIB, "initial": 2 * MIB, "max_tenuring_threshold": 1}, 400 * KIB),
    "pretenuring": ({"maximum": 2 * MIB, "pretenure": 1000, "permanent": 64 * KIB}, 60 * KIB),
    "stressed": ({"maximum": 2 * MIB, "gc_every": 13}, 40 * KIB),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("heap", HEAPS)
def test_the_heap_agrees_with_the_model(make_world, heap, seed):
    settings, large = HEAPS[heap]
    world = make_world(**settings)
    mutator = Mutator(world, seed, large)
    for step in range(6000):
        mutator.step()
        if heap == "crowded" and step % 500 == 0:
            mutator.crowd_the_old_generation()
    assert heap != "crowded" or mutator.seen[Kind.YOUNG, Outcome.PROMOTION_FAILED]
    assert mutator.seen[Kind.YOUNG, Outcome.DONE] and mutator.seen["exact"] and mutator.seen["settled"]
