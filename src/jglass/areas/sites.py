"""Allocation sites: the application's lines, numbered for the object header. They outlive their classes."""

from typing import NamedTuple

from jglass.areas.classes import Method
from jglass.areas.layout import MAX_SITE

UNKNOWN_SITE = 0
_CROWD = 4096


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
        self.last_number = UNKNOWN_SITE
        self._numbers: dict[Site, int] = {}
        self._crowded_at = _CROWD

    @property
    def is_crowded(self) -> bool:
        return len(self._numbers) >= self._crowded_at

    def keep_only(self, numbers: set[int], class_names: set[str]) -> None:
        """Forgets the other sites, or a program that keeps making new classes would leak them. No number is reused."""
        self._numbers = {site: n for site, n in self._numbers.items() if n in numbers or site.class_name in class_names}
        self.by_number = {number: site for site, number in self._numbers.items()}
        self._crowded_at = len(self._numbers) + _CROWD

    def number_at(self, method: Method, bci: int) -> int:
        """Library code has no sites: it allocates on behalf of the application's line that called it."""
        klass = method.klass
        if not klass.is_application:
            return UNKNOWN_SITE
        site = Site(klass.java_name, method.name, method.descriptor, klass.file.source_file, method.line_of(bci))
        if site not in self._numbers and self.last_number < MAX_SITE:
            self._numbers[site] = self.last_number = number = self.last_number + 1
            self.by_number[number] = site
        return self._numbers.get(site, UNKNOWN_SITE)
