"""Counts objects by allocation site as they are traced, and by class and site on demand."""

from jglass.areas.layout import MARK_OFFSET, MARK_SITE_SHIFT
from jglass.codegen.kernel_language import byte_at, entry, inline, long_at, rare, word_at
from jglass.gc.kernels.objects import class_of, end_of, gc, note_on_cards, size_of
from jglass.gc.records import OLD_TALLY, TALLIES_SIZE, YOUNG_TALLY


@rare
def _list_site(site: int) -> None:
    if not byte_at[gc.site_is_listed + site]:
        byte_at[gc.site_is_listed + site] = 1
        word_at[gc.sites_top] = site
        gc.sites_top += 4


@inline
def count(mark: int, size: int, generation: int, sign: int) -> None:
    site = mark >> MARK_SITE_SHIFT
    cell = gc.tallies + TALLIES_SIZE * site + generation
    tally = long_at[cell]
    long_at[cell] = tally + sign * ((1 << 32) + (size >> 3))
    if not tally:
        _list_site(site)


@entry
def clear_tallies(generation: int) -> None:
    for listed in range(gc.sites, gc.sites_top, 4):
        long_at[gc.tallies + TALLIES_SIZE * word_at[listed] + generation] = 0


@entry
def adopt_old_objects(address: int, end: int) -> None:
    """Enters objects that were allocated straight in an old space in its tables."""
    while address < end:
        following = end_of(address)
        note_on_cards(address, following)
        count(word_at[address + MARK_OFFSET], following - address, OLD_TALLY, 1)
        address = following


@entry
def recount_as_young(address: int, end: int) -> None:
    """Marking counts everything as old, but a nearly full heap leaves some objects young."""
    while address < end:
        mark, size = word_at[address + MARK_OFFSET], end_of(address) - address
        count(mark, size, OLD_TALLY, -1)
        count(mark, size, YOUNG_TALLY, 1)
        address += size


@entry
def list_tallies(out: int) -> int:
    """Writes three words for each site that has objects: the site, their number, and their bytes / 8."""
    for listed in range(gc.sites, gc.sites_top, 4):
        cell = gc.tallies + TALLIES_SIZE * word_at[listed]
        tally = long_at[cell + OLD_TALLY] + long_at[cell + YOUNG_TALLY]
        if tally:
            word_at[out], word_at[out + 4], word_at[out + 8] = word_at[listed], tally >> 32, tally
            out += 12
    return out


@entry
def add_to_histogram(address: int, end: int, table: int, rows: int) -> bool:
    """Fills a hash table whose rows are class << 32 | site, objects and bytes. False if it is too crowded."""
    while address < end:
        klass = class_of(address)
        size = size_of(address, klass)
        key = klass << 32 | word_at[address + MARK_OFFSET] >> MARK_SITE_SHIFT
        index = ((key ^ key >> 29) * 0x2545F4914F6CDD1D) >> 32
        last = index + 64
        row = table + 24 * (index & (rows - 1))
        while long_at[row] and long_at[row] != key:
            index += 1
            if index == last:
                return False
            row = table + 24 * (index & (rows - 1))
        long_at[row] = key
        long_at[row + 8] += 1
        long_at[row + 16] += size
        address += size
    return True
