"""Reads the StackMapTable attribute (JVMS 4.7.4) into whole frames."""

from collections.abc import Container

from jglass.classfile.effects import HIGH, NULL, class_descriptor
from jglass.classfile.errors import ClassFileError, format_error
from jglass.classfile.model import Code
from jglass.classfile.opcodes import Op
from jglass.classfile.pool import CONSTANT_CLASS
from jglass.loading.verifier.instructions import Instructions, Slots
from jglass.loading.verifier.rejection import Rejection
from jglass.loading.verifier.types import TOP, UNINITIALIZED_THIS, uninitialized

_SIMPLE_TYPES = ([TOP], ["I"], ["F"], ["D", HIGH], ["J", HIGH], [NULL], [UNINITIALIZED_THIS])
_OBJECT, _UNINITIALIZED = 7, 8
_ONE_STACK_ITEM, _RESERVED, _ONE_STACK_ITEM_EXTENDED, _SAME_EXTENDED, _FULL = 64, 128, 247, 251, 255


def read_stack_maps(code: Code, starts: Container[int], instructions: Instructions) -> dict[int, tuple[Slots, Slots]]:
    """`(locals, stack)` by bci. Frames share their lists, so nobody may change them."""
    contents = code.attribute("StackMapTable")
    if not contents:
        return {}
    try:
        return _Reader(contents, code, starts).frames(instructions)
    except StopIteration:
        raise _malformed("access beyond the end of attribute") from None


def _malformed(problem: str) -> ClassFileError:
    return format_error(f"StackMapTable format error: {problem}")


class _Reader:
    def __init__(self, contents: bytes, code: Code, starts: Container[int]) -> None:
        self._bytes = iter(contents)
        self._code = code
        self._starts = starts

    def frames(self, instructions: Instructions) -> dict[int, tuple[Slots, Slots]]:
        frames = {}
        declared, locals_, bci = instructions.arguments, instructions.entry_locals(), -1
        for _ in range(self._short()):
            form = next(self._bytes)
            if _RESERVED <= form < _ONE_STACK_ITEM_EXTENDED:
                raise _malformed("reserved frame type")
            bci += 1 + (form % _ONE_STACK_ITEM if form < _RESERVED else self._short())
            previous = declared
            stack = []
            if form == _FULL:
                declared = self._types(self._short())
                stack = self._types(self._short())
            elif form > _SAME_EXTENDED:
                declared = declared + self._types(form - _SAME_EXTENDED)
            elif _ONE_STACK_ITEM_EXTENDED < form < _SAME_EXTENDED:
                declared = _chopped(declared, _SAME_EXTENDED - form)
            elif _ONE_STACK_ITEM <= form <= _ONE_STACK_ITEM_EXTENDED:
                stack = self._types(1)
            if len(declared) > self._code.max_locals or len(stack) > self._code.max_stack:
                raise _malformed("bad type array size")
            if declared is not previous or UNINITIALIZED_THIS in stack:
                locals_ = instructions.all_locals(declared, UNINITIALIZED_THIS not in declared + stack)
            if bci not in self._starts:
                raise Rejection("StackMapTable error: bad offset", f"No instruction starts at {bci}")
            frames[bci] = locals_, stack
        if next(self._bytes, None) is not None:
            raise _malformed("wrong attribute size")
        return frames

    def _short(self) -> int:
        return next(self._bytes) << 8 | next(self._bytes)

    def _types(self, count: int) -> Slots:
        slots = []
        for _ in range(count):
            tag = next(self._bytes)
            if tag < _OBJECT:
                slots += _SIMPLE_TYPES[tag]
            elif tag == _OBJECT:
                if self._code.pool.tag(index := self._short()) != CONSTANT_CLASS:
                    raise _malformed("bad class index")
                slots.append(class_descriptor(self._code.pool.class_name(index)))
            elif tag == _UNINITIALIZED:
                if (bci := self._short()) not in self._starts or self._code.bytecode[bci] != Op.NEW:
                    raise _malformed("bad offset for Uninitialized")
                slots.append(uninitialized(bci))
            else:
                raise _malformed("bad verification type")
        return slots


def _chopped(declared: Slots, count: int) -> Slots:
    end = len(declared)
    for _ in range(count):
        if not end:
            raise _malformed("bad chop")
        end -= 2 if declared[end - 1] == HIGH else 1
    return declared[:end]
