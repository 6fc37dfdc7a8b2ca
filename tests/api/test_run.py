import functools
import json
import signal
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import jglass
from tests import dependencies, harness
from tests.browser import chromium, opened
from tests.test_child import assert_ends

TAG = "</script></iframe><img src=x onerror=alert(1)>\"'"
MB = 1 << 20


def classes():
    return harness.compile_folder(Path(__file__).with_name("programs"))


def run(*arguments, options=(), program="Subject", **settings):
    options = ["--jdk", dependencies.jdk().home, "--lang=en", "-Xms20m", "-Xmx20m", *options]
    return jglass.run(program, *arguments, options=options, class_path=classes(), **settings)


@functools.cache
def leaky():
    return run("leak")


@functools.cache
def eventful():
    return run("events", TAG, options=["-XX:MaxDirectMemorySize=8m"])


@pytest.fixture(autouse=True)
def _english(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")


def test_runs_at_the_same_time_each_get_what_they_were_given_and_leave_nothing(tmp_path, monkeypatch):
    classes()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "here").touch()

    def echo(word):
        return run("echo", "a b", 7, "@x", options=[f"-Dword={word}"], stdin="中\r\n", cwd=tmp_path, env={"WORD": word})

    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(echo, "xy"))
    assert [each.stderr for each in runs] == ["xx\n", "yy\n"]
    for each in runs:
        assert (each.stdout, each.exit_status, each.ok) == ("中\r\na b|7|@x\ntrue\n", 5, False)
        assert each.diagnosis is None
    assert [file.name for file in tmp_path.iterdir()] == ["here"]


def test_a_jar_runs_with_options_in_one_string(tmp_path):
    with zipfile.ZipFile(tmp_path / "app.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Subject\n")
        jar.write(classes() / "Subject.class", "Subject.class")
    done = jglass.run(tmp_path / "app.jar", "nothing", options=f"--jdk '{dependencies.jdk().home}' -Xms20m -Xmx20m")
    assert done.check() is done and done.areas["eden"].capacity == 5504 * 1024


def test_a_leak_comes_back_diagnosed():
    failed = leaky()
    diagnosis = failed.diagnosis
    assert (diagnosis.area, diagnosis.verdict, diagnosis.holder) == ("heap", "leak", "Subject.KEPT")
    assert diagnosis.line == "Subject.serve(Subject.java:47)" and diagnosis.evidence and diagnosis.advice
    assert failed.areas["old"].peak > 0.99 * failed.areas["old"].limit
    assert failed.stderr.startswith('Exception in thread "main"') and "jglass" not in failed.stderr
    collections = failed.events.of(jglass.Collected)
    assert len(collections) == failed.history.young_collections + failed.history.full_collections
    assert collections[0].before["eden"] > 5 * MB and collections[0].after["eden"] == 0
    assert json.loads(json.dumps(jglass.to_json(failed)))["areas"]["to"]["capacity"] == 640 * 1024
    with pytest.raises(jglass.JglassError, match=r"(?s)Subject exited with status 1 .*Subject\.KEPT"):
        failed.check()


def test_events_come_in_order():
    done = eventful()
    assert [event.name for event in done.events.of(jglass.ClassLoaded)] == [
        "Subject",
        "Subject$Loader",
        "Subject$Guest",
    ]
    *_, unloaded, collected, overflow, uncaught = done.events
    assert unloaded == jglass.ClassUnloaded(unloaded.seconds, "Subject$Guest")
    assert (collected.kind, collected.cause) == ("full", "System.gc()")
    assert overflow == jglass.AreaExhausted(overflow.seconds, "stack", "java.lang.StackOverflowError", "main")
    assert uncaught == jglass.Uncaught(uncaught.seconds, "java.lang.IllegalStateException", TAG, TAG)
    assert [event.seconds for event in done.events] == sorted(event.seconds for event in done.events)
    assert done.areas["direct"].limit == 8 * MB and 3 * MB <= done.areas["direct"].peak < 3.1 * MB


def test_a_hung_program_is_stopped_with_what_it_started_and_still_tells_of_itself():
    eventful()  # The engine is built by now.
    hung = run("hang", time_limit=8)
    assert hung.timed_out and not hung.ok and hung.areas["eden"].used
    sleeper, vm = hung.stdout.split()
    assert_ends(sleeper)
    assert_ends(vm)


@pytest.mark.parametrize(
    ("settings", "status", "message"),
    [
        ({"options": ["-Xnonsense"]}, 1, "Unrecognized option: -Xnonsense"),
        ({"program": "Missing"}, 1, "Could not find or load main class Missing"),
        ({}, -signal.SIGKILL, ""),
    ],
)
def test_a_vm_that_cannot_start_or_is_killed_is_a_result_too(settings, status, message):
    failed = run("die", **settings)
    assert failed.exit_status == status and message in failed.stderr and not failed.timed_out
    assert f"exited with status {status}" in failed._repr_html_()


@pytest.mark.parametrize(
    ("program", "settings", "message"),
    [
        ("-Xmx20m", {}, "belongs in options"),
        ("Main", {"time_limit": 0}, "above 0"),
        ("Main", {"cwd": "nowhere"}, "'nowhere' is not one"),
        ("Main", {"options": "-Da='b"}, "No closing quotation"),
    ],
)
def test_a_wrong_call_is_explained(program, settings, message):
    with pytest.raises(jglass.JglassError, match=message):
        jglass.run(program, **settings)


def test_results_draw_themselves_and_names_stay_text(tmp_path):
    drawn = [eventful(), eventful().events, eventful().areas, leaky().diagnosis]
    notebook = tmp_path / "notebook.html"
    notebook.write_text("<meta charset=utf-8><h2 id=own>Cell</h2>" + "".join(each._repr_html_() for each in drawn))
    with chromium() as browser, opened(browser, notebook) as page:
        whole, events, areas, diagnosis = page.locator(".jglass").all_inner_texts()
        assert TAG in whole and f'IllegalStateException: {TAG}, uncaught in thread "{TAG}"' in events
        assert "Direct memory\t3.0 MiB\t3.0 MiB\t3.0 MiB\t8.0 MiB" in areas and "Holder: Subject.KEPT" in diagnosis
        assert not page.locator("img, script").count()
        assert page.evaluate("getComputedStyle(own).fontSize") == "24px"


def test_a_run_s_page_draws_its_charts_in_a_notebook(tmp_path):
    notebook = tmp_path / "notebook.html"
    notebook.write_text("<meta charset=utf-8>" + leaky().page()._repr_html_(), encoding="utf-8")
    with chromium() as browser, opened(browser, notebook) as page:
        report = page.frame_locator("iframe")
        report.locator("main[aria-busy=false]").wait_for()
        assert "Subject.KEPT" in report.locator(".banner").inner_text() and report.locator(".slicetext").count()
    with pytest.raises(jglass.JglassError, match="nothing to draw"):
        jglass.Run("Main", -9, "", "", 1, False).page()
