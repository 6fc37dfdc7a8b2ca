"""The holder that `explain` names in HotSpot's dumps of programs that ran out of memory."""

import json
from pathlib import Path

import pytest

import jglass
from tests import harness

PROGRAMS = Path(__file__).with_name("programs")
FAILURES = Path(__file__).parents[1] / "failures"
SHAPES = Path(__file__).parents[2] / "benchmarks/heaps/shapes"
TRUTH = json.loads((FAILURES / "truth.json").read_text())
HEAP_CASES = ("DashboardServer", "FeedPoller", "LedgerReport", "PriceService", "RequestPipeline")

LEAKS = {
    "linkedList": ("Leaks.LINKED", "Leaks$Item"),
    "linkedHashMap": ("Leaks.ORDERED", "Leaks$Item"),
    "wrappedTreeSet": ("Leaks.SORTED", "Leaks$Item"),
    "skipList": ("Leaks.SKIP", "Leaks$Item"),
    "multimap": ("Leaks.BY_KEY", "Leaks$Item"),
    "twoIndexes": ("Leaks.BY_NUMBER Leaks.BY_NAME", "Leaks$Item"),
    "fewLargeElements": ("Leaks.IMAGES", "Leaks$Image"),
    "elementsWithCollections": ("Leaks.SESSIONS", "Leaks$Session"),
    "fewTenants": ("Leaks$Tenant.history", "Leaks$Item"),
    "beanInContainer": ("Leaks$Auditor.trail", "Leaks$Item"),
    "ownLinkedList": ("Leaks$Editor.undo", "Leaks$Edit"),
    "ownTree": ("Leaks.tree", "Leaks$Branch"),
    "ownArray": ("Leaks$Stack.slots", "Leaks$Item"),
    "growingText": ("Leaks.LOG", "byte[]"),
    "growingStream": ("Leaks$Recorder.copy", "byte[]"),
    "executorBacklog": ("Leaks$Server.workers", "Leaks$Item"),
    "pendingTimeouts": ("Leaks.TIMEOUTS", "Leaks$Item"),
    "timerTasks": ("Leaks.TIMER", "Leaks$Reminder"),
    "valuePinsWeakKey": ("Leaks.WEAK", "Leaks$Wrapper"),
    "deleteOnExit": ("java.io.DeleteOnExitHook.files", "java.lang.String"),
    "logHandler": ("Leaks$Collector.records", "java.util.logging.LogRecord"),
    "spreadOverThreads": ("Leaks$Worker.seen", "Leaks$Item"),
    "threadLocalOfAnObject": ("Leaks$Tracer.open", "Leaks$Item"),
    "threadLocalForEachObject": ("Leaks$Parser.current", "Leaks$Parser"),
    "callbacksOnAFuture": ("Leaks.SHUTDOWN", "Leaks$Item"),
    "innerClassListeners": ("Leaks.LISTENERS", "Leaks$Listener"),
    "classLoaders": ("Leaks.SERVICES", "jdk.proxy*.$Proxy*"),
    "slowFinalizer": ("java.lang.ref.Finalizer.queue", "Leaks$Handle"),
    "chainOfHeavyLinks": ("Leaks.latest", "Leaks$Snapshot"),
    "behindManyWrappers": ("Leaks$Auditor.trail", "Leaks$Item"),
    "subclassOfAMap": ("Leaks.CACHE", "Leaks$Item"),
    "alternatingLinks": ("Leaks.rally", "Leaks$Ping"),
    "enumSingleton": ("Leaks$Registry.byType", "Leaks$Item"),
    "shutdownHooks": ("java.lang.ApplicationShutdownHooks.hooks", "java.lang.Thread"),
    "throughAnAlias": ("Leaks.LINKED", "Leaks$Item"),
    "whileIterating": ("Leaks.LINKED", "Leaks$Item"),
}


