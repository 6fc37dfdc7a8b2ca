"""The table of natives and intrinsics, held against the JDKs' own classes."""

import functools
import importlib
import inspect
import pkgutil
from pathlib import Path

import pytest

import jglass.natives
from jglass.classfile.descriptors import kinds
from jglass.classfile.flags import ACC_NATIVE, ACC_STATIC
from jglass.classfile.jimage import JImage
from jglass.classfile.parser import parse
from jglass.engine.intrinsics import intrinsic_table
from jglass.jdk import SUPPORTED_VERSIONS
from jglass.natives import registry, unsupported
from tests import dependencies, harness

MODULES = ("java.base", "java.management", "java.prefs", "java.rmi", "jdk.management.*", "jdk.net")
OF_EARLIER_UPDATES = (
    "java/lang/Thread.isAlive()",
    "jdk/net/LinuxSocketOptions.getTcpkeepAliveProbes0(",
    "jdk/net/LinuxSocketOptions.setTcpkeepAliveProbes0(",
)
SIGNATURE_POLYMORPHIC = ("java/lang/invoke/MethodHandle", "java/lang/invoke/VarHandle")


@functools.cache
def image(version):
    return JImage(dependencies.jdk(version).modules)


@functools.cache
def methods_of(owner, version):
    module = image(version).module_of(owner.rpartition("/")[0])
    data = module and image(version).find(module, f"{owner}.class")
    return {f"{owner}.{method.name}{method.descriptor}": method for method in parse(data).methods} if data else {}


def in_any_jdk(key):
    found = (methods_of(key.partition(".")[0], version).get(key) for version in SUPPORTED_VERSIONS)
    return list(filter(None, found))


def natives_of(version):
    jdk = dependencies.jdk(version)
    pattern = f"regex:/({'|'.join(MODULES)})/.*/.*[.]class"
    listing = harness.run_command([jdk.home / "bin/jimage", "list", "--include", pattern, jdk.modules]).stdout
    owners = [word.removesuffix(".class") for word in listing.split() if word.endswith(".class")]
    return [
        key
        for owner in owners
        for key, method in methods_of.__wrapped__(owner, version).items()
        if method.access & ACC_NATIVE and owner not in SIGNATURE_POLYMORPHIC
    ]


@functools.cache
def declared():
    for module in pkgutil.walk_packages(jglass.natives.__path__, "jglass.natives."):
        importlib.import_module(module.name)
    return registry.declared


@pytest.mark.parametrize("version", SUPPORTED_VERSIONS)
def test_every_native_is_supplied_or_named_as_unsupported(version):
    natives = natives_of(version)
    assert len(natives) > 600
    gaps = [
        key
        for key in natives
        if key not in declared() | intrinsic_table()
        and key.partition(".")[2] not in registry.SETUP
        and not unsupported.feature_of(key)
    ]
    assert not gaps, "\n".join(gaps)


def test_every_declared_native_is_one_of_a_jdk_and_is_found_where_it_is_looked_for():
    slips = []
    for key, function in declared().items():
        natives = [method for method in in_any_jdk(key) if method.access & ACC_NATIVE]
        if not natives and not key.startswith(OF_EARLIER_UPDATES):
            slips.append(f"{key}: no JDK has this native")
        required = [each for each in inspect.signature(function).parameters.values() if each.default is each.empty]
        for method in natives:
            if len(required) - 1 > len(kinds(method.descriptor)[0]) + (not method.access & ACC_STATIC):
                slips.append(f"{key}: {function.__qualname__} takes too many parameters")
    assert not slips, "\n".join(slips)


def test_every_intrinsic_is_a_method_of_a_jdk():
    slips = [
        key
        for key, intrinsic in intrinsic_table().items()
        if {bool(method.access & ACC_STATIC) for method in in_any_jdk(key)} != {intrinsic.static}
    ]
    assert not slips, "\n".join(slips)


def test_the_manual_lists_each_unsupported_feature():
    manual = (Path(__file__).parents[2] / "docs/compatibility.md").read_text().lower()
    assert [feature for feature in unsupported.FEATURES if feature.lower().removeprefix("the ") not in manual] == []
