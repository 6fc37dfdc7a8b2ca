"""Classes, loaders and methods as HotSpot's error messages name them."""

from jglass.areas.classes import Class, Loader, Method, Module
from jglass.areas.objects import text_of
from jglass.classfile.descriptors import parse_method, source_name


def describe_loader(loader: Loader) -> str:
    java_object = loader.object
    if java_object is None:
        return "'bootstrap'"
    name = java_object["nameAndId"]
    return java_object.klass.java_name if name is None else text_of(name)


def describe_module(module: Module) -> str:
    return "unnamed module" if module.name is None else f"module {module.name}"


def describe_places(first: Class, second: Class) -> str:
    """The parenthesis that says in which modules and loaders two classes are."""

    def place(klass: Class) -> str:
        return f"in {describe_module(klass.module)} of loader {describe_loader(klass.loader)}"

    if first.module is second.module:
        return f"({first.java_name} and {second.java_name} are {place(first)})"
    return f"({first.java_name} is {place(first)}; {second.java_name} is {place(second)})"


def describe_signature(name: str, descriptor: str) -> str:
    parameters, result = parse_method(descriptor)
    return f"{source_name(result)} {name}({', '.join(map(source_name, parameters))})"


def describe_method(method: Method) -> str:
    return f"'{describe_signature(f'{method.klass.java_name}.{method.name}', method.descriptor)}'"
