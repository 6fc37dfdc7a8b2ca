from jglass.classfile.flow import flow_of, reference_slots
from jglass.classfile.parser import parse
from tests.classfile.assembler import ClassBuilder


def build(code, descriptor="()V", **options):
    classfile = parse(ClassBuilder(major=49).method(code, descriptor, **options).build())
    return classfile.methods[0], classfile.pool


def test_a_variable_of_a_loops_body_is_dead_at_its_top():
    method = build("a: iconst_1 | newarray 8 | astore_1 | goto a", "([I)V", locals_=2)
    assert [reference_slots(*method, bci) for bci in (1, 3, 4)] == [{0}, {0, 2}, {0, 1}]
    assert flow_of(*method).loop_headers == {0}


def test_kinds_of_wide_values():
    flow = flow_of(*build("lload_1 | aload_0 | dup_x2 | astore_2 | l2d | dstore_2 | return", "(J)V", access=0))
    assert [flow.kinds_at(bci) for bci in (0, 3, 4, 6)] == [
        ("LJ-.", ""),
        ("LJ-.", "LJ-L"),
        ("L.L.", "LJ-"),
        ("L.D-", "L"),
    ]
    assert flow.depth_at(3) == 4


def test_paths_that_disagree_leave_a_slot_dead():
    flow = flow_of(
        *build("iload_0 | ifeq a | aconst_null | astore_0 | dconst_0 | dstore_1 | a: return | nop", "(IJF)V")
    )
    assert flow.kinds_at(8) == ("...F", "")
    assert (flow.order, list(flow.blocks), flow.loop_headers) == ([0, 4, 8], [0, 4, 8], set())


def test_what_a_handler_reads_is_live_in_its_whole_range():
    code = "nop | a: iconst_0 | istore_1 | nop | b: iload_0 | ireturn | h: iload_1 | ireturn"
    flow = flow_of(*build(code, "(II)I", handlers=[("a", "b", "h", None)]))
    assert [flow.live_at(bci) for bci in (0, 2, 3, 4, 5, 6)] == [0b11, 0b11, 0b11, 0b01, 0, 0b10]
    assert flow.kinds_at(6) == ("II..", "L")


def test_liveness_goes_round_a_loop():
    flow = flow_of(*build("a: lload_1 | pop2 | iload_0 | ifeq b | goto a | b: return", "(IJ)V"))
    assert [flow.live_at(bci) for bci in (6, 9)] == [0b111, 0]


def test_a_subroutine_preserves_what_each_caller_left():
    code = "aconst_null | astore_1 | jsr s | aload_1 | pop | iconst_0 | istore_1 | jsr s | return | s: astore_0 | ret 0"
    method = build(code, locals_=2)
    flow = flow_of(*method)
    assert flow.has_subroutines
    assert [flow.kinds_at(bci) for bci in (5, 12, 13, 14)] == [("RL", ""), ("RI", ""), (".?", "R"), ("R?", "")]
    assert reference_slots(*method, 14) == {1}


def test_half_of_a_callers_long_does_not_take_a_reference_with_it():
    code = "lconst_0 | lstore_0 | jsr s | iconst_0 | istore_1 | return | s: astore_2 | aconst_null | astore_0 | ret 2"
    assert reference_slots(*build(code), 7) == {0}
