"""`CRC32` and `CRC32C`, on processors that multiply without carries."""

from jglass.codegen.objectcache import processor_flags
from jglass.codegen.values import LONG, Value
from jglass.engine.frame import Call
from jglass.engine.intrinsics import intrinsic
from jglass.engine.intrinsics.arrays import elements, routine

CRC32, CRC32C = "java/util/zip/CRC32", "java/util/zip/CRC32C"

if b"pclmulqdq" in processor_flags():

    @intrinsic(CRC32, "updateBytes0(I[BII)I", static=True)
    def of_array(call: Call, crc: Value, array: Value, start: Value, size: Value) -> Value:
        return ~routine("crc32", ~crc, elements(call, array, start, size), size)

    @intrinsic(CRC32, "updateByteBuffer0(IJII)I", static=True)
    def of_buffer(call: Call, crc: Value, address: Value, start: Value, size: Value) -> Value:
        return ~routine("crc32", ~crc, address + start.to(LONG), size)

    @intrinsic(CRC32C, "updateBytes(I[BII)I", static=True)
    def castagnoli_of_array(call: Call, crc: Value, array: Value, start: Value, end: Value) -> Value:
        return routine("crc32c", crc, elements(call, array, start, end - start), end - start)

    @intrinsic(CRC32C, "updateDirectByteBuffer(IJII)I", static=True)
    def castagnoli_of_buffer(call: Call, crc: Value, address: Value, start: Value, end: Value) -> Value:
        return routine("crc32c", crc, address + start.to(LONG), end - start)
