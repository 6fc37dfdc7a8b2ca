"""Works out the size of each memory area from the flags and the machine, as HotSpot 17's Serial collector does."""

import os
from pathlib import Path

from jglass.cli.refusals import bad_initialization, bad_option, log_warning, note
from jglass.cli.xx_flags import UNLIMITED, Flags
from jglass.errors import JglassError
from jglass.options import GB, KB, MB, Era, HeapSizes

LARGEST_HEAP = 31 * GB  # a reference is 32 bits, scaled by 8
SMALLEST_STACK = 96 * KB

_HEAP_ALIGNMENT = 2 * MB
_GENERATION_ALIGNMENT = 64 * KB
_SMALLEST_YOUNG = 3 * _GENERATION_ALIGNMENT  # Eden and two survivor spaces
# HotSpot's built-in defaults for a 64-bit machine.
_DEFAULT_YOUNG = 1_363_144
_DEFAULT_OLD = 5_452_592
_SMALL_MACHINE_HEAP = 130_862_280


def machine_memory(*, in_container: bool = True, root: Path = Path("/")) -> int:
    """The physical memory, or the lowest limit of the control groups that this process is in."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    memberships = root / "proc/self/cgroup"
    if in_container and memberships.exists():
        for line in memberships.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers in ("", "memory"):
                name = "memory.limit_in_bytes" if controllers else "memory.max"
                own = Path(group.lstrip("/"))
                files = [root / "sys/fs/cgroup" / controllers / folder / name for folder in (own, *own.parents)]
                texts = [file.read_text().strip() for file in files if os.access(file, os.R_OK)]
                limits += [int(text) for text in texts if text.isdigit()]
    return min(limits)


def _align_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def _generation_aligned(size: int) -> int:
    return size - size % _GENERATION_ALIGNMENT


def heap_sizes(flags: Flags, memory: int) -> HeapSizes:
    minimum, initial, maximum = (_align_up(size, _HEAP_ALIGNMENT) for size in _heap_bounds(flags, memory))
    young_initial, young_maximum = _young_bounds(flags, initial, maximum)
    if not flags["MaxHeapSize"] and "NewSize" in flags.given:
        # With no -Xmx to hold it, the heap grows so that an old generation fits.
        both_generations = _align_up(young_initial + _generation_aligned(_DEFAULT_OLD), _HEAP_ALIGNMENT)
        maximum = min(max(maximum, both_generations), LARGEST_HEAP)
    flags.computed.update(
        MinHeapSize=minimum,
        InitialHeapSize=initial,
        MaxHeapSize=maximum,
        NewSize=young_initial,
        MaxNewSize=young_maximum,
    )
    return HeapSizes(minimum, initial, maximum, young_initial, young_maximum)


def _heap_bounds(flags: Flags, memory: int) -> tuple[int, int, int]:
    def share(percentage: str) -> int:
        return int(memory * flags[percentage] / 100)

    minimum, initial, maximum = flags["MinHeapSize"], flags["InitialHeapSize"], flags["MaxHeapSize"]
    if not maximum:
        maximum = share("MinRAMPercentage")
        if maximum >= _SMALL_MACHINE_HEAP:
            maximum = max(share("MaxRAMPercentage"), _SMALL_MACHINE_HEAP)
        maximum = max(min(maximum, LARGEST_HEAP), initial or minimum)
    both_generations = min(_DEFAULT_OLD + flags.given.get("NewSize", _DEFAULT_YOUNG), maximum)
    initial = initial or min(max(share("InitialRAMPercentage"), both_generations, minimum), maximum)
    minimum = minimum or min(both_generations, initial)

    for wrong, reason in (
        (initial > maximum, "Initial heap size set to a larger value than the maximum heap size"),
        (minimum > maximum, "Incompatible minimum and maximum heap sizes specified"),
        (maximum < 2 * MB, "Too small maximum heap"),
        (initial < MB, "Too small initial heap"),
        (minimum < MB, "Too small minimum heap"),
        (minimum > initial, "Incompatible minimum and initial heap sizes specified"),
    ):
        if wrong:
            raise bad_initialization(reason)
    if maximum > LARGEST_HEAP:
        raise JglassError(f"a heap of {maximum // MB}m is too large: references are 32 bits, so the most is -Xmx31g")
    return minimum, initial, maximum


def _young_bounds(flags: Flags, initial: int, maximum: int) -> tuple[int, int]:
    def by_ratio(heap: int) -> int:
        return max(_generation_aligned(heap // (flags["NewRatio"] + 1)), _GENERATION_ALIGNMENT)

    asked = flags.given.get("NewSize")
    if asked is not None and asked >= initial:
        log_warning("gc,ergo", "NewSize was set larger than initial heap size, will use initial heap size.")
    # Whatever is asked, the old generation keeps at least one unit.
    least = min(_DEFAULT_YOUNG if asked is None else asked, initial - _GENERATION_ALIGNMENT)
    least = max(_generation_aligned(least), _SMALLEST_YOUNG)

    most = flags.given.get("MaxNewSize", 0)
    if most >= maximum:
        log_warning(
            "gc,ergo",
            f"MaxNewSize ({most // KB}k) is equal to or greater than the entire heap ({maximum // KB}k).  "
            f"A new max generation size of {(maximum - _GENERATION_ALIGNMENT) // KB}k will be used.",
        )
    most = most and max(_generation_aligned(min(most, maximum - _GENERATION_ALIGNMENT)), least)

    both_generations = least + _generation_aligned(_DEFAULT_OLD)
    if both_generations > maximum and flags["MaxHeapSize"]:
        # The two shrink in proportion, so `-Xmx20m -Xmn19m` gives a young generation of under 16m.
        least = max(_generation_aligned(least * maximum // both_generations), _SMALLEST_YOUNG)
    most = most or max(min(by_ratio(maximum), maximum - _GENERATION_ALIGNMENT), least)

    if initial == maximum:
        fixed = most if asked is None else least
        return fixed, fixed
    start = least if asked is not None else min(max(by_ratio(initial), least), most)
    # The old generation must be able to hold its share of the initial heap.
    start = max(start, initial - (maximum - most))
    return min(start, initial - _GENERATION_ALIGNMENT), most


def free_ratios(flags: Flags) -> tuple[int, int]:
    low, high = flags["MinHeapFreeRatio"], flags["MaxHeapFreeRatio"]
    if low > high:
        raise bad_option(
            f"MinHeapFreeRatio ({low}) must be less than or equal to MaxHeapFreeRatio ({high})",
            f"MaxHeapFreeRatio ({high}) must be greater than or equal to MinHeapFreeRatio ({low})",
        )
    return low, high


def stack_size(flags: Flags) -> int:
    size = _align_up(flags["ThreadStackSize"] * KB, 4 * KB) or MB
    if size < SMALLEST_STACK:
        too_small = f"The Java thread stack size specified is too small. Specify at least {SMALLEST_STACK // KB}k"
        raise bad_option(stdout=f"\n{too_small}")
    return size


def code_cache_size(flags: Flags) -> int:
    if (size := flags["ReservedCodeCacheSize"]) > 2 * GB:
        raise bad_option(f"Invalid ReservedCodeCacheSize={size // MB}M. Must be at most 2048M.")
    return size


def method_area_sizes(flags: Flags, era: Era) -> tuple[int, int | None]:
    used, unused = ("MetaspaceSize", "PermSize") if era is Era.MODERN else ("PermSize", "MetaspaceSize")
    for name in (unused, f"Max{unused}"):
        if name in flags.given:
            note(f"-XX:{name} has no effect in era {era}, whose flags are -XX:{used} and -XX:Max{used}")
    initial, maximum = flags[used], flags[f"Max{used}"]
    if f"Max{used}" not in flags.given:
        maximum = max(maximum, initial)
    return min(initial, maximum), None if maximum == UNLIMITED else maximum


def process_memory(asked: int | None, memory: int, *, heap: int, stack: int, other_limits: int) -> int:
    """The default leaves room for some thousands of threads beside every limit, and so stops endless ones early."""
    if asked is None:
        return heap + other_limits + max(min(memory // 4, 4 * GB), 256 * MB, 16 * stack)
    if asked < heap + _smallest_surplus(stack):
        raise JglassError(
            f"--process-memory {asked // MB}m leaves no room for threads and classes beside a heap of {heap // MB}m: "
            f"give at least {_align_up(heap + _smallest_surplus(stack), MB) // MB}m, or lower -Xmx or -Xss"
        )
    return asked


def _smallest_surplus(stack: int) -> int:
    """Room for the main thread, the library's own threads and a few classes."""
    return 6 * stack + 2 * MB
