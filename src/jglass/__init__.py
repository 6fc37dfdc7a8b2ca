"""A Java virtual machine with glass walls, and a fast heap dump analyser."""

TYPE_CHECKING = False  # every command imports this module, and importing `typing` would slow them all
if TYPE_CHECKING:
    from jglass.analysis.heap import Heap, open_dump
    from jglass.analysis.results import to_json
    from jglass.errors import JglassError

__all__ = ["Heap", "JglassError", "open_dump", "to_json"]

_MODULES = {
    "Heap": "analysis.heap",
    "open_dump": "analysis.heap",
    "to_json": "analysis.results",
    "JglassError": "errors",
}


def __getattr__(name: str) -> object:
    """The public API is imported when it is first used."""
    if name not in _MODULES:
        raise AttributeError(f"module 'jglass' has no attribute {name!r}")
    import importlib

    return getattr(importlib.import_module(f"jglass.{_MODULES[name]}"), name)
