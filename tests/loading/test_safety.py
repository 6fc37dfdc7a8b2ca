"""Class files that pass the verifier but that no compiler would write do what they do on HotSpot, and harm nothing."""

from pathlib import Path

import pytest

from jglass.classfile.flags import ACC_ABSTRACT, ACC_INTERFACE, ACC_PRIVATE, ACC_PUBLIC, ACC_STATIC
from jglass.classfile.parser import parse
from tests import harness
from tests.classfile import fuzzing
from tests.classfile.assembler import ClassBuilder, shorts, table

PROGRAMS = Path(__file__).with_name("programs")
INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT
PUBLIC_STATIC = ACC_PUBLIC | ACC_STATIC
AN_OBJECT = "new java/lang/Object | dup | invokespecial java/lang/Object.<init>:()V"
OBJECT_ARRAY = "[Ljava/lang/Object;"


def returning(code, **options):
    return ClassBuilder(major=49).method(f"{code} | ireturn", "()I", **options)


def narrowing(letter):
    return [
        returning(f"invokestatic T.n:(){letter}").method(
            "sipush 129 130 | iconst_3 | ishl | iconst_2 | ior | ireturn", f"(){letter}", "n"
        )
    ]


def storing_into(array_type):
    return [returning(f"iconst_1 | newarray {array_type} | dup | iconst_0 | bipush 6 | bastore | iconst_0 | baload")]


def calling_on_a_stranger(opcode, operands):
    interface = ClassBuilder(access=INTERFACE).method("iconst_1 | ireturn", "()I", "own", ACC_PRIVATE)
    call = " ".join(map(str, (opcode, *shorts(interface.member(11, "T.own:()I")), *operands)))
    # The verifier takes any object for an interface, so a field of its type launders one.
    interface.method("aload_0 | areturn", "(Ljava/lang/Object;)LT;", "launder", PUBLIC_STATIC)
    code = f"{AN_OBJECT} | invokestatic {{}} | bytes {call} | ireturn"
    launder = " ".join(map(str, shorts(interface.member(11, "T.launder:(Ljava/lang/Object;)LT;"))))
    return [interface.method(code.format(launder), "()I", access=PUBLIC_STATIC)]


def catching_what_it_may_not_see():
    code = "a: aconst_null | athrow | b: pop | iconst_1 | ireturn | c: instanceof java/lang/IllegalAccessError"
    handlers = [("a", "b", "b", "p/Hidden"), ("a", "c", "c", None)]
    return [returning(code, handlers=handlers), ClassBuilder("p/Hidden", "java/lang/Exception", access=0)]


def deep_hierarchy(depth):
    """Each package hides its method from the next, and the field is at the very top."""
    classes = [ClassBuilder("p0/C0").field("f", "I", PUBLIC_STATIC)]
    for level in range(1, depth):
        classes.append(ClassBuilder(f"p{level % 2}/C{level}", f"p{(level - 1) % 2}/C{level - 1}"))
        classes[-1].method("return", name="v", access=0)
    last = f"p{(depth - 1) % 2}/C{depth - 1}"
    return [returning(f"iconst_0 | anewarray {last} | instanceof [Lp0/C0; | getstatic {last}.f:I | iadd"), *classes]


def lattice(depth):
    """It has two to the power of `depth` paths to the top."""
    names = [(f"A{level}", f"B{level}") for level in range(depth)]
    classes = [
        ClassBuilder(name, access=INTERFACE, interfaces=above)
        for pair, above in zip(names, [(), *names], strict=False)
        for name in pair
    ]
    user = ClassBuilder("T", "Base", 49, interfaces=names[-1]).method("getstatic T.f:I | ireturn", "()I")
    return [user, ClassBuilder("Base").field("f", "I", PUBLIC_STATIC), *classes]


def constant_that_needs_itself():
    builder = ClassBuilder()
    bootstrap = (
        "java/lang/invoke/ConstantBootstraps.explicitCast:(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
        "Ljava/lang/Class;Ljava/lang/Object;)Ljava/lang/Object;"
    )
    handle = builder.constant(15, b"\6" + shorts(builder.member(10, bootstrap)))
    constant = builder.constant(17, shorts(0, builder.constant(12, shorts(builder.utf8("c"), builder.utf8("I")))))
    builder.attribute("BootstrapMethods", table([shorts(handle, 1, constant)]))
    return [builder.method(f"ldc {constant} | ireturn", "()I")]


CASES = {
    **{f"return-{letter}": narrowing(letter) for letter in "ZBCS"},
    "booleans": storing_into(4),
    "bytes": storing_into(8),
    "private-interface-method": calling_on_a_stranger(185, (1, 0)),
    "invokespecial-in-interface": calling_on_a_stranger(183, ()),
    "stranger": [returning(f"{AN_OBJECT} | invokeinterface java/util/List.size:()I 1 0")],
    "inaccessible-catch": catching_what_it_may_not_see(),
    "deep": deep_hierarchy(70),
    "lattice": lattice(22),
    "own-superclass": [ClassBuilder("T", "U"), ClassBuilder("U", "T")],
    "cyclic-constant": constant_that_needs_itself(),
    "old-initializer": [
        returning("getstatic T.f:I")
        .field("f", "I", ACC_STATIC)
        .method("iconst_5 | putstatic T.f:I | return", name="<clinit>", access=0)
    ],
    "unbalanced-exit": [returning(f"{AN_OBJECT} | monitorexit | iconst_0")],
    "too-many-dimensions": [returning(f"iconst_0 | anewarray {'[' * 255}I | arraylength")],
    "array-clone": [
        returning(f"iconst_2 | anewarray T | invokevirtual {OBJECT_ARRAY}.clone:()Ljava/lang/Object; | instanceof [LT;")
    ],
    "new-class-mirror": [returning("new java/lang/Class | pop | iconst_0")],
}


def write_cases(cases, folder):
    for name, builders in cases.items():
        for data in (builder.build() for builder in builders):
            file = folder / name / f"{parse(data).name}.class"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
    return ["-cp", harness.compile_folder(PROGRAMS), "RunEach", *(folder / name for name in cases)]


def test_odd_class_files_do_what_they_do_on_hotspot(tmp_path):
    arguments = write_cases(CASES, tmp_path)
    actual, wanted = harness.jglass(*arguments), harness.hotspot(*arguments)
    assert actual.stdout.splitlines() == wanted.stdout.splitlines(), actual.stderr
    assert wanted.stdout.count("VerifyError") == 1, wanted.stdout


@pytest.mark.parametrize(("stack", "outcome"), [("256k", "java.lang.StackOverflowError"), ("64m", "1")])
def test_a_very_deep_hierarchy_loads_or_overflows_the_stack(tmp_path, stack, outcome):
    actual = harness.jglass(f"-Xss{stack}", "--no-diagnosis", *write_cases({"deep": deep_hierarchy(600)}, tmp_path))
    assert actual == (f"deep: {outcome}\n", 0, "")


def test_loader_constraints():
    harness.assert_agrees(PROGRAMS / "Constraints.java")


def run_mutants(count, seed, folder):
    batch = folder / "mutants"
    batch.write_bytes(b"".join(len(data).to_bytes(4) + data for data in fuzzing.mutants(count, seed)))
    options = ["-Xmx32m", "--verify-heap", "-cp", harness.compile_folder(PROGRAMS)]
    return harness.jglass(*options, "Exercise", batch, cwd=folder, time_limit=count)


def test_running_damaged_classes_harms_nothing(tmp_path):
    actual = run_mutants(400, 0, tmp_path)
    assert actual[:2] == ("400 survived\n", 0), actual.stderr
