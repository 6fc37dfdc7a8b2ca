"""Experiments on the Java heap."""

from jglass.lab.checks import Figure, between, diagnosed, dumps_the_heap, exits, prints, ratio
from jglass.lab.experiment import Claim, Experiment, Run
from jglass.language import N_

_HEAP_FULL = "OutOfMemoryError: Java heap space"
_GENERATIONS = "-Xms20m -Xmx20m -Xmn10m -XX:SurvivorRatio=8 -XX:MaxTenuringThreshold=2"
_ACCESS = "-Xms64m -Xmx64m -Xbatch -Xlog:gc+compaction=debug --object-access="
_REWRITTEN, _HOP = r"References rewritten: (\d+)", r"picoseconds a hop: (\d+)"


def _used(space: str, when: str, run: int = 1) -> Figure:
    return Figure(rf"^{when} .*?{space} (\d+)K", run)


def _size_of(space: str, run: int = 1) -> Figure:
    return Figure(rf"{space} \d+K/(\d+)K", run)


def _after(when: str, what: str, run: int) -> Figure:
    return Figure(rf"^{when}:.* {what} (\d+)M", run)


EXPERIMENTS = [
    Experiment(
        name="heap",
        title=N_("Reachable objects fill the heap"),
        program="HeapOom",
        runs=[Run("-Xms20m -Xmx20m -XX:+HeapDumpOnOutOfMemoryError", diagnosed=True)],
        claims=[
            Claim(N_("The program ends with OutOfMemoryError: Java heap space."), prints(_HEAP_FULL), exits(1)),
            Claim(N_("The VM writes a heap dump first."), dumps_the_heap()),
            Claim(
                N_("jglass says why: main's list holds the objects."),
                diagnosed("suspects.0.holder", r"HeapOom.main \(local list"),
            ),
        ],
        meaning=N_(
            "The collector frees only what no GC root can reach. The list is a local variable of main, which is a "
            "root, so every object in it stays. Equal -Xms and -Xmx stop the heap from growing."
        ),
        to_try=N_(
            "Add -Xlog:gc to see each collection free less. Add -Xmx40m: the error only comes later, which is the "
            "mark of a leak."
        ),
    ),
    Experiment(
        name="leak-or-overflow",
        title=N_("The chain from a GC root tells a leak from a small heap"),
        program="LeakOrOverflow",
        runs=[
            Run("-Xmx20m", "serve", diagnosed=True),
            Run("-Xmx20m", "report", diagnosed=True),
            Run("-Xmx64m", "report"),
        ],
        claims=[
            Claim(N_("Both programs fail with the same error."), prints(_HEAP_FULL), prints(_HEAP_FULL, run=2)),
            Claim(
                N_("The first is a leak: a static field keeps what finished requests left behind."),
                diagnosed("verdict", "^leak$"),
                diagnosed("suspects.0.holder", "^LeakOrOverflow.sessions"),
                diagnosed("suspects.0.allocated_at.0", "^LeakOrOverflow.serve"),
            ),
            Claim(
                N_("The second is an overflow: work in progress holds it all, and a larger heap cures it."),
                diagnosed("verdict", "^overflow$", run=2),
                diagnosed("suspects.0.holder", "^LeakOrOverflow.report", run=2),
                prints(r"^rows \d+", run=3),
            ),
        ],
        meaning=N_(
            "The error does not say whether the objects are still needed. The chain from a GC root does: a static "
            "field outlives every request, but a local variable goes when its method returns. Mend a leak in the "
            "code, at the holder. Cure an overflow with a larger -Xmx, or by doing less at a time."
        ),
        to_try=N_("Add -Xmx64m: the overflow goes away, and the leak only takes longer."),
    ),
    Experiment(
        name="big-array",
        title=N_("One array can be too large for an empty heap"),
        program="BigArray",
        runs=[Run("-Xmx20m", "1073741824", diagnosed=True), Run("-Xmx20m", "2147483647"), Run("-Xmx20m", "12000000")],
        claims=[
            Claim(
                N_("An array of 1 GiB fails at once, and jglass says how much was asked."),
                prints(_HEAP_FULL),
                diagnosed("failure.request_bytes", f"^{(1 << 30) + 16}$"),
            ),
            Claim(
                N_("Near 2^31 elements the length itself is refused, whatever the heap."),
                prints("Requested array size exceeds VM limit", run=2),
            ),
            Claim(N_("An array that fits the old generation is allocated."), prints(r"allocated \d+", run=3)),
        ],
        meaning=N_(
            "An array is one object, and must fit in one space. The largest is the old generation, two thirds of "
            "the heap. The error is the same as a leak's, so look at the size of the request first."
        ),
        to_try=N_("Add -Xmx2g, and the first array fits. Add -Xmn10m, and the third no longer does."),
    ),
    Experiment(
        name="generations",
        title=N_("Objects are born in Eden, age, and are promoted"),
        program="Generations",
        runs=[Run(_GENERATIONS, "256"), Run("-Xms24m -Xmx24m -XX:NewRatio=3 -XX:PretenureSizeThreshold=1m", "2048")],
        claims=[
            Claim(
                N_("SurvivorRatio=8 makes Eden eight times a survivor space."),
                ratio(_size_of("Eden"), _size_of("Survivor"), 7.9, 8.1),
            ),
            Claim(N_("A new array of 256K is born in Eden."), between(_used("Eden", "born"), 256)),
            Claim(
                N_("It stays in a survivor space for two young collections."),
                between(_used("Survivor", "age 1"), 256),
                between(_used("Survivor", "age 2"), 256),
            ),
            Claim(
                N_("At the third it has reached MaxTenuringThreshold, and is promoted."),
                between(_used("Survivor", "age 3"), 0, 128),
                ratio(_used("Tenured", "age 3"), _used("Tenured", "age 2"), 1.15),
            ),
            Claim(
                N_("NewRatio=3 gives the old generation three quarters of the heap."),
                between(_size_of("Tenured", run=2), 18 << 10, 18 << 10),
            ),
            Claim(
                N_("An array above PretenureSizeThreshold is born in the old generation."),
                between(_used("Eden", "born", run=2), 0, 1024),
                between(_used("Tenured", "born", run=2), 2048),
            ),
        ],
        meaning=N_(
            "Most objects die young, so a young collection copies the few survivors from Eden and From into To, and "
            "the two survivor spaces swap. Each copy adds one to an object's age. Old or large objects go to the old "
            "generation, where they are not copied again and again."
        ),
        to_try=N_("Add -XX:MaxTenuringThreshold=0 to promote at once, or -Xlog:gc+age=trace to see the ages."),
    ),
    Experiment(
        name="heap-sizing",
        title=N_("The heap grows and shrinks between -Xms and -Xmx"),
        program="HeapSizing",
        runs=[Run("", "1"), Run("-Xms8m -Xmx512m -XX:MinHeapFreeRatio=40 -XX:MaxHeapFreeRatio=70", "100")],
        claims=[
            Claim(
                N_("By default the heap starts at 1/64 of the memory, and may grow to 1/4."),
                ratio(Figure(r"^RAM (\d+)M"), _after("start", "heap", 1), 48, 72),
                ratio(Figure(r"^RAM (\d+)M"), Figure(r"^max (\d+)M"), 3.9, 4.3),
            ),
            Claim(N_("Holding 100M, it grows until at least 40% is free."), between(_after("filled", "heap", 2), 166)),
            Claim(
                N_("With more than 70% free it shrinks, and the process gives the pages back."),
                ratio(_after("emptied", "heap", 2), _after("filled", "heap", 2), 0, 0.2),
                ratio(_after("emptied", "resident", 2), _after("filled", "resident", 2), 0, 0.7),
            ),
        ],
        meaning=N_(
            "After each full collection the old generation is resized to keep between MinHeapFreeRatio and "
            "MaxHeapFreeRatio of it free, and the young one follows. Servers set -Xms equal to -Xmx to spare the "
            "collections that growing takes. The sizes shown leave out one survivor space, which is always empty."
        ),
        myth=N_(
            "1/64 and 1/4 of the memory are often given as the permanent generation's defaults. They are the "
            "heap's. The permanent generation starts at 16M and may reach 64M."
        ),
        to_try=N_("Add -XX:MaxHeapFreeRatio=100, and the heap never shrinks."),
    ),
    Experiment(
        name="new-object",
        title=N_("Object o = new Object() touches three areas"),
        program="NewObject",
        command="trace",
        runs=[Run()],
        claims=[
            Claim(
                N_("The first use of a symbolic reference turns it into the class's address in the method area."),
                prints(r"class java.lang.Object is at (\w+)\n +constant pool: #\d+ Object → \1$"),
            ),
            Claim(
                N_("The instance lies in the heap, and points at that class."),
                prints(r"class java.lang.Object is at (\w+)\n.*\n +heap: .* of class \1$"),
            ),
            Claim(
                N_("The frame holds only a reference to it."),
                prints(r"heap: (@\d+) (?:.*\n)+? +frame: local 1 o = \1$"),
            ),
            Claim(N_("The second new has nothing left to resolve."), prints(r"^main +8 +new .*\n +heap: .*")),
        ],
        meaning=N_(
            "A class file names other classes by text, since it cannot know their addresses. new resolves the name "
            "once, allocates the instance with its fields zeroed, and pushes a reference on the operand stack. The "
            "constructor uses up a copy of the reference, and astore moves the other into a local variable."
        ),
        to_try=N_(
            "Save it with --source, and run `jglass trace --report trace.html NewObject.java` to step through it in "
            "a browser."
        ),
    ),
    Experiment(
        name="object-access",
        title=N_("A reference is a direct pointer, or a handle"),
        program="ObjectAccess",
        runs=[Run(f"{_ACCESS}direct"), Run(f"{_ACCESS}handle")],
        claims=[
            Claim(
                N_("When objects move, every pointer to them is rewritten, but only one handle each."),
                ratio(Figure(_REWRITTEN, 1), Figure(_REWRITTEN, 2), 2.5),
            ),
            Claim(
                N_("Following a reference through a handle takes longer."), ratio(Figure(_HOP, 2), Figure(_HOP, 1), 1)
            ),
        ],
        meaning=N_(
            "A handle lies in a pool, and holds the addresses of the instance and of its class. References to it "
            "never change, but each access takes one more hop. Accesses far outnumber moves, so HotSpot uses direct "
            "pointers, and keeps the class pointer in the object's header."
        ),
        to_try=N_("Add --object-access handle to any other experiment: it behaves the same."),
    ),
]
