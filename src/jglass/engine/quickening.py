"""Resolves an instruction when it first runs, and rewrites its cells so that it need never ask again."""

from dataclasses import dataclass

from jglass.areas.classes import Class, Method
from jglass.areas.layout import CELL_SIZE, SHAPE_MIRROR
from jglass.areas.sites import Sites
from jglass.areas.throwing import Throw
from jglass.classfile import flags
from jglass.classfile.descriptors import kinds
from jglass.classfile.opcodes import ARRAY_TYPES, LENGTHS, Op
from jglass.classfile.pool import CONSTANT_DYNAMIC
from jglass.codegen.memory import u32
from jglass.engine import cells
from jglass.engine.decoder import number_words
from jglass.engine.words import to_word
from jglass.loading.dynamic import DynamicResolver
from jglass.loading.loaders import ClassLoaders
from jglass.loading.members import concrete, find_method, most_specific
from jglass.loading.names import describe_method
from jglass.loading.resolution import LINKERS, Resolver, is_polymorphic

Quickened = tuple[str, tuple[int, ...], Class | None]
"""An instruction's name, its words from `cells.OPERAND` on, and the class that must be initialised first."""

_FIELD_OPCODES = {
    Op.GETSTATIC: "getstatic",
    Op.PUTSTATIC: "putstatic",
    Op.GETFIELD: "getfield",
    Op.PUTFIELD: "putfield",
}
_CALLS = frozenset(range(Op.INVOKEVIRTUAL, Op.INVOKEDYNAMIC + 1))
_HAVE_SITES = frozenset((*_CALLS, Op.NEW, Op.NEWARRAY, Op.ANEWARRAY, Op.MULTIANEWARRAY))
_PARTICULAR = frozenset((Op.INVOKEDYNAMIC, Op.MULTIANEWARRAY, Op.PUTFIELD, Op.PUTSTATIC))
"""What these become depends on more than their index: on the call site, the dimensions or the method that writes."""
_COMPUTATIONAL = str.maketrans("ZBCS", "IIII")


