"""Writes LLVM IR as text, one function at a time. Addresses are integers, and 32-bit ones are unsigned.

It folds constants and negations as it goes, because LLVM does not when it compiles quickly.
"""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from jglass.codegen.values import BOOL, BYTE, FLOAT, IDENTITIES, INT, LONG, Kind, Value, evaluate, extend

_INTEGER_OPERATORS = {"div": "sdiv", "rem": "srem"}
_INTEGER_RELATIONS = {"lt": "slt", "le": "sle", "gt": "sgt", "ge": "sge", "below": "ult"}
_FLOAT_RELATIONS = {"eq": "oeq", "ne": "une", "lt": "olt", "le": "ole", "gt": "ogt", "ge": "oge"}
_RARELY, _OFTEN = 1, 2000


class Module:
    def __init__(self) -> None:
        self.assembly = ""
        self.functions: list[Code] = []
        self.declarations: dict[str, str] = {}
        self._metadata: dict[str, str] = {}
        self._alias_classes: dict[str, str] = {}

    def metadata(self, content: str) -> str:
        return self._metadata.setdefault(content, f"!{len(self._metadata)}")

    def alias_class(self, name: str) -> str:
        """Accesses of different classes never touch the same memory, except that `a` takes in every `a/b`.

        One with no class may touch any.
        """
        if name not in self._alias_classes:
            kind = self.metadata('!{!"memory"}')
            for part in name.split("/"):
                kind = self.metadata(f'!{{!"{part}", {kind}, i64 0}}')
            self._alias_classes[name] = self.metadata(f"!{{{kind}, {kind}, i64 0}}")
        return self._alias_classes[name]

    def text(self) -> str:
        defined = {function.name for function in self.functions}
        return "\n".join(
            [
                *(f'module asm "{line}"' for line in self.assembly.splitlines()),
                *(line for name, line in self.declarations.items() if name not in defined),
                *(function.text() for function in self.functions),
                *(f"{name} = {content}" for content, name in self._metadata.items()),
            ]
        )


class Register(Value):
    __slots__ = ("number", "text")

    def __init__(self, code: Code, kind: Kind, text: str, number: int | float | None = None) -> None:
        self.builder, self.kind, self.text = code, kind, text
        self.number = number


class Variable(Value):
    """A value that can be assigned. Each use sees the last assignment before it."""

    __slots__ = ("code", "place")

    def __init__(self, code: Code, kind: Kind, place: str) -> None:
        self.builder, self.code, self.kind, self.place = code, code, kind, place

    def get(self) -> Value:
        return self.code.compute(self.kind, f"load {self.kind.llvm}, ptr {self.place}")

    @property
    def text(self) -> str:
        return text_of(self.get())

    def set(self, value: Value | int) -> None:
        self.code.emit(f"store {typed(self.like(value))}, ptr {self.place}")


class Negation(Value):
    """A condition that is computed only if something other than a branch uses it."""

    __slots__ = ("code", "opposite")

    def __init__(self, code: Code, opposite: Value) -> None:
        self.builder, self.code, self.kind, self.opposite = code, code, BOOL, opposite

    @property
    def text(self) -> str:
        return text_of(self.code.compute(BOOL, f"xor {typed(self.opposite)}, 1"))


def text_of(value: Any) -> str:
    return value.text


def typed(value: Value) -> str:
    return f"{value.kind.llvm} {text_of(value)}"


def known(value: Value) -> Any:
    """The value of a constant."""
    return value.number if isinstance(value, Register) else None


