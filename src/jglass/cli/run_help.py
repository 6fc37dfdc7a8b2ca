"""What `jglass run --help` and `-version` print."""

from jglass.cli.own_options import OPTIONS
from jglass.jdk import Jdk

_USAGE = """\
Usage: jglass run [options] (Main | Main.java | -jar app.jar | -m module/Main) [args]

Runs a Java program. It takes java's options and its own, in any order.

Examples:
  jglass run Hello.java
  jglass run -Xms20m -Xmx20m -XX:+HeapDumpOnOutOfMemoryError -cp classes Leak
  jglass run -XX:MaxPermSize=10m Intern.java
  jglass run --watch --report run.html -jar app.jar

Memory:
  -Xms SIZE, -Xmx SIZE       the initial and the maximum heap, written as in -Xmx20m
  -Xmn SIZE, -Xss SIZE       the young generation, and each thread's stack
  -XX:MaxMetaspaceSize=SIZE  the method area (-XX:MaxPermSize in the old eras)
  -XX:MaxDirectMemorySize=SIZE
  -Xlog:gc, -Xlog:gc*        log collections

As in java:
  -cp PATH, -p PATH, --add-modules, --add-opens, -Dname=value, -ea, -Xint, -verbose:class,
  -version, @argfile. `-XX:+PrintFlagsFinal -version` lists the -XX flags that have an effect.

jglass's own:"""


def usage() -> str:
    own = (f"  {f'{name} {option.placeholder}':<26} {option.help}" for name, option in OPTIONS.items())
    return "\n".join([_USAGE, *own])


def version(option: str, jdk: Jdk, *, interpreted: bool) -> str:
    """Build tools read the first line, so it is the library's, word for word. The last names this VM."""
    import importlib.metadata

    gnu_style = option.startswith("--")
    if "full" in option:
        return f"openjdk {jdk.runtime_version}" if gnu_style else f'openjdk full version "{jdk.runtime_version}"'
    number = jdk.full_version if gnu_style else f'version "{jdk.full_version}"'
    support = " LTS" if jdk.runtime_version.endswith("-LTS") else ""
    mode = "interpreted" if interpreted else "mixed"
    return (
        f"openjdk {number} {jdk.release_date}{support}\n"
        f"OpenJDK Runtime Environment (build {jdk.runtime_version})\n"
        f"jglass 64-Bit VM (build {importlib.metadata.version('jglass')}, {mode} mode)"
    )
