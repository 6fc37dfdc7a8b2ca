"""Hand-built methods, each judged by jglass and by HotSpot, with stack maps and (as version 49) without."""

import pytest

from jglass.classfile.parser import parse
from jglass.loading.verifier import verify
from tests.classfile.assembler import ClassBuilder
from tests.classfile.jdk import LibraryHierarchy, hotspot_verdicts, judge

OBJECT, STRING, THROWABLE = "java/lang/Object", "java/lang/String", "java/lang/Throwable"
INIT = f"invokespecial {OBJECT}.<init>:()V"
OPERAND, LOCAL = "Bad type on operand stack", "Bad local variable type"
CONSTRUCTOR = {"name": "<init>", "access": 0}
LIST = {"access": 0, "parent": "java/util/AbstractList"}
MOD_COUNT = "java/util/AbstractList.modCount:I"
CLONE = f"invokevirtual {OBJECT}.clone:()L{OBJECT};"
EITHER = "iload_0 | ifeq b | {} | goto c | b: {} | c: {}"


def case(problem, code, descriptor="()V", majors=(49, 61), parent=OBJECT, **options):
    """`problem` is the first line of HotSpot's message for the newest version, or None if the method is sound."""
    return [
        (
            problem,
            major,
            code,
            ClassBuilder(major=major, parent=parent).field().method(code, descriptor, **options).build(),
        )
        for major in majors
    ]


def old(problem, code, descriptor="()V", **options):
    return case(problem, code, descriptor, majors=(49, 50), **options)


