"""Declares natives, and binds each to its Java method at the first call.

A family of natives is a dataclass whose fields are the parts of the VM that it needs, by type. It
lies in the folder of its Java package, best in a module named after its class, so that only it is
imported: `java/io/FileInputStream` is looked for in `java_io/file_input_stream.py`, and then in all of `java_io/`.

A parameter is converted as its annotation asks (`str`, `bytes`, `Class` or `Handle`), and null is a
`NullPointerException` unless the annotation allows None. A result is converted by `Java.value`.
"""

import importlib
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, get_args

from jglass.areas.classes import Class, Method, class_of_mirror, methods_by_address
from jglass.areas.handles import Handle
from jglass.areas.layout import SLOT_SIZE
from jglass.areas.objects import text_of
from jglass.areas.state import state
from jglass.areas.throwing import Throw
from jglass.classfile.descriptors import kinds, parse_method
from jglass.classfile.flags import ACC_ABSTRACT
from jglass.engine.words import SLOT_READERS, to_word
from jglass.loading.java import Java
from jglass.loading.names import describe_method
from jglass.natives.unsupported import why_missing

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
Stub = Callable[[int], int]
"""Takes the address of the arguments' slots, and gives the result's word."""

declared: dict[str, Callable[..., Any]] = {}
"""By `class.name(descriptor)`."""

SETUP = frozenset(("registerNatives()V", "initIDs()V", "initNative()V"))
"""With these HotSpot's C code caches method and field ids, for which Python has no need."""
_CONVERTERS: dict[Any, Callable[[Handle], Any]] = {
    str: text_of,
    Class: class_of_mirror,
    bytes: lambda array: array.bytes().tobytes(),
}


def native(owner: str, *signatures: str) -> Callable[[F], F]:
    """Several signatures serve where the JDKs differ in a name or a type, but not in the number of parameters."""

    def declare(function: F) -> F:
        for signature in signatures:
            declared[f"{owner}.{signature}"] = function
        return function

    return declare


def find_native(owner: str, signature: str) -> Callable[..., Any] | None:
    key = f"{owner}.{signature}"
    package, _, name = owner.rpartition("/")
    folder = package.replace("/", "_")
    path = os.path.join(os.path.dirname(__file__), folder)
    if key not in declared and folder and os.path.isdir(path):
        own = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name.partition("$")[0]).lower()
        modules = sorted(file[:-3] for file in os.listdir(path) if file.endswith(".py") and file[0] != "_")
        for module in sorted(modules, key=lambda module: module.rstrip("_") != own):
            importlib.import_module(f"{__package__}.{folder}.{module}")
            if key in declared:
                break
    return declared.get(key)


class Natives:
    def __init__(self, parts: Iterable[object]) -> None:
        self._parts: dict[type, Any] = {type(part): part for part in (*parts, self)}
        self._java = self.part(Java)
        self._stubs: dict[int, Stub] = {}
        self.libraries: list[Callable[[Method], Stub | None]] = []
        """Asked in turn for a native that jglass does not supply."""

    def add(self, part: object) -> None:
        self._parts[type(part)] = part

    def part(self, kind: type[T]) -> T:
        """A part of the VM, or the one instance of a dataclass, made from the parts that its fields name."""
        if kind not in self._parts:
            fields = [field for field in vars(kind)["__dataclass_fields__"].values() if field.init]
            self._parts[kind] = kind(**{field.name: self.part(field.type) for field in fields})
        return self._parts[kind]

    def call(self) -> int:
        """The handler of `Exit.NATIVE`."""
        method, arguments = state.exit_a, state.exit_b
        return (self._stubs.get(method) or self._bind(methods_by_address[method]))(arguments)

    def register(self, method: Method, stub: Stub | None) -> None:
        if stub is None:
            self._stubs.pop(method.address, None)
        else:
            self._stubs[method.address] = stub

    def loaded(self, klass: Class) -> None:
        pass

    def unloaded(self, classes: Sequence[Class]) -> None:
        for klass in classes:
            for method in klass.methods.values():
                self.register(method, None)

    def _bind(self, method: Method) -> Stub:
        if method.access & ACC_ABSTRACT:
            raise Throw("AbstractMethodError", f"Missing implementation of resolved method {describe_method(method)}")
        signature = method.name + method.descriptor
        stub: Stub | None = None
        if method.klass.loader.permanent and (method.klass.source or "").startswith("jrt:"):
            if signature in SETUP and f"{method.klass.name}.{signature}" not in declared:
                stub = _nothing
            elif function := find_native(method.klass.name, signature):
                stub = self._stub(method, function)
        stub = stub or next(filter(None, (find(method) for find in self.libraries)), None)
        if stub is None:
            raise Throw("UnsatisfiedLinkError", describe_method(method) + why_missing(method))
        self.register(method, stub)
        return stub

    def _stub(self, method: Method, function: Callable[..., Any]) -> Stub:
        family = getattr(sys.modules[function.__module__], function.__qualname__.partition(".")[0])
        bound = function.__get__(self.part(family))
        letters, result = kinds(method.descriptor)
        code = function.__code__
        plan, offset = [], 0
        names = code.co_varnames[1 : code.co_argcount]
        # A native need not name the last parameters if it has no use for them.
        for letter, name in zip(letters if method.is_static else "L" + letters, names, strict=False):
            plan.append((_reader(letter, function.__annotations__.get(name)), offset))
            offset += SLOT_SIZE * (2 if letter in "JD" else 1)
        result_type, convert = parse_method(method.descriptor)[1], self._java.value

        def finish(value: Any) -> int:
            return to_word(convert(value, result_type) if result == "L" else value, result)

        return _call_with(plan, bound, _nothing if result == "V" else finish)


def _call_with(plan: list[tuple[Callable[[int], Any], int]], function: Callable[..., Any], finish: Stub) -> Stub:
    """Building a list of the arguments takes longer than most natives do, so the short cases are spelt out."""
    match plan:
        case []:
            return lambda at: finish(function())
        case [(first, _)]:
            return lambda at: finish(function(first(at)))
        case [(first, _), (second, two)]:
            return lambda at: finish(function(first(at), second(at + two)))
        case [(first, _), (second, two), (third, three)]:
            return lambda at: finish(function(first(at), second(at + two), third(at + three)))
    return lambda at: finish(function(*[read(at + offset) for read, offset in plan]))


def _nothing(arguments: int) -> int:
    return 0


def _reader(letter: str, annotation: Any) -> Callable[[int], Any]:
    read = SLOT_READERS[letter]
    options = get_args(annotation) or (annotation,)
    optional = type(None) in options or annotation is Any
    convert = _CONVERTERS.get(options[0])
    if letter != "L" or (optional and convert is None):
        return read

    def read_object(slot: int) -> Any:
        value = read(slot)
        if value is None:
            if optional:
                return None
            raise Throw("NullPointerException")
        return convert(value) if convert else value

    return read_object
