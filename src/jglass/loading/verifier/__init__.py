"""The bytecode verifier (JVMS 4.9, 4.10). The engine checks no types at run time, because this has proved them."""

from collections.abc import Callable
from contextlib import suppress

from jglass.classfile.errors import ClassFileError
from jglass.classfile.model import ClassFile, Code, Method
from jglass.loading.verifier.hierarchy import Hierarchy
from jglass.loading.verifier.operands import Operands
from jglass.loading.verifier.rejection import Budget
from jglass.loading.verifier.type_checking import check_types
from jglass.loading.verifier.type_inference import infer_types
from jglass.loading.verifier.types import TypeSystem

__all__ = ["Hierarchy", "verify"]

_FIRST_WITH_STACK_MAPS = 50


def verify(classfile: ClassFile, hierarchy: Hierarchy) -> None:
    """Raises ClassFileError, or whatever `hierarchy` does. The class must have passed `check_format`."""
    budget = Budget()
    types = TypeSystem(classfile, hierarchy, budget)
    operands = Operands(classfile, types, budget)

    def verify_all(verify_method: Callable[[Method, Code, TypeSystem, Operands, Budget], None]) -> None:
        for method in classfile.methods:
            if code := method.code:
                verify_method(method, code, types, operands, budget)

    try:
        verify_all(check_types if classfile.major >= _FIRST_WITH_STACK_MAPS else infer_types)
    except ClassFileError:
        if classfile.major == _FIRST_WITH_STACK_MAPS:
            # Tools of that one version often left stale stack maps behind, so inference gets a try (JVMS 4.10).
            with suppress(ClassFileError):
                return verify_all(infer_types)
        raise
