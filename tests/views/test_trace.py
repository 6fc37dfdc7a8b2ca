import functools
import sys
from pathlib import Path

import pytest

from tests import dependencies, harness

PROGRAMS = Path(__file__).with_name("programs")
TAG = "</script><img src=x onerror=alert(1)>"
SUM = (1 << 40) - 2


def run_trace(*arguments, **options):
    command = [sys.executable, "-m", "jglass", "trace", "--jdk", dependencies.jdk().home, *arguments]
    return harness.run_command(command, environment={"LANGUAGE": "en"}, **options)


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    @functools.cache
    def traced(main, *options, folder=PROGRAMS):
        file = tmp_path_factory.mktemp("trace") / "trace.html"
        places = ("--source-path", folder, "-cp", harness.compile_folder(folder))
        return file, run_trace("--report", file, *options, *places, main)

    return traced


def press(page, key, times=1):
    for _ in range(times):
        page.keyboard.press(key)


def go_to_line(page, text):
    for _ in range(200):
        if text in page.inner_text("#source [aria-current]"):
            return
        press(page, "ArrowDown")
    pytest.fail(f"never reached {text}")


def slots(page, selector):
    """The names and values in the first element that matches."""
    part = page.locator(selector).first
    return list(zip(part.locator(".name").all_inner_texts(), part.locator(".value").all_inner_texts(), strict=True))


def constant(page, name):
    return page.locator(".class").first.locator(".constant", has=page.get_by_text(name, exact=True)).locator(".value")


def arrows_to(page, target):
    return page.locator(f'.arrow[data-target="{target}"]').count()


def test_new_turns_a_symbolic_reference_into_a_direct_one(traced, open_page):
    file, outcome = traced("Steps")
    assert (outcome.stdout, outcome.status) == (f"{SUM} 102\n", 0), outcome.stderr
    page = open_page(file)
    assert page.inner_text("#caption code").startswith("new #")
    assert (page.inner_text(".pc"), constant(page, "Cell").inner_text()) == ("0", "symbolic")
    press(page, "ArrowRight")
    assert page.inner_text(".frame.current h4") == "Cell.<clinit>()"
    assert page.inner_text(".frame.current .return :last-child") == "the VM"
    press(page, "ArrowRight", 3)
    assert (page.inner_text("#caption code"), slots(page, ".operands")) == ("dup", [("reference", "@2")])
    assert slots(page, "#eden #object-2") == [("name", "null"), ("next", "null")]
    address = constant(page, "Cell").inner_text()
    assert page.inner_text(f"#class-{int(address, 16)} .type") == "Cell"
    assert arrows_to(page, "object-2") == arrows_to(page, f"class-{int(address, 16)}") == 1
    press(page, "ArrowLeft", 4)
    assert constant(page, "Cell").inner_text() == "symbolic" and not page.locator("#object-2").count()


def test_frames_show_their_values_and_where_they_return(traced, open_page):
    page = open_page(traced("Steps")[0])
    go_to_line(page, "return a + b")
    press(page, "ArrowRight", 2)
    assert slots(page, ".locals") == [("a", str(1 << 40)), ("b", "-2")]
    assert page.locator(".frame.current .locals .index").all_inner_texts() == ["0", "2"]
    assert slots(page, ".operands") == [("int", "-2"), ("long", str(1 << 40))]
    assert page.inner_text(".frame.current .link :last-child") == "constant pool of Steps"
    returns_to = page.inner_text(".frame.current .return :last-child")
    press(page, "ArrowDown")
    assert returns_to == f"Steps.main pc {page.inner_text('.pc')}"
    go_to_line(page, '"kept"')
    values = {"sum": str(SUM), "tenth": "0.1", "letter": "'x'", "yes": "true", "cell": "@2"}
    assert values.items() <= set(slots(page, ".locals"))
    assert slots(page, ".statics") == [("calls", "1")]
    press(page, "ArrowUp")
    assert "boolean yes" in page.inner_text("#source [aria-current]")
    go_to_line(page, "catch (")
    assert page.inner_text(".object.fresh .type") == "NullPointerException"
    assert not page.inner_text("#output pre")
    press(page, "End")
    assert page.inner_text("#output pre") == f"{SUM} 102\n"


def test_each_instruction_is_one_step_however_often_it_was_resolved_or_guarded(traced, open_page):
    page = open_page(traced("Steps")[0])
    visited = page.evaluate("""steps.filter((step) => step.event === "instruction").map(currentFrame)
        .filter((frame) => methods[frame.method].name === "Steps.add(long, int)").map((frame) => frame.bci)""")
    assert visited == [0, 3, 4, 5, 8, 9, 10, 11, 12] * 3


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_a_collection_moves_the_living_and_frees_the_rest(traced, open_page, motion):
    page = open_page(traced("Steps")[0], reduced_motion=motion)
    go_to_line(page, "System.gc()")
    assert slots(page, "#string-pool") == [('"kept"', "@3")]
    assert page.inner_text("#eden .let-go .tag") == "@4"
    address = page.inner_text("#eden #object-2 .address")
    press(page, "g")
    assert page.inner_text("#caption").split("\n") == [
        "Full collection (System.gc())",
        "Of the objects shown: 3 moved, 1 freed.",
    ]
    assert slots(page, "#old #object-2") == [("name", "@3"), ("next", "null")]
    assert f"was at {address}" in page.inner_text("#object-2") and not page.locator("#object-4").count()


