"""The source lines that a report speaks of, each with a few around it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from jglass.analysis.origins import Application
from jglass.analysis.results import Suspect
from jglass.language import _
from jglass.views.report.page import Excerpt, Section, SourceLine
from jglass.views.sources import find_source, highlighted

_FRAME = re.compile(r"(?P<class>.+)\.[^.(]+\((?P<file>[^:]+):(?P<line>\d+)\)")
_CONTEXT = 2
_SITES_SHOWN = 2


class Excerpts:
    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._notes: defaultdict[Path, dict[int, list[str]]] = defaultdict(dict)

    def mark_frame(self, frame: str | None, note: str) -> bool:
        """Says whether its source was found."""
        parts = _FRAME.fullmatch(frame or "")
        file = parts and self._file(parts["class"], parts["file"])
        return bool(parts and file and self._mark(file, int(parts["line"]), note))

    def mark_suspect(self, suspect: Suspect) -> None:
        if suspect.kind == "local":
            self.mark_frame(suspect.frame, _("a local variable here holds it"))
        else:
            self.mark_field(suspect.holder)
        for frame in suspect.allocated_at[:_SITES_SHOWN]:
            self.mark_frame(frame, _("allocates what is held"))

    def mark_field(self, holder: str) -> None:
        """No class file says where a field is declared, so this looks for it after the start of its class."""
        owner, _dot, name = holder.rpartition(".")
        outer, *inner = owner.rpartition(".")[2].split("$")
        if not (file := self._file(owner, f"{outer}.java")):
            return
        code = ["".join(text for style, text in line if style in ("", "keyword")) for line in highlighted(file)]
        opening = re.compile(rf"\b(class|record|enum|interface)\s+{re.escape([outer, *inner][-1])}\b")
        declaration = re.compile(rf"(?<!return)(?<=[\w>\]])\s+{re.escape(name)}\s*[=;]")
        start = next((at for at, line in enumerate(code) if opening.search(line)), len(code))
        for at in range(start, len(code)):
            if declaration.search(code[at]):
                self._mark(file, at + 1, _("the holder"))
                return

    def _file(self, class_name: str, file_name: str) -> Path | None:
        folder = class_name.split(".")[:-1]
        return find_source("/".join([*folder, file_name]), self._folders) if Application().owns(class_name) else None

    def _mark(self, file: Path, number: int, note: str) -> bool:
        if not 0 < number <= len(highlighted(file)):
            return False
        notes = self._notes[file].setdefault(number, [])
        notes += [note] * (note not in notes)
        return True

    def sections(self) -> list[Section]:
        """None if no source was found."""
        return [Section(_("The source"), [*map(self._excerpt, self._notes)])] if self._notes else []

    def whole(self, file: Path) -> Excerpt:
        notes, lines = self._notes.get(file, {}), enumerate(highlighted(file), 1)
        return Excerpt(file.name, [SourceLine(number, line, notes.get(number, [])) for number, line in lines])

    def _excerpt(self, file: Path) -> Excerpt:
        shown = {number + offset for number in self._notes[file] for offset in range(-_CONTEXT, _CONTEXT + 1)}
        return Excerpt(file.name, [line for line in self.whole(file).lines if line.number in shown])
