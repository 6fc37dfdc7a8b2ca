"""Where the JDKs, jars and browser that tests and benchmarks need are. `scripts/fetch-test-deps` gets them."""

import functools
import os
import shutil
from pathlib import Path

from jglass.errors import JglassError
from jglass.jdk import find_jdk

_USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
FETCHED = Path(os.environ.get("JGLASS_TEST_DEPS") or _USER_CACHE / "jglass-test-deps")
UNPACKED = FETCHED / "debian"
"""Debian packages that are not installed are unpacked here, as if it were `/`."""
MAVEN = FETCHED / "maven"

_JACKSON = ("core", "databind", "annotations")
LIBRARIES = {
    # name: (Debian packages, jars under /usr/share)
    "rhino": (["librhino-java"], ["java/js.jar"]),
    "h2": (["libh2-java"], ["java/h2.jar"]),
    "junit": (["junit4", "libhamcrest-java"], ["java/junit4.jar", "java/hamcrest.jar"]),
    "guava": (["libguava-java"], ["java/guava.jar"]),
    "jackson": ([f"libjackson2-{part}-java" for part in _JACKSON], [f"java/jackson-{part}.jar" for part in _JACKSON]),
    "cglib": (["libcglib-java", "libasm-java"], ["java/cglib.jar", "java/asm-all.jar"]),
    "asm": (["libasm-java"], ["java/asm-all.jar"]),
    "sqlite-jdbc": (["libxerial-sqlite-jdbc-java"], ["java/sqlite-jdbc.jar"]),
    "jna": (["libjna-java"], ["java/jna.jar"]),
    "lz4": (["liblz4-java"], ["java/lz4-java.jar"]),
    "visualvm-heap": (["visualvm"], ["visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar"]),
}
JNI_LIBRARIES = {
    # name: (Debian package, shared library)
    "sqlite-jdbc": ("libxerial-sqlite-jdbc-jni", "libsqlitejdbc.so"),
    "jna": ("libjna-jni", "libjnidispatch.system.so"),
    "lz4": ("liblz4-jni", "liblz4-java.so"),
}


class Missing(Exception):
    def __init__(self, what):
        super().__init__(f"{what} is missing: run scripts/fetch-test-deps")


@functools.cache
def jdk(version=17):
    """A whole JDK of this feature release, with its `java` and `javac`."""
    named = [Path(os.environ[name]) for name in (f"JAVA{version}_HOME", "JAVA_HOME") if os.environ.get(name)]
    usual = [home for parent in ("/usr/lib/jvm", "/opt", "~/.sdkman/candidates/java") for home in _children(parent)]
    for home in [*named, *usual, FETCHED / f"jdk{version}/lib/jvm"]:
        try:
            found = find_jdk(home)
        except JglassError:
            continue
        if found.version == version and found.javac.exists():
            return found
    raise Missing(f"JDK {version}")


def jars(*libraries):
    """The jars of these `LIBRARIES`."""
    return [_debian_file(f"usr/share/{jar}") for library in libraries for jar in LIBRARIES[library][1]]


def class_path(*libraries):
    return os.pathsep.join(map(str, jars(*libraries)))


def jni_folder(library):
    """Where the C half of one of the `JNI_LIBRARIES` lies."""
    return _debian_file(f"usr/lib/*/jni/{JNI_LIBRARIES[library][1]}").parent


def maven():
    """The arguments with which `java` runs Debian's Maven, offline on Debian's repository."""
    if not MAVEN.exists():
        raise Missing("Maven")
    share = MAVEN / "usr/share"
    return [
        *("-cp", f"{share}/maven/boot/*:{share}/maven/lib/*:{MAVEN}/etc/maven/logging"),
        f"-Dmaven.home={share}/maven",
        "-Dmaven.multiModuleProjectDirectory=.",
        f"-Dmaven.repo.local={share}/maven-repo",
        *("org.apache.maven.cli.MavenCli", "--offline", "--batch-mode"),
    ]


def chromium():
    if found := shutil.which("chromium") or shutil.which("chromium", path=FETCHED):
        return Path(found)
    raise Missing("Chromium")


def _children(folder):
    return sorted(Path(folder).expanduser().glob("*"))


def _debian_file(pattern):
    for root in (Path("/"), UNPACKED):
        for path in root.glob(pattern):
            if path.exists():
                return path
    raise Missing(f"/{pattern}")