def heap_at_failure(folder, *arguments, version=17):
    dump = folder / "failure.hprof"
    flags = ["-XX:+HeapDumpOnOutOfMemoryError", f"-XX:HeapDumpPath={dump}", "-XX:+ExitOnOutOfMemoryError"]
    harness.hotspot(*flags, "-XX:MarkSweepDeadRatio=0", *arguments, version=version, cwd=folder)
    heap = jglass.open_dump(dump, keep_index=False)
    dump.unlink()
    return heap


@pytest.mark.parametrize("version", [17, 25])
@pytest.mark.parametrize("name", HEAP_CASES)
def test_the_true_holder_is_a_suspect(name, version, tmp_path):
    truth = TRUTH[name]
    explanation = heap_at_failure(
        tmp_path, *harness.launch_arguments(FAILURES / f"{name}.java"), version=version
    ).explain()
    found = {suspect.holder: suspect.accumulates for suspect in explanation.suspects}
    assert found.get(truth["holder"].get("field") or truth["holder"]["method"]) == truth["accumulates"], found
    assert explanation.verdict in (truth["kind"], "undetermined")
    assert explanation.failing_thread.out_of_memory


@pytest.mark.parametrize("name", LEAKS)
def test_the_first_suspect(name, tmp_path):
    holders, accumulates = LEAKS[name]
    explanation = heap_at_failure(tmp_path, "-Xmx16m", "-cp", harness.compile_folder(PROGRAMS), "Leaks", name).explain()
    first = explanation.suspects[0]
    assert (first.holder in holders.split(), first.accumulates) == (True, accumulates), first
    assert first.share > 0.5
    if name != "twoIndexes":
        assert first.retained_bytes > 10 * first.shared_bytes
    assert explanation.verdict != "overflow"


def test_statics_in_another_loader_come_before_frames(tmp_path):
    first = heap_at_failure(tmp_path, "-Xmx32m", PROGRAMS / "Leaks.java", "throughAnAlias").explain().suspects[0]
    assert (first.holder, first.accumulates) == ("Leaks.LINKED", "Leaks$Item")


def test_virtual_threads_are_grouped(tmp_path):
    arguments = "-Xmx24m", "-cp", harness.compile_folder(PROGRAMS), "Leaks", "virtualThreads"
    heap = heap_at_failure(tmp_path, *arguments, version=25)
    first = heap.explain().suspects[0]
    assert (first.holder, first.kind) == ("Leaks.waitWithBuffer", "local") and len(first.threads) > 200
    waiting = [thread for thread in heap.threads(limit=3) if thread.same_stack.objects > 200]
    assert [thread.class_name for thread in waiting] == ["java.lang.VirtualThread"] * 3


def test_what_pins_a_loader(tmp_path):
    heap = heap_at_failure(tmp_path, "-Xmx16m", "-cp", harness.compile_folder(PROGRAMS), "Leaks", "classLoaders")
    plugins = [loader for loader in heap.loaders(5).loaders if loader.class_name == "Leaks$Plugin"]
    assert {loader.pinned_by for loader in plugins} == {"Leaks.SERVICES"}
    loaders = heap.instances("java.lang.ClassLoader", subclasses=True)
    first = heap.holders_of(loaders, [1] * len(loaders))[0]
    assert (first.holder, first.accumulates) == ("Leaks.SERVICES", "Leaks$Plugin")
    assert first.objects == first.weight > 100


@pytest.mark.parametrize(
    ("shape", "holders"),
    [
        ("service", ["HeapShapes$SessionStore.BY_ID", "HeapShapes$AuditLog.EVENTS"]),
        ("chain", ["HeapShapes.root"]),
        ("tangle", ["HeapShapes.root"]),
    ],
)
def test_heap_shapes(shape, holders, tmp_path):
    harness.hotspot("-cp", harness.compile_folder(SHAPES), "HeapShapes", shape, 20, tmp_path / "shape.hprof")
    explanation = jglass.open_dump(tmp_path / "shape.hprof", keep_index=False).explain()
    assert [suspect.holder for suspect in explanation.suspects[: len(holders)]] == holders
    assert (explanation.verdict, explanation.failing_thread) == ("undetermined", None)