def test_a_handle_stays_while_its_object_moves(traced, open_page):
    page = open_page(traced("Steps", "--object-access", "handle")[0])
    go_to_line(page, "System.gc()")
    seen = []
    for _ in range(2):
        assert slots(page, "#handle-2")[0] == ("instance", page.inner_text("#object-2 .address"))
        assert arrows_to(page, "handle-2") == arrows_to(page, "object-2") == 1
        seen.append((page.inner_text("#handle-2 .type"), page.inner_text("#object-2 .address")))
        press(page, "g")
    assert seen[0][0] == seen[1][0] and seen[0][1] != seen[1][1]


def test_threads_resume_at_their_own_counters(traced, open_page):
    page = open_page(traced("Turns")[0])
    switches = page.evaluate("steps.flatMap((step, at) => (at && step.thread !== steps[at - 1].thread ? [at] : []))")
    page.fill("#slider", str(switches[3]))
    counters = dict(zip(*(page.locator(part).all_inner_texts() for part in (".thread h3", ".pc")), strict=True))
    press(page, "ArrowRight")
    name = page.inner_text(".thread.running h3").split("\n")[0]
    assert name in ("Thread “left”", "Thread “right”") and "takes its turn" in page.inner_text("#caption")
    assert page.inner_text(".thread.running .pc") == counters[f"{name}\nready"]
    assert counters["Thread “main”\nwaiting"] == "undefined"
    press(page, "End")
    press(page, "ArrowLeft", 2)
    assert page.inner_text("#caption").startswith("Thread.sleep(long) is a native method")
    assert page.inner_text(".pc") == "undefined"


def test_callers_fold_to_fit_the_screen_until_the_reader_opens_them(traced, open_page):
    page = open_page(traced("Deep")[0], height=720)
    go_to_line(page, "return;")
    assert page.locator("#threads").bounding_box()["height"] < 720 and page.is_visible(".current .locals")
    main = page.locator("details.frame").last
    assert main.locator(".brief").inner_text().endswith("args=@1  table=@2") and arrows_to(page, "object-1") == 1
    main.locator("summary").press("Enter")
    press(page, "ArrowLeft")
    assert main.locator(".locals").is_visible() and arrows_to(page, "object-1") == 2


def test_a_long_array_shows_the_elements_that_are_not_null(traced, open_page):
    page = open_page(traced("Deep")[0])
    go_to_line(page, "down(5")
    assert slots(page, "#object-2") == [("[77]", "@1")] and "99 more" in page.inner_text("#object-2")


def test_library_code_is_stepped_over_unless_it_is_named(traced, open_page):
    stepped = "[...new Set(methods.filter((method) => method.instructions.length).map((method) => method.class_name))]"
    assert open_page(traced("Steps")[0]).evaluate(stepped) == ["Steps", "Cell"]
    page = open_page(traced("Steps", "--into", "java.util.ArrayList")[0])
    assert page.evaluate(stepped) == ["Steps", "Cell", "java.util.ArrayList"]
    go_to_line(page, "new ArrayList")
    press(page, "ArrowDown")
    assert page.locator(".frame h4").all_inner_texts() == ["ArrayList.<init>()", "Steps.main(String[])"]


def test_recording_stops_at_the_limit_and_the_program_runs_on(traced, open_page):
    file, outcome = traced("Steps", "--steps=3", "--lang", "zh")
    assert outcome.stdout == f"{SUM} 102\n" and "记录在第 3 步停止" in outcome.stderr
    page = open_page(file, color_scheme="dark")
    assert page.inner_text("#method-area h3") == "方法区"
    page.click("#language")
    assert page.inner_text("#position") == "Step 1 of 3"
    assert page.inner_text("#stopped").startswith("Recording stopped at 3 steps")


def test_names_and_strings_stay_text(traced, open_page):
    file, outcome = traced("Tags")
    assert outcome.status == 3, outcome.stderr
    page = open_page(file)
    press(page, "End")
    assert page.inner_text(".thread h3").startswith(f"Thread “{TAG}”")
    assert f'"{TAG}"' in page.locator(".object .text").all_inner_texts()
    assert "<script>alert(1)<!--" in page.locator(".class .type").all_text_contents()
    assert page.inner_text("#output pre") == f"{TAG}\n" and f"// {TAG}" in page.inner_text("#source")
    assert not page.locator("main img, main script").count()


@pytest.mark.parametrize("name", ["Steps", "Turns"])
def test_every_step_can_be_shown_while_the_collector_is_stressed(traced, open_page, name):
    file, outcome = traced(name, "--gc-every", "1499", "--verify-heap", "-Xmx20m")
    assert (outcome.stdout, outcome.status) == (traced(name)[1].stdout, 0), outcome.stderr
    page = open_page(file)
    captions = page.evaluate("""steps.map((step, at) => {
        go(at);
        return document.querySelector("#caption :last-child").textContent;
    })""")
    assert all(captions) and any("moved" in caption for caption in captions)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--report", "t.json", "Main"], "name it with --report FILE.html"),
        (["--report", "t.html", "--steps", "none", "Main"], "--steps takes a number above 0, not 'none'"),
        (["--report", "t.html", "--source-path", "nowhere", "Main"], "takes folders, not 'nowhere'"),
        (["--report", "t.html", "Missing"], "there is no page to write"),
    ],
)
def test_a_wrong_command_line_is_explained(tmp_path, arguments, message):
    outcome = run_trace(*arguments, cwd=tmp_path)
    assert outcome.status == 1 and message in outcome.stderr and not list(tmp_path.iterdir())
