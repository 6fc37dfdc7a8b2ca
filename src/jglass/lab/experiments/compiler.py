"""Experiments on the compiler and its code."""

from jglass.lab.checks import Figure, between, prints, ratio
from jglass.lab.experiment import Claim, Experiment, Run
from jglass.language import N_

_BYTES = r"bytes an operation: (\d+)"
_SHOW = "-Xbatch -XX:+PrintCompilation"
_LOCKS = r"Locks::sum .*locks eliminated (\d+)"

EXPERIMENTS = [
    Experiment(
        name="escape-analysis",
        title=N_("An object that does not escape is never allocated"),
        program="Escape",
        runs=[Run("-Xbatch"), Run("-Xbatch -XX:-DoEscapeAnalysis")],
        claims=[
            Claim(N_("Once the loop is compiled, it allocates nothing."), between(Figure(_BYTES), 0, 0)),
            Claim(N_("Without escape analysis each Point takes 24 bytes."), between(Figure(_BYTES, 2), 24, 24)),
        ],
        meaning=N_(
            "The compiler proves that no other method or thread can see the Point, and keeps its fields in "
            "registers instead. So not quite every object is allocated in the heap."
        ),
        myth=N_(
            "HotSpot is often said to allocate such objects on the stack. It replaces them by scalars, as jglass "
            "does, and no object exists at all."
        ),
        to_try=N_("Add -XX:-EliminateAllocations or -Xint. Or save it with --source, and store the Point in a field."),
    ),
    Experiment(
        name="lock-elision",
        title=N_("A lock that no other thread can see is removed"),
        program="Locks",
        runs=[Run(_SHOW), Run(f"{_SHOW} -XX:-EliminateLocks")],
        claims=[
            Claim(
                N_("The compiler removes the locking of an object that does not escape."), between(Figure(_LOCKS), 1)
            ),
            Claim(N_("With -XX:-EliminateLocks it keeps it."), between(Figure(_LOCKS, 2), 0, 0)),
        ],
        meaning=N_(
            "Only one thread can ever reach the Counter, so its lock can never be contended, and synchronized has "
            "nothing to do. That is why a local StringBuffer costs little more than a StringBuilder."
        ),
        to_try=N_("Add -XX:-DoEscapeAnalysis: the locks come back, and the allocation too."),
    ),
    Experiment(
        name="code-cache",
        title=N_("Compiled code has its own limit, and goes with its class"),
        program="CompiledCode",
        runs=[Run("-Xbatch -XX:ReservedCodeCacheSize=4m")],
        claims=[
            Claim(
                N_("Compiling a hot method takes room in the code cache."),
                ratio(Figure(r"^compiled: (\d+)"), Figure(r"^loaded: (\d+)"), 1.001),
            ),
            Claim(N_("Its limit is ReservedCodeCacheSize."), prints(r"^limit: 4096K")),
            Claim(
                N_("Unloading the class frees its code."),
                ratio(Figure(r"^unloaded: (\d+)"), Figure(r"^compiled: (\d+)"), 0, 0.999),
            ),
        ],
        meaning=N_(
            "The specification counts compiled code as part of the method area, but it is kept in a cache of its "
            "own, and not charged to Metaspace. A full cache throws no error: methods just stay interpreted."
        ),
        to_try=N_("Add -XX:+PrintCompilation to see each method's size, or -Xint to compile nothing."),
    ),
]
