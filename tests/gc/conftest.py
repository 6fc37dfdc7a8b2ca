import pytest

from jglass.codegen.memory import MIB
from tests.gc.world import World, sizes


@pytest.fixture(params=["direct", "handle"])
def make_world(request):
    worlds = []

    def make(maximum=6 * MIB, initial=None, **settings):
        worlds.append(World(sizes(maximum, initial), handles=make.handles, **settings))
        return worlds[-1]

    make.handles = request.param == "handle"
    yield make
    for world in worlds:
        world.close()


@pytest.fixture
def world(make_world):
    return make_world()
