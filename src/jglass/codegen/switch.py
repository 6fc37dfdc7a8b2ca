"""The switch between Python's stack and a Java thread's: the VM's only assembly (x86-64).

Python enters through `start` or `resume`, and each returns when Java code next calls `leave`, with
the reason as its result. So Python never runs on a Java stack, and the C stack never nests.
"""

_CALLEE_SAVED = ("rbx", "rbp", "r12", "r13", "r14", "r15")
# `leave` keeps these too (LLVM's preserve_most), so a slow path costs the fast one no spills.
_PRESERVED = (*_CALLEE_SAVED, "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10")

UPCALL_BYTES = 512
"""What each call from Python into Java takes from the thread's stack: its native method stack."""


def switch_assembly(python_sp: int, machine_sp: int, frame: int, details: int, first_call: str) -> str:
    """The arguments are the addresses of the words that the switch uses; `details` is of three in a row.

    - `start(...)` passes its arguments to `first_call` on the Java stack, and returns 0 when that returns.
    - `leave(reason, frame, a, b, c)` is called by Java code, and returns the argument of `resume`.
    """

    def save(registers: tuple[str, ...]) -> str:
        return "; ".join(f"push %{register}" for register in registers)

    def restore(registers: tuple[str, ...]) -> str:
        return "; ".join(f"pop %{register}" for register in reversed(registers))

    to_java = f"{save(_CALLEE_SAVED)}; mov %rsp, {python_sp}; mov {machine_sp}, %rsp"
    to_python = f"mov {python_sp}, %rsp; {restore(_CALLEE_SAVED)}; ret"
    return f"""
.text
.globl start, resume, leave
start:
    {to_java}
    sub ${UPCALL_BYTES}, %rsp; and $-16, %rsp
    call {first_call}
    xor %eax, %eax
    {to_python}
resume:
    {to_java}
    mov %rdi, %rax
    {restore(_PRESERVED)}; ret
leave:
    {save(_PRESERVED)}; mov %rsp, {machine_sp}
    mov %rsi, {frame}; mov %rdx, {details}; mov %rcx, {details + 8}; mov %r8, {details + 16}
    mov %edi, %eax
    {to_python}
"""
