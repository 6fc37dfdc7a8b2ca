import pytest

from jglass.classfile.null_messages import null_message
from jglass.classfile.opcodes import instructions
from jglass.classfile.parser import parse
from tests.classfile.assembler import ClassBuilder
from tests.classfile.jdk import compiled, tool


@pytest.mark.parametrize("debug", ["-g", "-g:none"])
def test_gives_hotspots_messages(debug, tmp_path):
    """Java does not tell the bci, so some instruction of the method that threw must give the very message."""
    data = compiled("Nulls", debug)["Nulls"]
    (tmp_path / "Nulls.class").write_bytes(data)
    classfile = parse(data)
    ours = {
        f"{method.name} {null_message(classfile, method, bci)}"
        for method in classfile.methods
        for bci, _, _ in instructions(method.code.bytecode)
    }
    theirs = tool("java", "-cp", tmp_path, "Nulls").splitlines()
    assert len(theirs) == 37
    assert [line for line in theirs if line not in ours] == []


def test_an_exception_made_with_new_has_none():
    exception = "java/lang/NullPointerException"
    classfile = parse(ClassBuilder().method(f"new {exception} | dup | invokespecial {exception}.<init>:()V").build())
    assert [null_message(classfile, classfile.methods[0], bci) for bci in (-1, 0, 3, 4, 7)] == [None] * 5


def test_cuts_deeply_nested_indexes_short():
    code = "aload_0 |" * 900 + "iconst_0 |" + "iaload |" * 900 + "return"
    classfile = parse(
        ClassBuilder().method("aconst_null |" + code.replace("return", "aaload | athrow"), "([I)V").build()
    )
    method = classfile.methods[0]
    assert null_message(classfile, method, len(method.code.bytecode) - 1).startswith(
        'Cannot throw exception because "null['
    )
