"""Finds the instances of a class."""

from jglass.codegen.kernel_language import entry, word_at
from jglass.gc.kernels.objects import class_of, classes, end_of, reference_to


@entry
def list_owned(address: int, end: int, wanted: int, field_offset: int, out: int) -> int:
    """Writes each instance of `wanted` or its subclasses whose reference field is not null. Gives the end of them."""
    place = classes[wanted].check_offset
    while address < end:
        if word_at[class_of(address) + place] == wanted and word_at[address + field_offset]:
            word_at[out] = reference_to(address)
            out += 4
        address = end_of(address)
    return out
