"""Rebuilds the interpreter's frames, with the objects and locks that compiled code had done without."""

import ctypes
from collections.abc import Callable
from ctypes import sizeof
from typing import Any

from jglass.areas.classes import Method, methods_by_address
from jglass.areas.handles import Handle, classes_by_address, write
from jglass.areas.layout import CELL_SIZE, SLOT_SIZE, FrameRecord
from jglass.areas.objects import Objects
from jglass.areas.state import running
from jglass.areas.throwing import JavaError
from jglass.classfile.flow import flow_of
from jglass.classfile.opcodes import LENGTHS
from jglass.codegen.memory import u32, u64
from jglass.engine.jit import messages
from jglass.engine.jit.code_cache import Compiled
from jglass.engine.jit.messages import METHOD_ENTRY, ExitPlan, InterpreterFrame, ResumeRecord, Source
from jglass.engine.words import from_word, write_slots

_RESULT_SLOTS = {"V": 0, "I": 1, "L": 1, "J": 2}


class FrameRebuilder:
    def __init__(
        self,
        buffer: int,
        objects: Objects,
        lock: Callable[[Handle], None],
        throwable_for: Callable[[JavaError], Handle],
    ) -> None:
        self._buffer, self._objects, self._lock, self._throwable_for = buffer, objects, lock, throwable_for
        self._resume: ctypes.Array[ResumeRecord] | None = None

    def rebuild(self, compiled: Compiled, plan: ExitPlan) -> int:
        """Gives the address of the `ResumeRecord`s. The thread's top frame is the unit's caller, or its bridge."""
        caller, site_word = running.frame, compiled.unit.site_word
        entry_site = u32[(caller >> 2) + site_word] if site_word else running.site
        sources = {source for frame in plan.frames for source in (frame.locked, *frame.slots)}
        sources.update(source for virtual in plan.objects for _, _, source in virtual.fields)
        values = {source: self._read(compiled, caller, source) for source in sources}
        exception: Any = running.exception and Handle(running.exception)
        frames = plan.frames
        running.exception = 0
        try:
            self._allocate(plan, values, entry_site)
            if plan.throws and not exception:
                exception = values[frames[-1].slots[-1]]
        except JavaError as error:
            exception, frames = self._throwable_for(error), [_without_objects(frame) for frame in frames]
        records = self._resume = (ResumeRecord * len(frames))()
        start = caller + SLOT_SIZE
        if compiled.bci != METHOD_ENTRY:
            start = caller - SLOT_SIZE * compiled.method.record.local_slots
            caller -= FrameRecord.from_address(caller).caller_distance
        for frame, resume in zip(frames, records, strict=True):
            running.site = frame.caller_site or entry_site
            resume.has_callee = frame is not frames[-1]
            _write_frame(methods_by_address[frame.method], frame, values, start, caller, resume)
            start, caller = resume.top, resume.frame
        running.exception = exception.reference if exception else 0
        return ctypes.addressof(records)

    def _read(self, compiled: Compiled, caller: int, source: Source | None) -> Handle | int | None:
        if source is None or source.place == messages.VIRTUAL:
            return None
        letter, place, number = source
        if place == messages.BUFFER:
            number = u64[(self._buffer >> 3) + number]
        elif place != messages.CONSTANT:
            number = u32[(caller >> 2) + number if place == messages.FRAME else compiled.slots[number]]
        return from_word(number, "L") if letter == "L" else number

    def _allocate(self, plan: ExitPlan, values: dict, entry_site: int) -> None:
        made = [
            self._objects.array(classes_by_address[klass], length, site or entry_site)
            if length >= 0
            else self._objects.instance(classes_by_address[klass], site or entry_site)
            for klass, site, length, _, _ in plan.objects
        ]
        values.update({Source("L", messages.VIRTUAL, index): handle for index, handle in enumerate(made)})
        for virtual, handle in zip(plan.objects, made, strict=True):
            for offset, letter, source in virtual.fields:
                bits = {"F": "I", "D": "J"}.get(letter, letter)
                write(
                    handle.address + offset, bits, values[source] if letter == "L" else from_word(values[source], bits)
                )
            for _ in range(virtual.locks):
                self._lock(handle)


def _write_frame(
    method: Method, frame: InterpreterFrame, values: dict, start: int, caller: int, resume: ResumeRecord
) -> None:
    record = method.record
    address = start + SLOT_SIZE * record.local_slots
    for slots, at in (
        (frame.slots[: record.local_slots], start),
        (frame.slots[record.local_slots :], address + sizeof(FrameRecord)),
    ):
        written = at
        for source in slots:
            if at >= written:
                written = write_slots(at, values[source], source.letter if source else "L")
            at += SLOT_SIZE
    header, locked = FrameRecord.from_address(address), values[frame.locked]
    header.descriptor, header.caller_distance, header.top_distance = method.address, address - caller, at - address
    header.pc = record.code + CELL_SIZE * frame.bci if frame.bci >= 0 else 0
    header.caller_site, header.locked = running.site, locked.reference if locked else 0
    resume.locals, resume.frame, resume.top = start, address, at
    resume.result_shift, resume.next_top = 32 * (frame.result == "L"), at + SLOT_SIZE * _RESULT_SLOTS[frame.result]
    assert method.info.code
    resume.next_pc = header.pc + (CELL_SIZE * LENGTHS[method.info.code.bytecode[frame.bci]] if resume.has_callee else 0)


def _without_objects(frame: InterpreterFrame) -> InterpreterFrame:
    """There was no room for the virtual objects. A frame whose handlers would miss one is left without running them."""
    info = methods_by_address[frame.method].info
    flow, needed = flow_of(info, info.pool), 0
    for handler, _ in flow.block_at(frame.bci).handlers:
        needed |= flow.live_at(handler)
    lost = any(source and source.place == messages.VIRTUAL and needed >> n & 1 for n, source in enumerate(frame.slots))
    return frame._replace(bci=-1) if lost else frame
