"""How many of the labelled programs get the right diagnosis: `python -m benchmarks.verdicts [PROGRAM ...]`."""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.diagnosis.truths import fixed_forms, mistakes, run_with_report, truths


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PROGRAM", help="by default all; a fixed form is NAME-fixed")
    parser.add_argument("--option", action="append", default=[], help="for the VM, such as --option=-Xint")
    parser.add_argument("--show", action="store_true", help="print the diagnosis of each program that it gets wrong")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        known = truths() | {f"{name}-fixed": truth for name, truth in fixed_forms(folder).items()}
        names, right = arguments.names or list(known), 0
        for name in names:
            outcome, report = run_with_report(folder, *arguments.option, *known[name].launch_arguments())
            wrong = mistakes(known[name], report)
            right += not wrong
            rule = report["findings"][-1]["rule"] if report["findings"] else ""
            print(f"{name:<24}{known[name].area:<13}{rule:<20}{'; '.join(wrong) or 'right'}", flush=True)
            if wrong and arguments.show:
                print(outcome.stderr[outcome.stderr.find("jglass:") :], flush=True)
    print(f"{right} of {len(names)} right")
    sys.exit(right < len(names))


if __name__ == "__main__":
    main()
