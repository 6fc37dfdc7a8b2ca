"""Generates all of JNI's machine code as one LLVM module."""

from inspect import Parameter, signature

from jglass.codegen.ir import Module
from jglass.codegen.values import LONG, REF
from jglass.engine.interpreter.handlers import Handler
from jglass.engine.operations import from_word, to_word
from jglass.natives.jni.staged import arrays, look_ups, members, os_threads, references, strings  # noqa: F401
from jglass.natives.jni.staged.assembly import assembly
from jglass.natives.jni.staged.code import Define, JniCode, ask_python, definitions
from jglass.natives.jni.staged.downcall import downcall
from jglass.natives.jni.table import ENTERED_REQUESTS, FUNCTIONS, GIVE_OBJECTS


def generate(through_handles: bool) -> Module:
    module, routines = Module(), dict[str, str]()
    downcall(Handler(module, "downcall", through_handles))
    for define, names in definitions.items():
        code = JniCode(module, names[0], through_handles)
        _generate(code, define)
        routines |= dict.fromkeys(names, code.name)
    for name in (*FUNCTIONS, *ENTERED_REQUESTS):
        if name not in routines and f"{name}V" not in routines:
            code = JniCode(module, name, through_handles)
            word = ask_python(code, name, *code.arguments)
            code.finish(code.local(from_word(word, REF)) if name in GIVE_OBJECTS else word)
            routines[name] = code.name
    os_threads.define_invocation(module)
    os_threads.define_server(module)
    os_threads.define_exports(module)
    os_threads.define_signal_handlers(module)
    module.assembly = assembly(routines)
    return module


def _generate(code: JniCode, define: Define) -> None:
    _, *wanted = signature(define).parameters.values()
    takes_all = any(parameter.kind is Parameter.VAR_POSITIONAL for parameter in wanted)
    result = define(code, *(code.arguments if takes_all else code.arguments[: len(wanted)]))
    code.finish(code.constant(LONG, 0) if result is None else to_word(result))
