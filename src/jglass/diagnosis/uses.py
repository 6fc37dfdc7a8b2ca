"""What the application's code does with a collection: fills it, takes from it, reads it, or only counts it."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto

from jglass.areas.classes import Class, Method
from jglass.classfile.effects import (
    CALLS,
    JSRS,
    LOAD,
    SHUFFLES,
    SLOT_KINDS,
    STORE,
    effect,
    local_access,
    pool_index,
    real_opcode,
    slot_effect,
)
from jglass.classfile.opcodes import Op, branch_target, instructions
from jglass.classfile.pool import CONSTANT_METHOD_HANDLE
from jglass.diagnosis.places import WRITES_FIELD, Member, Place, Variable, all_places


class Use(Enum):
    ADDS = auto()
    REMOVES = auto()
    CLEARS = auto()
    READS = auto()
    PASSES = auto()
    """It is returned, stored or given as an argument."""
    COUNTS = auto()
    """Or does anything else that does not look at what it holds."""


CLOSING = ("close", "shutdown", "shutdownNow", "stop", "dispose", "destroy")
_VERBS = {
    Use.ADDS: ("add", "put", "offer", "push", "append", "write", "register", "execute", "submit", "schedule"),
    Use.REMOVES: ("remove", "poll", "pop", "take", "drain", "retain", "delete", "evict", "invalidate", "unregister"),
    Use.CLEARS: ("clear", "reset", "setLength"),
    Use.COUNTS: ("size", "length", "isEmpty", "count", *CLOSING),
}
"""How the methods of collections begin, in the JDK and by custom. Any other method reads."""
_GLANCES = (Op.ARRAYLENGTH, Op.GETFIELD, Op.IFNULL, Op.IFNONNULL, *SHUFFLES)
_TASKS = ("run", "call")
_MOST_METHODS = 500


def _stack_change(place: Place) -> tuple[int, int]:
    """The slots popped and pushed."""
    code = place.code
    if access := local_access(code.bytecode, place.bci):
        width = len(SLOT_KINDS.get(access[1], "L"))
        return width * (access[0] == STORE), width * (access[0] == LOAD)
    if place.opcode in SHUFFLES:
        return SHUFFLES[place.opcode][0], len(SHUFFLES[place.opcode][1])
    if place.opcode in JSRS:
        return 0, 1
    popped, pushed = slot_effect(effect(code.bytecode, place.bci, code.pool))
    return popped, len(pushed)


def _use_of_value(load: Place) -> Use:
    """Follows the reference that `load` pushes to the instruction that pops it."""
    bytecode, above, resume = load.code.bytecode, 0, load.bci + 1
    for bci, opcode, _ in instructions(bytecode):
        if bci < resume or opcode == Op.CHECKCAST:
            continue
        place = Place(load.method, bci)
        popped, pushed = _stack_change(place)
        if popped > above:
            if opcode in CALLS and opcode != Op.INVOKESTATIC and popped == above + 1:
                return next((use for use, verbs in _VERBS.items() if place.member.name.startswith(verbs)), Use.READS)
            if Op.IASTORE <= opcode <= Op.SASTORE and popped == above + 1:
                return Use.ADDS
            return Use.COUNTS if opcode in _GLANCES else Use.READS if opcode == Op.AALOAD else Use.PASSES
        above += pushed - popped
        if opcode == Op.GOTO:  # past the other arm of a conditional expression
            resume = branch_target(bytecode, bci)
    return Use.READS


def variable_uses(variable: Variable, places: Iterable[Place]) -> set[Use]:
    """`places` are in the order of the bytecode, where a variable ends when its slot is assigned again."""
    uses = set()
    for place in places:
        access = local_access(place.code.bytecode, place.bci)
        if access and access[2] == variable.slot:
            if access[0] != LOAD or place.code.local_name(variable.slot, place.bci) != variable.name:
                break
            uses.add(_use_of_value(place))
    return uses


class Program:
    """The application's loaded classes, with a call graph that goes by declared types."""

    def __init__(self, classes: Iterable[Class]) -> None:
        self._classes = {klass.java_name: klass for klass in classes if klass.is_application and klass.has_file}
        self._subtypes: defaultdict[str, list[Class]] = defaultdict(list)
        for klass in self._classes.values():
            for supertype in klass.supertypes:
                self._subtypes[supertype.java_name].append(klass)

    def _implementations(self, member: Member) -> list[Method]:
        named = self._classes.get(member.owner)
        related = [*(named.supertypes if named else ()), *self._subtypes[member.owner]]
        methods = (klass.declared_method(member.name + member.descriptor) for klass in related if klass.is_application)
        return [method for method in dict.fromkeys(methods) if method]

    def callees(self, place: Place) -> list[Method]:
        """Making a lambda or a task counts as calling it."""
        opcode, pool, file = real_opcode(place.code.bytecode, place.bci), place.code.pool, place.method.klass.file
        if opcode in CALLS:
            return self._implementations(place.member)
        if opcode == Op.NEW and (
            klass := self._classes.get(_java_name(place, pool_index(place.code.bytecode, place.bci)))
        ):
            return [klass.method_at(at) for at, info in enumerate(klass.file.methods) if info.name in _TASKS]
        if opcode != Op.INVOKEDYNAMIC:
            return []
        arguments = file.bootstrap_methods[pool.dynamic(pool_index(place.code.bytecode, place.bci))[0]][1]
        handles = (pool.member(pool.method_handle(at)[1]) for at in arguments if pool.tag(at) == CONSTANT_METHOD_HANDLE)
        members = (Member(_java_name(place, owner), name, descriptor) for owner, name, descriptor in handles)
        return [method for member in members for method in self._implementations(member)]

    def reach(self, places: Iterable[Place], passing_over: tuple[str, ...] = ()) -> set[Place]:
        """The places, and those of the methods that they may call, nearest first and up to a limit."""
        found, entered = list(places), set[Method]()
        for place in found:
            for method in self.callees(place) if len(entered) < _MOST_METHODS else ():
                if method not in entered and method.name not in passing_over:
                    entered.add(method)
                    found += all_places(method)
        return set(found)

    def field_uses(self, field: str) -> dict[Place, Use]:
        """Everywhere that `Class.name` is used."""
        owner, _, name = field.rpartition(".")
        owners, uses = {klass.java_name for klass in self._subtypes[owner]}, {}
        for klass in self._classes.values():
            for at in range(len(klass.file.methods)) if name.encode() in klass.file.pool.all_utf8() else ():
                places = all_places(klass.method_at(at))
                for before, place in zip([*places[:1], *places], places, strict=False):
                    if place.opcode not in CALLS and place.member.name == name and place.member.owner in owners:
                        uses[place] = _use_of_store(before) if place.opcode in WRITES_FIELD else _use_of_value(place)
        return uses


def _java_name(place: Place, class_index: int) -> str:
    return place.code.pool.class_name(class_index).replace("/", ".")


def _use_of_store(source: Place) -> Use:
    is_empty = source.opcode == Op.ACONST_NULL or source.member[1:] in (("<init>", "()V"), ("<init>", "(I)V"))
    return Use.CLEARS if is_empty else Use.ADDS
