"""Staged code for C's own threads, and for C code that blocks the VM's."""

from ctypes import sizeof

from jglass.areas import layout
from jglass.codegen.ir import Code, Module
from jglass.codegen.values import DOUBLE, INT, LONG, Value
from jglass.natives.jni.records import JNI_EVERSION, JNI_OK, STACK_RESERVE, VERSIONS, CallRecord, ForwardRecord
from jglass.natives.jni.staged.code import facts_of
from jglass.natives.jni.table import INVOCATIONS

_SAVED_SP = 160
"""In a `ucontext_t`."""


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


def _request(code: Code, name: str, argument: Value) -> Value:
    """Calls the VM from the native method stack."""
    return code.call(f"own.{name}", LONG, code.symbol("jni_env").unsigned(LONG), argument)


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


def define_signal_handler(module: Module) -> None:
    """If the signal finds a JNI method's C code running, the VM gets the saved registers."""
    code = Code(module, "on_blocked", None, (INT, LONG, LONG))
    context, current = code.parameters[2], code.view(layout.ThreadRecord, layout.THREAD_ADDRESS).jni_call
    with code.when(current.differs(0) & code.view(layout.ThreadRecord, layout.THREAD_ADDRESS).home.differs(0)):
        sp, lowest = code.load(LONG, context, _SAVED_SP), code.view(CallRecord, current).native_limit
        with code.when((sp > lowest - STACK_RESERVE // 2) & (sp < current + sizeof(CallRecord))):
            errno = code.call("__errno_location", LONG)
            saved = code.load(INT, errno)
            _request(code, "blocked", context)
            code.store(saved, errno)
    code.finish()
