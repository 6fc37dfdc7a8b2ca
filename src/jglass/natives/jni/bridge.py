"""Links JNI's machine code into the VM, binds methods to C functions, and hands C's requests to Python."""

import copy
import importlib
import sys
import threading
from array import array
from collections.abc import Sequence
from ctypes import addressof, c_size_t, c_void_p, sizeof
from dataclasses import dataclass

from jglass.areas.classes import Class, Method
from jglass.areas.handles import access
from jglass.areas.layout import METHOD_HIDDEN, SLOT_SIZE
from jglass.areas.method_area import MethodArea
from jglass.areas.objects import Objects
from jglass.areas.throwing import AreaFull, Throw
from jglass.classfile.descriptors import kinds
from jglass.classfile.flags import ACC_FINAL, ACC_PRIVATE
from jglass.codegen import memory
from jglass.codegen.linker import Linker
from jglass.codegen.memory import MIB, PAGE, align, u32, u64
from jglass.engine import cells
from jglass.engine.executor import Executor
from jglass.jdk import Jdk
from jglass.loading.java import Java
from jglass.natives.jni import records
from jglass.natives.jni.mangling import symbol_names
from jglass.natives.jni.records import CallRecord, FactsRecord, LookUpRecord, MethodIdRecord, MoveRecord, PlanRecord
from jglass.natives.jni.requests import Request, bind, declared, serves
from jglass.natives.jni.staged import jni_object
from jglass.natives.jni.table import FUNCTIONS, PRIMITIVE_TYPES, REQUESTS
from jglass.natives.registry import Natives, Stub
from jglass.threads.scheduler import Scheduler

LIBRARIES = "jdk/internal/loader/NativeLibraries"
_NEWEST_VERSIONS = {17: 0xA0000, 21: 0x150000, 25: 0x180000}
_FAMILIES = ("classes", "references", "values")
_NATIVE_STACK = 8 * MIB
_GUARD = 16 * PAGE


