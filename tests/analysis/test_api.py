"""The Python API, on dumps whose every object is known."""

import subprocess
import sys

import duckdb
import pytest

import jglass
from jglass import JglassError
from jglass.hprof.format import BasicType
from tests.hprof.dumps import INT, OBJECT, DumpBuilder, shop

ORDER_BYTES = 24 + 1016 + 24 + 24  # the order, its note, and a string with its array


@pytest.fixture
def heap(tmp_path):
    return jglass.open_dump(shop().write(tmp_path / "shop.hprof"))


def test_importing_jglass_imports_nothing_heavy():
    code = "import sys, jglass.hprof.format, jglass.analysis; print({'numpy', 'numba', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_local_takes_nothing_from_a_field(heap):
    orders, rates = heap.explain().suspects
    assert (orders.holder, orders.kind, orders.accumulates, orders.objects) == (
        "Shop.ORDERS",
        "static",
        "Shop$Order",
        100,
    )
    assert (orders.retained_bytes, orders.shared_bytes) == (416 + 100 * ORDER_BYTES, 0)
    assert heap.object(heap.find("Shop.ORDERS")).retained_bytes == 416 + 99 * ORDER_BYTES
    assert orders.allocated_at == ["Shop.note(Shop.java:20)", "Shop.load(Shop.java:12)"]
    assert (rates.holder, rates.accumulates, rates.allocated_at) == (
        "Shop.RATES",
        "byte[]",
        ["Shop.rates(Shop.java:30)"],
    )


def test_holders_of_the_objects_of_a_site(heap):
    sites = heap.sites()
    assert [(site.objects, site.shallow_bytes) for site in sites] == [(100, 101_600), (20, 20_320), (100, 2_400)]
    (notes,) = heap.holders_of(heap.allocated_at([sites[0].frame]))
    assert (notes.holder, notes.accumulates, notes.objects, notes.weight) == ("Shop.ORDERS", "byte[]", 100, 101_600)
    assert notes.allocated_at == [sites[0].frame]
    both = heap.allocated_at(site.frame for site in sites[:2]).tolist()
    weights = [1000 if heap.object(each).allocated_at == sites[1].frame else 1 for each in both]
    assert [(each.holder, each.weight) for each in heap.holders_of(both, weights)] == [
        ("Shop.RATES", 20_000),
        ("Shop.ORDERS", 100),
    ]
    assert heap.holders_of([]) == []


def test_holders_of_threads_and_generated_classes(tmp_path):
    dump = DumpBuilder()
    threads = [dump.add_thread(f"pool-{number}-io") for number in range(30)] + [dump.add_thread("main")]
    loader = dump.new_id()
    rules = [dump.add_class(f"Rule_{number}", loader=loader) for number in range(50)]
    base = dump.add_class("java/lang/ClassLoader", {"classes": OBJECT})
    dump.instance(dump.add_class("Compiler", superclass=base), id=loader, classes=dump.array(rules))
    dump.add_class("Engine", statics={"PREPARED": dump.array(rules[:3]), "COMPILER": loader})
    heap = jglass.open_dump(dump.write(tmp_path / "rules.hprof"))
    pool = heap.holders_of(threads)[0]
    assert (pool.holder, pool.kind, pool.objects) == ("thread pool-*-io", "thread", 30)
    compiler = heap.holders_of(rules, [1] * 50)[0]
    assert (compiler.holder, compiler.accumulates) == ("Engine.COMPILER", "Rule_*")


def test_one_large_array_in_the_failing_call_is_an_overflow(tmp_path):
    dump = DumpBuilder()
    frames = [("java/lang/OutOfMemoryError", "<init>", 48), ("Report", "render", 7)]
    dump.add_thread("main", frames, [(1, dump.bytes(bytes(100_000)))])
    explanation = jglass.open_dump(dump.write(tmp_path / "report.hprof")).explain()
    assert (explanation.verdict, explanation.suspects[0].holder) == ("overflow", "Report.render")


def test_the_application_can_be_named(tmp_path):
    dump = DumpBuilder()
    store = dump.add_class("org/h2/Store", {"pages": OBJECT})
    pages = dump.array([dump.bytes(bytes(1000)) for _ in range(50)])
    dump.add_class("shop/Main", statics={"DB": dump.instance(store, pages=pages)})
    path = dump.write(tmp_path / "db.hprof")
    assert jglass.open_dump(path).explain().suspects[0].holder == "shop.Main.DB"
    assert jglass.open_dump(path, application=["org.h2."]).explain().suspects[0].holder == "org.h2.Store.pages"