class View:
    """A native record in staged code: reading an attribute loads the field, and assigning one stores it."""

    def __init__(self, code: Code, record: type[ctypes.Structure], address: Value | int) -> None:
        vars(self).update(_code=code, _record=record, _address=address)

    def _field(self, name: str) -> tuple[Kind, int, str]:
        field = getattr(self._record, name)
        return LONG if field.size == 8 else INT, field.offset, f"{self._record.__name__}.{name}"

    def __getattr__(self, name: str) -> Any:
        kind, offset, alias = self._field(name)
        return self._code.load(kind, self._address, offset, alias)

    def __setattr__(self, name: str, value: Value | int) -> None:
        kind, offset, alias = self._field(name)
        stored = value.unsigned(kind) if isinstance(value, Value) else self._code.constant(kind, value)
        self._code.store(stored, self._address, offset, alias)


class Code:
    """One function. As a `Builder`, it generates each computation at once."""

    def __init__(
        self, module: Module, name: str, result: Kind | None, parameters: Sequence[Kind], convention: str = "ccc"
    ) -> None:
        module.functions.append(self)
        self.module, self.name, self.result, self.convention = module, name, result, convention
        # `Unsafe` reaches native memory as an offset from null, which LLVM would take for dead code.
        self.attributes = "nounwind null_pointer_is_valid"
        self.parameters: list[Value] = [Register(self, kind, f"%p{index}") for index, kind in enumerate(parameters)]
        self._prologue: list[str] = []
        self._lines: list[str] = []
        self._serial = 0
        self.reachable = True

    def text(self) -> str:
        result = self.result.llvm if self.result else "void"
        parameters = ", ".join(map(typed, self.parameters))
        head = f'define dso_local {self.convention} {result} @"{self.name}"({parameters}) {self.attributes} {{'
        return "\n".join([head, *self._prologue, *self._lines, "unreachable" if self.reachable else "", "}"])

    def fresh(self, prefix: str) -> str:
        self._serial += 1
        return f"{prefix}{self._serial}"

    def emit(self, line: str) -> None:
        if not self.reachable:
            self.begin(self.label())
        self._lines.append(line)

    def compute(self, kind: Kind, instruction: str) -> Value:
        name = self.fresh("%v")
        self.emit(f"{name} = {instruction}")
        return Register(self, kind, name)

    # Values.

    def constant(self, kind: Kind, number: int | float) -> Value:
        if not kind.is_float:
            number = kind.wrap(int(number))
            return Register(self, kind, str(number), number)
        exact = struct.unpack("f", struct.pack("f", number))[0] if kind is FLOAT else number
        return Register(self, kind, f"0x{struct.pack('>d', exact).hex()}", number)

    def undefined(self, kind: Kind) -> Value:
        return Register(self, kind, "undef")

    def symbol(self, name: str) -> Value:
        """The address of a function."""
        self.module.declarations.setdefault(name, f'declare dso_local void @"{name}"()')
        return Register(self, INT, f'ptrtoint (ptr @"{name}" to i32)')

    def settled(self, value: Value) -> Value:
        """The value as it is now, whatever is assigned or stored later."""
        return value if isinstance(value, Register | Negation) else Register(self, value.kind, text_of(value))

    def variable(self, initial: Value) -> Variable:
        variable = Variable(self, initial.kind, self.fresh("%m"))
        self._prologue.append(f"{variable.place} = alloca {initial.kind.llvm}")
        self._prologue.append(f"store {initial.kind.llvm} zeroinitializer, ptr {variable.place}")
        variable.set(initial)
        return variable

    def scratch(self, size: int) -> Value:
        """The address of memory in the machine frame."""
        place = self.fresh("%m")
        self._prologue.append(f"{place} = alloca [{size} x i8], align 16")
        return self.compute(LONG, f"ptrtoint ptr {place} to i64")

    def binary(self, operator: str, left: Value, right: Value) -> Value:
        kind, number = left.kind, known(right)
        if number is not None and kind.is_integer:
            if known(left) is not None and (result := evaluate(operator, kind, known(left), number)) is not None:
                return self.constant(kind, result)
            if operator in IDENTITIES and kind.wrap(IDENTITIES[operator]) == number:
                return self.settled(left)
            if kind is BOOL and operator == "xor":
                return left.opposite if isinstance(left, Negation) else Negation(self, self.settled(left))
        name = f"f{operator}" if left.kind.is_float else _INTEGER_OPERATORS.get(operator, operator)
        return self.compute(left.kind, f"{name} {typed(left)}, {text_of(right)}")

    def compare(self, relation: str, left: Value, right: Value) -> Value:
        if relation in ("eq", "ne") and known(left) is not None and known(right) is not None:
            return self.constant(BOOL, (known(left) == known(right)) == (relation == "eq"))
        if left.kind.is_float:
            return self.compute(BOOL, f"fcmp {_FLOAT_RELATIONS[relation]} {typed(left)}, {text_of(right)}")
        return self.compute(BOOL, f"icmp {_INTEGER_RELATIONS.get(relation, relation)} {typed(left)}, {text_of(right)}")

    def convert(self, how: str, value: Value, kind: Kind) -> Value:
        source, widens = value.kind, kind.bits > value.kind.bits
        if known(value) is not None and source.is_integer and kind.is_integer:
            return self.constant(kind, extend(how, source, known(value)))
        if source.llvm == kind.llvm:
            return Register(self, kind, text_of(value))
        if how == "bits":
            name = "bitcast"
        elif source.is_float and not kind.is_float:
            return self.call(f"llvm.fptosi.sat.{kind.llvm}.f{source.bits}", kind, value)
        elif kind.is_float:
            name = ("fpext" if widens else "fptrunc") if source.is_float else "sitofp"
        else:
            name = ("sext" if how == "signed" else "zext") if widens else "trunc"
        return self.compute(kind, f"{name} {typed(value)} to {kind.llvm}")

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        return self.compute(if_true.kind, f"select {typed(condition)}, {typed(if_true)}, {typed(if_false)}")

    def apply(self, operation: Any, *arguments: Any) -> Value:
        return operation.lower(self, *arguments)

    # Memory.

    def pointer(self, base: Value | int, offset: Value | int = 0) -> Value:
        start, distance = (
            part.unsigned(LONG) if isinstance(part, Value) else self.constant(LONG, part) for part in (base, offset)
        )
        if known(start) is None:
            pointer = self.compute(POINTER, f"inttoptr {typed(start)} to ptr")
        elif known(distance) is None:
            pointer = Register(self, POINTER, f"inttoptr ({typed(start)} to ptr)")
        else:
            return Register(self, POINTER, f"inttoptr ({typed(start + distance)} to ptr)")
        if known(distance) == 0:
            return pointer
        return self.compute(POINTER, f"getelementptr i8, {typed(pointer)}, {typed(distance)}")

    def load(self, kind: Kind, base: Value | int, offset: Value | int = 0, alias: str | None = None) -> Value:
        return self.compute(kind, f"load {kind.llvm}, {typed(self.pointer(base, offset))}{self._access(alias)}")

    def store(self, value: Value, base: Value | int, offset: Value | int = 0, alias: str | None = None) -> None:
        self.emit(f"store {typed(value)}, {typed(self.pointer(base, offset))}{self._access(alias)}")

    def _access(self, alias: str | None) -> str:
        return f", align 1, !tbaa {self.module.alias_class(alias)}" if alias else ", align 1"

    def fill(self, address: Value, byte: Value | int, size: Value, alias: str | None = None) -> None:
        filler = byte.to(BYTE) if isinstance(byte, Value) else self.constant(BYTE, byte)
        is_volatile = self.constant(BOOL, 0)
        self.call("llvm.memset.p0.i64", None, self.pointer(address), filler, size, is_volatile)
        self._classify(alias)

    def move(self, target: Value, source: Value, size: Value, alias: str | None = None) -> None:
        pointers = self.pointer(target), self.pointer(source)
        self.call("llvm.memmove.p0.p0.i64", None, *pointers, size, self.constant(BOOL, 0))
        self._classify(alias)

    def prefetch_for_writing(self, base: Value, offset: int) -> None:
        writing, stays_cached, is_data = (self.constant(INT, number) for number in (1, 3, 1))
        self.call("llvm.prefetch.p0", None, self.pointer(base, offset), writing, stays_cached, is_data)

    def _classify(self, alias: str | None) -> None:
        if alias:
            self._lines[-1] += f", !tbaa {self.module.alias_class(alias)}"

    def view(self, record: type[ctypes.Structure], address: Value | int) -> Any:
        return View(self, record, address)

    def stack_pointer(self) -> Value:
        return self.compute(LONG, 'call i64 asm "mov %rsp, $0", "=r"()')

    # Calls.

    def call(
        self, target: str | Value, result: Kind | None, *arguments: Value, convention: str = "ccc", marker: str = ""
    ) -> Any:
        returned = result.llvm if result else "void"
        if isinstance(target, str):
            callee = f'@"{target}"'
            parameters = ", ".join(argument.kind.llvm for argument in arguments)
            self.module.declarations[target] = f"declare dso_local {convention} {returned} {callee}({parameters})"
        else:
            callee = text_of(self.pointer(target))
        instruction = f"{marker} call {convention} {returned} {callee}({', '.join(map(typed, arguments))})"
        return self.compute(result, instruction) if result else self.emit(instruction)

    def tail_call(self, target: str | Value, *arguments: Value) -> None:
        """Jumps to a function with this one's signature. Arguments left out are undefined."""
        rest = [self.undefined(parameter.kind) for parameter in self.parameters[len(arguments) :]]
        self.finish(self.call(target, self.result, *arguments, *rest, convention=self.convention, marker="musttail"))

    # Control flow.

    def label(self) -> str:
        return self.fresh("b")

    def begin(self, label: str) -> None:
        """Starts a block, which the current one falls into."""
        self.jump(label)
        self._lines.append(f"{label}:")
        self.reachable = True

    def terminate(self, line: str) -> None:
        self.emit(line)
        self.reachable = False

    def jump(self, label: str) -> None:
        if self.reachable:
            self.terminate(f"br label %{label}")

    def branch(self, condition: Value, if_true: str, if_false: str, weights: tuple[int, int] | None = None) -> None:
        if isinstance(condition, Negation):
            condition, if_true, if_false, weights = condition.opposite, if_false, if_true, weights and weights[::-1]
        profile = ""
        if weights:
            profile = ", !prof " + self.module.metadata(f'!{{!"branch_weights", i32 {weights[0]}, i32 {weights[1]}}}')
        self.terminate(f"br {typed(condition)}, label %{if_true}, label %{if_false}{profile}")

    def finish(self, value: Value | None = None) -> None:
        self.terminate("ret void" if value is None else f"ret {typed(value)}")

    def jump_if(self, condition: Value, label: str, likely: bool | None = None) -> None:
        otherwise = self.label()
        weights = None if likely is None else (_OFTEN, _RARELY) if likely else (_RARELY, _OFTEN)
        self.branch(condition, label, otherwise, weights)
        self.begin(otherwise)

    @contextmanager
    def block(self) -> Iterator[str]:
        """Gives the label of the block's end, to jump to."""
        end = self.label()
        yield end
        self.begin(end)

    @contextmanager
    def when(self, condition: Value, likely: bool | None = None) -> Iterator[None]:
        with self.block() as end:
            self.jump_if(~condition, end, None if likely is None else not likely)
            yield

    @contextmanager
    def loop(self) -> Iterator[str]:
        """Repeats its body until that jumps to the label given."""
        with self.block() as end:
            self.begin(again := self.label())
            yield end
            self.jump(again)

    @contextmanager
    def each(self, start: Value, stop: Value, step: int = 1) -> Iterator[Value]:
        position = self.variable(start)
        with self.loop() as done:
            self.jump_if(position >= stop, done)
            yield position.get()
            position.set(position + step)


POINTER = Kind("pointer", "ptr", 64)
