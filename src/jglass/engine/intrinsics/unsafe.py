"""`Unsafe`'s loads, stores and atomic updates. Threads switch only at polls, so plain accesses are atomic."""

from functools import partial

from jglass.codegen.values import INT, Value
from jglass.engine.frame import Call
from jglass.engine.intrinsics import intrinsic
from jglass.engine.operations import Effect, JavaCode, kind_of_letter, operation
from jglass.engine.operations.objects import address_of, load, referent_address, store

UNSAFE = "jdk/internal/misc/Unsafe"
OBJECT = "Ljava/lang/Object;"


def base_of(code: JavaCode, holder: Value) -> Value:
    """With no object, the offset is an absolute address."""
    base = code.variable(referent_address(holder))
    if code.through_handles:
        with code.when(holder.differs(0)):
            base.set(address_of(code, holder))
    return base.get()


@operation(Effect.READS, kind_of_letter)
def load_anywhere(code: JavaCode, letter: str, holder: Value, offset: Value) -> Value:
    return load(code, letter, base_of(code, holder), offset, None)


@operation(Effect.WRITES)
def store_anywhere(code: JavaCode, letter: str, holder: Value, offset: Value, value: Value) -> None:
    store(code, letter, base_of(code, holder), offset, value, None)


def get(letter: str, call: Call, unsafe: Value, holder: Value, offset: Value) -> Value:
    value = load_anywhere(letter, holder, offset)
    return value.differs(0).unsigned(INT) if letter == "Z" else value


def put(letter: str, call: Call, unsafe: Value, holder: Value, offset: Value, value: Value) -> None:
    store_anywhere(letter, holder, offset, value)


def exchange(
    letter: str, call: Call, unsafe: Value, holder: Value, offset: Value, expected: Value, new: Value
) -> Value:
    found = load_anywhere(letter, holder, offset)
    store_anywhere(letter, holder, offset, found.equals(expected).select(new, found))
    return found


def swap(letter: str, call: Call, unsafe: Value, holder: Value, offset: Value, expected: Value, new: Value) -> Value:
    return exchange(letter, call, unsafe, holder, offset, expected, new).equals(expected).unsigned(INT)


@intrinsic(UNSAFE, "fullFence()V", "loadFence()V", "storeFence()V")
def fence(call: Call, unsafe: Value) -> None:
    pass


NAMES = ("Boolean", "Byte", "Char", "Short", "Int", "Long", "Float", "Double", "Reference")
for name, letter in zip(NAMES, "ZBCSIJFDL", strict=True):
    kind = OBJECT if letter == "L" else letter
    for variant in ("", "Volatile", "Unaligned") if letter in "CSIJ" else ("", "Volatile"):
        intrinsic(UNSAFE, f"get{name}{variant}({OBJECT}J){kind}")(partial(get, letter))
        intrinsic(UNSAFE, f"put{name}{variant}({OBJECT}J{kind})V")(partial(put, letter))
    if letter in "IJL":
        intrinsic(UNSAFE, f"compareAndSet{name}({OBJECT}J{kind}{kind})Z")(partial(swap, letter))
        intrinsic(UNSAFE, f"compareAndExchange{name}({OBJECT}J{kind}{kind}){kind}")(partial(exchange, letter))
