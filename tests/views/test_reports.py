"""The pages of `explain`, `diff` and `run`, driven in a browser."""

import functools
import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from jglass import JglassError
from jglass.cli.commands import jglass
from jglass.lab.bench import Bench
from jglass.lab.experiment import Outcome
from jglass.lab.experiments import EXPERIMENTS
from jglass.lab.report import Trial, lab_html
from jglass.language import speaking
from jglass.views.document import size
from jglass.views.files import write_private
from tests import dependencies, harness
from tests.hprof.dumps import DumpBuilder, shop

PROGRAMS = Path(__file__).with_name("programs")
TAG = "</script><img src=x onerror=alert(1)>"
CLASS_TAG = "X<b>&amp<script><!--"


@pytest.fixture
def show(open_page):
    return lambda file, **settings: drawn(open_page(file, **settings))


def drawn(page):
    page.wait_for_selector("main[aria-busy=false]", timeout=60_000)
    return page


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def links(page):
    """Of the first chain."""
    return [text.split("\n") for text in page.locator(".chain").first.locator("li").all_inner_texts()]


def marked(page):
    return {
        int(line.get_attribute("data-number")): line.locator("em").all_inner_texts()
        for line in page.locator(".line.marked").all()
    }


@pytest.fixture
def analyse(tmp_path):
    def analyse(command, *builders, options=()):
        dumps = [builder.write(tmp_path / f"{at}.hprof") for at, builder in enumerate(builders)]
        arguments = [command, *dumps, "--report", tmp_path / "report.html", "--lang", "en", *options]
        result = CliRunner().invoke(jglass, list(map(str, arguments)), env={"JGLASS_CACHE": str(tmp_path / "cache")})
        assert result.exit_code == 0, result.output
        return tmp_path / "report.html"

    return analyse


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    @functools.cache
    def ran(*program):
        folder = tmp_path_factory.mktemp("run")
        reports = ("--report", folder / "run.html", "--report", folder / "run.json", "--source-path", PROGRAMS)
        outcome = harness.jglass(*reports, "--lang", "en", "-Xmx16m", "-cp", harness.compile_folder(PROGRAMS), *program)
        assert (folder / "run.html").exists(), outcome.stderr
        return folder / "run.html", json.loads((folder / "run.json").read_text())

    return ran


def test_explain_opens_with_the_holder_and_its_chain(show, analyse):
    page = show(analyse("explain", shop()))
    assert texts(page, ".banner") == ["Verdict: undetermined Shop.ORDERS holds 84% of the live heap"]
    assert links(page) == [
        ["class Shop", "GC root: class"],
        ["static Shop.ORDERS", "Object[]", "retains 105.6 KiB"],
        ["Shop$Order", "× 100"],
    ]
    assert texts(page, ".held .arrow")[0] == "static Shop.ORDERS"


def test_the_map_zooms_by_keyboard_and_by_mouse(show, analyse):
    page = show(analyse("explain", shop()))
    page.focus(".inside button")
    page.keyboard.press("Enter")
    page.wait_for_selector(".inside :focus:has-text('ORDERS')")
    assert texts(page, ".inside button") == ["ORDERS: Object[]105.6 KiB", "RATES: Object[]19.9 KiB"]
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    page.wait_for_selector(".inside :focus:has-text('byte')")
    assert texts(page, "text.slicetext") == ["RATES: Object[] 19.9 KiB", "20 × byte[]19.8 KiB"]
    page.keyboard.press("Escape")
    page.wait_for_selector(".inside :focus:has-text('ORDERS')")

    # One order is also a local's, so the array does not dominate it.
    page.locator("text.slicetext", has_text="99 × Shop$Order").click(force=True)
    page.wait_for_selector(".trail [aria-current]:has-text('Shop$Order')")
    assert texts(page, ".trail button")[:-1] == ["Live heap", "class Shop", "ORDERS: Object[]"]
    assert texts(page, ".inside button") == [f"99 × byte[]{size(99 * 1016)}", f"99 × String{size(99 * 48)}"]


