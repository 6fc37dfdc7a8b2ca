import pytest

from jglass.classfile import descriptors, mutf8
from jglass.classfile import pool as constants
from jglass.classfile.errors import ClassFileError
from jglass.classfile.flags import ACC_ABSTRACT, ACC_STATIC
from jglass.classfile.opcodes import Op, instructions, switch_at
from jglass.classfile.parser import parse
from tests.classfile.assembler import ClassBuilder
from tests.classfile.jdk import compiled


def shape(name):
    return parse(compiled("Shapes", "-g", "-parameters")[name])


@pytest.fixture
def make():
    return next(method for method in shape("Shapes").methods if method.name == "make")


def test_class_attributes():
    shapes, box, anonymous = shape("Shapes"), shape("Shapes$Box"), shape("Shapes$1")
    assert (box.super_name, box.interface_names, box.source_file) == ("java/lang/Record", ["Shapes"], "Shapes.java")
    assert (shapes.permitted_subclasses, box.permitted_subclasses) == (["Shapes$Box"], None)
    assert (shapes.nest_host, box.nest_host) == (None, "Shapes")
    assert sorted(shapes.nest_members) == ["Shapes$1", "Shapes$Box", "Shapes$Note"]
    assert shapes.signature == "<T:Ljava/lang/Object;>Ljava/lang/Object;"
    assert ("Shapes$Box", "Shapes", "Box", 0x19) in shapes.inner_classes
    assert anonymous.inner_classes[0][:3] == ("Shapes$1", None, None)
    assert anonymous.enclosing_method[:2] == ("Shapes", "make")
    assert shapes.record_components is None
    assert [(c.name, c.descriptor, c.signature) for c in box.record_components] == [
        ("width", "I", None),
        ("items", "Ljava/util/List;", "Ljava/util/List<TT;>;"),
    ]


def test_constants():
    shapes = shape("Shapes")
    pool, (big, half, text) = shapes.pool, (field.constant_value_index for field in shapes.fields)
    assert (pool.number(big), pool.bits(big), pool.tag(big + 1)) == (-1 << 40, -1 << 40, 0)
    assert (pool.number(half), pool.bits(half)) == (0.5, 0x3F000000)
    assert pool.string(text) == "\0é中😀\ud800"
    handle, arguments = shapes.bootstrap_methods[0]
    kind, member = pool.method_handle(handle)
    assert (kind, pool.member(member)[1]) == (constants.REF_INVOKE_STATIC, "metafactory")
    assert pool.method_type(arguments[0]) == "()Ljava/lang/Object;"
    assert pool.dynamic(pool.tags().index(constants.CONSTANT_INVOKE_DYNAMIC))[:2] == (0, "get")
    for index in (0, big, len(pool)):
        with pytest.raises(ClassFileError, match=f"Invalid constant pool index {index}"):
            pool.class_name(index)


def test_method_attributes(make):
    assert make.annotation_names == ["LShapes$Note;", "Ljava/lang/Deprecated;"]
    assert (make.exception_names, make.read_parameters()) == (["java/io/IOException"], [("key", 0), ("words", 0)])
    ((start, _, handler, catch_type),) = make.code.handlers
    assert make.pool.class_name(catch_type) == "java/lang/IllegalStateException"
    assert [make.code.line_of(bci) for bci in (0, 1, start, handler)] == [23, 23, 26, 27]
    assert [make.code.local_name(2, bci) for bci in (0, start)] == [None, "chosen"]


def test_switches_and_wide(make):
    code = make.code.bytecode
    starts = {opcode: (bci, following) for bci, opcode, following in instructions(code)}
    default, cases = switch_at(code, starts[Op.TABLESWITCH][0])
    assert [(key, code[target]) for key, target in cases] == [(-1, Op.ICONST_1), (0, Op.ICONST_2), (1, Op.ICONST_4)]
    assert code[default] == Op.ICONST_3
    default, cases = switch_at(code, starts[Op.LOOKUPSWITCH][0])
    assert [(key, code[target]) for key, target in cases] == [(-500, Op.IINC), (70000, Op.WIDE)]
    assert default == starts[Op.WIDE][1]


def test_every_truncation_is_named():
    data = shape("Shapes").data
    for length in range(len(data)):
        with pytest.raises(ClassFileError, match="Truncated class file"):
            parse(data[:length])


def test_what_a_version_does_not_know_is_ignored():
    builder = (
        ClassBuilder(major=50).attribute("NestHost", b"junk").method("return", name="<clinit>", access=ACC_ABSTRACT)
    )
    classfile = parse(builder.build())
    assert (classfile.nest_host, classfile.methods[0].access) == (None, ACC_STATIC)


@pytest.mark.parametrize(
    ("text", "encoded"),
    [
        ("a", "61"),
        ("\0", "c080"),
        ("中", "e4b8ad"),
        ("😀", "eda0bdedb880"),
        ("\ude00\ud83d", "edb880eda0bd"),
        ("\ufeff", "efbbbf"),
    ],
)
def test_modified_utf8(text, encoded):
    assert (mutf8.encode(text).hex(), mutf8.decode(bytes.fromhex(encoded))) == (encoded, text)


def test_descriptors():
    descriptor = "(J[[DLa)b;Z)[I"
    assert descriptors.parse_method(descriptor) == (("J", "[[D", "La)b;", "Z"), "[I")
    assert (descriptors.kinds(descriptor), descriptors.argument_slots(descriptor)) == (("JLLZ", "L"), 5)
    assert [descriptors.source_name(each) for each in ("[[I", "Ljava/lang/String;")] == ["int[][]", "java.lang.String"]


def test_a_parameter_name_that_is_no_text_is_an_error_when_it_is_read():
    shapes = shape("Shapes")
    index, contents = next(
        (i, found) for i, m in enumerate(shapes.methods) if (found := m.attribute("MethodParameters"))
    )
    damaged = parse(shapes.data.replace(contents, contents[:1] + b"\xff\xff" + contents[3:]))
    with pytest.raises(ClassFileError):
        damaged.methods[index].read_parameters()
