"""A fault in jglass itself: prints what a bug report needs."""

import sys

from jglass.areas.state import running
from jglass.engine.callers import Callers
from jglass.jdk import Jdk
from jglass.options import Options

INTERNAL_ERROR = 70


def report_crash(error: Exception, options: Options, jdk: Jdk, callers: Callers) -> int:
    import platform
    import traceback
    from importlib.metadata import version

    lines = [
        "jglass: internal error. This is a fault in jglass, not in your program. Please report it with this text.",
        f"jglass {version('jglass')}, Python {platform.python_version()}, {platform.platform()}",
        f"JDK {jdk.runtime_version}; options: {' '.join(options.input_arguments)}",
        "".join(traceback.format_exception(error, limit=-12)),
    ]
    if running.home:
        lines += [f"\tat {method} line {method.line_of(bci)}" for method, bci in callers.frames(running.frame, 32)]
    print("\n".join(lines), file=sys.stderr)
    return INTERNAL_ERROR