def test_a_dump_s_page_has_source_only_when_asked(show, analyse, tmp_path, monkeypatch):
    source = ["class Shop {", "  Object get() { return ORDERS; }", '  static Object[] ORDERS = load("s3cret");']
    (tmp_path / "Shop.java").write_text("\r\n".join([*source, *[""] * 20]), encoding="utf-8-sig")
    monkeypatch.chdir(tmp_path)
    assert "s3cret" not in analyse("explain", shop()).read_text()
    page = show(analyse("explain", shop(), options=("--source-path", tmp_path)))
    assert marked(page) == {3: ["the holder"], 12: ["allocates what is held"], 20: ["allocates what is held"]}


def test_diff_shows_what_grew(show, analyse):
    page = show(analyse("diff", shop(orders=100), shop(orders=300)))
    growth = size(200 * (1088 + 4))
    assert texts(page, ".banner") == [f"+{growth} Shop.ORDERS grew most, by {growth}."]
    assert links(page)[-1] == ["Shop$Order", "× 300"]
    bars = page.evaluate("document.querySelector('[data-chart=bars] .plot').data.map((bars) => 1024 * bars.x[0])")
    assert bars == [109_216, 327_616]


@pytest.mark.parametrize("command", ["explain", "diff"])
def test_names_from_a_dump_stay_text(show, analyse, command):
    name, dump = "<a href='x'>&lt;<br>%{x}$x$`<script>", DumpBuilder()
    element = dump.add_class(name)
    dump.add_class(name + "s", statics={"ALL": dump.array([dump.instance(element) for _ in range(999)])})
    dump.add_thread(TAG, [(name, "run", 1)], [(0, dump.bytes(bytes(9999)))])
    page = show(analyse(command, *[shop()] * (command == "diff"), dump))
    assert name in page.inner_text(".banner") and links(page)[-1][0] == name
    assert any(text.startswith(f"999 × {name}") for text in texts(page, "text.slicetext"))
    assert any(TAG in text for text in texts(page, ".inside button"))
    assert not page.locator("main a, main img").count()


def test_a_failed_run_shows_its_diagnosis_first(show, ran):
    file, report = ran("Hoard")
    page, objects = show(file), report["suspects"][0]["objects"]
    assert texts(page, "main > :first-child .banner") == [f"Java heap: leak Hoard.KEPT holds {objects:,} × {CLASS_TAG}"]
    assert links(page)[-1] == [CLASS_TAG, f"× {objects:,}"]
    assert f'uncaught in thread "{TAG}"' in page.inner_text(".points")
    assert f"{CLASS_TAG}.<init>(Hoard.java:24)" in texts(page, "[data-chart=lines] .legendtext")
    assert any(text.startswith("KEPT: ArrayList") for text in texts(page, "text.slicetext"))
    assert marked(page)[7] == ["the holder"] and "allocates what is held" in marked(page)[24]
    assert TAG in page.inner_text(".line[data-number='7']")


def test_the_timeline_has_the_run_s_figures_and_zooms(show, ran):
    file, report = ran("Hoard")
    page, history = show(file), report["history"]
    timeline = "document.querySelector('[data-chart=timeline] .plot')"
    series = page.evaluate(f"Object.fromEntries({timeline}.data.map((trace) => [trace.name, [trace.x, trace.y]]))")
    assert {"Eden", "Survivor", "Method area", "Code cache", "Thread stacks", "Direct memory"} < series.keys()
    assert series["Full collection"][0] == [each["seconds"] for each in history["pauses"] if each["kind"] == "full"]
    first = history["pauses"][0]
    assert series["Eden"][1][series["Eden"][0].index(first["seconds"])] * 2**20 == first["spaces_before"]["eden"]

    def press(key):
        page.keyboard.press(key)
        ranges = page.evaluate(f"['xaxis', 'xaxis6'].map((name) => {timeline}._fullLayout[name].range)")
        assert ranges[0] == ranges[1]
        return [end / history["seconds"] for end in ranges[0]]

    page.focus("[data-chart=timeline] .plot")
    for key, expected in (("+", [0.25, 0.75]), ("ArrowRight", [0.375, 0.875]), ("-", [0, 1]), ("0", [0, 1])):
        assert press(key) == pytest.approx(expected, abs=0.02)


