"""The pool of interned strings. It is weak: a string that nothing else holds is collected."""

from jglass.areas.handles import Handle, hold
from jglass.areas.layout import INTERN_CACHE_BITS, ROOT_CAPACITY, ROOT_WEAK
from jglass.areas.method_area import MethodArea
from jglass.areas.objects import Objects, text_of
from jglass.areas.protocols import Collector
from jglass.areas.roots import add_root, remove_root
from jglass.areas.state import state
from jglass.areas.throwing import AreaFull
from jglass.codegen.memory import reserve_low, u32, zero

_FIRST_SWEEP = 1 << 16
_MOST_STRINGS = ROOT_CAPACITY // 4
_ENTRY_SIZE = 48
"""What a string's entry in the table is charged: its hash, its key and its weak slot."""


class StringPool:
    """Given a `permanent` generation, it keeps copies there, as JDK 6 did. Otherwise its strings are in the heap."""

    def __init__(self, objects: Objects, collector: Collector, permanent: MethodArea | None) -> None:
        self._objects, self._collector, self._permanent = objects, collector, permanent
        self._slots: dict[str, int] = {}
        self._sweep_at = _FIRST_SWEEP
        state.intern_cache = state.intern_cache_entry = reserve_low(4 << INTERN_CACHE_BITS)
        self._cache_is_used = False

    def __len__(self) -> int:
        return len(self._slots)

    def intern(self, string: Handle) -> Handle:
        """The intrinsic has missed in the cache. It compares contents, so no entry can be a wrong one."""
        interned = self._intern(string)
        u32[state.intern_cache_entry >> 2], self._cache_is_used = interned.reference, True
        return interned

    def objects_moved(self) -> None:
        if self._cache_is_used:
            zero(state.intern_cache, 4 << INTERN_CACHE_BITS)
            self._cache_is_used = False

    def _intern(self, string: Handle) -> Handle:
        text = text_of(string)
        if found := self.find(text):
            return found
        if len(self._slots) >= self._sweep_at:
            self._make_room(text)
        if self._permanent:
            self._permanent.make_room(self._objects.string_size(text) + _ENTRY_SIZE, "an interned string")
            string = self._objects.string(text, permanent=True)
        return self._add(text, string)

    def literal(self, text: str) -> Handle:
        """A full permanent generation leaves it in the heap, or no program could report that error."""
        if found := self.find(text):
            return found
        area = self._permanent
        fits = area is not None and area.has_room(self._objects.string_size(text) + _ENTRY_SIZE, for_library=False)
        return self._add(text, self._objects.string(text, permanent=fits))

    def find(self, text: str) -> Handle | None:
        slot = self._slots.get(text)
        return None if slot is None else hold(u32[slot])

    def _add(self, text: str, string: Handle) -> Handle:
        if text in self._slots:
            remove_root(self._slots[text])
        self._slots[text] = add_root(string.reference, ROOT_WEAK)
        self._charge_entries()
        return string

    def _charge_entries(self) -> None:
        if self._permanent:
            self._permanent.pool_entry_bytes = _ENTRY_SIZE * len(self._slots)

    def _make_room(self, text: str) -> None:
        """A large heap may go without a collection for longer than the pool can grow."""
        self.sweep()
        if len(self._slots) >= _MOST_STRINGS * 3 // 4:
            self._collector.collect("String Table Full")
        if len(self._slots) >= _MOST_STRINGS * 3 // 4:
            message = "Java heap space: the string pool is full"
            raise AreaFull("heap", message, self._objects.string_size(text), "an interned string")

    def sweep(self) -> None:
        """Forgets the strings that have been collected."""
        for text in [text for text, slot in self._slots.items() if not u32[slot]]:
            remove_root(self._slots.pop(text))
        self._charge_entries()
        self._sweep_at = min(max(2 * len(self._slots), _FIRST_SWEEP), _MOST_STRINGS)
