"""The type rule of each instruction (JVMS 4.10.1.9). Type checking and type inference both apply these."""

from collections.abc import Callable

from jglass.classfile.descriptors import parse_method
from jglass.classfile.effects import (
    ANY_REFERENCE,
    FIXED_EFFECTS,
    HIGH,
    INCREMENT,
    JSRS,
    LOAD,
    LOCAL_ACCESSES,
    NULL,
    OBJECT,
    RETURNS,
    SHUFFLES,
    STORE,
    class_descriptor,
    local_access,
    shuffle,
)
from jglass.classfile.flags import ACC_STATIC
from jglass.classfile.inference import return_address
from jglass.classfile.model import Code, Method
from jglass.classfile.opcodes import Op, branch_target
from jglass.loading.verifier.operands import CHECKED_OPERANDS, Operands, Rule
from jglass.loading.verifier.rejection import Budget, Rejection
from jglass.loading.verifier.types import (
    CONSTRUCTED,
    THROWABLE,
    TOP,
    UNINITIALIZED_THIS,
    TypeSystem,
    slots_of,
    uninitialized,
)

Slots = list[str]

_FIXED = {opcode: (slots_of(*operands), slots_of(result)) for opcode, (operands, result) in FIXED_EFFECTS.items()}
_PRIMITIVES = {kind: slots_of(kind) for kind in "IFJD"}
_BAD_OPERAND = "Bad type on operand stack"


