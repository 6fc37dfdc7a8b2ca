"""What differs between the memory models that `--era` chooses from."""

from typing import NamedTuple

from jglass.options import Era


class EraTraits(NamedTuple):
    has_permanent_generation: bool
    interns_permanently: bool
    has_modules: bool
    limits_unsafe_by_heap: bool
    """Whether `Unsafe.allocateMemory` stops at the maximum heap when `MaxDirectMemorySize` is not given."""
    method_area_name: str
    """As the collector's log has it."""
    method_area_full: str
    method_area_cause: str
    method_area_last_cause: str
    """The causes of the collections that make room for a class. The last one clears soft references."""
    no_room_for_thread: str
    no_room_for_buffer: str | None
    """None leaves the library's own message."""


_JDK7 = EraTraits(
    has_permanent_generation=True,
    interns_permanently=False,
    has_modules=False,
    limits_unsafe_by_heap=True,
    method_area_name="Perm",
    method_area_full="PermGen space",
    method_area_cause="Permanent Generation Full",
    method_area_last_cause="Last ditch collection",
    no_room_for_thread="unable to create new native thread",
    no_room_for_buffer="Direct buffer memory",
)

ERAS = {
    Era.JDK6: _JDK7._replace(interns_permanently=True),
    Era.JDK7: _JDK7,
    Era.MODERN: EraTraits(
        has_permanent_generation=False,
        interns_permanently=False,
        has_modules=True,
        limits_unsafe_by_heap=False,
        method_area_name="Metaspace",
        method_area_full="Metaspace",
        method_area_cause="Metadata GC Threshold",
        method_area_last_cause="Metadata GC Clear Soft References",
        no_room_for_thread="unable to create native thread: possibly out of memory or process/resource limits reached",
        no_room_for_buffer=None,
    ),
}
