"""Writes small hprof files with exactly the objects that a test wants."""

import itertools
import struct

from jglass.hprof.format import HEADER, BasicType, HeapTag, Tag

OBJECT, INT, LONG, BYTE = BasicType.OBJECT, BasicType.INT, BasicType.LONG, BasicType.BYTE


class DumpBuilder:
    def __init__(self, id_size=8, ids=None):
        self.id_size = id_size
        self._ids = ids or itertools.count(0x1000, 8)
        self._symbols, self._layouts, self._serials = {}, {}, {}
        self.records, self.heap = [], []
        self.object = self.add_class("java/lang/Object", superclass=0)
        self.object_array = self.add_class("[Ljava/lang/Object;")
        self.string = self.add_class("java/lang/String", {"value": OBJECT, "coder": BYTE})
        self.thread = self.add_class("java/lang/Thread", {"name": OBJECT})
        reference = self.add_class("java/lang/ref/Reference", {"referent": OBJECT})
        self.references = {
            kind: self.add_class(f"java/lang/ref/{kind}Reference", superclass=reference)
            for kind in ("Soft", "Weak", "Final", "Phantom")
        }

    def new_id(self):
        return next(self._ids)

    def pack(self, layout, *values):
        """Like `struct.pack`, with `@` for an id."""
        return struct.pack(">" + layout.replace("@", "Q" if self.id_size == 8 else "I"), *values)

    def record(self, tag, body):
        return struct.pack(">BII", tag, 0, len(body)) + body

    def symbol(self, text):
        if text not in self._symbols:
            self._symbols[text] = len(self._symbols) + 1
            encoded = text if isinstance(text, bytes) else text.encode()
            self.records.append(self.record(Tag.UTF8, self.pack("@", self._symbols[text]) + encoded))
        return self._symbols[text]

    def _value(self, kind, value):
        return value.to_bytes(kind.size(self.id_size), signed=value < 0)

    def add_class(self, name, fields=None, *, statics=None, superclass=None, loader=0, id=None):
        class_id, fields, statics = id or self.new_id(), fields or {}, statics or {}
        superclass = self.object if superclass is None else superclass
        self._layouts[class_id] = [*fields.items(), *self._layouts.get(superclass, [])]
        self._serials[name] = serial = len(self._layouts)
        self.records.append(self.record(Tag.LOAD_CLASS, self.pack("I@I@", serial, class_id, 0, self.symbol(name))))
        body = self.pack("B@I@@@@@@IHH", HeapTag.CLASS_DUMP, class_id, 0, superclass, loader, *[0] * 6, len(statics))
        body += b"".join(self.pack("@B@", self.symbol(key), OBJECT, value) for key, value in statics.items())
        body += self.pack("H", len(fields))
        self.heap.append(body + b"".join(self.pack("@B", self.symbol(key), kind) for key, kind in fields.items()))
        return class_id

    def instance(self, class_id, *, id=None, site=0, **values):
        object_id = id or self.new_id()
        payload = b"".join(self._value(kind, values.get(name, 0)) for name, kind in self._layouts.get(class_id, []))
        self.heap.append(self.pack("B@I@I", HeapTag.INSTANCE_DUMP, object_id, site, class_id, len(payload)) + payload)
        return object_id

    def array(self, elements, *, id=None, site=0):
        object_id, count = id or self.new_id(), len(elements)
        header = self.pack("B@II@", HeapTag.OBJECT_ARRAY_DUMP, object_id, site, count, self.object_array)
        self.heap.append(header + self.pack(f"{count}@", *elements))
        return object_id

    def bytes(self, content, *, site=0):
        object_id = self.new_id()
        self.heap.append(
            self.pack("B@IIB", HeapTag.PRIMITIVE_ARRAY_DUMP, object_id, site, len(content), BYTE) + content
        )
        return object_id

    def text(self, content):
        wide = not content.isascii()
        return self.instance(
            self.string, value=self.bytes(content.encode("utf-16-le" if wide else "ascii")), coder=wide
        )

    def trace(self, *frames):
        """Frames are (class, method, line), innermost first. Returns the trace's serial."""
        frame_ids = []
        for class_name, method, line in frames:
            if class_name not in self._serials:
                self.add_class(class_name)
            names = self.symbol(method), self.symbol("()V"), self.symbol(f"{class_name.split('/')[-1]}.java")
            frame_ids.append(len(self.records))
            body = self.pack("@@@@Ii", frame_ids[-1], *names, self._serials[class_name], line)
            self.records.append(self.record(Tag.STACK_FRAME, body))
        serial = len(self.records)
        self.records.append(
            self.record(Tag.STACK_TRACE, self.pack(f"III{len(frames)}@", serial, 0, len(frames), *frame_ids))
        )
        return serial

    def root(self, object_id):
        self.heap.append(self.pack("B@", HeapTag.ROOT_UNKNOWN, object_id))

    def add_thread(self, name, frames=(), locals=()):
        """Locals are (frame number, id)."""
        thread, serial = self.instance(self.thread, name=self.text(name)), self.trace(*frames)
        self.heap.append(self.pack("B@II", HeapTag.ROOT_THREAD_OBJECT, thread, serial, serial))
        self.heap += [self.pack("B@II", HeapTag.ROOT_JAVA_FRAME, each, serial, number) for number, each in locals]
        return thread

    def head(self):
        return HEADER + struct.pack(">IQ", self.id_size, 0) + b"".join(self.records)

    def content(self, segment=50):
        parts = (b"".join(self.heap[start : start + segment]) for start in range(0, len(self.heap), segment))
        segments = b"".join(self.record(Tag.HEAP_DUMP_SEGMENT, part) for part in parts)
        return self.head() + segments + self.record(Tag.HEAP_DUMP_END, b"")

    def write(self, path):
        path.write_bytes(self.content())
        return path


def shop(orders=100, note_bytes=1000, **options):
    """`Shop.ORDERS` holds orders with notes, and `Shop.RATES` 20 arrays; each kind has its own site."""
    dump = DumpBuilder(**options)
    order = dump.add_class("Shop$Order", {"note": OBJECT, "customer": OBJECT, "number": INT})
    load, note, rates = (dump.trace(("Shop", name, line)) for name, line in (("load", 12), ("note", 20), ("rates", 30)))
    made = [
        dump.instance(
            order, site=load, note=dump.bytes(bytes(note_bytes), site=note), customer=dump.text("s3cret"), number=-at
        )
        for at in range(orders)
    ]
    rate_arrays = [dump.bytes(bytes([at]) * note_bytes, site=rates) for at in range(20)]
    dump.add_class("Shop", statics={"ORDERS": dump.array(made), "RATES": dump.array(rate_arrays)})
    dump.add_thread("main", [("Shop", "load", 12), ("Shop", "main", 3)], [(0, made[0])])
    return dump
