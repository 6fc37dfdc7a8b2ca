import subprocess
import sys
from array import array
from collections.abc import Callable
from ctypes import CFUNCTYPE, Structure, addressof, c_int64

import pytest

from jglass.codegen.arena import Arena
from jglass.codegen.kernel_compiler import KernelBuildError, compile_kernels
from jglass.codegen.kernel_language import Records, build_option, entry, inline, word_at
from jglass.codegen.linker import Linker
from jglass.codegen.memory import MIB
from jglass.codegen.records import I32, I64, U32, record


@record
class Mixed(Structure):
    signed: I32
    unsigned: U32
    total: I64


mixed = Records(Mixed)


@build_option
def doubling() -> bool:
    raise NotImplementedError


@inline
def scaled(value: int) -> int:
    return 2 * value if doubling() else value


@inline
def apply(function: Callable[[int], int], address: int) -> None:
    word_at[address] = function(word_at[address])


@entry
def exercise(address: int, word: int) -> int:
    mixed[address].total += mixed[address].signed + mixed[address].unsigned
    apply(scaled, word)
    return max(address, word)


@pytest.mark.parametrize("doubled", [False, True])
def test_records_options_and_kernels_as_arguments(doubled):
    image = compile_kernels([__name__], {"doubling": doubled})
    kernel = CFUNCTYPE(c_int64, c_int64, c_int64)(Linker(Arena(MIB, executable=True)).link(image).symbols["exercise"])
    numbers, word = Mixed(-1, 0xFFFF_FFFF, 1 << 40), array("I", [21])
    addresses = addressof(numbers), word.buffer_info()[0]
    assert kernel(*addresses) == max(addresses)
    assert (numbers.total, word[0]) == ((1 << 40) + 0xFFFF_FFFE, 42 if doubled else 21)


def test_a_kernel_that_needs_a_run_time_is_refused(tmp_path, monkeypatch):
    (tmp_path / "needy_kernels.py").write_text(
        "from jglass.codegen.kernel_language import entry\n@entry\ndef noisy(n: int) -> None:\n    print(n)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(KernelBuildError, match="may not use"):
        compile_kernels(["needy_kernels"], {})


def test_a_warm_load_imports_no_compiler():
    script = """
import sys
import jglass.gc.collector, jglass.gc.log
from jglass.areas.walker import Walker
from jglass.codegen.arena import Arena
from jglass.codegen.linker import Linker
Walker(Linker(Arena(1 << 20, executable=True)))
print(sorted({"numba", "numpy", "llvmlite"} & set(sys.modules)))
"""
    outputs = [subprocess.check_output([sys.executable, "-c", script], text=True) for _ in range(2)]
    assert outputs[1] == "[]\n"
