"""Access control (JVMS 5.4.4)."""

from jglass.areas.classes import Class, Module
from jglass.areas.throwing import Throw
from jglass.classfile.flags import ACC_PUBLIC
from jglass.loading.members import same_package
from jglass.loading.names import describe_module, describe_places

_MAGIC_ACCESSOR = "jdk/internal/reflect/MagicAccessorImpl"


def may_access_anything(klass: Class) -> bool:
    """The boot loader's classes are trusted, and so are the accessors that reflection generates."""
    return not klass.loader.number or any(
        parent.name == _MAGIC_ACCESSOR and not parent.loader.number for parent in klass.superclasses()
    )


def check_class_access(accessor: Class, target: Class) -> None:
    target = target.element
    if target.is_primitive or same_package(accessor, target):
        return
    if not target.access & ACC_PUBLIC:
        problem = f"failed to access class {target.java_name} from class {accessor.java_name} "
        problem += describe_places(target, accessor)
    elif reason := _module_obstacle(accessor.module, target.module, target.package):
        problem = (
            f"class {accessor.java_name} (in {describe_module(accessor.module)}) cannot access class "
            f"{target.java_name} (in {describe_module(target.module)}) because {reason}"
        )
    else:
        return
    if not may_access_anything(accessor):
        raise Throw("IllegalAccessError", problem)


def _module_obstacle(reader: Module, owner: Module, package: str) -> str | None:
    if reader is owner:
        return None
    reads = reader.name is None or owner.name == "java.base" or owner in reader.reads
    if not (reads or (owner.name is None and None in reader.reads)):
        return f"{describe_module(reader)} does not read {describe_module(owner)}"
    targets = owner.exports.get(package, ())
    if owner.is_open or "all" in targets or reader in targets or (reader.name is None and "unnamed" in targets):
        return None
    return f"{describe_module(owner)} does not export {package.replace('/', '.')} to {describe_module(reader)}"
