"""Making objects and strings from Python."""

from collections.abc import Callable, Iterable

from jglass.areas import layout
from jglass.areas.classes import Class
from jglass.areas.handles import Handle, access, address_of
from jglass.areas.protocols import Collector
from jglass.areas.state import running, state
from jglass.areas.throwing import AreaFull, Throw
from jglass.codegen.memory import align, u8, u32, u64

LATIN1, UTF16 = 0, 1


class Objects:
    """Each takes the site of the running application line, unless it is given another."""

    def __init__(self, collector: Collector) -> None:
        self.allocate: Callable[[int], int] = collector.allocate
        self._allocate_permanent = collector.allocate_permanent
        self.array_classes: dict[str, Class] = {}
        """Of each primitive type, by its letter."""
        self.string_class: Class
        self.on_allocation: list[Callable[[int, int, str], None]] = []
        """Told the site, the size and the type before each allocation that is not inline. They may collect or throw."""

    def instance(self, klass: Class, site: int | None = None, size: int = 0) -> Handle:
        """No constructor runs. Only a mirror needs `size`."""
        return self._new(klass, size or klass.record.instance_size, 0, site)

    def array(self, klass: Class, length: int, site: int | None = None) -> Handle:
        if length < 0:
            raise Throw("NegativeArraySizeException", str(length))
        size = align(layout.ELEMENTS_OFFSET + (length << klass.record.element_shift), layout.OBJECT_ALIGNMENT)
        if length > layout.MAX_ARRAY_LENGTH:
            raise AreaFull("heap", "Requested array size exceeds VM limit", size, _describe(klass, length))
        return self._new(klass, size, length, site)

    def _new(self, klass: Class, size: int, length: int, site: int | None, permanent: bool = False) -> Handle:
        site = running.site if site is None else site
        for observer in self.on_allocation:
            observer(site, size, _describe(klass, length))
        address = self._allocate_permanent(size) if permanent else self.allocate(size)
        if not address:
            raise AreaFull("heap", "Java heap space", size, _describe(klass, length))
        reference, class_word = address >> layout.REFERENCE_SHIFT, klass.address
        if access.through_handles:
            handle = state.free_handle
            state.free_handle = u32[handle << 1]
            u64[handle] = reference | class_word << 32
            reference = class_word = handle
        u32[(address + layout.MARK_OFFSET) >> 2] = site << layout.MARK_SITE_SHIFT
        u64[(address + layout.CLASS_OFFSET) >> 3] = class_word | length << 32
        return Handle(reference)

    def byte_array(self, data: bytes | bytearray | memoryview) -> Handle:
        """`data` must not be a view of the heap, which allocating may move."""
        array = self.array(self.array_classes["B"], len(data))
        array.bytes()[:] = data
        return array

    def array_of(self, klass: Class, elements: Iterable[object]) -> Handle:
        values = list(elements)
        array = self.array(klass, len(values))
        for index, value in enumerate(values):
            array[index] = value
        return array

    def string(self, text: str, permanent: bool = False) -> Handle:
        """A `permanent` one is in the permanent generation, where the caller has made room for it."""
        coder, data = _encode(text)
        value = self._new(self.array_classes["B"], _byte_array_size(data), len(data), None, permanent)
        value.bytes()[:] = data
        string = self._new(self.string_class, self.string_class.record.instance_size, 0, None, permanent)
        string["value"] = value
        string["coder"] = coder
        return string

    def string_size(self, text: str) -> int:
        return self.string_class.record.instance_size + _byte_array_size(_encode(text)[1])


def _encode(text: str) -> tuple[int, bytes]:
    try:
        return LATIN1, text.encode("latin-1")
    except UnicodeEncodeError:
        return UTF16, text.encode("utf-16-le", "surrogatepass")


def _byte_array_size(data: bytes) -> int:
    return align(layout.ELEMENTS_OFFSET + len(data), layout.OBJECT_ALIGNMENT)


def text_of(string: Handle) -> str:
    address = string.address
    start = address_of(u32[(address + state.string_value_offset) >> 2]) + layout.ELEMENTS_OFFSET
    data = u8[start : start + u32[(start >> 2) - 1]]
    return str(data, "utf-16-le", "surrogatepass") if u8[address + state.string_coder_offset] else str(data, "latin-1")


def _describe(klass: Class, length: int) -> str:
    return klass.source_name.replace("[]", f"[{length}]", 1)
