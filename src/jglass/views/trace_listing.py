"""A recording as text: a line for each instruction, and under it what it changed in each area."""

import re
from collections.abc import Iterator
from itertools import pairwise

from jglass.views.document import printable
from jglass.vm.trace.model import Event, Recording, Slot, Step, Thread

_INSTRUCTION_WIDTH = 36
_HEADING = Thread(0, "thread", "", None, 0, (), 0, 0)


def list_trace(recording: Recording) -> Iterator[str]:
    width = max(len(thread.name) for step in recording.steps for thread in (*step.threads, _HEADING))
    yield f"{_HEADING.name:{width}}  pc  {'instruction':{_INSTRUCTION_WIDTH}} operands after it"
    methods: dict[int, int] = {}
    for step, after in pairwise([*recording.steps, recording.steps[-1]]):
        if step.collection:
            kind, cause, moved, freed = step.collection
            yield f"-- {kind} collection ({cause}): {moved} moved, {freed} freed"
        if (thread := step.running) and step.event is not Event.END:
            later = next((each for each in after.threads if each.number == thread.number), None)
            if step.event is not Event.COLLECTION:
                if methods.get(thread.number) != thread.method and thread.pc is not None:
                    yield printable(f"{thread.name:{width}}  in {recording.methods[thread.method].name}")
                methods[thread.number] = thread.method
                yield printable(f"{thread.name:{width}} {_instruction(recording, thread, later)}".rstrip())
            for area, change in (*_changes_in_shared_areas(step, after), *_changes_in_frame(thread, later)):
                yield printable(f"{'':{width}}        {area}: {change}")
            if later and after.thread != thread.number and later.pc is not None:
                yield printable(f"-- {thread.name} waits at pc {later.pc}")


def _instruction(recording: Recording, thread: Thread, later: Thread | None) -> str:
    method = recording.methods[thread.method]
    if thread.pc is None:
        return f"  ?  undefined in the native {method.name}"
    instruction = next(each for each in method.instructions if each.bci == thread.pc)
    text = " ".join(filter(None, (instruction.mnemonic, instruction.operands, _brief(instruction.comment))))
    operands = later.frames[0].operands if later and later.depth == thread.depth else None
    stack = "" if operands is None else f"[{', '.join(map(_value, operands))}]"
    return f"{thread.pc:3}  {text:{_INSTRUCTION_WIDTH}} {stack}"


def _changes_in_shared_areas(step: Step, after: Step) -> Iterator[tuple[str, str]]:
    classes = {klass.address: klass for klass in step.classes}
    for klass in after.classes:
        if not (before := classes.get(klass.address)):
            yield "method area", f"class {klass.name} is at {klass.address:#x}"
    for klass in after.classes:
        if before := classes.get(klass.address):
            for constant in sorted(set(klass.constants) - set(before.constants)):
                yield "constant pool", f"#{constant.number} {_brief(constant.symbolic)} → {constant.direct}"
            for field in klass.statics:
                if field not in before.statics:
                    yield "method area", f"{klass.name}.{field.name} = {_value(field)}"
    known = {each.number for each in step.objects}
    for each in after.objects:
        if each.number not in known:
            yield "heap", f"@{each.number} {each.type} in {each.space}, of class {each.class_address:#x}"


def _changes_in_frame(thread: Thread, later: Thread | None) -> Iterator[tuple[str, str]]:
    if later and later.depth == thread.depth:
        before = {index: _value(slot) for index, slot in thread.frames[0].locals}
        for index, slot in later.frames[0].locals:
            if before.get(index) != _value(slot):
                yield "frame", f"local {index} {slot.name} = {_value(slot)}"


def _brief(symbolic: str) -> str:
    """A class or a member without its package and its descriptor."""
    found = re.fullmatch(r"(?:[\w$]+/)*([\w$.<>]+)(?::\S+)?", symbolic)
    return found[1] if found else symbolic


def _value(slot: Slot) -> str:
    return f"@{slot.target}" if slot.target else slot.text
