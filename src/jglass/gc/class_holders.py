"""`-Xlog:class+unload=debug`: after a full collection, says what keeps each loader's classes from being unloaded.

An instance, the loader and the `Class` all reach one another, so what counts is the reference that leads in from
outside. The search runs in Python, and takes some seconds for each million live objects.
"""

from collections import deque
from collections.abc import Iterable, Iterator

from jglass.areas import layout
from jglass.areas.classes import Class, Loader, class_of_mirror, methods_by_address
from jglass.areas.handles import Handle, address_of, class_of
from jglass.areas.state import state
from jglass.areas.walker import Walker
from jglass.codegen.memory import u32

Edge = tuple[int, str]
"""A reference, and the name of the place that holds it."""


def describe_holders(loaders: Iterable[Loader], walker: Walker, top_frames: Iterable[int]) -> Iterator[str]:
    mortal = {owner.reference: each for each in loaders if not each.permanent and (owner := each.object)}
    edges = deque(_roots(walker, top_frames))
    seen, entered, described = {0}, set[Loader](), set[str]()
    while edges:
        ways_in: list[tuple[Loader, Edge]] = []
        while edges:
            reference, place = edge = edges.popleft()
            if reference in seen:
                continue
            klass, what = _part_of(reference, mortal)
            if klass and klass.loader not in entered:
                ways_in.append((klass.loader, edge))
                if (line := f"{klass.java_name} stays loaded: {place} holds {what}") not in described:
                    described.add(line)
                    yield line
            else:
                seen.add(reference)
                edges.extend(_references_in(reference))
        # What these loaders hold may be what keeps further ones.
        entered.update(loader for loader, _ in ways_in)
        edges.extend(edge for _, edge in ways_in)


def _part_of(reference: int, mortal: dict[int, Loader]) -> tuple[Class | None, str]:
    """The class that this object keeps loaded, if it could otherwise go with its loader."""
    klass, what = class_of(reference), "an instance"
    if reference in mortal:
        return next(iter(mortal[reference].defined), None), "its loader"
    if klass.record.shape == layout.SHAPE_MIRROR:
        klass, what = class_of_mirror(Handle(reference)), "its Class object"
    return None if klass.loader.permanent else klass, what


def _roots(walker: Walker, top_frames: Iterable[int]) -> Iterator[Edge]:
    for top in top_frames:
        rows = walker.frames(top)
        for address, frame in zip(rows[::3], rows[2::3], strict=True):
            method = methods_by_address[address]
            place = f"a frame of {method.klass.java_name}.{method.name}"
            for reference in (method.klass.mirror.reference, *walker.references(frame)):
                yield reference, place
    for slot in range(state.roots_start, state.roots_end):
        if u32[slot + layout.ROOT_CAPACITY] == layout.ROOT_STRONG:
            yield u32[slot], "the VM"


def _references_in(reference: int) -> Iterator[Edge]:
    klass, address = class_of(reference), address_of(reference)
    yield klass.mirror.reference, f"an instance of {klass.java_name}"
    if klass.element_kind == "L":
        first, place = (address + layout.ELEMENTS_OFFSET) >> 2, f"an element of {klass.source_name}"
        yield from ((element, place) for element in u32[first : first + u32[first - 1]])
    fields = [field for each in klass.superclasses() for field in each.fields if not field.is_static]
    if klass.record.shape == layout.SHAPE_MIRROR:
        mirrored = class_of_mirror(Handle(reference))
        fields += [field for field in mirrored.fields if field.is_static]
        yield from ((root.reference, f"the constant pool of {mirrored.java_name}") for root in mirrored.roots)
    is_weak = klass.record.shape in (layout.SHAPE_WEAK, layout.SHAPE_PHANTOM)
    for field in fields:
        if field.kind == "L" and not (is_weak and field.offset == state.referent_offset):
            yield u32[(address + field.offset) >> 2], f"{field.klass.java_name}.{field.name}"
