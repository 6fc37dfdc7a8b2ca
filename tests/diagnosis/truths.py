"""The failing and healthy programs, each with its model-labelled truth, and how a report is held against it."""

import json
from pathlib import Path
from typing import NamedTuple

from tests import dependencies, harness

CASES = Path(__file__).with_name("cases")
WITH_LIBRARIES = Path(__file__).with_name("libraries")
FAILURES = Path(__file__).parents[1] / "failures"


class Truth(NamedTuple):
    program: Path
    area: str
    verdict: str = ""
    holder: str = ""
    allocating_method: str = ""
    flags: tuple[str, ...] = ()

    def launch_arguments(self):
        libraries = dependencies.class_path("h2", "jackson", "cglib") if self.program.parent == WITH_LIBRARIES else ""
        return harness.launch_arguments(self.program, *self.flags, class_path=libraries)


def failures():
    return json.loads((FAILURES / "truth.json").read_text())


def truths():
    """A program outside `failures/` has its truth on its second line: area, verdict, holder and allocating method."""
    found = {
        name: Truth(
            FAILURES / f"{name}.java",
            truth["area"],
            truth["kind"],
            truth["holder"].get("field") or truth["holder"]["method"],
            truth["allocating_method"],
            ("--process-memory", "2g") if "requires" in truth else (),
        )
        for name, truth in failures().items()
    }
    for program in (*harness.programs(CASES), *harness.programs(WITH_LIBRARIES)):
        found[program.stem] = Truth(program, *program.read_text().splitlines()[1].removeprefix("// truth:").split())
    return found


def fixed_forms(folder):
    """The programs of `failures/`, each with its fix applied, written into `folder`."""
    found = {}
    for name, truth in failures().items():
        fix, broken = truth["fix"], truths()[name]
        source = broken.program.read_text()
        (folder / broken.program.name).write_text(
            source.replace(fix["find"], fix["replace"]) if "find" in fix else source
        )
        found[name] = Truth(
            folder / broken.program.name, "healthy", flags=(*broken.flags, *fix.get("flags", "").split())
        )
    return found


def run_with_report(folder, *arguments):
    file = folder / "report.json"
    file.unlink(missing_ok=True)
    outcome = harness.jglass("--report", file, *arguments)
    assert file.exists(), outcome.stderr
    return outcome, json.loads(file.read_text())


def mistakes(truth, report):
    """How the report differs from the truth. Each program has one fault, so any further suspect is a bystander."""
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
