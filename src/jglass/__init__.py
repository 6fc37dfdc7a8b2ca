"""A Java virtual machine with glass walls, and a fast heap dump analyser."""

TYPE_CHECKING = False  # every command imports this module, and importing `typing` would slow them all
if TYPE_CHECKING:
    from jglass.analysis.heap import Heap, open_dump
    from jglass.analysis.results import to_json
    from jglass.api.events import AreaExhausted, ClassLoaded, ClassUnloaded, Collected, Event, Uncaught
    from jglass.api.results import Area, Diagnosis, Page, Run
    from jglass.api.running import run
    from jglass.errors import JglassError

__all__ = [
    "Area",
    "AreaExhausted",
    "ClassLoaded",
    "ClassUnloaded",
    "Collected",
    "Diagnosis",
    "Event",
    "Heap",
    "JglassError",
    "Page",
    "Run",
    "Uncaught",
    "open_dump",
    "run",
    "to_json",
]

_MODULES = {
    "Heap": "analysis.heap",
    "open_dump": "analysis.heap",
    "to_json": "analysis.results",
    "JglassError": "errors",
    "run": "api.running",
    **dict.fromkeys(("Area", "Diagnosis", "Page", "Run"), "api.results"),
    **dict.fromkeys(("AreaExhausted", "ClassLoaded", "ClassUnloaded", "Collected", "Event", "Uncaught"), "api.events"),
}


def __getattr__(name: str) -> object:
    """The public API is imported when it is first used."""
    if name not in _MODULES:
        raise AttributeError(f"module 'jglass' has no attribute {name!r}")
    import importlib

    return getattr(importlib.import_module(f"jglass.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    """For completion in a notebook."""
    return [*globals(), *__all__]
