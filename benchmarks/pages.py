"""The size of the largest reports, and how soon Chromium draws them: `python -m benchmarks.pages [hour] [dump]`."""

import argparse
import random
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

import jglass
from benchmarks.analyser import JGLASS, Benchmark, measure
from jglass.diagnosis.results import Pause, Report
from jglass.lab.experiment import PROGRAMS
from jglass.views.report.run import run_html
from tests.browser import chromium, opened

HOUR = 3600
MOMENTS, PAUSES, LINES = 512, 128, 50
"""The most that a history keeps, however long the run."""
MIB = 1 << 20
DRAWN = "() => document.querySelector('main').ariaBusy === 'false' && performance.now() / 1000"


def hour_page(folder):
    """The diagnosis of a real leak, with a made-up history that is as full as one can be."""
    run, rng = jglass.run(PROGRAMS / "HeapOom.java", options="-Xmx20m"), random.Random(0)
    moments = [
        replace(run.history.moments[-1], seconds=HOUR * at / (MOMENTS - 1), eden=rng.randrange(5 * MIB), old=at << 14)
        for at in range(MOMENTS)
    ]
    spaces = {"eden": 5 * MIB, "survivor": 0, "old": 8 * MIB}
    pauses = [
        Pause(HOUR * at / PAUSES, "young", "Allocation Failure", rng.random() / 50, 13 * MIB, MIB, spaces, spaces, [])
        for at in range(PAUSES)
    ]
    lines = {f"Shop.load(Shop.java:{line})": sorted(rng.sample(range(MIB), PAUSES)) for line in range(LINES)}
    history = replace(run.history, seconds=HOUR, young_collections=1_000_000, first_error_seconds=HOUR, is_thinned=True)
    history = replace(history, moments=moments, pauses=pauses, live_bytes=lines)
    assert run.diagnoses, run.stderr
    (folder / "hour.html").write_text(run_html(Report(1, run.diagnoses, [], history), "HeapOom", [PROGRAMS]), "utf-8")
    return folder / "hour.html"


def dump_page(folder):
    with Benchmark(folder, repeats=1, with_peer=False).dump("service", 1000) as dump:
        measure([*JGLASS, "explain", dump, "--report", folder / "dump.html"])
    return folder / "dump.html"


def opening(browser, file):
    """Seconds until the last chart is drawn, and the processor's seconds in the page's process."""
    with opened(browser, file) as page:
        seconds = page.wait_for_function(DRAWN, polling=50).json_value()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")
        metrics = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
    return seconds, metrics["ProcessTime"]


def main():
    pages = {"hour": hour_page, "dump": dump_page}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PAGE", default=list(pages))
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        for name in arguments.names:
            file = pages[name](Path(scratch))
            openings = [opening(browser, file) for _ in range(arguments.repeats)]
            seconds, cpu = map(statistics.median, zip(*openings, strict=True))
            print(
                f"{name}: {file.stat().st_size / 1e6:.1f} MB, drawn in {seconds:.2f} s ({cpu:.2f} s of CPU)", flush=True
            )


if __name__ == "__main__":
    main()
