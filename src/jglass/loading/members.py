"""Looking up fields and methods (JVMS 5.4.3), and selecting the method that a call runs (5.4.6)."""

from itertools import takewhile

from jglass.areas.classes import Class, Field, Method
from jglass.areas.throwing import Throw
from jglass.classfile.flags import ACC_ABSTRACT, ACC_PRIVATE, ACC_PROTECTED, ACC_PUBLIC, ACC_STATIC
from jglass.codegen.memory import u32
from jglass.loading.constraints import constrain
from jglass.loading.names import describe_method, describe_signature


def same_package(first: Class, second: Class) -> bool:
    return first.loader is second.loader and first.package == second.package


def find_field(klass: Class, name: str, descriptor: str) -> Field | None:
    """In the class, then in its interfaces, and then above it."""
    waiting, seen = [klass], set()
    while waiting:
        if (owner := waiting.pop()) not in seen:
            if field := owner.declared_field(name, descriptor):
                return field
            seen.add(owner)
            waiting += filter(None, (owner.superclass, *reversed(owner.interfaces)))
    return None


def find_method(klass: Class, signature: str) -> Method | None:
    for owner in klass.superclasses():
        method = owner.declared_method(signature)
        # Of `Object`, an interface has only the public instance methods.
        if method and (
            owner is klass or not klass.is_interface or method.access & (ACC_PUBLIC | ACC_STATIC) == ACC_PUBLIC
        ):
            return method
    candidates = most_specific(klass, signature)
    return min(candidates, key=lambda method: method.access & ACC_ABSTRACT, default=None)


def most_specific(klass: Class, signature: str) -> list[Method]:
    """The maximally-specific superinterface methods."""
    declared = [owner.declared_method(signature) for owner in klass.supertypes if owner.is_interface]
    methods = [method for method in declared if method and not method.access & (ACC_PRIVATE | ACC_STATIC)]
    return [
        method
        for method in methods
        if not any(other is not method and other.klass.is_subtype_of(method.klass) for other in methods)
    ]


def can_override(method: Method, inherited: Method) -> bool:
    """JVMS 5.4.5. A package-private method is also overridden through one in between that overrides it."""
    if method.access & (ACC_PRIVATE | ACC_STATIC):
        return False
    if inherited.access & (ACC_PUBLIC | ACC_PROTECTED) or same_package(method.klass, inherited.klass):
        return True
    for owner in takewhile(lambda owner: owner is not inherited.klass, method.klass.superclasses()):
        between = owner.declared_method(method.name + method.descriptor)
        widens = between and between.access & (ACC_PUBLIC | ACC_PROTECTED) and not between.is_static
        if widens and same_package(owner, inherited.klass):
            return True
    return False


def not_implemented(receiver: Class, interface: Class) -> Throw:
    problem = f"Class {receiver.java_name} does not implement the requested interface {interface.java_name}"
    return Throw("IncompatibleClassChangeError", problem)


def constrain_override(method: Method, inherited: Method) -> Method:
    if method.klass.loader is not inherited.klass.loader:
        constrain(method.descriptor, method.klass, inherited.klass, f"selecting method {describe_method(method)}")
    return method


def select(receiver: Class, resolved: Method) -> Method:
    if resolved.access & ACC_PRIVATE:
        return resolved
    if not receiver.is_subtype_of(resolved.klass):
        raise not_implemented(receiver, resolved.klass)
    signature = resolved.name + resolved.descriptor
    for owner in receiver.superclasses():
        method = owner.declared_method(signature)
        if method and can_override(method, resolved):
            return constrain_override(concrete([method], receiver, resolved), resolved)
    return constrain_override(concrete(most_specific(receiver, signature), receiver, resolved), resolved)


def concrete(candidates: list[Method], receiver: Class, resolved: Method) -> Method:
    """The one candidate that is not abstract."""
    methods = [method for method in candidates if not method.access & ACC_ABSTRACT]
    if len(methods) > 1:
        names = " ".join(f"{method.klass.name}.{method.name}" for method in methods)
        raise Throw("IncompatibleClassChangeError", f"Conflicting default methods: {names}")
    if not methods:
        abstract = "abstract " if resolved.access & ACC_ABSTRACT else ""
        owner = "interface" if resolved.klass.is_interface else f"{abstract}class"
        raise Throw(
            "AbstractMethodError",
            f"Receiver class {receiver.java_name} does not define or inherit an implementation of the resolved method "
            f"'{abstract}{describe_signature(resolved.name, resolved.descriptor)}' "
            f"of {owner} {resolved.klass.java_name}.",
        )
    return methods[0]


def fill_dispatch_table(receiver: Class, resolved: Method) -> None:
    """Selects, and records the answer where generated code looks for it."""
    target = select(receiver, resolved)
    if not resolved.klass.is_interface:
        u32[(receiver.address + resolved.record.selector) >> 2] = target.address
        return
    if not target.access & (ACC_PUBLIC | ACC_PRIVATE):
        signature = describe_signature(f"{receiver.java_name}.{target.name}", target.descriptor)
        raise Throw("IllegalAccessError", f"'{signature}'")
    targets, record = receiver.interface_targets, receiver.record
    targets[resolved.address] = target.address
    added = {resolved.address: target.address}
    if 16 * len(targets) > record.interface_mask:  # At most half full.
        entries = 4 << len(targets).bit_length()
        record.interface_table = receiver.allocate(8 * entries)
        record.interface_mask = 8 * (entries - 1)
        added = targets
    for key, value in added.items():
        place = key >> 3 & record.interface_mask
        while u32[(record.interface_table + place) >> 2] not in (0, key):
            place = place + 8 & record.interface_mask
        word = (record.interface_table + place) >> 2
        u32[word], u32[word + 1] = key, value
