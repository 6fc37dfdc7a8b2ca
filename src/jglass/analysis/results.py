"""What the analyser answers, as plain values. `to_json` gives them the shape that `--json` prints."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Literal

Progress = Callable[[str, float], None]
"""Told the name of the current stage and how much of it is done, from 0 to 1."""
Verdict = Literal["leak", "overflow", "undetermined"]
HolderKind = Literal["static", "field", "thread-local", "local", "thread", "finalizer", "native", "root"]
Grouping = Literal["class", "package", "loader"]
RegionKind = Literal["root", "application", "collection", "data", "library"]
NO_FRAME = "<no frame>"
"""Stands in a stack for what a thread refers to from outside its frames."""


class ObjectId(int):
    """An object's id in the dump, which is usually its address."""

    def __repr__(self) -> str:
        return f"0x{self:x}"


@dataclass(frozen=True)
class Step:
    """An object on the chain from a GC root."""

    id: ObjectId
    class_name: str
    via: str
    """The reference that leads here, or the kind of root."""
    retained_bytes: int
    folded: int = 0
    """How many objects, such as a collection's internals, are left out between `via` and this one."""
    thread: str | None = None
    """The name, if the object is a thread."""


@dataclass(frozen=True)
class Suspect:
    holder: str
    """`Class.field`, `Class.method` or `thread NAME`, as `kind` says."""
    kind: HolderKind
    accumulates: str
    objects: int
    """How many of `accumulates` it holds."""
    retained_bytes: int
    """What would be freed if the holder let go, and the methods now running returned."""
    shared_bytes: int
    """What else it is the nearest holder of. Other holders keep that alive too."""
    share: float
    """Both together, as a part of the strongly reachable bytes."""
    collections: int
    """How many collections or objects the holder stands for, such as one in each thread of a pool."""
    threads: list[str]
    """The threads through which it is reached. Empty if it is reached from a class."""
    frame: str | None
    """The frame whose local variable starts the chain, if one does."""
    allocated_at: list[str]
    """Most bytes first. Empty if the dump has no allocation sites."""
    path: list[Step]
    weight: int = 0
    """What suspects are ranked by: the bytes held, or the sum of the weights given to `Heap.holders_of`."""
    sample: list[str] = field(default_factory=list)
    """The contents of a few elements, only when they were asked for."""


@dataclass(frozen=True)
class Amount:
    objects: int
    bytes: int


@dataclass(frozen=True)
class Summary:
    objects: int
    classes: int
    bytes: int
    reachability: dict[str, Amount]
    """Keyed by `strong`, `soft`, `weak`, `finalizer`, `phantom` and `garbage`."""
    layout: dict[str, int]
    truncated: bool
    warnings: list[str]


@dataclass(frozen=True)
class ObjectSummary:
    id: ObjectId
    class_name: str
    shallow_bytes: int
    retained_bytes: int


@dataclass(frozen=True)
class StackFrame:
    frame: str
    locals: list[ObjectSummary]


@dataclass(frozen=True)
class ThreadInfo:
    id: ObjectId
    name: str
    class_name: str
    retained_bytes: int
    out_of_memory: bool
    frames: list[StackFrame]
    """Innermost first."""
    same_stack: Amount
    """How many threads have this stack, and what they retain."""


@dataclass(frozen=True)
class HistogramRow:
    class_name: str
    """The class, or the package or loader that classes are grouped by."""
    objects: int
    shallow_bytes: int
    retained_bytes: int | None = None


@dataclass(frozen=True)
class Explanation:
    verdict: Verdict
    evidence: list[str]
    suspects: list[Suspect]
    failing_thread: ThreadInfo | None
    largest_classes: list[HistogramRow]
    summary: Summary
    area: str = "heap"
    format: int = 1


@dataclass(frozen=True)
class Site:
    frame: str
    objects: int
    shallow_bytes: int


@dataclass(frozen=True)
class Dominator:
    id: ObjectId
    class_name: str
    via: str | None
    """The reference to it, if its dominator or a root has one."""
    shallow_bytes: int
    retained_bytes: int
    share: float
    children: list["Dominator"]
    other_children: Amount


@dataclass(frozen=True)
class Region:
    """Like objects under one dominator, or one large object, with all that they retain."""

    class_name: str
    kind: RegionKind
    objects: int
    retained_bytes: int
    via: str | None
    """For one object, the reference by which its holder reaches it."""
    children: list["Region"]
    """Largest first. What they leave of `retained_bytes` is the objects' own, or too small to list."""


@dataclass(frozen=True)
class RootPath:
    reachability: str
    holder: str | None
    path: list[Step]
    """Empty for garbage."""


@dataclass(frozen=True)
class Value:
    """A field or an element."""

    name: str
    type: str
    """A primitive type, or the class of the object referred to."""
    value: ObjectId | bool | int | float | None
    retained_bytes: int | None = None
    text: str | None = None


@dataclass(frozen=True)
class Referrer:
    id: ObjectId
    class_name: str
    via: str


@dataclass(frozen=True)
class ObjectDetail:
    id: ObjectId
    class_name: str
    shallow_bytes: int
    retained_bytes: int
    reachability: str
    dominator: ObjectId | None
    allocated_at: str | None
    length: int | None
    text: str | None
    values: list[Value]
    referrer_count: int
    referrers: list[Referrer]


@dataclass(frozen=True)
class Loader:
    id: ObjectId | None
    """None for the bootstrap loader."""
    class_name: str
    classes: int
    objects: int
    """The instances of its classes."""
    retained_bytes: int
    reachability: str
    pinned_by: str | None
    path: list[Step]


@dataclass(frozen=True)
class RepeatedClass:
    class_name: str
    loaders: list[ObjectId | None]


@dataclass(frozen=True)
class Loaders:
    count: int
    loaders: list[Loader]
    repeated_classes: list[RepeatedClass]


@dataclass(frozen=True)
class Waste:
    class_name: str
    copies: int
    wasted_bytes: int
    example: ObjectId
    contents: str | None = None


@dataclass(frozen=True)
class Duplicates:
    strings: list[Waste]
    arrays: list[Waste]
    empty_collections: list[Waste]
    wasted_bytes: dict[str, int]
    """The total of each kind, with what the lists leave out."""


@dataclass(frozen=True)
class HolderChange:
    holder: str
    accumulates: str
    bytes_before: int
    bytes_after: int
    growth_bytes: int
    objects_before: int
    objects_after: int
    path: list[Step]
    """In the later dump. Empty if the holder is gone."""


@dataclass(frozen=True)
class ClassChange:
    class_name: str
    objects_before: int
    objects_after: int
    growth_bytes: int


@dataclass(frozen=True)
class Difference:
    live_bytes_before: int
    live_bytes_after: int
    holders: list[HolderChange]
    classes: list[ClassChange]


@dataclass(frozen=True)
class QueryResult:
    columns: list[str]
    rows: list[tuple[Any, ...]]


def to_json(result: Any) -> Any:
    """Ids become hexadecimal strings, since many JSON readers round large numbers."""
    if isinstance(result, QueryResult):
        return [dict(zip(result.columns, to_json(row), strict=True)) for row in result.rows]
    if is_dataclass(result):
        names = (each.name for each in fields(result))
        return {"class" if name == "class_name" else name: to_json(getattr(result, name)) for name in names}
    if isinstance(result, dict):
        return {str(key): to_json(value) for key, value in result.items()}
    if isinstance(result, list | tuple):
        return [to_json(each) for each in result]
    if result is None or type(result) in (bool, int, str) or (isinstance(result, float) and math.isfinite(result)):
        return result
    return str(result)
