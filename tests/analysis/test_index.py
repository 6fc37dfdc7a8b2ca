"""The index is reused, private, bounded, never stale, and safe against other processes."""

import json
import os
import subprocess
import sys

import pytest

import jglass
from jglass.analysis import build
from tests.hprof.dumps import shop


def indexes(cache):
    return [folder for folder in (cache / "indexes").iterdir() if folder.is_dir()]


def orders(path, **options):
    return len(jglass.open_dump(path, **options).instances("Shop$Order"))


def test_it_is_built_once_and_is_private(tmp_path, cache, monkeypatch):
    (tmp_path / "dumps").mkdir()
    path = shop().write(tmp_path / "dumps/shop.hprof")
    content = path.read_bytes()
    first = jglass.open_dump(path).explain()
    monkeypatch.delattr(build, "IndexBuilder")
    assert jglass.open_dump(path).explain() == first
    assert [folder.stat().st_mode & 0o077 for folder in indexes(cache)] == [0]
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], content)


def test_a_change_that_keeps_size_and_time_is_noticed(tmp_path):
    path = shop().write(tmp_path / "shop.hprof")
    before = path.stat()
    old = jglass.open_dump(path)
    assert len(old.instances("Shop$Order")) == 100
    content = bytearray(path.read_bytes())
    order = old.instances("Shop$Order")[-1].item().to_bytes(8)
    content[content.rindex(order) + 7] ^= 1  # the last element of ORDERS now dangles
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert orders(path) == 99


def test_nothing_is_kept_unless_wanted(tmp_path, cache):
    assert orders(shop().write(tmp_path / "shop.hprof"), keep_index=False) == 100
    assert indexes(cache) == []


@pytest.mark.parametrize("file", ["manifest", "edges"])
@pytest.mark.parametrize("remove", [True, False])
def test_a_broken_index_is_rebuilt(tmp_path, cache, file, remove):
    path = shop().write(tmp_path / "shop.hprof")
    orders(path)
    broken = indexes(cache)[0] / file
    broken.unlink() if remove else os.truncate(broken, 16)
    assert jglass.open_dump(path).explain().suspects[0].objects == 100


def test_old_indexes_and_leftovers_make_room(tmp_path, cache, monkeypatch):
    monkeypatch.setenv("JGLASS_INDEX_LIMIT_MIB", "1")
    first = jglass.open_dump(shop(3000).write(tmp_path / "first.hprof"))
    (evicted,) = indexes(cache)
    (cache / "indexes/left-by-a-kill").mkdir()
    assert orders(shop(3001).write(tmp_path / "second.hprof")) == 3001
    assert len(indexes(cache)) == 1 and not evicted.exists()
    assert first.explain().suspects[0].objects == 3000


def test_two_processes_share_one_index(tmp_path, cache):
    command = [sys.executable, "-m", "jglass", "explain", "--json", shop(2000).write(tmp_path / "shop.hprof")]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    assert [json.loads(run.communicate()[0])["suspects"][0]["objects"] for run in runs] == [2000, 2000]
    assert len(indexes(cache)) == 1
