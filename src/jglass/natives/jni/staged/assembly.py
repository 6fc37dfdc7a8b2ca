"""What C's calling convention needs and LLVM cannot say: the switches of stack, `...`, and the tables (x86-64)."""

from collections.abc import Mapping
from ctypes import sizeof

from jglass.areas import layout
from jglass.codegen.records import offsets
from jglass.natives.jni import records
from jglass.natives.jni.records import CallRecord, FactsRecord
from jglass.natives.jni.table import ENTERED_REQUESTS, FUNCTIONS, INVOCATIONS

_INTEGERS = ("rdi", "rsi", "rdx", "rcx", "r8", "r9")
_CALL, _FACTS = offsets(CallRecord), offsets(FactsRecord)
_CURRENT_CALL = layout.THREAD_ADDRESS + offsets(layout.ThreadRecord).jni_call
_COPIES = {
    "GetPrimitiveArrayCritical": "GetByteArrayElements",
    "ReleasePrimitiveArrayCritical": "ReleaseByteArrayElements",
}
"""Another OS thread runs beside the collector, so it is never given an address in the heap."""


def _switches() -> str:
    """`call_c(call, block)` gives both result registers. `enter_vm` calls `%r11` with the call in place of `env`."""
    integers = "; ".join(f"pop %{register}" for register in _INTEGERS)
    floats = "; ".join(f"movq {8 * index}(%rsp), %xmm{index}" for index in range(records.FLOAT_REGISTERS))
    return f"""
call_c:
    push %rbp; mov %rsp, %rbp; mov %rsp, {_CALL.java_sp}(%rdi); mov %rsi, %rsp
    pop %r11; {integers}; {floats}; add ${records.BLOCK_STACK - records.BLOCK_FLOATS}, %rsp
    call *%r11
    movq %xmm0, %rdx; leave; ret
enter_vm:
    push %rbp; mov %rsp, %rbp; mov {_CURRENT_CALL}, %rdi
    mov %rsp, {_CALL.native_sp}(%rdi); mov {_CALL.java_sp}(%rdi), %rsp; sub $16, %rsp
    movq %xmm0, %r9; call *%r11
    movq %rax, %xmm0; leave; ret
forward:
    sub $8, %rsp; movq %xmm0, %rax; push %rax; push %r8; push %rcx; push %rdx; push %rsi; push %r11
    mov %rsp, %rdi; call *jni_facts+{_FACTS.forward}
    add $40, %rsp; pop %rax; movq %rax, %xmm0; add $8, %rsp; ret
"""


def _variadic(fixed: int) -> str:
    """Makes a `va_list` of what follows the fixed arguments, and calls function number `%r11` with it."""
    saved, size = 32, 216
    integers = "; ".join(f"mov %{name}, {saved + 8 * index}(%rsp)" for index, name in enumerate(_INTEGERS))
    floats = "; ".join(f"movq %xmm{n}, {saved + 48 + 16 * n}(%rsp)" for n in range(records.FLOAT_REGISTERS))
    return f"""
variadic{fixed}:
    sub ${size}, %rsp; {integers}; {floats}
    movl ${8 * fixed}, (%rsp); movl $48, 4(%rsp)
    lea {size + 8}(%rsp), %rax; mov %rax, 8(%rsp); lea {saved}(%rsp), %rax; mov %rax, 16(%rsp)
    mov %rsp, %{_INTEGERS[fixed]}; mov (%rdi), %rax; call *(%rax,%r11,8)
    add ${size}, %rsp; ret
"""


def assembly(routines: Mapping[str, str]) -> str:
    """`routines` names the staged function behind each JNI function that is not variadic."""
    lines = [".text", _switches(), _variadic(3), _variadic(4)]
    for index, name in enumerate(FUNCTIONS):
        if name in routines:
            forwarded = FUNCTIONS.index(_COPIES.get(name, name))
            lines.append(f"own.{name}: mov ${routines[name]}, %r11d; jmp enter_vm")
            lines.append(f"other.{name}: mov ${forwarded}, %r11d; jmp forward")
        else:
            lines.append(f"own.{name}: other.{name}: mov ${index + 1}, %r11d; jmp variadic{3 + ('Nonvirtual' in name)}")
    for name in ENTERED_REQUESTS:
        lines.append(f".globl own.{name}; own.{name}: mov ${routines[name]}, %r11d; jmp enter_vm")
    lines += [f"vm.{name}: mov ${index}, %ecx; jmp invoke" for index, name in enumerate(INVOCATIONS)]
    lines.append(".data; .p2align 3; .globl call_c, enter_vm, jni_env, other_env, java_vm, jni_facts")
    for pointer, prefix, names in (("jni_env", "own", FUNCTIONS), ("other_env", "other", FUNCTIONS)):
        lines.append(f"{pointer}: .quad {pointer} + 8, {', '.join(f'{prefix}.{name}' for name in names)}")
    lines.append(f"java_vm: .quad java_vm + 8, {', '.join(f'vm.{name}' for name in INVOCATIONS)}")
    return "\n".join([*lines, f"jni_facts: .zero {sizeof(FactsRecord)}", ".text"])
