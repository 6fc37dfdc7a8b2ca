"""The `jglass` command: options in, results out."""

import sys


def main() -> None:
    sys.dont_write_bytecode = False  # Container images often set it, and compiling jglass anew doubles a short run.
    # `run` parses java's own option syntax, and its start-up time matters, so it bypasses click.
    if sys.argv[1:2] == ["run"]:
        from jglass.cli.run import run

        run(sys.argv[2:])
    else:
        from jglass.cli.commands import jglass

        jglass()