def test_drill_down(heap):
    order = heap.find("Shop$Order")
    detail = heap.object(order)
    assert [(value.name, value.type, value.text) for value in detail.values] == [
        ("note", "byte[]", None),
        ("customer", "java.lang.String", "s3cret"),
        ("number", "int", None),
    ]
    assert heap.path(detail.values[0].value).holder == "Shop.ORDERS"
    assert heap.find("Shop.ORDERS") in [referrer.id for referrer in detail.referrers]
    (top,) = heap.dominators(limit=1)
    assert (top.class_name, top.children[0].via, top.other_children.objects) == ("class Shop", "static Shop.ORDERS", 1)
    (main,) = heap.threads()
    assert [(frame.frame, len(frame.locals)) for frame in main.frames] == [
        ("Shop.load(Shop.java:12)", 1),
        ("Shop.main(Shop.java:3)", 0),
    ]
    assert heap.field_values(heap.instances("Shop$Order"), "number")[:2].tolist() == [0, 2**32 - 1]
    for by in ("class", "package", "loader"):
        assert sum(row.shallow_bytes for row in heap.histogram(by)) == heap.summary().bytes


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("Order", r"did you mean Shop\$Order"),
        ("0x5", "no object 0x5"),
        ("0xZ", "hexadecimal"),
        ("0x" + "f" * 20, "64 bits"),
    ],
)
def test_unknown_targets(heap, target, message):
    with pytest.raises(JglassError, match=message):
        heap.find(target)


def test_duplicates(tmp_path):
    dump = DumpBuilder()
    array_list = dump.add_class("java/util/ArrayList", {"size": INT})
    shared = dump.bytes(b"same")
    kept = [dump.text("same"), dump.text("other"), *(dump.instance(dump.string, value=shared) for _ in range(2))]
    kept += [dump.bytes(b"0123456789"), dump.bytes(b"0123456789"), dump.bytes(b"0123456780")]
    dump.root(dump.array(kept + [dump.instance(array_list, size=size) for size in (0, 0, 3)]))
    dump.text("same")  # garbage
    found = jglass.open_dump(dump.write(tmp_path / "waste.hprof")).duplicates()
    assert [(each.contents, each.copies, each.wasted_bytes) for each in found.strings] == [('"same"', 3, 72)]
    assert [(each.copies, each.wasted_bytes) for each in found.arrays + found.empty_collections] == [(2, 32), (2, 32)]


def test_diff_finds_the_holder_that_grew_though_it_is_the_smaller(tmp_path):
    before, after = (jglass.open_dump(shop(orders).write(tmp_path / f"{orders}.hprof")) for orders in (10, 15))
    (grown,) = before.diff(after).holders
    assert (grown.holder, grown.objects_after, grown.growth_bytes) == ("Shop.ORDERS", 15, 24 + 5 * ORDER_BYTES)


def test_sql(heap):
    def one(query):
        (row,) = heap.sql(query).rows
        return row

    assert one("SELECT count(*), sum(shallow_bytes) FROM objects") == (heap.summary().objects, heap.summary().bytes)
    assert one("SELECT DISTINCT allocated_at FROM objects WHERE class = 'Shop$Order'") == ("Shop.load(Shop.java:12)",)
    assert one("SELECT min(int_value) FROM fields WHERE name = 'number'") == (-99,)
    assert one(
        "SELECT count(*) FROM refs JOIN strings ON id = target_id WHERE field = 'customer' AND value = 's3cret'"
    ) == (100,)
    assert one("SELECT max(element) FROM refs WHERE source_id = (SELECT ref_id FROM fields WHERE name = 'ORDERS')") == (
        99,
    )
    assert one("""SELECT name, method FROM roots r JOIN threads ON id = r.thread_id JOIN frames USING (depth)""") == (
        "main",
        "load",
    )
    for query in ("SELECT * FROM nowhere", "", " ; -- nothing"):
        with pytest.raises(JglassError, match="The tables are"):
            heap.sql(query)


def test_sql_reads_every_primitive_type(tmp_path):
    dump = DumpBuilder(id_size=4)
    bits = {"boolean": 1, "char": 0xFFFF, "byte": -2, "short": -3, "int": -4, "long": -(2**63)}
    floats = {"float": 0x3FC00000, "double": 0x7FF8 << 48}
    dump.instance(dump.add_class("All", {name: BasicType[name.upper()] for name in bits | floats}), **bits, **floats)
    heap = jglass.open_dump(dump.write(tmp_path / "all.hprof"))
    rows = heap.sql("SELECT name, int_value, float_value::VARCHAR FROM fields").rows
    assert set(rows) == {(*each, None) for each in bits.items()} | {("float", None, "1.5"), ("double", None, "nan")}


def test_export(heap, tmp_path):
    folder = tmp_path / "it's here"
    files = {file.stem: file for file in heap.export(folder)}
    assert not {"fields", "strings"} & files.keys()
    assert duckdb.read_parquet(str(files["objects"])).count("*").fetchall() == [(heap.summary().objects,)]
    with pytest.raises(JglassError, match="exists"):
        heap.export(folder)
    assert "strings" in {file.stem for file in heap.export(tmp_path / "all", contents=True)}


def test_a_target_needs_its_package_only_to_tell_classes_apart(tmp_path):
    dump = DumpBuilder()
    items = dump.array([dump.instance(dump.add_class(name)) for name in ("a/Item", "b/Item", "a/Only")])
    dump.add_class("com/shop/Cache", statics={"ITEMS": items})
    heap = jglass.open_dump(dump.write(tmp_path / "dump"), keep_index=False)
    assert heap.find("Cache.ITEMS") == items and heap.find("Only") == heap.find("a.Only")
    assert heap.find("class Only") == heap.find("class a.Only") != heap.find("Only")
    with pytest.raises(JglassError, match=r"did you mean a\.Item or b\.Item"):
        heap.find("Item")
