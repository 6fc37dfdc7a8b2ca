"""Reading and writing objects, roots and the VM's records. A `letter` is a type of `ZBCSIJFDL`."""

from ctypes import Structure

from jglass.areas import layout
from jglass.codegen.ir import known
from jglass.codegen.values import BYTE, INT, LONG, REF, SHORT, Builder, Value
from jglass.engine.operations import STACK_KINDS, Effect, JavaCode, kind_of_letter, operation

STORED_KINDS = {**STACK_KINDS, "Z": BYTE, "B": BYTE, "C": SHORT, "S": SHORT}


def referent_address(reference: Value) -> Value:
    """What a reference leads to: its object, or its handle."""
    return reference.unsigned(LONG) << layout.REFERENCE_SHIFT


def address_of(code: JavaCode, reference: Value) -> Value:
    """Object access. A handle costs one more hop."""
    if code.through_handles:
        reference = code.view(layout.HandleRecord, referent_address(reference)).instance
    return referent_address(reference)


def load(code: JavaCode, letter: str, base: Value, offset: Value | int, alias: str | None) -> Value:
    stored = code.load(STORED_KINDS[letter], base, offset, alias)
    return stored.unsigned(INT) if letter in "ZC" else stored.to(STACK_KINDS[letter])


def store(code: JavaCode, letter: str, base: Value, offset: Value, value: Value, alias: str | None) -> None:
    code.store((value & 1 if letter == "Z" else value).to(STORED_KINDS[letter]), base, offset, alias)
    if letter == "L" and known(value) != 0:
        code.store(code.constant(BYTE, 1), layout.CARD_TABLE, card_of(base + offset.unsigned(LONG)), "card")


def card_of(address: Value) -> Value:
    return address.shift_right_unsigned(layout.CARD_SHIFT)


def _field_alias(letter: str, offset: Value) -> str | None:
    return None if known(offset) is None else f"object/field {letter} at {known(offset)}"


def element_offset(letter: str, index: Value) -> Value:
    return index.unsigned(LONG) * (STORED_KINDS[letter].bits // 8) + layout.ELEMENTS_OFFSET


@operation(Effect.PURE, INT)
def class_of(code: JavaCode, reference: Value) -> Value:
    if code.through_handles:
        return code.view(layout.HandleRecord, referent_address(reference)).klass
    return code.load(INT, referent_address(reference), layout.CLASS_OFFSET, "object/class")


@operation(Effect.PURE, INT)
def array_length(code: JavaCode, array: Value) -> Value:
    return code.load(INT, address_of(code, array), layout.LENGTH_OFFSET, "object/length")


@operation(Effect.READS, kind_of_letter)
def load_field(code: JavaCode, letter: str, holder: Value, offset: Value) -> Value:
    return load(code, letter, address_of(code, holder), offset, _field_alias(letter, offset))


@operation(Effect.WRITES)
def store_field(code: JavaCode, letter: str, holder: Value, offset: Value, value: Value) -> None:
    store(code, letter, address_of(code, holder), offset, value, _field_alias(letter, offset))


@operation(Effect.READS, kind_of_letter)
def load_element(code: JavaCode, letter: str, array: Value, index: Value) -> Value:
    return load(code, letter, address_of(code, array), element_offset(letter, index), f"object/element {letter}")


@operation(Effect.WRITES)
def store_element(code: JavaCode, letter: str, array: Value, index: Value, value: Value) -> None:
    store(code, letter, address_of(code, array), element_offset(letter, index), value, f"object/element {letter}")


@operation(Effect.PURE, REF)
def constant_object(code: JavaCode, root: Value) -> Value:
    """The object in a root slot that is never assigned again."""
    return code.load(REF, root, 0, "root")


@operation(Effect.PURE, INT)
def metadata(code: JavaCode, record: type[Structure], field: str, address: Value) -> Value:
    """A 32-bit field of a native record that no longer changes."""
    return getattr(code.view(record, address), field)


@operation(Effect.READS, INT)
def current(code: JavaCode, record: type[Structure], field: str, address: Value) -> Value:
    """A 32-bit field of a native record that may still change."""
    return getattr(code.view(record, address), field)


def setting(builder: Builder, field: str) -> Value:
    """A field of the VM's state that is fixed once it has booted."""
    return metadata(layout.StateRecord, field, builder.constant(INT, layout.STATE_ADDRESS))


def mirror_of(klass: Value) -> Value:
    return constant_object(metadata(layout.ClassRecord, "mirror", klass))


@operation(Effect.PURE, INT)
def class_of_mirror(code: JavaCode, mirror: Value) -> Value:
    return code.load(INT, address_of(code, mirror), layout.MIRROR_CLASS_OFFSET, "object/class")


@operation(Effect.WRITES, INT)
def identity_hash(code: JavaCode, reference: Value) -> Value:
    address = address_of(code, reference)
    word = code.load(INT, address, layout.HASH_OFFSET, "object/hash")
    result = code.variable(word & (layout.HASH_WAITERS - 1))
    with code.when(result.equals(0), likely=False):
        # Marsaglia's xorshift never yields 0, and its seed makes a run repeatable.
        seed = code.state.hash_seed
        seed ^= seed << 13
        seed ^= seed.shift_right_unsigned(17)
        seed ^= seed << 5
        code.state.hash_seed = seed
        result.set(seed.equals(1).select(seed, seed.shift_right_unsigned(1)))
        code.store(word | result, address, layout.HASH_OFFSET, "object/hash")
    return result.get()
