"""The interpreter: a native function for each instruction, each ending in a jump to the next one's."""

from jglass.codegen.objectcache import cached_object

SOURCES = (
    "areas/layout.py",
    "areas/recent_answers.py",
    "codegen/[ilsv]*.py",
    "engine/cells.py",
    "engine/exits.py",
    "engine/frame.py",
    *(f"engine/{package}/*.py" for package in ("bytecodes", "interpreter", "intrinsics", "operations")),
)


def interpreter_object(through_handles: bool) -> bytes:
    def build() -> bytes:
        from jglass.codegen.llvm import compile_module
        from jglass.engine.interpreter.generator import generate

        return compile_module(generate(through_handles).text())

    return cached_object("interpreter-with-handles" if through_handles else "interpreter", SOURCES, build)