class Instructions:
    """The rules within one method. Each changes the locals and the stack in place; `RULES` finds it by opcode.

    The caller checks the stack's height against `max_stack`, and follows the jumps.
    """

    def __init__(self, method: Method, code: Code, types: TypeSystem, operands: Operands, budget: Budget) -> None:
        self._code = code
        self._bytecode = code.bytecode
        self._types = types
        self._rule = operands.rule
        self._budget = budget
        parameters, result = parse_method(method.descriptor)
        self._result = slots_of(result)
        self.arguments = slots_of(*parameters)
        if not method.access & ACC_STATIC:
            is_constructor = method.name == "<init>" and types.this != OBJECT
            self.arguments.insert(0, UNINITIALIZED_THIS if is_constructor else types.this)

    def all_locals(self, declared: Slots, is_constructed: bool) -> Slots:
        self._budget.spend(self._code.max_locals)
        return [*declared, *[TOP] * (self._code.max_locals - len(declared)), CONSTRUCTED if is_constructed else TOP]

    def entry_locals(self) -> Slots:
        return self.all_locals(self.arguments, UNINITIALIZED_THIS not in self.arguments)

    def caught(self, catch_type_index: int) -> str:
        caught = class_descriptor(self._code.pool.class_name(catch_type_index)) if catch_type_index else THROWABLE
        if not self._types.is_assignable(caught, THROWABLE):
            raise Rejection("Catch type is not a subclass of Throwable", f"Type {self._types.spell(caught)} is caught")
        return caught

    def _replace(self, stack: Slots, popped: Slots, pushed: Slots) -> None:
        base = len(stack) - len(popped)
        if stack[base:] != popped:
            if base < 0:
                raise _underflow()
            for position in range(len(stack) - 1, base - 1, -1):
                found, wanted = stack[position], popped[position - base]
                if found != wanted and not self._types.is_assignable(found, wanted):
                    raise self._types.mismatch(_BAD_OPERAND, found, f"stack[{position}]", wanted)
        stack[base:] = pushed

    def _fixed(self, bci: int, locals_: Slots, stack: Slots) -> None:
        popped, pushed = _FIXED[self._bytecode[bci]]
        if popped:
            self._replace(stack, popped, pushed)
        else:
            stack += pushed

    def _by_operand(self, bci: int, locals_: Slots, stack: Slots) -> None:
        rule = self._rule(self._bytecode, bci)
        receiver = _deepest(stack, rule) if rule.may_be_protected else None
        self._replace(stack, rule.popped, rule.pushed)
        if receiver:
            self._check_protected(bci, receiver, rule)

    def _local(self, bci: int, locals_: Slots, stack: Slots) -> None:
        access = local_access(self._bytecode, bci)
        assert access is not None
        action, kind, slot = access
        if slot + (kind in "JD") >= self._code.max_locals:
            raise Rejection("Local variable table overflow", f"Local index {slot} is invalid")
        found = locals_[slot]
        if action == LOAD:
            if kind == "L" and found[0] in "L[U":
                stack.append(found)
            elif found == kind and (kind in "IF" or locals_[slot + 1] == HIGH):
                stack += _PRIMITIVES[kind]
            else:
                raise self._bad_local(found, slot, kind)
        elif action == STORE:
            # Half of an overwritten long may stay behind, since a load looks at both halves.
            if kind != "L":
                self._replace(stack, value := _PRIMITIVES[kind], [])
                locals_[slot : slot + len(value)] = value
            elif not stack:
                raise _underflow()
            elif stack[-1][0] in "L[UR":
                locals_[slot] = stack.pop()
            else:
                raise self._types.mismatch(_BAD_OPERAND, stack[-1], f"stack[{len(stack) - 1}]", ANY_REFERENCE)
        elif action == INCREMENT:
            if found != "I":
                raise self._bad_local(found, slot, kind)
        elif found[0] == "R":
            _forget_uninitialized(locals_, stack)
        else:
            raise Rejection(f"Register {slot} does not contain return address")

    def _bad_local(self, found: str, slot: int, kind: str) -> Rejection:
        wanted = ANY_REFERENCE if kind == "L" else kind
        return self._types.mismatch("Bad local variable type", found, f"locals[{slot}]", wanted)

    def _jsr(self, bci: int, locals_: Slots, stack: Slots) -> None:
        _forget_uninitialized(locals_, stack)
        stack.append(return_address(branch_target(self._bytecode, bci)))

    def _shuffle(self, bci: int, locals_: Slots, stack: Slots) -> None:
        opcode = self._bytecode[bci]
        count, order = SHUFFLES[opcode]
        if len(stack) < count:
            raise _underflow()
        # The slots move as two groups, those copied and those jumped over. No cut may part the halves of a long.
        taken = stack[-count:]
        if TOP in taken or taken[0] == HIGH or (order and taken[order[0]] == HIGH):
            raise Rejection(_BAD_OPERAND, "The instruction would split a long or double, or move an unusable value")
        shuffle(opcode, stack)

    def _aaload(self, bci: int, locals_: Slots, stack: Slots) -> None:
        array = stack[-2] if len(stack) > 1 else NULL
        self._replace(stack, _FIXED[Op.AALOAD][0], [self._types.component(array)])

    def _return(self, bci: int, locals_: Slots, stack: Slots) -> None:
        returned, result = _FIXED[self._bytecode[bci]][0], self._result
        if bool(returned) != bool(result):
            raise Rejection("Method expects a return value" if result else "Method does not expect a return value")
        if locals_[-1] != CONSTRUCTED:
            raise Rejection("Constructor must call super() or this() before return")
        if result:
            position = len(stack) - len(returned)
            found = stack[position] if position >= 0 else TOP
            self._replace(stack, returned, [])
            if not self._types.is_assignable(found, result[0]):
                raise self._types.mismatch("Bad return type", found, f"stack[{position}]", result[0])

    def _new(self, bci: int, locals_: Slots, stack: Slots) -> None:
        self._rule(self._bytecode, bci)
        self._budget.spend(len(locals_) + len(stack))
        # An object left over from this instruction's last run would be taken for the new one, and constructed with it.
        created = uninitialized(bci)
        if created in stack:
            raise Rejection("Uninitialized object exists on backward branch")
        _substitute(locals_, created, TOP)
        stack.append(created)

    def _putfield(self, bci: int, locals_: Slots, stack: Slots) -> None:
        rule = self._rule(self._bytecode, bci)
        classfile = self._types.classfile
        if _deepest(stack, rule) == UNINITIALIZED_THIS:  # a constructor may set its own fields before calling super()
            self._budget.spend(len(classfile.fields))
            if any(rule.member == (classfile.name, field.name, field.descriptor) for field in classfile.fields):
                stack[-len(rule.popped)] = self._types.this
        self._by_operand(bci, locals_, stack)

    def _invokespecial(self, bci: int, locals_: Slots, stack: Slots) -> None:
        rule = self._rule(self._bytecode, bci)
        owner, name, _ = rule.member
        if name != "<init>":
            self._replace(stack, rule.popped, rule.pushed)
            return
        receiver = _deepest(stack, rule)
        self._replace(stack, [receiver, *rule.popped[1:]], [])
        if receiver == UNINITIALIZED_THIS:
            if owner not in (self._types.classfile.name, self._types.classfile.super_name):
                raise Rejection("Bad <init> method call", f"'{owner}' is neither this class nor its superclass")
            constructed = self._types.this
            locals_[-1] = CONSTRUCTED
        elif receiver[0] == "U":
            (constructed,) = self._rule(self._bytecode, int(receiver[1:])).pushed
            if constructed != rule.popped[0]:
                raise Rejection(
                    "Call to wrong <init> method", f"Type {self._types.spell(constructed)} is not '{owner}'"
                )
            self._check_protected(bci, constructed, rule)
        else:
            raise Rejection(
                "Bad operand type when invoking <init>", f"Type {self._types.spell(receiver)} is not uninitialized"
            )
        self._budget.spend(len(locals_) + len(stack))
        _substitute(locals_, receiver, constructed)
        _substitute(stack, receiver, constructed)

    def _check_protected(self, bci: int, receiver: str, rule: Rule) -> None:
        types = self._types
        if receiver == types.this or not types.is_protected_access(*rule.member):
            return
        owner, name, _ = rule.member
        for each in sorted(types.members(receiver)):
            if each[0] == "[" and (owner, name) == ("java/lang/Object", "clone"):  # public on arrays
                continue
            if each == OBJECT or not types.is_assignable(each, types.this):
                what = "<init> method" if name == "<init>" else f"data in {Op(self._bytecode[bci]).name.lower()}"
                raise types.mismatch(f"Bad access to protected {what}", each, "receiver", types.this)


