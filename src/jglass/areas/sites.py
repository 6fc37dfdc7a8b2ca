"""Allocation sites: the application's lines, numbered for the object header. They outlive their classes."""

from typing import NamedTuple

from jglass.areas.classes import Method
from jglass.areas.layout import MAX_SITE

UNKNOWN_SITE = 0


class Site(NamedTuple):
    class_name: str
    method_name: str
    descriptor: str
    file: str | None
    line: int

    def __str__(self) -> str:
        return f"{self.class_name}.{self.method_name}({self.file or 'Unknown Source'}:{self.line})"


class Sites:
    def __init__(self) -> None:
        self.by_number: dict[int, Site] = {}
        self._numbers: dict[Site, int] = {}

    def number_at(self, method: Method, bci: int) -> int:
        """Library code has no sites: it allocates on behalf of the application's line that called it."""
        klass = method.klass
        if not klass.is_application:
            return UNKNOWN_SITE
        site = Site(klass.java_name, method.name, method.descriptor, klass.file.source_file, method.line_of(bci))
        if site not in self._numbers and len(self._numbers) < MAX_SITE:
            self._numbers[site] = number = len(self._numbers) + 1
            self.by_number[number] = site
        return self._numbers.get(site, UNKNOWN_SITE)
