import re
from types import SimpleNamespace

import pytest

from jglass.areas.log import Log
from jglass.codegen.memory import KIB, MIB
from jglass.gc.log import ClassicGcLog, UnifiedGcLog
from jglass.options import LogOutput, LogSelection

METASPACE = SimpleNamespace(
    short_name="Metaspace",
    used=126 * KIB,
    committed=320 * KIB,
    ceiling=MIB,
    record_bytes=3 * KIB,
    arena=SimpleNamespace(start=0, end=MIB),
)


@pytest.fixture
def world(make_world):
    return make_world(20 * MIB)


def churn(world):
    kept = world.new(world.bytes, 3 * MIB - 16)
    for _ in range(3):
        world.new(world.bytes, MIB - 16)
    world.collector.collect("System.gc()")
    assert kept


def timeless(written):
    return re.sub(r"\d+\.\d+", "T", "".join(written)).splitlines()


def unified(world, wildcard):
    written = []
    output = LogOutput("stdout", (LogSelection(frozenset({"gc"}), wildcard),))
    log = UnifiedGcLog(world.collector, Log([output], opener=lambda target: written.append), METASPACE, "17")
    churn(world)
    log.at_exit()
    return timeless(written)


def test_xlog_gc(world):
    assert unified(world, wildcard=False) == [
        "[Ts][info][gc] Using Serial",
        "[Ts][info][gc] GC(0) Pause Young (Allocation Failure) 5M->3M(19M) Tms",
        "[Ts][info][gc] GC(1) Pause Full (System.gc()) 4M->3M(19M) Tms",
    ]


def test_xlog_gc_with_a_wildcard(world):
    lines = unified(world, wildcard=True)
    for expected in (
        "[gc,init] Heap Max Capacity: 20M",
        "[gc,heap     ] GC(0) DefNew: 5120K(6144K)->0K(6144K) Eden: 5120K(5504K)->0K(5504K) From: 0K(640K)->0K(640K)",
        "[gc,heap     ] GC(0) Tenured: 0K(13696K)->3072K(13696K)",
        "[gc,metaspace] GC(0) Metaspace: 126K(320K)->126K(320K) NonClass: 123K(317K)->123K(317K) Class: 3K(3K)->3K(3K)",
        "[gc,phases      ] GC(1) Phase 4: Move objects Tms",
        "[gc,cpu         ] GC(1) User=Ts Sys=Ts Real=Ts",
        "[gc,heap,exit   ]   eden space 5504K,   0% used [0x00000007fec00000, 0x00000007fec00000, 0x00000007ff160000)",
    ):
        assert f"[Ts][info]{expected}" in lines


def test_the_classic_logs(world):
    brief, details = [], []
    ClassicGcLog(world.collector, brief.append, METASPACE, details=False)
    ClassicGcLog(world.collector, details.append, METASPACE, details=True)
    churn(world)
    assert timeless(brief) == [
        "[GC (Allocation Failure)  5120K->3072K(19840K), T secs]",
        "[Full GC (System.gc())  4096K->3072K(19840K), T secs]",
    ]
    end = ", T secs] [Times: user=T sys=T, real=T secs] "
    assert timeless(details) == [
        f"[GC (Allocation Failure) [DefNew: 5120K->0K(6144K), T secs] 5120K->3072K(19840K){end}",
        "[Full GC (System.gc()) [Tenured: 3072K->3072K(13696K), T secs] 4096K->3072K(19840K), "
        f"[Metaspace: 126K->126K(320K)]{end}",
    ]


def test_a_young_collection_that_turns_full_takes_one_classic_line(world):
    written = []
    ClassicGcLog(world.collector, written.append, METASPACE, details=True)
    held = [world.new(world.bytes, size * MIB - 16) for size in (12, 4)]
    world.collector.collect_young("Test")
    assert len(written) == 1 and all(held)
    assert timeless(written)[0].startswith(
        "[GC (Test) [DefNew (promotion failed) : 4096K->4096K(6144K), T secs][Tenured: 12288K->12288K(13696K), T secs]"
    )
