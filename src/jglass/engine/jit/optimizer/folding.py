"""What arithmetic reduces to. Every comparison of integers becomes `eq`, `lt` or `below`, or the negation of one."""

from typing import Any

from jglass.codegen.values import BOOL, IDENTITIES, REF, Kind, evaluate, extend
from jglass.engine.jit.optimizer import nodes
from jglass.engine.jit.optimizer.builder import ALLOCATIONS, GraphBuilder, Rule
from jglass.engine.jit.optimizer.graph import Node
from jglass.engine.operations import Operation
from jglass.engine.operations.objects import array_length

_COMMUTATIVE = {"add", "mul", "and", "or", "xor"}


def _unsigned(node: Node) -> int:
    return node.number % (1 << node.kind.bits)


def binary(builder: GraphBuilder, name: str, left: Node, right: Node) -> Node | None:
    if left.number is not None:
        if right.number is not None:
            number = evaluate(name, left.kind, left.number, right.number)
            return None if number is None else builder.constant(left.kind, number)
        return builder.binary(name, right, left) if name in _COMMUTATIVE else None
    number = right.number
    if number is None:
        return None
    if left.kind is BOOL:
        if name == "xor" and number:
            return negate(builder, left)
        return right if (name, number) in (("and", 0), ("or", 1)) else left
    if IDENTITIES.get(name) == number:
        return left
    if name in ("and", "mul") and not number:
        return right
    return builder.binary("add", left, builder.constant(left.kind, -number)) if name == "sub" else None


def negate(builder: GraphBuilder, condition: Node) -> Node:
    if (holds := builder.decided(condition)) is not None:
        return builder.false if holds else builder.true
    return condition.arguments[0] if condition.operation is nodes.negation else builder.pure(nodes.negation, condition)


def compare(builder: GraphBuilder, relation: str, left: Node, right: Node) -> Node | None:
    if relation == "ne":
        return negate(builder, builder.compare("eq", left, right))
    if left.kind.is_float:
        return None
    if relation in ("gt", "le"):
        relation, left, right = "lt" if relation == "gt" else "ge", right, left
    if relation == "ge":
        return negate(builder, builder.compare("lt", left, right))
    outcome = _compare_references(builder, left, right) if left.kind is REF else _compare_numbers(relation, left, right)
    if outcome is not None:
        return builder.true if outcome else builder.false
    if relation == "eq" and left.operation is None and right.operation is not None:
        return builder.compare("eq", right, left)
    return _compare_outcomes(builder, relation, left, right)


def _compare_references(builder: GraphBuilder, left: Node, right: Node) -> bool | None:
    if left is right:
        return True
    if (left.never_null and right.number == 0) or (right.never_null and left.number == 0):
        return False
    if left.object and right.object:
        return builder.snapshot.are_same(left.object, right.object)
    newer = max(left, right, key=lambda node: node.serial if node.operation else -1)
    return False if newer.operation in ALLOCATIONS else None


def _compare_numbers(relation: str, left: Node, right: Node) -> bool | None:
    if left is right:
        return relation == "eq"
    if left.number is not None and right.number is not None:
        return relation != "eq" and (
            left.number < right.number if relation == "lt" else _unsigned(left) < _unsigned(right)
        )
    if relation == "lt" and right.number == 0 and left.operation is array_length:
        return False
    return None


def _compare_outcomes(builder: GraphBuilder, relation: str, left: Node, right: Node) -> Any:
    """A truth value, or the result of `lcmp` and its kin, that is compared with a constant."""
    side, other = (left, right) if right.number is not None else (right, left)
    if other.number is None:
        return None

    def outcome(value: Any) -> Any:
        if value.number is not None:
            return builder.compare(relation, *((value, other) if side is left else (other, value)))
        if value.operation is nodes.convert and value.arguments[0] == "unsigned" and value.arguments[1].kind is BOOL:
            condition, if_true, if_false = value.arguments[1], value.like(1), value.like(0)
        elif value.operation is nodes.select:
            condition, if_true, if_false = value.arguments
        else:
            return None
        when_true, when_false = outcome(if_true), outcome(if_false)
        if when_true is None or when_false is None:
            return None
        if when_true is builder.false and _excludes(builder, condition, when_false):
            return when_false
        return builder.select(condition, when_true, when_false)

    return outcome(side)


def _excludes(builder: GraphBuilder, equality: Node, other: Node) -> bool:
    """Whether `other` is a strict order of what `equality` compares."""
    if equality.operation is not nodes.compare or other.operation is not nodes.compare:
        return False
    same_operands = set(equality.arguments[1:]) == set(other.arguments[1:])
    return same_operands and equality.arguments[0] == "eq" and other.arguments[0] in ("lt", "gt")


def select(builder: GraphBuilder, condition: Node, if_true: Node, if_false: Node) -> Node | None:
    if (holds := builder.decided(condition)) is not None:
        return if_true if holds else if_false
    if if_true is if_false:
        return if_true
    if if_true.kind is not BOOL:
        return None
    if if_true.number is not None and if_false.number is not None:
        return condition if if_true.number else negate(builder, condition)
    equal = condition.operation is nodes.compare and condition.arguments[0] == "eq"
    if equal and if_true.number is not None and not condition.arguments[1].kind.is_float:
        # Of integers, `a == b ? true : a < b` is `!(b < a)`, and `a == b ? true : !(a < b)` is `!(a < b)`.
        negated = if_false.operation is nodes.negation
        order = if_false.arguments[0] if negated else if_false
        if _excludes(builder, condition, order):
            if negated == bool(if_true.number):
                return if_false
            reverse = builder.compare("lt", order.arguments[2], order.arguments[1])
            return reverse if negated else negate(builder, reverse)
    return None


def convert(builder: GraphBuilder, how: str, value: Node, kind: Kind) -> Node | None:
    if value.number is not None and not kind.is_float:
        return builder.constant(kind, extend(how, value.kind, value.number))
    if value.operation is nodes.convert:
        inner_how, inner, _ = value.arguments
        widened = not (inner.kind.is_float or value.kind.is_float) and inner.kind.bits < value.kind.bits
        if inner.kind is kind and (widened or how == inner_how == "bits"):
            return inner
    return None


RULES: dict[Operation, Rule] = {
    nodes.binary: binary,
    nodes.compare: compare,
    nodes.select: select,
    nodes.convert: convert,
}
