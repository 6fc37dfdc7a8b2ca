"""Experiments on direct memory."""

from jglass.lab.checks import Figure, between, dumps_the_heap, prints
from jglass.lab.experiment import Claim, Experiment, Run
from jglass.language import N_

_TAKEN = r"^MiB (\d+)"

EXPERIMENTS = [
    Experiment(
        name="direct-buffer",
        title=N_("Direct buffers have a limit of their own"),
        program="DirectBuffers",
        runs=[Run("-Xmx20m -XX:MaxDirectMemorySize=10m -XX:+HeapDumpOnOutOfMemoryError"), Run("-Xmx20m")],
        claims=[
            Claim(
                N_("Buffers that are kept stop at MaxDirectMemorySize."),
                prints(r"OutOfMemoryError: (Cannot reserve \d+ bytes|Direct buffer memory)"),
                between(Figure(_TAKEN), 10, 10),
            ),
            Claim(N_("The VM writes a heap dump first."), dumps_the_heap()),
            Claim(N_("By default the limit is the maximum heap."), between(Figure(_TAKEN, 2), 18, 20)),
        ],
        meaning=N_(
            "Direct memory is no run-time data area of the VM: NIO takes it from the system, and a small object in "
            "the heap owns it. It is freed only after that object is collected. A nearly empty heap beside this "
            "error is the usual sign. HotSpot writes no dump for it."
        ),
        to_try=N_("Add --era=jdk7 for the old message, Direct buffer memory."),
    ),
    Experiment(
        name="unsafe",
        title=N_("Unsafe takes native memory until it is refused"),
        program="UnsafeOom",
        runs=[
            Run("-Xmx20m -XX:MaxDirectMemorySize=300m"),
            Run("--era=jdk6 -Xmx512m"),
            Run("-Xmx20m --process-memory=1g"),
        ],
        claims=[
            Claim(
                N_("It fails at MaxDirectMemorySize, where that is given."),
                prints("OutOfMemoryError: Unable to allocate"),
                between(Figure(_TAKEN), 300, 300),
            ),
            Claim(N_("Otherwise the old eras stop at the maximum heap."), between(Figure(_TAKEN, 2), 400, 500)),
            Claim(N_("Today only the process's memory stops it."), between(Figure(_TAKEN, 3), 900, 1000)),
        ],
        meaning=N_(
            "allocateMemory is what a direct buffer calls, after it has checked the limit itself. No object owns "
            "the memory, so no collection frees it: only freeMemory does. HotSpot does not count these calls at all, "
            "and jglass counts them as the textbook describes."
        ),
        to_try=N_("Add -XX:MaxDirectMemorySize=10m, as the textbook does: the first request fails."),
        harm_on_hotspot=N_("HotSpot ignores the limit here, and takes all the memory that the machine will give."),
    ),
]