def test_language_and_theme_change_the_charts_too(show, ran):
    page = show(ran("Hoard")[0], width=390)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for lang, badge, space in (("zh", "Java 堆：内存泄漏", "老年代"), ("en", "Java heap: leak", "Old generation")):
        page.press("#language", "Enter")
        drawn(page)
        assert (page.get_attribute("html", "lang"), page.inner_text(".badge")) == (lang, badge)
        assert space in texts(page, ".legendtext")
    page.press("#theme", "Enter")
    papers = "[...document.querySelectorAll('.plot')].map((plot) => plot.layout.paper_bgcolor)"
    assert drawn(page).evaluate(papers) == ["rgba(20, 23, 28, 1)"] * 3


def test_a_healthy_run_shows_what_its_lines_held(show, ran):
    file, report = ran("Hoard", "stop")
    page = show(file)
    assert texts(page, ".banner") == ["Exit status 0 No memory error was thrown"]
    peak = max(report["history"]["live_bytes"][f"{CLASS_TAG}.<init>(Hoard.java:24)"])
    assert texts(page, ".inside button")[0] == f"{CLASS_TAG}.<init>{size(peak)}"
    assert marked(page)[24] == [f"up to {size(peak)} live"]


def test_a_stack_overflow_shows_its_cycle(show, ran):
    page = show(ran("Spiral")[0])
    assert {tuple(link) for link in links(page)} > {("Spiral.ping", "Spiral.java:2"), ("Spiral.pong", "Spiral.java:4")}
    assert {number for number, notes in marked(page).items() if "part of the cycle" in notes} == {2, 4}


def lab_page(folder, *names):
    arguments = [
        "lab",
        *names,
        "--report",
        str(folder / "lab.html"),
        "--lang",
        "en",
        "--jdk",
        str(dependencies.jdk().home),
    ]
    result = CliRunner().invoke(jglass, arguments)
    assert result.exit_code == 0, result.output
    return folder / "lab.html"


def test_the_lab_s_page_has_the_claims_and_then_the_run(show, tmp_path):
    page = show(lab_page(tmp_path, "heap"))
    assert texts(page, ".badge") == ["Every claim held", "Java heap: leak"]
    assert texts(page, ".check.good > div > :first-child") == [claim.text for claim in EXPERIMENTS["heap"].claims]
    assert links(page)[-1][0] == "HeapOom$OomObject" and page.locator(".plot .main-svg:first-child").count() == 3
    assert "allocates what is held" in marked(page)[10]
    page.press("#language", "Enter")
    assert drawn(page).inner_text(".badge") == "所有论断均成立"


def test_a_traced_experiment_can_be_stepped_through_in_its_page(show, tmp_path):
    stepper = show(lab_page(tmp_path, "new-object")).frame_locator("iframe")
    stepper.locator("[data-move=nextInstruction]").click()
    assert stepper.locator("#slider").input_value() == "2"


def test_several_experiments_share_a_page_whatever_became_of_them(show, tmp_path):
    heap, stack = (Bench(EXPERIMENTS[name], dependencies.jdk()) for name in ("heap", "stack"))
    with speaking("en"):
        html = lab_html([Trial(heap, [Outcome(TAG, 137, 1, {})]), Trial(stack, [], "no cglib")])
    write_private(tmp_path / "lab.html", html)
    page = show(tmp_path / "lab.html")
    assert texts(page, ".badge") == ["0 / 2", "A claim did not hold", "A claim did not hold"]
    assert TAG in texts(page, "pre")[1] and "no cglib" in page.inner_text("main")


def test_a_report_replaces_the_old_one_whole_or_not_at_all(tmp_path):
    file, link = tmp_path / "report.html", tmp_path / "link.html"
    file.write_text("old")
    file.chmod(0o644)
    link.symlink_to(file)
    with pytest.raises(UnicodeError):
        write_private(file, "half \udc80")
    assert file.read_text() == "old"
    write_private(link, "new")
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o600)
    assert sorted(os.listdir(tmp_path)) == ["link.html", "report.html"] and link.is_symlink()
    with pytest.raises(JglassError, match="cannot write"):
        write_private(tmp_path, "a folder")
