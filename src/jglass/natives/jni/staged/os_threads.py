"""Staged code for C's own threads, and for C code that blocks the VM's or crashes it."""

from collections.abc import Callable
from ctypes import sizeof

from jglass.areas import layout
from jglass.codegen.ir import Code, Module
from jglass.codegen.values import DOUBLE, INT, LONG, Value
from jglass.natives.jni import signals
from jglass.natives.jni.records import (
    JNI_EEXIST,
    JNI_EVERSION,
    JNI_OK,
    STACK_RESERVE,
    VERSIONS,
    CallRecord,
    ForwardRecord,
)
from jglass.natives.jni.staged.code import facts_of
from jglass.natives.jni.table import INVOCATIONS

_JNI_FUNCTION_STACK = 1024
_SECONDS_TO_REPORT = 20


def define_invocation(module: Module) -> None:
    """Every function of `JavaVM`. On the VM's own OS thread, C code is always attached."""
    code = Code(module, "invoke", INT, (LONG, LONG, LONG, INT))
    _, answer, detail, index = code.parameters

    def is_call_of(*names: str) -> Value:
        first, *others = (index.equals(INVOCATIONS.index(name)) for name in names)
        return first | others[0] if others else first

    is_known = code.constant(INT, 0).differs(0)
    for version in VERSIONS:
        is_known |= detail.unsigned(INT).equals(version)
    with code.when(is_call_of("GetEnv") & ~(is_known & (detail.unsigned(INT) <= facts_of(code).newest_version))):
        code.store(code.constant(LONG, 0), answer)
        code.finish(code.constant(INT, JNI_EVERSION))
    wants_env = is_call_of("GetEnv") | is_call_of("AttachCurrentThread", "AttachCurrentThreadAsDaemon")
    with code.when(wants_env & code.call("pthread_self", LONG).equals(facts_of(code).vm_thread)):
        code.store(code.symbol("jni_env").unsigned(LONG), answer)
        code.finish(code.constant(INT, JNI_OK))
    code.finish(code.call(facts_of(code).invoke, INT, index.unsigned(LONG), answer, detail))


def define_exports(module: Module) -> None:
    """What a library may import from `libjvm.so`."""
    code = Code(module, "list_vms", INT, (LONG, INT, LONG))
    vms, room, count = code.parameters
    with code.when(room > 0):
        code.store(code.symbol("java_vm").unsigned(LONG), vms)
    with code.when(count.differs(0)):
        code.store(code.constant(INT, 1), count)
    code.finish(code.constant(INT, JNI_OK))
    for name, answer in (("refuse_another_vm", JNI_EEXIST), ("give_zero", 0)):
        code = Code(module, name, LONG, ())
        code.finish(code.constant(LONG, answer))


def _request(code: Code, name: str, *arguments: Value) -> Value:
    """Calls the VM from the native method stack."""
    return code.call(f"own.{name}", LONG, code.symbol("jni_env").unsigned(LONG), *arguments)


def define_server(module: Module) -> None:
    """The C function that an attached thread's stand-in runs: it makes each call that the thread forwards."""
    code = Code(module, "serve_forwarded", None, ())
    env = code.symbol("jni_env").unsigned(LONG)
    with code.loop() as detached:
        address = _request(code, "next_forwarded", env)
        code.jump_if(address.equals(0), detached)
        call = code.view(ForwardRecord, address)
        function = code.load(LONG, env + 8, call.index * 8)
        arguments = call.first, call.second, call.third, call.fourth, call.bits.bits_as(DOUBLE)
        call.bits = code.call(function, LONG, env, *arguments)
    code.finish()


def _on_signal(module: Module, name: str, in_jni_method: Callable[[Code, Value, Value], None]) -> Code:
    """If the running thread has entered JNI, `in_jni_method` gets its call and the saved stack pointer."""
    code = Code(module, name, None, (INT, LONG, LONG))
    thread = code.view(layout.ThreadRecord, layout.THREAD_ADDRESS)
    with code.when(thread.jni_call.differs(0) & thread.home.differs(0)):
        in_jni_method(code, thread.jni_call, code.load(LONG, code.parameters[2], signals.SAVED_SP))
    return code


def _is_on_native_stack(code: Code, call: Value, sp: Value, reserve: int) -> Value:
    return (sp > code.view(CallRecord, call).native_limit - reserve) & (sp < call + sizeof(CallRecord))


def _let_others_run(code: Code, call: Value, sp: Value) -> None:
    with code.when(_is_on_native_stack(code, call, sp, STACK_RESERVE // 2)):
        errno = code.call("__errno_location", LONG)
        saved = code.load(INT, errno)
        _request(code, "blocked", code.parameters[2])
        code.store(saved, errno)


def _report_crash(code: Code, call: Value, sp: Value) -> None:
    is_in_c, java_sp = _is_on_native_stack(code, call, sp, 2 * STACK_RESERVE), code.view(CallRecord, call).java_sp
    with code.when(is_in_c | ((sp < java_sp) & (sp > java_sp - _JNI_FUNCTION_STACK))):
        code.call("alarm", INT, code.constant(INT, _SECONDS_TO_REPORT))  # C may have died holding the lock of `malloc`.
        _request(code, "crashed", code.parameters[0].unsigned(LONG), code.parameters[2], is_in_c.unsigned(LONG))


def define_signal_handlers(module: Module) -> None:
    _on_signal(module, "on_blocked", _let_others_run).finish()
    code = _on_signal(module, "on_fault", _report_crash)
    number = code.parameters[0]  # The fault is not a JNI method's, so it will come again for the earlier handler.
    earlier = facts_of(code).earlier_actions + number.unsigned(LONG) * signals.ACTION.size
    code.call("sigaction", INT, number, earlier, code.constant(LONG, 0))
    code.finish()
