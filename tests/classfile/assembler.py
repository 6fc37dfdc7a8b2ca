"""Builds class files that no compiler would.

Code is instructions separated by `|`, such as `iload_0 | ifeq end | nop | end: return`. A constant is `Owner.name:type`
for a member, or a class name. `wide` forms and switches are given as raw `bytes 196 21 0 1`.
"""

import struct

from jglass.classfile import mutf8
from jglass.classfile.effects import BRANCHES, CALLS, FIELD_ACCESSES
from jglass.classfile.flags import ACC_PUBLIC, ACC_STATIC
from jglass.classfile.opcodes import LENGTHS, Op

_STACK_MAP_TAGS = {"top": 0, "I": 1, "F": 2, "D": 3, "J": 4, "null": 5, "this": 6}


def shorts(*values):
    return struct.pack(f">{len(values)}H", *values)


def table(rows):
    rows = list(rows)
    return shorts(len(rows)) + b"".join(rows)


class ClassBuilder:
    def __init__(self, name="T", parent="java/lang/Object", major=61, access=ACC_PUBLIC, interfaces=(), minor=0):
        self._constants = {}
        self._version = shorts(minor, major)
        self._header = shorts(access, self.class_(name), self.class_(parent) if parent else 0)
        self._header += table(shorts(self.class_(interface)) for interface in interfaces)
        self._fields, self._methods, self._attributes = [], [], []

    def constant(self, tag, contents):
        return self._constants.setdefault(bytes([tag]) + contents, len(self._constants) + 1)

    def utf8(self, text):
        raw = text if isinstance(text, bytes) else mutf8.encode(text)
        return self.constant(1, shorts(len(raw)) + raw)

    def class_(self, name):
        return self.constant(7, shorts(self.utf8(name)))

    def member(self, tag, text):
        owner, rest = text.split(".", 1)
        return self.constant(
            tag, shorts(self.class_(owner), self.constant(12, shorts(*map(self.utf8, rest.split(":")))))
        )

    def with_constant(self, make):
        make(self)
        return self

    def _attribute(self, name, contents):
        return struct.pack(">HI", self.utf8(name), len(contents)) + contents

    def attribute(self, name, contents):
        self._attributes.append(self._attribute(name, contents(self) if callable(contents) else contents))
        return self

    def field(self, name="f", descriptor="I", access=0, value=None):
        attributes = [self._attribute("ConstantValue", shorts(value(self)))] if value else []
        self._fields.append(shorts(access, self.utf8(name), self.utf8(descriptor)) + table(attributes))
        return self

    def method(
        self, code, descriptor="()V", name="m", access=ACC_STATIC, stack=4, locals_=4, handlers=(), frames=None, **extra
    ):
        """`handlers` are `(start, end, handler, class)`; `frames` maps a label to `"locals / stack"`."""
        attributes = []
        if code is not None:
            bytecode, labels = self._assemble(code)
            rows = [shorts(*map(labels.get, row[:3]), self.class_(row[3]) if row[3] else 0) for row in handlers]
            if frames:
                extra["StackMapTable"] = self._stack_maps(frames, labels)
            contents = struct.pack(">HHI", stack, locals_, len(bytecode)) + bytecode + table(rows)
            attributes.append(self._attribute("Code", contents + table(self._attribute(*a) for a in extra.items())))
        self._methods.append(shorts(access, self.utf8(name), self.utf8(descriptor)) + table(attributes))
        return self

    def build(self):
        pool = shorts(len(self._constants) + 1) + b"".join(self._constants)
        members = table(self._fields) + table(self._methods) + table(self._attributes)
        return b"\xca\xfe\xba\xbe" + self._version + pool + self._header + members

    def _assemble(self, code):
        bytecode, labels, jumps = bytearray(), {}, []
        for words in map(str.split, code.split("|")):
            while words and words[0].endswith(":"):
                labels[words.pop(0)[:-1]] = len(bytecode)
            if not words:
                continue
            name, *operands = words
            if name != "bytes":
                opcode = Op[name.upper()]
                if opcode in BRANCHES:
                    jumps.append((len(bytecode), operands.pop()))
                    operands = [0] * (LENGTHS[opcode] - 1)
                elif operands and not operands[0].isdigit():
                    operands[:1] = shorts(self._operand(opcode, operands[0]))
                bytecode.append(opcode)
            bytecode += bytes(map(int, operands))
        for bci, target in jumps:
            size = LENGTHS[bytecode[bci]] - 1
            offset = labels[target] - bci if target in labels else int(target)
            bytecode[bci + 1 : bci + 1 + size] = offset.to_bytes(size, signed=True)
        return bytes(bytecode), labels

    def _operand(self, opcode, text):
        if opcode in CALLS or opcode in FIELD_ACCESSES:
            return self.member(9 if opcode in FIELD_ACCESSES else 11 if opcode == Op.INVOKEINTERFACE else 10, text)
        return self.class_(text)

    def _stack_maps(self, frames, labels):
        def item(word):
            if word in _STACK_MAP_TAGS:
                return bytes([_STACK_MAP_TAGS[word]])
            return b"\x08" + shorts(labels[word[1:]]) if word[0] == "@" else b"\x07" + shorts(self.class_(word))

        rows, previous = [], -1
        for label in sorted(frames, key=labels.get):
            locals_, _, stack = f" {frames[label]} ".partition(" / ")
            parts = (table(map(item, part.split())) for part in (locals_, stack))
            rows.append(b"\xff" + shorts(labels[label] - previous - 1) + b"".join(parts))
            previous = labels[label]
        return table(rows)
