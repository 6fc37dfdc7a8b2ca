"""Reads a thread's frames: the program's in full, and each run of the library's as one."""

from collections.abc import Callable, Iterator
from ctypes import sizeof
from itertools import groupby
from typing import NamedTuple

from jglass.areas.classes import Class, Method, methods_by_address
from jglass.areas.layout import SLOT_SIZE, FrameRecord
from jglass.areas.walker import Walker
from jglass.classfile.descriptors import parse_method
from jglass.classfile.disassembly import disassemble
from jglass.classfile.effects import HIGH
from jglass.classfile.flow import flow_of
from jglass.classfile.opcodes import LENGTHS, Op
from jglass.engine.words import SLOT_READERS
from jglass.threads.thread import JavaThread
from jglass.vm.trace.model import Frame, MethodListing, Slot, Thread
from jglass.vm.trace.objects import ObjectReader, simple_name

_MOST_FRAMES = 8
_DESCRIPTORS = {"I": "I", "J": "J", "F": "F", "D": "D", "L": "Lreference;", "R": "LreturnAddress;"}
"""For each kind that a slot may have, what it is called when no variable declares its type."""


class Activation(NamedTuple):
    method: Method
    bci: int
    frame: int


class FrameReader:
    def __init__(
        self, walker: Walker, objects: ObjectReader, is_traced: Callable[[Class], bool], listings: list[MethodListing]
    ) -> None:
        self._walker, self._objects, self._is_traced, self._listings = walker, objects, is_traced, listings
        self._method_numbers: dict[Method, int] = {}

    def activations(self, thread: JavaThread) -> list[Activation]:
        rows = self._walker.frames(thread.stack.record.frame)
        return list(map(Activation, map(methods_by_address.__getitem__, rows[::3]), rows[1::3], rows[2::3]))

    def thread(self, number: int, thread: JavaThread) -> Thread | None:
        """None if it runs none of the program's code."""
        stack = self.activations(thread)
        frames: list[Frame] = []
        if not any(self._is_traced(each.method.klass) for each in stack):
            return None
        position = 0
        for key, run in groupby(stack, self._folding_key):
            if len(frames) == _MOST_FRAMES:
                break
            size = len(list(run))
            position += size
            caller = stack[position] if position < len(stack) else None
            frames.append(self._frame(stack[position - 1], caller, size - 1, in_full=key != 0))
        top = stack[0]
        return Thread(
            number=number,
            name=thread.name,
            status=thread.status.name,
            pc=None if top.bci < 0 else top.bci,
            method=self._number(top.method),
            frames=tuple(frames),
            depth=len(stack),
            omitted=len(stack) - position,
        )

    def _folding_key(self, activation: Activation) -> int:
        """Neighbours with the same key are shown as one."""
        return activation.frame if activation.bci < 0 or self._is_traced(activation.method.klass) else 0

    def _frame(self, activation: Activation, caller: Activation | None, folded: int, in_full: bool) -> Frame:
        method, bci, frame = activation
        variables: list[tuple[int, Slot]] = []
        operands: list[Slot] = []
        if in_full and (code := method.info.code):
            local_kinds, operand_kinds = flow_of(method.info, method.info.pool).kinds_at(bci)
            declared = {
                slot: (name, kind) for start, end, name, kind, slot in code.local_variables() if start <= bci < end
            }
            variables = list(self._slots(frame - SLOT_SIZE * code.max_locals, local_kinds, declared))
            # The arguments of a call that is under way are the callee's locals now.
            depth = (FrameRecord.from_address(frame).top_distance - sizeof(FrameRecord)) // SLOT_SIZE
            operands = [slot for _, slot in self._slots(frame + sizeof(FrameRecord), operand_kinds[:depth], {})]
        returns_to = "" if method.name == "<clinit>" else _return_address(caller)
        return Frame(self._number(method), bci, tuple(variables), tuple(operands), returns_to, folded)

    def _slots(self, first: int, kinds: str, declared: dict[int, tuple[str, str]]) -> Iterator[tuple[int, Slot]]:
        for index, kind in enumerate(kinds):
            # A variable that has gone out of scope holds its object until a full collection clears the slot.
            if kind not in _DESCRIPTORS and SLOT_READERS["L"](first + SLOT_SIZE * index):
                kind = "L"
            if kind in _DESCRIPTORS:
                name, descriptor = declared.get(index, ("", _DESCRIPTORS[kind]))
                value = SLOT_READERS["I" if kind == "R" else kind](first + SLOT_SIZE * index)
                yield index, self._objects.slot(name, descriptor, value)
            elif kind != HIGH:
                yield index, Slot("", "", "")

    def _number(self, method: Method) -> int:
        if method not in self._method_numbers:
            self._method_numbers[method] = len(self._listings)
            klass, code = method.klass, method.info.code
            parameters = ", ".join(map(simple_name, parse_method(method.descriptor)[0]))
            file = klass.file.source_file
            self._listings.append(
                MethodListing(
                    name=f"{_short_name(method)}({parameters})",
                    class_name=klass.java_name,
                    class_address=klass.address,
                    source=f"{klass.package}/{file}".lstrip("/") if file and self._is_traced(klass) else "",
                    instructions=tuple(disassemble(code)) if code and self._is_traced(klass) else (),
                )
            )
        return self._method_numbers[method]


def _short_name(method: Method) -> str:
    return f"{simple_name(method.klass.descriptor)}.{method.name}"


def _return_address(caller: Activation | None) -> str:
    """The instruction after the call, if an instruction made the call and not the VM."""
    if caller is None or caller.method.info.code is None:
        return ""
    method, bci, _ = caller
    opcode = caller.method.info.code.bytecode[bci]
    return f"{_short_name(method)} pc {bci + LENGTHS[opcode]}" if Op.INVOKEVIRTUAL <= opcode <= Op.INVOKEDYNAMIC else ""
