"""The pool of interned strings. It is weak: a string that nothing else holds is collected."""

from jglass.areas.handles import Handle, hold
from jglass.areas.layout import ROOT_WEAK
from jglass.areas.objects import Objects, text_of
from jglass.areas.roots import add_root, remove_root
from jglass.codegen.memory import u32


class StringPool:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._slots: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._slots)

    def intern(self, string: Handle) -> Handle:
        text = text_of(string)
        return self._find(text) or self._add(text, string)

    def literal(self, text: str) -> Handle:
        return self._find(text) or self._add(text, self._objects.string(text))

    def _find(self, text: str) -> Handle | None:
        slot = self._slots.get(text)
        return None if slot is None else hold(u32[slot])

    def _add(self, text: str, string: Handle) -> Handle:
        if text in self._slots:
            remove_root(self._slots[text])
        self._slots[text] = add_root(string.reference, ROOT_WEAK)
        return string

    def sweep(self) -> None:
        """Forgets the strings that have been collected."""
        for text in [text for text, slot in self._slots.items() if not u32[slot]]:
            remove_root(self._slots.pop(text))
