"""Experiments on the method area and the runtime constant pool."""

from jglass.lab.checks import doubles, exits, prints
from jglass.lab.experiment import Claim, Experiment, Run
from jglass.language import N_

_PERMANENT_FULL = "OutOfMemoryError: PermGen space"
_METASPACE_FULL = "OutOfMemoryError: Metaspace"

EXPERIMENTS = [
    Experiment(
        name="intern",
        title=N_("String.intern returns the pool's one copy"),
        program="Intern",
        runs=[Run(), Run("--era=jdk6")],
        claims=[
            Claim(
                N_("Two equal new strings are different objects, and the same once interned."),
                prints("^a == b: false"),
                prints("^both interned: true"),
            ),
            Claim(N_("Today the pool keeps the first string itself."), prints(r"^a.intern\(\) == a: true")),
            Claim(N_("In JDK 6 it keeps a copy."), prints(r"^a.intern\(\) == a: false", run=2)),
        ],
        meaning=N_(
            "The pool takes strings at run time as well as the literals of class files. In JDK 6 it lay in the "
            "permanent generation, so intern copied the string there. From JDK 7 on it refers to strings in the heap."
        ),
        to_try=N_("Add --era=jdk7: it behaves as today."),
    ),
    Experiment(
        name="constant-pool",
        title=N_("Interned strings fill the permanent generation"),
        program="ConstantPoolOom",
        runs=[
            Run("-XX:PermSize=10M -XX:MaxPermSize=10M"),
            Run("--era=jdk7 -XX:PermSize=10M -XX:MaxPermSize=10M -Xmx8m"),
            Run("-Xmx8m"),
        ],
        claims=[
            Claim(N_("In JDK 6 the error is PermGen space."), prints(_PERMANENT_FULL)),
            Claim(
                N_("In JDK 7 and today it is Java heap space."),
                *(prints("OutOfMemoryError: Java heap space", run) for run in (2, 3)),
            ),
        ],
        meaning=N_(
            "The runtime constant pool is part of the method area, which HotSpot kept in the permanent generation "
            "until JDK 8. That had a limit of its own, however large the heap."
        ),
        myth=N_(
            "JDK 7 is often said to intern into the permanent generation. It still had one, but only for classes: "
            "its strings had moved to the heap."
        ),
        to_try=N_("Add -XX:MaxPermSize=20M, and twice as many strings fit in the first run."),
    ),
    Experiment(
        name="cglib",
        title=N_("Generated classes fill the method area"),
        program="CglibOom",
        runs=[
            Run("-XX:PermSize=4M -XX:MaxPermSize=4M"),
            Run("-XX:MaxMetaspaceSize=4M"),
            Run("-XX:MaxMetaspaceSize=4M -Dcache=true"),
        ],
        claims=[
            Claim(
                N_("Without cglib's cache the error is PermGen space, or Metaspace today."),
                prints(_PERMANENT_FULL),
                prints(_METASPACE_FULL, run=2),
            ),
            Claim(N_("With the cache there is no error."), prints("^proxies 10000", run=3), exits(0, run=3)),
        ],
        meaning=N_(
            "Each call of create defines a new subclass, as Spring and Hibernate do for their proxies. The classes "
            "belong to the application's loader, which never dies, so none can be unloaded. cglib wraps the error, "
            "so look for it after `Caused by`."
        ),
        to_try=N_("Add -verbose:class to see the classes being defined, or -XX:MaxMetaspaceSize=10M for more of them."),
        needs_cglib=True,
    ),
    Experiment(
        name="jdk-proxy",
        title=N_("The JDK's proxies share one class"),
        program="JdkProxy",
        runs=[Run("-XX:MaxMetaspaceSize=4M")],
        claims=[
            Claim(
                N_("100,000 proxies need one class, and cause no error."),
                prints("^proxies 100000, classes 1$"),
                exits(0),
            )
        ],
        meaning=N_(
            "Proxy keeps one class for each loader and list of interfaces. So making proxies for ever does not fill "
            "the method area, unless each has a new loader."
        ),
        to_try=N_("Save it with --source, and pass `new ClassLoader() {}` as the loader."),
    ),
    Experiment(
        name="class-loaders",
        title=N_("One class file under many loaders is many classes"),
        program="ManyLoaders",
        runs=[Run("-XX:MaxMetaspaceSize=8M"), Run("-XX:MaxMetaspaceSize=16M")],
        claims=[
            Claim(
                N_("Two loaders make two classes of the same name."),
                prints("^same name: true"),
                prints("^same class: false"),
            ),
            Claim(
                N_("Keeping them fills Metaspace, and twice the limit holds twice as many."),
                prints(_METASPACE_FULL),
                doubles(r"^classes (\d+)"),
            ),
        ],
        meaning=N_(
            "A class is known by its name and its defining loader. JSP containers and OSGi make a loader for each "
            "page or bundle, and again at each reload. Each loader also takes its own chunks of Metaspace, 6K at least."
        ),
        to_try=N_("Add --era=jdk7: the permanent generation has no chunks, so many more of these small classes fit."),
    ),
    Experiment(
        name="class-unloading",
        title=N_("A class is unloaded only under three conditions"),
        program="Unloading",
        runs=[Run("-Xmx20m -Xlog:class+unload=debug:stdout:none")],
        claims=[
            Claim(
                N_("An instance, the loader or the Class object each keeps the class loaded."),
                *(
                    prints(rf"Unloading.held holds {what}")
                    for what in ("an instance", "its loader", "its Class object")
                ),
            ),
            Claim(N_("Young collections unload nothing."), prints("^young collections, loaded: true")),
            Claim(
                N_("With none of the three reachable, a full collection unloads it."),
                prints(r"unloading class Unloading\$Plugin"),
                prints("^nothing held, loaded: false"),
            ),
        ],
        meaning=N_(
            "An instance refers to its class, a class to its loader, and a loader to all its classes. So one stray "
            "reference, in a cache or a ThreadLocal, keeps a whole redeployed application. "
            "-Xlog:class+unload=debug names that reference in any program."
        ),
        to_try=N_("Add -Xnoclassgc, and the class stays for good."),
    ),
]