CASES = [
    *case(None, "lconst_0 | dconst_0 | dup2_x2 | pop2 | pop2 | d2i | ireturn", "()Z", stack=6),
    *case(OPERAND, "iconst_0 | areturn", f"()L{OBJECT};"),
    *case(OPERAND, "aconst_null | ireturn", "()I"),
    *case(OPERAND, "fconst_0 | iconst_0 | iadd | return"),
    *case("Operand stack underflow", "pop | return"),
    *case("Operand stack underflow", "iconst_0 | iadd | return"),
    *case("Operand stack overflow", "lconst_0 | return", stack=1),
    *case(OPERAND, "lconst_0 | pop | return"),
    *case(OPERAND, "lconst_0 | iconst_0 | pop2 | return"),
    *case(OPERAND, "lconst_0 | iconst_0 | swap | return"),
    *case(OPERAND, "iconst_0 | lconst_0 | dup_x2 | return"),
    *case(OPERAND, "lconst_0 | lconst_0 | dup2_x1 | return", stack=6),
    *case(LOCAL, "aload_0 | return", "(I)V"),
    *case(LOCAL, "iload_1 | return"),
    *case(LOCAL, "iinc 0 1 | return", "(F)V"),
    *case(LOCAL, "aconst_null | astore_1 | lload_0 | return", "(J)V"),
    *case(LOCAL, "lconst_0 | lstore_0 | lload_1 | return", "(IJ)V"),
    *case("Local variable table overflow", "iload 4 | return"),
    *case("", "lconst_0 | lstore_3 | return"),
    *case("Bad instruction", "bytes 196 0 0 0 | return"),
    *case("", "bytes 203 | return"),
    *case("", "return | bytes 17 0"),
    *case("Control flow falls through code end", "nop"),
    *case("Method expects a return value", "return", "()I"),
    *case("Method does not expect a return value", "iconst_0 | ireturn"),
    *case("Bad return type", "aload_0 | areturn", f"(L{OBJECT};)L{STRING};"),
    *case("Bad return type", "aload_0 | areturn", f"([I)[L{OBJECT};"),
    *case("Bad return type", "aload_0 | areturn", "([Z)[B"),
    *case("Bad return type", "aload_0 | areturn", "([I)Ljava/lang/Runnable;", majors=[51]),
    *old(None, "aload_0 | areturn", "([I)Ljava/lang/Runnable;"),
    *case(None, "aload_0 | areturn", "([[I)[Ljava/lang/Cloneable;"),
    *case(None, "aload_0 | areturn", f"(L{STRING};)Ljava/lang/Runnable;"),
    *case("", "aload_0 | iconst_0 | iaload | return", "([B)V"),
    *case("", "aload_0 | iconst_0 | aaload | return", "([J)V"),
    *case("", "aload_0 | iconst_0 | baload | return", "([C)V"),
    *case("", "aload_0 | arraylength | return", f"(L{STRING};)V"),
    *case(None, "aconst_null | iconst_0 | aaload | athrow"),
    *case(OPERAND, "aload_0 | athrow", f"(L{STRING};)V"),
    *case(OPERAND, "aload_0 | getfield T.f:I | return", f"(L{STRING};)V"),
    *case("", "iconst_0 | newarray 3 | return"),
    *case("Illegal new instruction", "new [I | return"),
    *case("Illegal dimension in multianewarray instruction: 2", "iconst_0 | dup | multianewarray [I 2 | return"),
    *case("", f"iconst_0 | anewarray {'[' * 255}I | return"),
    *case("", "ldc 1 | return"),
    *case("", "ldc2_w T | return"),
    *case("", "aconst_null | invokeinterface java/lang/Runnable.run:()V 2 0 | return"),
    *case("Illegal call to internal method", f"aconst_null | invokevirtual {OBJECT}.<init>:()V | return"),
    *case("", f"aload_0 | invokespecial {STRING}.length:()I | return", access=0),
    *case(OPERAND, f"aload_0 | invokespecial {OBJECT}.hashCode:()I | return", f"(L{STRING};)V"),
    # Branches, frames and handlers.
    *case("", "goto 1"),
    *case("", "goto -1"),
    *case(
        "", "iconst_0 | bytes 171 0 0 0 0 0 27 0 0 0 2 0 0 0 2 0 0 0 27 0 0 0 1 0 0 0 27 | a: return", frames={"a": ""}
    ),
    *case("", "iconst_0 | bytes 170 0 0 0 0 0 15 128 0 0 0 127 255 255 255 | return"),
    *case("", "a: iconst_0 | goto a", frames={"a": ""}),
    *case("Expecting a stackmap frame at branch target 3", "goto a | a: return", majors=[51]),
    *case("Expecting a stack map frame", "return | return", majors=[51]),
    *old(None, "goto a | a: return"),
    *case(
        "Inconsistent stackmap frames at branch target 3",
        "goto a | a: aload_0 | return",
        "(I)V",
        frames={"a": OBJECT},
    ),
    *old("", EITHER.format("iconst_0", "aconst_null", "return"), "(I)V"),
    *old(
        None, EITHER.format("aload_1", "aload_2", "areturn"), "(I[Ljava/lang/Long;[Ljava/lang/Byte;)[Ljava/lang/Number;"
    ),
    *old("", EITHER.format("aload_1", "aload_2", "areturn"), "(ILjava/lang/Long;Ljava/lang/Byte;)Ljava/lang/Long;"),
    *case(
        "Stack map does not match the one at exception handler 4",
        "a: iconst_0 | istore_0 | nop | b: return | h: aload_0 | athrow",
        f"(L{THROWABLE};)V",
        handlers=[("a", "b", "h", None)],
        frames={"h": f"{THROWABLE} / {THROWABLE}"},
    ),
    *case(
        None,
        "a: iconst_0 | istore_0 | b: return | h: aload_0 | athrow",
        f"(L{THROWABLE};)V",
        handlers=[("a", "b", "h", None)],
        frames={"h": f"{THROWABLE} / {THROWABLE}"},
    ),
    *case("", "a: return | h: return", handlers=[("a", "h", "h", STRING)], frames={"h": f"/ {STRING}"}),
    *old(None, EITHER.format("aload_1", "aload_2", f"{CLONE} | return"), "(I[[I[[J)V"),
    *old("", EITHER.format("aload_1", "aload_2", "iconst_0 | aaload | return"), "(I[[I[J)V"),
    *old("", EITHER.format("aload_1", "aload_2", "iconst_0 | aaload | iconst_0 | iaload | return"), "(I[[I[[J)V"),
    # Objects under construction.
    *case(None, f"new {OBJECT} | dup | astore_0 | {INIT} | aload_0 | areturn", f"()L{OBJECT};"),
    *case("", f"new {OBJECT} | areturn", f"()L{OBJECT};"),
    *case(OPERAND, f"new {OBJECT} | checkcast T | return", majors=[61]),
    *case("Call to wrong <init> method", f"new {STRING} | {INIT} | return"),
    *case("Bad operand type when invoking <init>", f"new {OBJECT} | dup | {INIT} | {INIT} | return"),
    *case("Constructor must call super() or this() before return", "return", **CONSTRUCTOR),
    *case("Constructor must call super() or this() before return", "iconst_0 | istore_0 | return", **CONSTRUCTOR),
    *case("", "goto a | a: return", frames={"a": "top"}, **CONSTRUCTOR),
    *case("Bad <init> method call", f"aload_0 | invokespecial {STRING}.<init>:()V | return", **CONSTRUCTOR),
    *case(None, f"aload_0 | iconst_0 | putfield T.f:I | aload_0 | {INIT} | return", **CONSTRUCTOR),
    *case("", f"aload_0 | iconst_0 | putfield T.g:I | aload_0 | {INIT} | return", **CONSTRUCTOR),
    *case(
        "",
        f"aload_0 | a: {INIT} | b: return | h: return",
        handlers=[("a", "b", "h", None)],
        frames={"h": f"top / {THROWABLE}"},
        **CONSTRUCTOR,
    ),
    # Protected members.
    *case(None, f"aload_0 | getfield {MOD_COUNT} | return", **LIST),
    *case(
        "Bad access to protected data in getfield",
        f"aload_1 | getfield {MOD_COUNT} | return",
        "(Ljava/util/ArrayList;)V",
        **LIST,
    ),
    *case("", "new java/util/AbstractList | invokespecial java/util/AbstractList.<init>:()V | return", **LIST),
    *case("Bad access to protected data in invokevirtual", f"aload_0 | {CLONE} | return", f"(L{STRING};)V"),
    *case(None, f"aload_0 | {CLONE} | return", "([I)V"),
    # Subroutines.
    *case("Bad instruction: a8", "jsr s | return | s: astore_0 | ret 0", majors=[51]),
    *old(
        None,
        "iconst_0 | istore_1 | jsr s | iload_1 | i2f | fstore_1 | jsr s | fload_1 | return | s: astore_0 | ret 0",
    ),
    *old(None, "jsr s | jsr s | return | s: astore_0 | jsr t | ret 0 | t: astore_1 | ret 1"),
    *old("", "aconst_null | astore_1 | jsr s | aload_1 | return | s: astore_0 | iconst_0 | istore_1 | ret 0"),
    *old("", "lconst_0 | lstore_1 | jsr s | lload_1 | return | s: astore_2 | ret 2"),
    *old("", "jsr s | return | s: astore_0 | aload_0 | return"),
    *old("", "jsr s | return | s: astore_0 | jsr s | ret 0"),
    *old("", "jsr s | ret 0 | s: astore_0 | ret 0"),
    *old("", "aconst_null | astore_0 | ret 0"),
    *old("", "goto a | s: astore_0 | ret 0 | a: jsr s"),
]


