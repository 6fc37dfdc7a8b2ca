"""Which names and descriptors are legal (JVMS 4.2, 4.3)."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from jglass.classfile.descriptors import CACHE_SIZE
from jglass.classfile.errors import ClassFileError, format_error

_TOO_DEEP = "[" * 256


def _matcher(pattern: str) -> Callable[[str], bool]:
    """Remembers its answers: thousands of constants may share one long name."""
    fullmatch = re.compile(pattern).fullmatch
    return lru_cache(CACHE_SIZE)(lambda text: fullmatch(text) is not None)


class _Grammar:
    def __init__(self, field_name: str, method_name: str, class_name: str) -> None:
        field_type = rf"\[{{0,255}}(?:[ZBCSIJFD]|L{class_name};)"
        self.field_name = _matcher(field_name)
        self.method_name = _matcher(f"{method_name}|<init>|<clinit>")
        self.class_name = _matcher(rf"{class_name}|(?=\[){field_type}")
        self.field_type = _matcher(field_type)
        self.method_type = _matcher(rf"\((?:{field_type})*+\)(?:V|{field_type})")


@cache
def _grammar(is_modern: bool) -> _Grammar:
    if is_modern:
        return _Grammar(r"[^.;\[/]+", r"[^.;\[/<>]+", r"[^.;\[/]++(?:/[^.;\[/]++)*+")
    # Before version 49 a name had to be a Java identifier. This takes any character outside ASCII for a letter.
    word = r"[^\x00-#%-/:-@\[-^`{-\x7f]++"
    return _Grammar(rf"(?![0-9]){word}", rf"(?![0-9]){word}", rf"(?![0-9]){word}(?:/{word})*+")


def is_method_descriptor(text: str) -> bool:
    return _grammar(True).method_type(text)


class Names:
    """Each check raises the ClassFormatError that HotSpot does."""

    def __init__(self, class_name: str, major: int) -> None:
        self._class_name = class_name
        self._major = major
        self._grammar = _grammar(major >= 49)

    def check_class(self, name: str) -> None:
        if not self._grammar.class_name(name):
            self._check_dimensions(name)
            raise format_error(f'Illegal class name "{name}"').within(self._class_name)

    def check_field_name(self, name: str) -> None:
        if not self._grammar.field_name(name):
            raise format_error(f'Illegal field name "{name}" in class {self._class_name}')

    def check_field(self, name: str, descriptor: str) -> None:
        self.check_field_name(name)
        if not self._grammar.field_type(descriptor):
            raise self.illegal_descriptor("Field", name, descriptor)

    def check_method(self, name: str, descriptor: str) -> None:
        if not self._grammar.method_name(name):
            raise format_error(f'Illegal method name "{name}" in class {self._class_name}')
        self.check_method_type(name, descriptor)
        if name[0] == "<":
            takes_nothing = name == "<clinit>" and self._major >= 51
            if descriptor != "()V" if takes_nothing else not descriptor.endswith(")V"):
                raise self.illegal_descriptor("Method", name, descriptor)

    def check_method_type(self, name: str, descriptor: str) -> None:
        if not self._grammar.method_type(descriptor):
            raise self.illegal_descriptor("Method", name, descriptor)

    def illegal_descriptor(self, what: str, name: str, descriptor: str) -> ClassFileError:
        self._check_dimensions(descriptor)
        return format_error(f'{what} "{name}" in class {self._class_name} has illegal signature "{descriptor}"')

    def _check_dimensions(self, descriptor: str) -> None:
        if _TOO_DEEP in descriptor:
            raise format_error("Array type descriptor has more than 255 dimensions").within(self._class_name)
