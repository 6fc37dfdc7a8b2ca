"""Experiments on the VM stack, the native method stack and threads."""

from jglass.lab.checks import Figure, between, diagnosed, doubles, exits, prints, ratio
from jglass.lab.experiment import Claim, Experiment, Run
from jglass.language import N_

_NO_THREAD = "OutOfMemoryError: unable to create (new )?native thread"
_THREADS = r"^threads (\d+)"
_SIGTERM_STATUS = 143

EXPERIMENTS = [
    Experiment(
        name="stack",
        title=N_("Endless recursion overflows the VM stack"),
        program="StackDepth",
        runs=[Run("-Xint -Xss128k"), Run("-Xint -Xss256k")],
        claims=[
            Claim(
                N_("catch (Exception) misses the StackOverflowError, and catch (Throwable) sees it."),
                prints(r"catch \(Throwable\) saw java.lang.StackOverflowError"),
            ),
            Claim(N_("Twice the -Xss gives twice the depth."), doubles(r"^depth (\d+)")),
        ],
        meaning=N_(
            "Each call pushes a frame, with the method's local variables and operand stack, on its thread's own "
            "stack. -Xss is the size of that stack. StackOverflowError is an Error, not an Exception. -Xint keeps "
            "the frames alike, since compiled ones are smaller."
        ),
        myth=N_(
            "A thread's stack is said to grow until an OutOfMemoryError. The specification allows that, but in "
            "HotSpot and here its size is fixed when the thread starts, and one thread only ever overflows."
        ),
        to_try=N_("Save the program with --source, and give recurse some local variables: the depth falls."),
    ),
    Experiment(
        name="native-stack",
        title=N_("Recursion through a native method overflows too"),
        program="NativeStack",
        runs=[Run("-Xss256k")],
        claims=[
            Claim(
                N_("It ends in a StackOverflowError, with native frames among the Java ones."),
                prints(r"java.lang.StackOverflowError at depth \d+"),
                between(Figure(r"native frames in its trace: (\d+)"), 10),
            )
        ],
        meaning=N_(
            "The native method stack does for native methods what the VM stack does for Java's. HotSpot keeps both "
            "in one stack, so -Xoss has no effect. Here natives are Python, and each call back into Java also "
            "takes its share of -Xss."
        ),
        to_try=N_("Add -Xss1m, and compare the depth with that of the stack experiment."),
    ),
    Experiment(
        name="threads",
        title=N_("Starting threads for ever exhausts the process's memory"),
        program="SpinningThreads",
        runs=[Run(stop_at=_NO_THREAD, diagnosed=True)],
        claims=[
            Claim(N_("Thread.start fails: unable to create native thread."), prints(_NO_THREAD), prints(_THREADS)),
            Claim(
                N_("They spin on after main has died, as jglass says, until the lab sends SIGTERM."),
                diagnosed("findings.*.rule", "not-daemons"),
                exits(_SIGTERM_STATUS),
            ),
        ],
        meaning=N_(
            "Each thread's stack is taken from the process's memory, outside the heap. The VM ends only when its "
            "last thread that is not a daemon does. jglass runs all its threads on one of the system's, so the "
            "machine stays usable."
        ),
        to_try=N_(
            "Add -Xss2m, as the textbook does, and half as many threads start. In real code, use a bounded pool."
        ),
        harm_on_hotspot=N_("On HotSpot each of these threads is one of the system's, and they freeze the machine."),
    ),
    Experiment(
        name="thread-budget",
        title=N_("A smaller stack or heap leaves room for more threads"),
        program="ThreadBudget",
        runs=[
            Run("--process-memory=512m -Xmx384m -Xss1m"),
            Run("--process-memory=512m -Xmx384m -Xss512k"),
            Run("--process-memory=512m -Xmx128m -Xss1m"),
        ],
        claims=[
            Claim(N_("Half the -Xss gives twice the threads."), prints(_NO_THREAD), doubles(_THREADS)),
            Claim(
                N_("A heap that leaves three times the room gives three times the threads."),
                ratio(Figure(_THREADS, 3), Figure(_THREADS, 1), 2.8, 3.4),
            ),
        ],
        meaning=N_(
            "The stacks share what is left of the process's memory after the maximum heap and the method area. A "
            "32-bit process had about 2 GB in all, and --process-memory sets such a limit. So this is the one "
            "OutOfMemoryError that a smaller heap cures."
        ),
        to_try=N_("Add --process-memory=2g --era=jdk6 for the textbook's 32-bit Windows."),
        harm_on_hotspot=N_("HotSpot has no such budget, and would start threads until the machine had no more."),
    ),
    Experiment(
        name="program-counter",
        title=N_("Each thread has a program counter of its own"),
        program="ProgramCounter",
        command="trace",
        runs=[Run()],
        claims=[
            Claim(
                N_("After a switch, each thread goes on at its own program counter."),
                *(
                    prints(rf"^-- {name} waits at pc (\d+)\n(?:(?!{name} ).*\n)+{name} +\1 +\w+")
                    for name in ("main", "Thread-0")
                ),
            ),
            Claim(N_("In a native method it is undefined."), prints(r"undefined in the native \S+")),
            Claim(
                N_("It is an offset in the current method, so a loop turns it back, and it never overflows."),
                prints(r"^main +\d+ +goto (\d+).*\n(?:(?!main ).*\n)*main +\1 +\w+"),
            ),
        ],
        meaning=N_(
            "Threads take turns on a processor, so each must remember which instruction comes next. That takes one "
            "word, whatever the program does: it is the only area for which the specification names no "
            "OutOfMemoryError. While it traces, jglass switches threads every few instructions."
        ),
        to_try=N_(
            "Save it with --source, and run `jglass trace --report trace.html ProgramCounter.java` to see both "
            "threads side by side in a browser."
        ),
    ),
]
