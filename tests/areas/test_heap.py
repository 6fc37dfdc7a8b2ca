from contextlib import closing

import pytest

from jglass.areas.heap import Heap
from jglass.areas.state import state
from jglass.codegen.memory import GIB, KIB, MIB
from jglass.errors import JglassError
from jglass.options import HeapSizes


def test_twenty_megabytes_are_divided_as_on_hotspot():
    with closing(Heap(HeapSizes(20 * MIB, 20 * MIB, 20 * MIB, 6784 * KIB, 6784 * KIB))) as heap:
        capacities = {name: space.capacity // KIB for name, space in heap.spaces.items()}
        assert capacities == {"eden": 5504, "from": 640, "to": 640, "old": 13696}
        assert heap.capacity == heap.max_capacity == 20316160
        state.eden_top += 24
        assert heap.used == 24
        assert state.eden_limit == heap.eden.end


def test_a_heap_beyond_the_reach_of_references_is_refused():
    with pytest.raises(JglassError, match="31 GiB"):
        Heap(HeapSizes(8 * MIB, 8 * MIB, 31 * GIB, 2 * MIB, GIB), permanent=64 * MIB)
