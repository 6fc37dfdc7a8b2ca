"""Compiles a `.java` file with the JDK's javac, and keeps the classes until something that javac read changes."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from jglass.cachedir import cache_folder
from jglass.cli.refusals import Refusal
from jglass.errors import JglassError
from jglass.jdk import Jdk

# They are meant for the program, and could stop javac's own JVM from starting.
_OPTION_VARIABLES = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS")
_NOT_CODE = r'''//[^\r\n]*|/\*.*?\*/|"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\''''
_PROGRESS = r"(?m)^\[(?:parsing|search path|loading|checking|wrote|total) .*\n"


class Compiled(NamedTuple):
    classes: Path
    main_class: str


class Outline(NamedTuple):
    package: str
    types: list[str]  # the top-level ones, in order
    public_type: str | None


def outline(source: str) -> Outline:
    top_level, depth = [], 0
    for piece in re.split(r"([{}()])", re.sub(_NOT_CODE, " ", source, flags=re.DOTALL)):
        depth += (piece in ("{", "(")) - (piece in ("}", ")"))
        if depth == 0:
            top_level.append(piece)
    code = " ".join(top_level)
    declaration = r"\b(?:class|interface|enum|record)\s+([\w$]+)"
    package = re.search(r"\bpackage\s+([^;]+);", code)
    public = re.search(rf"\bpublic\b[^;}}]*?{declaration}", code)
    return Outline(
        "".join(package[1].split()) if package else "", re.findall(declaration, code), public[1] if public else None
    )


def compile_source(path: str, jdk: Jdk, javac_options: Sequence[str]) -> Compiled:
    try:
        source = Path(path).read_bytes()
    except OSError as error:
        raise Refusal(f"error: cannot read {path}: {error.strerror}") from error
    cache = cache_folder("classes")
    key = _digest([source.hex(), os.path.abspath(path), os.getcwd(), javac_options, _stamps([str(jdk.modules)])])
    record = cache / f"{key}.json"
    try:
        main_class, inputs = json.loads(record.read_bytes())
        compiled = Compiled(cache / _digest([key, _stamps(inputs)]), main_class)
        if _class_file(compiled.classes, main_class).is_file():
            return compiled
    except (OSError, ValueError, TypeError):
        pass  # not compiled yet, or the record is damaged

    import shutil
    import tempfile

    try:
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            classes, new_record = Path(scratch, "classes"), Path(scratch, "record")
            main_class, inputs = _compile(path, source, classes, jdk, javac_options)
            compiled = Compiled(cache / _digest([key, _stamps(inputs)]), main_class)
            if compiled.classes.exists() and not _class_file(compiled.classes, main_class).is_file():
                shutil.rmtree(compiled.classes)
            try:
                classes.rename(compiled.classes)
            except OSError:
                if not compiled.classes.exists():  # else another run has just compiled the same
                    raise
            new_record.write_text(json.dumps([main_class, inputs]))
            new_record.replace(record)
    except OSError as error:
        raise JglassError(f"cannot compile {path} into {cache}: {error.strerror}") from error
    return compiled


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def _stamps(files: Iterable[str]) -> list[tuple[str, int, int]]:
    return [(file, (status := os.stat(file)).st_mtime_ns, status.st_size) for file in files]


def _class_file(classes: Path, name: str) -> Path:
    return classes / f"{name.replace('.', '/')}.class"


def _utf8_constant(text: str) -> bytes:
    data = os.fsencode(text)
    return b"\x01" + len(data).to_bytes(2) + data


def _compile(path: str, source: bytes, classes: Path, jdk: Jdk, options: Sequence[str]) -> tuple[str, list[str]]:
    """Gives the main class, and the other files that javac read."""
    if not jdk.javac.is_file():
        raise JglassError(f"{path} needs javac, which {jdk.home} lacks: name a whole JDK, or run compiled classes")
    file = Path(path)
    # Like java's source launcher, and unlike javac, this lets a comment in another encoding pass.
    text = source.decode("utf-8-sig", errors="replace")
    if file.suffix != ".java" and text.startswith("#!"):
        text = "//" + text[2:]
    declared = outline(text)
    classes.mkdir()

    # javac wants a public class in a file of its name, and java's source launcher does not.
    wanted_name = f"{declared.public_type or file.stem}.java"
    if wanted_name != file.name or text.encode() != source:
        file = classes.with_name(wanted_name)
        file.write_bytes(text.encode())
    # From JDK 22 on, a program may go on in the files around it.
    source_root = Path(path).absolute().joinpath(*[".."] * (1 + len(re.findall(r"[^.]+", declared.package))))
    source_path = os.path.normpath(source_root) if jdk.version >= 22 else str(classes)

    status, output = _javac(jdk, [*options, "-sourcepath", source_path, "-d", str(classes), str(file)])
    if status:
        messages = re.sub(_PROGRESS, "", output).replace(str(file), path)
        raise Refusal(f"{messages}error: compilation failed")
    if wanted_name != Path(path).name:
        for class_file in classes.rglob("*.class"):  # stack traces must name the user's file
            data = class_file.read_bytes()
            class_file.write_bytes(data.replace(_utf8_constant(wanted_name), _utf8_constant(Path(path).name)))

    loaded = re.findall(r"(?m)^\[loading (.*?)(?:\(/.*\))?\]$", output)
    return _main_class(classes, declared, file.stem, jdk), sorted(filter(os.path.isfile, set(loaded)))


def _javac(jdk: Jdk, arguments: list[str]) -> tuple[int, str]:
    import subprocess

    quick_start = ["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-Duser.language=en"]
    fixed = ["-g", "-verbose", "-proc:none", "-encoding", "UTF-8", "-Xdiags:verbose", "-Xlint:-options"]
    result = subprocess.run(
        [jdk.javac, *quick_start, *fixed, *arguments],
        env={name: value for name, value in os.environ.items() if name not in _OPTION_VARIABLES},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    return result.returncode, os.fsdecode(result.stdout)


def _main_class(classes: Path, declared: Outline, stem: str, jdk: Jdk) -> str:
    """The first top-level class. Newer launchers fall back on the class named as the file, which may be implicit."""
    names = [f"{declared.package}.{name}".lstrip(".") for name in (*declared.types[:1], stem)]
    names = [name for name in names if _class_file(classes, name).is_file()]
    if not names:
        raise Refusal("error: no class declared in source file")
    if jdk.version >= 22 and _utf8_constant("main") not in _class_file(classes, names[0]).read_bytes():
        return names[-1]
    return names[0]
