"""The VM's flags while it runs. A few may be changed, as on HotSpot."""

from dataclasses import dataclass, field

from jglass.areas.layout import OBJECT_ALIGNMENT
from jglass.areas.throwing import Throw
from jglass.options import Options

Value = bool | int | float | str

WRITEABLE = {
    "HeapDumpOnOutOfMemoryError": "heap_dump_on_out_of_memory_error",
    "HeapDumpPath": "heap_dump_path",
    "ShowCodeDetailsInExceptionMessages": "show_code_details_in_exception_messages",
}
"""Each with its field of `Options`, which is read each time that it matters."""
_TEXTS = ("HeapDumpPath", "OnOutOfMemoryError")
_FIXED: dict[str, Value] = {
    # Libraries ask for these to work out the size of an object, or which collector runs.
    "ObjectAlignmentInBytes": OBJECT_ALIGNMENT,
    **dict.fromkeys(("UseCompressedOops", "UseCompressedClassPointers", "CompactStrings", "UseSerialGC"), True),
    **dict.fromkeys(("UseG1GC", "UseParallelGC", "UseZGC", "UseShenandoahGC", "UseCompactObjectHeaders"), False),
}


@dataclass(frozen=True)
class Flags:
    options: Options
    values: dict[str, Value] = field(init=False, default_factory=dict)
    origins: dict[str, str] = field(init=False, default_factory=dict)
    """By the names of `VMOption.Origin`."""

    def __post_init__(self) -> None:
        given = {name: text if name in _TEXTS else _parse(text) for name, text in self.options.flags.items()}
        self.values.update(sorted((given | _FIXED).items()))
        for name in self.values:
            origin = self.options.flag_origins.get(name, "default")
            self.origins[name] = {"default": "DEFAULT", "ergonomic": "ERGONOMIC"}.get(origin, "VM_CREATION")

    def set(self, name: str, value: Value, origin: str) -> None:
        if name not in WRITEABLE:
            raise Throw("IllegalArgumentException", "only 'writeable' flags can be set")
        self.values[name], self.origins[name] = value, origin
        object.__setattr__(self.options, WRITEABLE[name], value if value != "" else None)

    def spelled(self, name: str) -> str:
        """As on a command line."""
        value = self.values[name]
        return f"-XX:{'+' if value else '-'}{name}" if isinstance(value, bool) else f"-XX:{name}={value}"


def _parse(text: str) -> Value:
    return text == "true" if text in ("true", "false") else float(text) if "." in text else int(text)
