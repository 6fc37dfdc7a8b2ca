"""Dumps as they really arrive: gzipped, cut short, damaged, from other JVMs, or not dumps at all."""

import gzip
import os
import random

import pytest

import jglass
from jglass import JglassError
from jglass.hprof import scan
from jglass.hprof.format import BasicType, HeapTag, Tag
from tests.hprof.dumps import DumpBuilder, shop

ROUNDS = 200


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "dump").unlink(missing_ok=True)
        (tmp_path / "dump").write_bytes(content)
        return jglass.open_dump(tmp_path / "dump", keep_index=False)

    return load


def in_members(content):
    return b"".join(gzip.compress(content[start : start + 5000]) for start in range(0, len(content), 5000))


def test_every_container_gives_the_same_answer(load):
    dump = shop()
    expected = load(dump.content()).explain()
    android = [dump.pack("BI@", HeapTag.HEAP_DUMP_INFO, 65, 0), dump.pack("B@", HeapTag.UNREACHABLE, 1)]
    for content in (
        in_members(dump.content()),
        dump.content(segment=1),
        dump.head() + dump.record(Tag.HEAP_DUMP_SEGMENT, b"") + dump.content()[len(dump.head()) :],
        dump.head() + dump.record(Tag.HEAP_DUMP, b"".join(dump.heap)),
        (dump.head() + dump.record(Tag.HEAP_DUMP, b"".join(android + dump.heap))).replace(b"1.0.2", b"1.0.3", 1),
    ):
        assert load(content).explain() == expected


def test_one_record_longer_than_a_piece(load):
    dump = shop(orders=scan.PIECE_BYTES // 500)
    assert load(dump.content(segment=10**9)).explain() == load(dump.content()).explain()


def test_arrays_over_2_gib_in_a_record_whose_length_wraps(tmp_path):
    dump, length = DumpBuilder(), 400_000_000
    ids = [dump.new_id(), dump.new_id()]
    dump.add_class("Grid", statics={"CELLS": dump.array(ids)})
    arrays = [dump.pack("B@IIB", HeapTag.PRIMITIVE_ARRAY_DUMP, each, 0, length, BasicType.LONG) for each in ids]
    body = b"".join(dump.heap)
    total = len(body) + 2 * (len(arrays[0]) + 8 * length)
    with (tmp_path / "sparse.hprof").open("wb") as file:
        file.write(dump.head() + dump.pack("BII", Tag.HEAP_DUMP, 0, total % 2**32) + body)
        for header in arrays:
            file.write(header)
            file.seek(8 * length, os.SEEK_CUR)
        file.truncate()
    (first,) = jglass.open_dump(tmp_path / "sparse.hprof").explain().suspects
    assert (first.holder, first.retained_bytes) == ("Grid.CELLS", 24 + 2 * (16 + 8 * length))


def test_only_the_first_of_several_heaps_is_read(load):
    dump = shop()
    heap = load(dump.content() + dump.content()[len(dump.head()) :])
    assert heap.histogram() == load(dump.content()).histogram()
    assert "2 heaps" in heap.summary().warnings[0]


def test_names_are_modified_utf8(load):
    dump = DumpBuilder()
    dump.root(dump.instance(dump.add_class(b"caf\xc3\xa9/\xed\xa0\xb5\xed\xb0\x80")))
    dump.root(dump.instance(0xDEAD0))
    assert {"café.\U0001d400", "<unknown class>"} <= {row.class_name for row in load(dump.content()).histogram()}


@pytest.mark.parametrize("pack", [bytes, in_members])
def test_a_truncated_dump_is_read_as_far_as_it_goes(load, pack):
    content = pack(shop().content())
    counts = []
    for end in (len(content) // 2, len(content) * 3 // 4, len(content) - 9, len(content) - 1):
        explanation = load(content[:end]).explain()
        assert explanation.summary.truncated and "truncated" in explanation.summary.warnings[0]
        counts.append(explanation.summary.objects)
    assert 0 < counts[0] < counts[1] < counts[3]
    assert explanation.suspects[0].holder == "Shop.ORDERS"


def test_classes_and_threads_stand_in_for_lost_roots(load):
    dump = shop()
    heap = load(dump.content()[: -9 - sum(map(len, dump.heap[-2:]))])
    assert "lacks its GC roots" in heap.summary().warnings[1]
    assert (heap.explain().suspects[0].holder, heap.threads()[0].name) == ("Shop.ORDERS", "main")


def test_a_segment_whose_length_was_never_written(load):
    dump = shop()
    heap = load(dump.head() + dump.record(Tag.HEAP_DUMP_SEGMENT, b"") + b"".join(dump.heap))
    assert heap.summary().truncated and len(heap.instances("Shop$Order")) == 100


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"JAVA PRO", "truncated"),
        (b"\x1f\x8b\x08", "truncated"),
        (b"PK\x03\x04" + bytes(99), "zip archive"),
        (gzip.compress(b"a log file, compressed" * 9), "not an hprof"),
        (DumpBuilder().head(), "no objects"),
        (DumpBuilder(id_size=5).head(), "offset 19 "),
        (DumpBuilder().head() + b"\x77" * 20, f"offset {len(DumpBuilder().head())} "),
        (in_members(shop().content())[:-6] + b"broken", "offset"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(load, content, message):
    with pytest.raises(JglassError, match=message):
        load(content)


def test_a_bad_sub_record_is_reported_with_its_offset(load):
    dump = shop()
    dump.heap.insert(70, b"\x55marker")
    with pytest.raises(JglassError, match=f"offset {dump.content().index(dump.heap[70])} "):
        load(dump.content())


def test_a_class_that_extends_itself(load):
    dump = DumpBuilder()
    dump.add_class("Loop", id=0x5000, superclass=0x5000)
    with pytest.raises(JglassError, match="own superclass"):
        load(dump.content())


def damaged(content, rng):
    content = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 8])):
        at, other = rng.randrange(len(content)), rng.randrange(len(content))
        patch = rng.choice(
            [rng.randbytes(1), b"\xff" * 4, bytes(8), content[other : other + 8], bytes([content[at] ^ 8])]
        )
        content[at : at + len(patch)] = patch
    return content[: rng.randrange(len(content))] if rng.random() < 0.1 else content


@pytest.mark.parametrize("id_size", [4, 8])
def test_random_damage_gives_an_answer_or_a_message(load, id_size):
    rng = random.Random(id_size)
    content = shop(orders=10, note_bytes=5, id_size=id_size).content()
    answers = 0
    for _ in range(ROUNDS):
        try:
            heap = load(damaged(content, rng))
        except JglassError as error:
            assert "offset" in str(error)
            continue
        results = [heap.explain(contents=True), heap.threads(), heap.loaders(), heap.duplicates(), heap.diff(heap)]
        results.append(heap.retained_map())
        for top in heap.dominators(limit=3):
            results += [heap.object(top.id), heap.path(top.id)] if top.id else []
        answers += bool(jglass.to_json([results, heap.histogram("loader")]))
    assert ROUNDS // 5 < answers < ROUNDS