RULES: dict[int, Callable[[Instructions, int, Slots, Slots], None]] = {
    int(opcode): rule
    for opcodes, rule in (
        (FIXED_EFFECTS, Instructions._fixed),
        (CHECKED_OPERANDS, Instructions._by_operand),
        ((*LOCAL_ACCESSES, Op.WIDE), Instructions._local),
        (SHUFFLES, Instructions._shuffle),
        (RETURNS, Instructions._return),
        (JSRS, Instructions._jsr),
        ((Op.AALOAD,), Instructions._aaload),
        ((Op.NEW,), Instructions._new),
        ((Op.PUTFIELD,), Instructions._putfield),
        ((Op.INVOKESPECIAL,), Instructions._invokespecial),
    )
    for opcode in opcodes
}


def overflow() -> Rejection:
    return Rejection("Operand stack overflow", "Exceeded max stack size.")


def _underflow() -> Rejection:
    return Rejection("Operand stack underflow", "Attempt to pop empty stack.")


def _deepest(stack: Slots, rule: Rule) -> str:
    if len(stack) < len(rule.popped):
        raise _underflow()
    return stack[-len(rule.popped)]


def _substitute(slots: Slots, old: str, new: str) -> None:
    if old in slots:
        slots[:] = [new if type_ == old else type_ for type_ in slots]


def _forget_uninitialized(locals_: Slots, stack: Slots) -> None:
    """No unconstructed object enters or leaves a subroutine, whose caller may hold copies that it cannot see."""
    for slots in (locals_, stack):
        slots[:] = [TOP if type_[0] == "U" else type_ for type_ in slots]
