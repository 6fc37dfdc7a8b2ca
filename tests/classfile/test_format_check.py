"""Hand-built class files, each judged by jglass and by HotSpot."""

import pytest

from jglass.classfile import flags
from jglass.classfile.flags import ACC_ABSTRACT, ACC_FINAL, ACC_PRIVATE, ACC_PUBLIC, ACC_STATIC
from jglass.classfile.format_check import check_format
from jglass.classfile.parser import parse
from tests.classfile.assembler import ClassBuilder as Class
from tests.classfile.assembler import shorts
from tests.classfile.jdk import MAX_MAJOR, hotspot_verdicts, judge

INTERFACE = flags.ACC_INTERFACE | ACC_ABSTRACT


def with_handle(kind, tag, member, major=61):
    return Class(major=major).with_constant(lambda c: c.constant(15, bytes([kind]) + shorts(c.member(tag, member))))


SAME_MESSAGE = [
    Class(),
    Class(major=45, minor=3, access=flags.ACC_INTERFACE),
    Class(major=44),
    Class(major=MAX_MAJOR + 1),
    Class(major=56, minor=1),
    Class(major=56, minor=65535),
    Class(major=MAX_MAJOR, minor=65535),
    Class(access=flags.ACC_MODULE),
    Class(access=ACC_ABSTRACT | ACC_FINAL),
    Class(access=flags.ACC_INTERFACE),
    Class(access=flags.ACC_ANNOTATION),
    Class(access=INTERFACE, parent="java/lang/Number"),
    Class(parent=None),
    Class(parent="[I"),
    Class(interfaces=["[I"]),
    Class(interfaces=["java/lang/Runnable"] * 2),
    Class().field("a b-c<d>"),
    Class(major=48).field("a-b"),
    Class(major=48).field("$é_1"),
    Class().field("a.b"),
    Class().field(descriptor="V"),
    Class().field(descriptor="[" * 255 + "I"),
    Class().field(descriptor="[" * 256 + "I"),
    Class().field().field(),
    Class().field(access=ACC_PUBLIC | ACC_PRIVATE),
    Class().field(access=ACC_FINAL | flags.ACC_VOLATILE),
    Class(access=INTERFACE).field(access=ACC_PUBLIC | ACC_STATIC),
    Class().field(access=ACC_STATIC, value=lambda c: c.constant(4, bytes(4))),
    Class().field(value=lambda c: 999),
    Class().method("return").method("return"),
    Class().method("return", name="<m>"),
    Class().method("return", "(V)V"),
    Class().method("return", "(" + "J" * 127 + "I)V", locals_=255),
    Class().method("return", "(" + "J" * 127 + "I)V", locals_=256, access=0),
    Class().method("return", "(JJI)V"),
    Class().method("return", name="<init>"),
    Class().method("return", "()I", name="<init>", access=0),
    Class().method("return", name="<clinit>", access=0),
    Class().method("return", "(I)V", name="<clinit>"),
    Class().method(None, name="<clinit>", access=ACC_STATIC | flags.ACC_NATIVE),
    Class().method(None),
    Class().method("return", access=flags.ACC_NATIVE),
    Class().method(None, access=ACC_ABSTRACT | ACC_PRIVATE),
    Class(major=60).method(None, access=ACC_ABSTRACT | flags.ACC_STRICT),
    Class(major=61).method(None, access=ACC_ABSTRACT | flags.ACC_STRICT),
    Class(access=INTERFACE, major=51).method("return", access=ACC_PUBLIC),
    Class(access=INTERFACE, major=52).method("return", access=ACC_PUBLIC),
    Class(access=INTERFACE).method("return", access=0),
    Class().method(""),
    Class().method("a: return", handlers=[("a", "a", "a", None)]),
    Class().method("a: return | b:", handlers=[("a", "b", "b", None)]),
    Class().method("return", LineNumberTable=shorts(1, 1, 7)),
    Class().method("return", LineNumberTable=shorts(2, 0, 7)),
    Class().attribute("SourceFile", shorts(999)),
    Class().attribute("Anything", b"at all"),
    Class(major=54).attribute("NestHost", b"junk"),
    Class().attribute("NestHost", shorts(1)),
    Class().attribute("InnerClasses", shorts(1, 2, 2, 0, 0)),
    with_handle(6, 11, "T.m:()V"),
    with_handle(10, 10, "T.m:()V"),
]
SAME_ERROR = [
    Class(access=INTERFACE).method("return", name="<init>", access=ACC_PUBLIC),
    Class(access=ACC_FINAL).attribute("PermittedSubclasses", shorts(1, 2)),
    *(
        Class().with_constant(lambda c, raw=raw: c.utf8(raw))
        for raw in (b"\0", b"\xc1\x81", b"\xe4\xb8", "😀".encode())
    ),
    *(Class().with_constant(lambda c, name=name: c.class_(name)) for name in ("", "a//b", "a/", "a;", "[V", "[La")),
    *(Class().with_constant(lambda c, m=m: c.member(10, m)) for m in ("T.m:I", "T.<clinit>:()V", "T.<init>:()I")),
    Class().with_constant(lambda c: c.member(9, "T.f:()V")),
    Class().with_constant(lambda c: c.constant(8, shorts(2))),
    Class().with_constant(lambda c: c.constant(19, shorts(1))),
    Class().with_constant(lambda c: c.constant(18, shorts(0, c.constant(12, shorts(1, c.utf8("()V")))))),
    with_handle(6, 10, "T.m:()V", major=50),
    with_handle(6, 11, "T.m:()V", major=51),
    with_handle(1, 10, "T.m:()V"),
    with_handle(8, 10, "T.m:()V"),
    with_handle(5, 10, "T.<init>:()V"),
    Class().attribute("SourceFile", shorts(1)).attribute("SourceFile", shorts(1)),
    Class().attribute("NestHost", shorts(2)).attribute("NestMembers", shorts(0)),
    Class().attribute("BootstrapMethods", shorts(1, 2, 0)),
    Class().attribute("BootstrapMethods", shorts(65535)),
    Class().attribute("EnclosingMethod", shorts(2, 2)),
    Class().attribute("Record", shorts(1, 1, 1, 0)),
    Class().attribute("Record", shorts(2)),
    Class().method("return", StackMapTable=shorts(1) + b"\x80"),
    Class().method("return", StackMapTable=shorts(1)),
    Class().method("return", StackMapTable=shorts(1) + b"\xfa\0\0"),
]
CASES = [builder.build() for builder in SAME_MESSAGE + SAME_ERROR] + [Class().build() + b"\0", b"\xca\xfe", bytes(30)]


@pytest.fixture(scope="module")
def verdicts():
    return hotspot_verdicts(CASES)


@pytest.mark.parametrize("number", range(len(CASES)))
def test_agrees_with_hotspot(number, verdicts):
    ours, theirs = str(judge(CASES[number]) or "ok"), verdicts[number].replace("<Unknown>", "T")
    if number < len(SAME_MESSAGE):
        assert ours == theirs
    else:
        assert ours.partition(":")[0] == theirs.partition(":")[0] == "java.lang.ClassFormatError"


def test_preview_classes_load_when_enabled():
    assert check_format(parse(Class(major=MAX_MAJOR, minor=65535).build()), MAX_MAJOR, preview=True) is None
