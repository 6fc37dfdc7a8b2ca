"""Real class files, and HotSpot's opinion of any class file."""

import struct
import subprocess
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from jglass.classfile.errors import ClassFileError
from jglass.classfile.flags import ACC_INTERFACE, ACC_PROTECTED
from jglass.classfile.format_check import check_format
from jglass.classfile.jimage import JImage
from jglass.classfile.parser import parse
from jglass.loading.verifier import verify
from tests import dependencies

HOME = dependencies.jdk().javac.parents[1]
IMAGE = JImage(HOME / "lib/modules")
MAX_MAJOR = parse(IMAGE.find("java.base", "java/lang/Object.class")).major
JARS = [str(jar) for jar in dependencies.jars("guava", "jackson", "junit")]


def tool(name, *arguments):
    command = [HOME / "bin" / name, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=True, timeout=240).stdout


@cache
def jar_classes(path):
    with zipfile.ZipFile(path) as jar:
        names = [name for name in jar.namelist() if name.endswith(".class") and "module-info" not in name]
        return {name.removesuffix(".class"): jar.read(name) for name in names}


def module_classes(module):
    listing = tool("jimage", "list", "--include", f"regex:/{module}/.*[.]class", HOME / "lib/modules")
    names = [word for word in listing.split() if word.endswith(".class") and word != "module-info.class"]
    return [IMAGE.find(module, name) for name in names]


@cache
def compiled(name, *options):
    """The classes of a source file in this folder, by name."""
    with tempfile.TemporaryDirectory() as folder:
        tool("javac", "-encoding", "UTF-8", *options, "-d", folder, Path(__file__).with_name(f"{name}.java"))
        return {path.stem: path.read_bytes() for path in sorted(Path(folder).iterdir())}


def with_major(data, major):
    return data[:4] + struct.pack(">HH", 0, major) + data[8:]


class MissingClass(Exception):
    pass


@cache
def library_class(name):
    module = IMAGE.module_of(name.rpartition("/")[0])
    found = [IMAGE.find(module, f"{name}.class")] if module else (jar_classes(jar).get(name) for jar in JARS)
    for data in filter(None, found):
        return parse(data)
    raise MissingClass(name)


class LibraryHierarchy:
    """The JDK and `JARS`, as seen by `classfile` in a loader of its own."""

    def __init__(self, classfile, shares_packages=False):
        self.classfile = classfile
        self.package = classfile.name.rpartition("/")[0] if shares_packages else None
        self.loaded = set()

    def lineage(self, name):
        self.loaded.add(name)
        while name:
            yield (classfile := library_class(name))
            name = classfile.super_name

    def superclass_names(self, name):
        return [classfile.name for classfile in self.lineage(name)][1:]

    def is_interface(self, name):
        return bool(next(self.lineage(name)).access & ACC_INTERFACE)

    def is_subclass(self, name, ancestor):
        names = [name, *self.superclass_names(name)]
        return ancestor in names and (self.package is not None or ancestor != self.classfile.name)

    def is_protected_elsewhere(self, class_name, name, descriptor):
        for classfile in self.lineage(class_name):
            for member in classfile.fields + classfile.methods:
                if (member.name, member.descriptor) == (name, descriptor):
                    return bool(member.access & ACC_PROTECTED) and classfile.name.rpartition("/")[0] != self.package
        return False


def judge(data, shares_packages=False):
    """The error that jglass finds in a class file, or None."""
    try:
        classfile = parse(data)
        check_format(classfile, MAX_MAJOR)
        verify(classfile, LibraryHierarchy(classfile, shares_packages))
    except ClassFileError as error:
        return error
    return None


def hotspot_verdicts(classes, with_loaded=False):
    """For each class file, "ok" or the first line of what HotSpot throws when it defines and links it.

    `with_loaded` puts after each "ok" the classes that HotSpot asked the loader for.
    """
    with tempfile.NamedTemporaryFile() as batch:
        batch.write(b"".join(struct.pack(">I", len(data)) + data for data in classes))
        batch.flush()
        arguments = [batch.name] + ["loaded"] * with_loaded
        options = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", ":".join(JARS))
        verdicts = tool("java", *options, Path(__file__).with_name("Judge.java"), *arguments).splitlines()
    assert len(verdicts) == len(classes)
    return verdicts