@dataclass(frozen=True)
class Quickener:
    symbols: dict[str, int]
    loaders: ClassLoaders
    resolver: Resolver
    dynamic: DynamicResolver
    sites: Sites

    def quicken(self, method: Method, bci: int) -> None:
        code = method.info.code
        assert code is not None
        bytecode, cache = code.bytecode, method.klass.quickened
        opcode, length = bytecode[bci], LENGTHS[bytecode[bci]]
        index = bytecode[bci + 1] if length == 2 else bytecode[bci + 1] << 8 | bytecode[bci + 2]
        key = opcode << 16 | index
        quickened = cache.get(key)
        if quickened is None:
            quickened = self._resolve(method, bci, bytecode, index)
            if opcode not in _PARTICULAR:
                cache[key] = quickened
        name, words, needed = quickened
        place = first = (method.record.code + CELL_SIZE * bci) >> 2
        for word in words:
            place += 1
            u32[place] = word
        if method.klass.is_application and opcode in _HAVE_SITES:
            u32[first + cells.SITE] |= self.sites.number_at(method, bci) << 8
        if needed and not needed.is_initialized:
            u32[first + cells.UNINITIALIZED_CLASS] = needed.address
            u32[first + cells.GUARDED_HANDLER] = self.symbols[name]
            name = "initialize"
        u32[first] = self.symbols[name]

    def _resolve(self, method: Method, bci: int, bytecode: bytes, index: int) -> Quickened:
        opcode = bytecode[bci]
        if opcode in _FIELD_OPCODES:
            return self._field(method, opcode, index)
        if opcode in _CALLS:
            return self._call(method, bci, opcode, index)
        if opcode <= Op.LDC2_W:
            return self._constant(method.klass, LENGTHS[opcode], index)
        return self._typed(method, bci, bytecode, index)

    def _field(self, method: Method, opcode: int, index: int) -> Quickened:
        klass = method.klass
        field = self.resolver.field_at(klass, index)
        static = opcode <= Op.PUTSTATIC
        kind = "static" if static else "non-static"
        if field.is_static != static:
            raise Throw("IncompatibleClassChangeError", f"Expected {kind} field {field.klass.java_name}.{field.name}")
        if field.access & flags.ACC_FINAL and opcode in (Op.PUTSTATIC, Op.PUTFIELD) and klass.loader.number:
            update = f"Update to {kind} final field {field.klass.java_name}.{field.name} attempted from a different"
            initializer = "<clinit>" if static else "<init>"
            if field.klass is not klass:
                raise Throw(
                    "IllegalAccessError", f"{update} class ({klass.java_name}) than the field's declaring class"
                )
            if method.name != initializer and klass.file.major >= 53:
                raise Throw(
                    "IllegalAccessError", f"{update} method ({method.name}) than the initializer method {initializer} "
                )
        name = f"{_FIELD_OPCODES[opcode]}.{field.kind}"  # type: ignore[index]
        return (
            (name, (field.offset, field.klass.record.mirror), field.klass) if static else (name, (field.offset,), None)
        )

    def _constant(self, klass: Class, length: int, index: int) -> Quickened:
        root, pool = self.dynamic.constant(klass, index), klass.file.pool
        letter = pool.dynamic(index)[2] if pool.tag(index) == CONSTANT_DYNAMIC else "L"
        if letter == "L" or len(letter) > 1:
            return f"const.L.{length}", (root.slot << 2,), None
        letter = letter.translate(_COMPUTATIONAL)
        return f"const.{letter}.{length}", number_words(to_word(root["value"], letter), letter), None

    def _typed(self, method: Method, bci: int, bytecode: bytes, index: int) -> Quickened:
        opcode = bytecode[bci]
        if opcode == Op.NEWARRAY:
            klass = self.loaders.load(ARRAY_TYPES[index], self.loaders.boot)
        else:
            klass = self.resolver.class_at(method.klass, index)
        if opcode in (Op.CHECKCAST, Op.INSTANCEOF):
            return "checkcast" if opcode == Op.CHECKCAST else "instanceof", (klass.address,), None
        if opcode == Op.MULTIANEWARRAY:
            return "multianewarray", (klass.address, bytecode[bci + 3]), None
        if opcode == Op.NEW:
            if klass.access & (flags.ACC_ABSTRACT | flags.ACC_INTERFACE):
                raise Throw("InstantiationError", klass.java_name)
            if klass.record.shape == SHAPE_MIRROR:
                raise Throw("IllegalAccessError", klass.java_name)
            return "new", (klass.address, 0), klass
        if opcode == Op.ANEWARRAY:
            klass = self.loaders.array_of(klass)
        return f"newarray.{LENGTHS[opcode]}", (klass.address, 0), None

    def _call(self, caller: Method, bci: int, opcode: int, index: int) -> Quickened:
        klass, pool = caller.klass, caller.info.pool
        linkage = None
        if opcode == Op.INVOKEDYNAMIC:
            linkage = self.dynamic.call_site(caller, bci, index)
        else:
            target = self.resolver.method_at(klass, index)
            if target.is_static != (opcode == Op.INVOKESTATIC):
                expected = "Expecting non-static" if target.is_static else "Expected static"
                raise Throw("IncompatibleClassChangeError", f"{expected} method {describe_method(target)}")
            if is_polymorphic(target) and target.name not in LINKERS:
                linkage = self.dynamic.polymorphic_call(klass, index, target)
        extra: tuple[int, ...] = ()
        if linkage:
            how, target, extra = "linked", linkage.adapter, (linkage.appendix.slot << 2,)
        elif opcode == Op.INVOKESTATIC:
            how = "static"
        elif opcode == Op.INVOKESPECIAL:
            how, target = "direct", special_target(klass, self.resolver.class_at(klass, pool.member(index)[0]), target)
            if klass.is_interface and target.name != "<init>":
                how, extra = "checked", (klass.address,)
        else:
            how = dispatch_kind(target)
            if how == "direct" and opcode == Op.INVOKEINTERFACE:
                how, extra = "checked", (self.resolver.class_at(klass, pool.member(index)[0]).address,)
        result = kinds(target.descriptor)[1].translate(_COMPUTATIONAL)
        words = target.address, target.record.argument_slots, *extra
        return f"invoke.{how}.{result}.{LENGTHS[opcode]}", words, target.klass if how == "static" else None


def dispatch_kind(method: Method) -> str:
    """How a virtual or interface call finds its target."""
    if method.access & (flags.ACC_PRIVATE | flags.ACC_FINAL) or method.klass.access & flags.ACC_FINAL:
        return "direct"
    return "interface" if method.klass.is_interface else "virtual"


def special_target(caller: Class, named: Class, resolved: Method) -> Method:
    """What `invokespecial` runs. A call to a superclass's method looks from the direct superclass up."""
    if resolved.name == "<init>":
        return resolved
    signature = resolved.name + resolved.descriptor
    if caller.superclass and named is not caller and not named.is_interface and caller.is_subtype_of(named):
        named = caller.superclass
    target = find_method(named, signature) or resolved
    inherited = target.klass.is_interface and target.klass is not named
    return concrete(most_specific(named, signature) if inherited else [target], named, resolved)
