"""The failing and healthy programs, each with its model-labelled truth, and how a report is held against it."""

import json
from pathlib import Path
from typing import NamedTuple

from tests import harness

CASES = Path(__file__).with_name("cases")
FAILURES = Path(__file__).parents[1] / "failures"


class Truth(NamedTuple):
    program: Path
    area: str
    verdict: str = ""
    holder: str = ""
    allocating_method: str = ""
    bystanders: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()


def failures():
    return json.loads((FAILURES / "truth.json").read_text())


def truths():
    """A program in `cases/` has its truth on its second line: the area, verdict, holder and allocating method."""
    found = {
        name: Truth(
            FAILURES / f"{name}.java",
            truth["area"],
            truth["kind"],
            truth["holder"].get("field") or truth["holder"]["method"],
            truth["allocating_method"],
            tuple(truth["bystanders"]),
            ("--process-memory", "2g") if "requires" in truth else (),
        )
        for name, truth in failures().items()
    }
    for program in harness.programs(CASES):
        found[program.stem] = Truth(program, *program.read_text().splitlines()[1].removeprefix("// truth:").split())
    return found


def run_with_report(folder, *arguments):
    file = folder / "report.json"
    file.unlink(missing_ok=True)
    outcome = harness.jglass("--report", file, *arguments)
    assert file.exists(), outcome.stderr
    return outcome, json.loads(file.read_text())


def mistakes(truth, report):
    """How the report differs from the truth."""
    suspects = report["suspects"]
    if truth.area == "healthy":
        return [f"suspects {each['holder']}" for each in suspects]
    if not suspects:
        return [f"no suspect: {report['evidence']}"]
    found = {"area": report["area"], "verdict": report["verdict"], "holder": suspects[0]["holder"].split(" ")[0]}
    wrong = [f"{key} is {value}" for key, value in found.items() if value != getattr(truth, key)]
    if not any(line.startswith(f"{truth.allocating_method}(") for line in suspects[0]["allocated_at"]):
        wrong.append(f"allocated at {suspects[0]['allocated_at']}")
    return wrong + [f"blames {each['holder']}" for each in suspects[1:]]