@dataclass
class Bridge:
    natives: Natives
    linker: Linker
    java: Java
    objects: Objects
    executor: Executor
    scheduler: Scheduler
    jdk: Jdk
    method_area: MethodArea

    def __post_init__(self) -> None:
        self.symbols = self.linker.link(jni_object(access.through_handles)).symbols
        self._requests: dict[int, Request] = {}
        self._caller = self._hidden_method("callC", self._install_caller)
        """C code needs a native method's frame, and this lends one."""
        self._server = self._hidden_method("serveC", self._serve)
        self.facts = facts = FactsRecord.from_address(self.symbols["jni_facts"])
        self._first_argument = (self.symbols["jni_facts"] + FactsRecord.first.offset) >> 3  # type: ignore[attr-defined]
        string, arrays = self.objects.string_class, self.objects.array_classes
        facts.services, facts.string_class = self._server.address, string.address
        facts.value_offset, facts.coder_offset = (string.instance_fields[name].offset for name in ("value", "coder"))
        facts.array_classes = string.store(array("I", [arrays[x].address for x in PRIMITIVE_TYPES.values()]).tobytes())
        buffer = self.java.klass("java/nio/Buffer").instance_fields
        facts.address_offset, facts.capacity_offset = buffer["address"].offset, buffer["capacity"].offset
        facts.direct_buffer_class = self.java.klass("sun/nio/ch/DirectBuffer").address
        facts.buffer_constructor = store_method_id(self.java.direct_buffer_constructor())
        self._look_ups = (LookUpRecord * (1 << records.LOOK_UP_BITS))()
        facts.look_ups = addressof(self._look_ups)
        self.method_area.listeners.append(self)
        facts.newest_version, facts.vm_thread = _NEWEST_VERSIONS[self.jdk.version], threading.get_ident()
        self.natives.libraries.append(self._find)
        for family in _FAMILIES:
            importlib.import_module(f"{__package__}.{family}")

    def loaded(self, klass: Class) -> None:
        pass

    def unloaded(self, classes: Sequence[Class]) -> None:
        for entry in self._look_ups:
            entry.question = 0

    def close(self) -> None:
        """A library's exit handlers run after Java has ended. For them, every JNI function does nothing."""
        table = (self.symbols["jni_env"] >> 3) + 1
        u64[table : table + len(FUNCTIONS)] = array("Q", [self.symbols["give_zero"]] * len(FUNCTIONS))
        self.facts.vm_thread = 0

    # Calls of C functions that belong to no method.

    def _hidden_method(self, name: str, stub: Stub) -> Method:
        """A native method that no class declares."""
        model = self.java.method(self.java.klass(LIBRARIES), "findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;")
        info = copy.copy(model.info)
        info.name, info.descriptor = name, "(JJJ)I"
        method = Method(model.klass, info, model.index)
        method.record.flags |= METHOD_HIDDEN
        self.natives.register(method, stub)
        return method

    def _install_caller(self, arguments: int) -> int:
        places = [0, records.BLOCK_INTEGERS, records.BLOCK_INTEGERS + 8]
        return self._install(self._caller, _store_plan(self._caller, 0, places))

    def call_c(self, function: int, first: int = 0, second: int = 0) -> int:
        return self.executor.call(self._caller, function, first, second)

    # Binding.

    def _find(self, method: Method) -> Stub | None:
        """Java's side knows which libraries each loader has."""
        klass, loader = self.java.klass("java/lang/ClassLoader"), method.klass.loader.object
        plain = "findNative(Ljava/lang/ClassLoader;Ljava/lang/String;)J"
        checked = "findNative(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J"
        for name in symbol_names(method.klass.name, method.name, method.descriptor):
            if klass.declared_method(plain):
                function = self.java.call_static(klass, plain, loader, name)
            else:
                function = self.java.call_static(klass, checked, loader, method.klass, name, method.name)
            if function:
                return self._stub(method, function)
        return None

    def register(self, method: Method, function: int) -> None:
        """With 0, the function is looked up by name again."""
        cell = method.record.code >> 2
        if cell and (plan := u32[cell + cells.OPERAND]):
            u32[cell + cells.HANDLER], u32[cell + cells.OPERAND] = PlanRecord.from_address(plan).unbound_handler, 0
        self.natives.register(method, self._stub(method, function) if function else None)

    def _stub(self, method: Method, function: int) -> Stub:
        plan = _store_plan(method, function, _places(method))
        return lambda arguments: self._install(method, plan)

    def _install(self, method: Method, plan: int) -> int:
        """The interpreter sees that the instruction has changed, and runs the new one."""
        cell = method.record.code >> 2
        if not u32[cell + cells.OPERAND]:
            PlanRecord.from_address(plan).unbound_handler = u32[cell + cells.HANDLER]
            u32[cell + cells.HANDLER], u32[cell + cells.OPERAND] = self.symbols["downcall"], plan
        return 0

    # Requests.

    def _serve(self, index: int) -> int:
        words = u64[self._first_argument : self._first_argument + 4].tolist()
        if index not in self._requests:
            function = declared[REQUESTS[index]]
            family = getattr(sys.modules[function.__module__], function.__qualname__.partition(".")[0])
            self._requests[index] = bind(function.__get__(self.natives.part(family)))
        return self._requests[index](words)

    @serves("make_stack")
    def make_stack(self) -> None:
        """C's frames stay where they are while other threads run, and an overflow meets a guard, not Java's slots."""
        stack = self.scheduler.current.stack
        size = _GUARD + records.STACK_RESERVE + max(_NATIVE_STACK, stack.size)
        start = memory.reserve(size)
        if not start:
            raise AreaFull("threads", "unable to create a native method stack", size, "a native method stack")
        memory.libc.mprotect(c_void_p(start), c_size_t(_GUARD), 0)
        stack.native = start, size
        stack.record.jni_call = address = start + size - sizeof(CallRecord)
        base = CallRecord.from_address(address)
        base.native_sp, base.native_limit = address, start + _GUARD + records.STACK_RESERVE

    @serves("reserved0", "reserved1", "reserved2", "reserved3")
    def reserved(self) -> None:
        raise Throw("InternalError", "a reserved entry of the JNI function table was called")


def store_method_id(method: Method) -> int:
    is_exact = bool(method.access & (ACC_PRIVATE | ACC_FINAL)) or method.name == "<init>"
    return method.klass.store(
        bytes(MethodIdRecord(method.address, is_exact)) + kinds(method.descriptor)[0].encode() + b"\0"
    )


def _places(method: Method) -> list[int]:
    """Where each argument goes in the block, by the System V ABI. `env` and a static method's class come first."""
    integers = iter(range(records.BLOCK_INTEGERS + (16 if method.is_static else 8), records.BLOCK_FLOATS, 8))
    floats = iter(range(records.BLOCK_FLOATS, records.BLOCK_FLOATS + 8 * records.FLOAT_REGISTERS, 8))
    stack = iter(range(records.BLOCK_STACK, 1 << 16, 8))
    return [next(floats if letter in "FD" else integers, None) or next(stack) for letter in _letters(method)]


def _letters(method: Method) -> str:
    return ("" if method.is_static else "L") + kinds(method.descriptor)[0]


def _store_plan(method: Method, function: int, places: list[int]) -> int:
    moves, slot = b"", 0
    for letter, place in zip(_letters(method), places, strict=True):
        moves += bytes(MoveRecord(slot, place, ord("J" if letter in "JD" else "L" if letter == "L" else "I")))
        slot += SLOT_SIZE * (2 if letter in "JD" else 1)
    address = method.klass.store(bytes(sizeof(PlanRecord)) + moves)
    plan = PlanRecord.from_address(address)
    plan.function, plan.result = function, ord(kinds(method.descriptor)[1])
    plan.block_size = align(max([records.BLOCK_STACK, *(place + 8 for place in places)]), 16)
    plan.moves_end = address + sizeof(PlanRecord) + len(moves)
    return address