@pytest.fixture(scope="module")
def verdicts():
    return hotspot_verdicts([data for *_, data in CASES])


@pytest.mark.parametrize("number", range(len(CASES)), ids=[f"{major} {code[:60]}" for _, major, code, _ in CASES])
def test_agrees_with_hotspot(number, verdicts):
    problem, major, _, data = CASES[number]
    error = judge(data)
    if problem is None:
        assert (error, verdicts[number]) == (None, "ok")
    else:
        assert error.java_class == "java/lang/VerifyError"
        assert verdicts[number].startswith("java.lang.VerifyError")
        if problem and major > 50:
            assert str(error).splitlines()[0] == verdicts[number] == f"java.lang.VerifyError: {problem}"


def test_message_gives_the_place_and_the_types():
    error = judge(ClassBuilder().method("nop | fconst_0 | ineg | return").build())
    assert error.message == (
        "Bad type on operand stack\nException Details:\n  Location:\n    T.m()V @2: ineg\n"
        "  Reason:\n    Type float (current frame, stack[0]) is not assignable to integer\n"
    )


@pytest.mark.parametrize("major", [49, 61])
@pytest.mark.parametrize(
    ("descriptor", "loaded"),
    [
        ("(LMissing;)LMissing;", set()),
        (f"([LMissing;)[L{OBJECT};", set()),
        ("(LMissing;)Ljava/lang/Runnable;", {"java/lang/Runnable"}),
        ("(Ljava/lang/Long;)Ljava/lang/Number;", {"java/lang/Long", "java/lang/Number"}),
    ],
)
def test_loads_only_the_classes_that_it_must(major, descriptor, loaded):
    classfile = parse(ClassBuilder(major=major).method("aload_0 | areturn", descriptor).build())
    hierarchy = LibraryHierarchy(classfile)
    verify(classfile, hierarchy)
    assert hierarchy.loaded == loaded


@pytest.mark.parametrize("major", [49, 61])
def test_refuses_frames_that_would_fill_the_memory(major):
    code = " | ".join(f"goto a{i} | a{i}:" for i in range(20_000)) + " return"
    frames = {f"a{i}": "" for i in range(20_000)}
    error = judge(ClassBuilder(major=major).method(code, locals_=65535, frames=frames).build())
    assert "too complex to verify" in error.message


def test_refuses_calls_whose_arguments_would_fill_the_memory():
    calls = " | ".join(f"invokestatic T.m{i}:({'J' * 60_000})V" for i in range(600))
    assert "too complex to verify" in judge(ClassBuilder(major=49).method(f"return | {calls}").build()).message
