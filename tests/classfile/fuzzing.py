"""Seeded mutation of real class files. `python -m tests.classfile.fuzzing COUNT [SEED]` runs a long round."""

import random
import sys
from collections import Counter

from jglass.classfile.flow import flow_of
from jglass.classfile.null_messages import null_message
from jglass.classfile.opcodes import LENGTHS, instructions
from jglass.classfile.parser import parse
from tests.classfile.assembler import ClassBuilder
from tests.classfile.jdk import (
    JARS,
    MissingClass,
    compiled,
    hotspot_verdicts,
    jar_classes,
    judge,
    module_classes,
    with_major,
)

_SAME_LENGTH = {length: [opcode for opcode in range(202) if LENGTHS[opcode] == length] for length in set(LENGTHS)}
_SUBROUTINES = (
    "a: iconst_0 | istore_1 | jsr s | iload_1 | ifeq b | aload_0 | astore_1 | jsr s | aload_1 | pop | b: return"
    "| h: astore_1 | jsr s | aload_1 | athrow | s: astore_2 | jsr t | ret 2 | t: astore_3 | nop | nop | ret 3"
)


def originals():
    """Small classes that HotSpot can link away from their packages, with stack maps and without."""
    classes = [data for jar in JARS for data in jar_classes(jar).values()] + module_classes("jdk.compiler")
    classes = [data for data in classes if 600 < len(data) < 3000] + list(compiled("Shapes", "-g").values()) * 10
    classes += [with_major(data, 49) for data in classes]
    classes = [data for data in classes if _stands_alone(parse(data)) and _verdict(data) == "ok"]
    builder = ClassBuilder(major=49).method(_SUBROUTINES, "([I)V", handlers=[("a", "b", "h", None)])
    return classes + [builder.build()] * (len(classes) // 10)


def _stands_alone(classfile):
    parents = [classfile.super_name, *classfile.interface_names]
    return all(name.startswith("java/") for name in parents) and any(method.code for method in classfile.methods)


def mutants(count, seed):
    rng, classes = random.Random(seed), originals()
    return [_mutate(rng.choice(classes), rng) for _ in range(count)]


def _mutate(original, rng):
    data, classfile = bytearray(original), parse(original)
    for _ in range(rng.choice((1, 1, 2))):
        method = rng.choice([method for method in classfile.methods if method.code])
        contents = method.attribute("Code")
        code_at = original.index(contents)
        if (choice := rng.random()) < 0.35:
            bci, opcode, _ = rng.choice(list(instructions(method.code.bytecode)))
            data[code_at + 8 + bci] = rng.choice(_SAME_LENGTH[LENGTHS[opcode]])
            continue
        start, end = (code_at, code_at + len(contents)) if choice < 0.6 else (0, len(data))
        at = rng.randrange(classfile.pool.end if choice > 0.8 else start, end)
        data[at] = rng.choice((rng.randrange(256), data[at] + 1, data[at] - 1, data[at] ^ 1 << rng.randrange(8))) % 256
    return bytes(data[: rng.randrange(len(data))] if rng.random() < 0.01 else data)


def _verdict(data):
    try:
        return str(judge(data) or "ok").splitlines()[0]
    except MissingClass:
        return "missing"


def use_everything(classfile):
    """Does with an accepted class all that the VM may. Returns how many instructions it met."""
    count = 0
    for part in (classfile, *classfile.fields, *classfile.methods, *(classfile.record_components or ())):
        for name in dir(part):
            if isinstance(getattr(type(part), name), property):
                getattr(part, name)
    for method in classfile.methods:
        if code := method.code:
            flow = flow_of(method, classfile.pool)
            for bci in (bci for block in flow.blocks.values() for bci in block.bcis):
                locals_, stack = flow.kinds_at(bci)
                assert len(locals_) == code.max_locals and len(stack) <= code.max_stack
                assert not any(flow.live_at(bci) >> slot & 1 for slot, kind in enumerate(locals_) if kind == ".")
                code.line_of(bci), code.local_name(0, bci), null_message(classfile, method, bci)
                count += 1
    return count


def compare(classes):
    """Counts of (our outcome, HotSpot's), and the class files that only one of the two accepts."""
    outcomes, disagreements = Counter(), []
    for data, theirs in zip(classes, hotspot_verdicts(classes), strict=True):
        ours = _verdict(data)
        if ours == "ok":
            use_everything(parse(data))
        kinds = ours.partition(":")[0], theirs.partition(":")[0]
        outcomes[kinds] += 1
        # HotSpot's other errors come from loading a superclass or a signature's classes, which is the loader's work.
        is_refused = kinds[1].endswith(("VerifyError", "ClassFormatError", "VersionError"))
        if (ours == "ok" and is_refused) or (ours not in ("ok", "missing") and theirs == "ok"):
            disagreements.append((ours, theirs, data))
    return outcomes, disagreements


if __name__ == "__main__":
    outcomes, disagreements = compare(mutants(int(sys.argv[1]), seed=int(sys.argv[2]) if sys.argv[2:] else 0))
    for (ours, theirs), count in outcomes.most_common():
        print(f"{count:7} jglass: {ours:40} HotSpot: {theirs}")
    for ours, theirs, data in disagreements:
        print(f"version {data[7]}: jglass: {ours} | HotSpot: {theirs}")
