"""Tells the application's classes from the libraries', and collections' internals from their elements."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from jglass.hprof.model import JavaClass

_JDK = ("java.", "javax.", "jdk.", "sun.", "com.sun.", "android.", "dalvik.", "libcore.", "<")
_COLLECTION_LIBRARIES = (
    "com.carrotsearch.hppc.",
    "com.github.benmanes.caffeine.",
    "com.google.common.cache.",
    "com.google.common.collect.",
    "gnu.trove.",
    "io.netty.util.collection.",
    "io.netty.util.internal.shaded.org.jctools.",
    "io.vavr.collection.",
    "it.unimi.dsi.fastutil.",
    "kotlin.collections.",
    "org.agrona.collections.",
    "org.apache.commons.collections",
    "org.eclipse.collections.",
    "org.jctools.",
    "org.springframework.util.Concurrent",
    "scala.collection.",
)
_FRAMEWORKS = (
    "ch.qos.logback.",
    "clojure.",
    "com.fasterxml.",
    "com.google.common.",
    "com.google.gson.",
    "com.google.protobuf.",
    "com.mysql.",
    "com.zaxxer.hikari.",
    "groovy.",
    "io.micrometer.",
    "io.netty.",
    "jakarta.",
    "kotlin.",
    "kotlinx.",
    "org.apache.catalina.",
    "org.apache.commons.",
    "org.apache.coyote.",
    "org.apache.logging.",
    "org.apache.tomcat.",
    "org.codehaus.groovy.",
    "org.eclipse.jetty.",
    "org.h2.",
    "org.hibernate.",
    "org.postgresql.",
    "org.slf4j.",
    "org.springframework.",
    "reactor.",
    "scala.",
)
_LIBRARIES = _JDK + _COLLECTION_LIBRARIES + _FRAMEWORKS
_GENERATED = re.compile(r"\$\$Lambda|\$Proxy\d")
_JDK_COLLECTION = re.compile(
    r"java\.util\.(concurrent\.(atomic\.)?)?"
    r"(\w*(Map|Set|List|Queue|Deque|Collections?|Task|Future|Reference|ReferenceArray)\d*"
    r"|Vector|Stack|Hashtable|Properties|Optional|KeyValueHolder)(\$.*)?"
    r"|java\.util\.Arrays\$ArrayList"
    r"|java\.util\.concurrent\.(Executors\$RunnableAdapter|ScheduledThreadPoolExecutor\$.*)"
    r"|java\.lang\.ThreadLocal\$ThreadLocalMap"
)
_SERIAL = re.compile(r"0x[0-9a-f]+|(?<=\$\$)[0-9a-f]{6,}|(?<![$\d])\d+")
_FAMILY = 8
_SYNTHETIC_FIELD = re.compile(r"<|this\$\d|val\$|arg\$\d")


def is_lambda(class_name: str) -> bool:
    return "$$Lambda" in class_name


def family_names(class_names: list[str]) -> list[str]:
    """Names that differ only in a serial number, if there are many, become one pattern such as `Rule_*`."""
    patterns = [name if is_lambda(name) or name.startswith("java.") else _SERIAL.sub("*", name) for name in class_names]
    members = Counter(pattern for pattern, _ in set(zip(patterns, class_names, strict=True)))
    return [each if members[each] >= _FAMILY else name for each, name in zip(patterns, class_names, strict=True)]


def is_plumbing(java_class: JavaClass) -> bool:
    """Whether its instances only carry other objects: an object array, a collection or its node, or a closure."""
    name = java_class.name
    if java_class.is_array:
        return name[:-2] not in ("boolean", "byte", "char", "short", "int", "long", "float", "double")
    return bool(_JDK_COLLECTION.fullmatch(name)) or name.startswith(_COLLECTION_LIBRARIES) or is_lambda(name)


@lru_cache(1 << 12)
def _owns(prefixes: tuple[str, ...], class_name: str) -> bool:
    if class_name.endswith("[]") or _GENERATED.search(class_name):
        return False
    return class_name.startswith(prefixes) if prefixes else not class_name.startswith(_LIBRARIES)


@dataclass(frozen=True)
class Application:
    """The classes whose names start with one of `prefixes`; with none given, all but well-known libraries'."""

    prefixes: tuple[str, ...] = ()

    def owns(self, class_name: str) -> bool:
        return _owns(self.prefixes, class_name)

    def declares(self, class_name: str, field_name: str) -> bool:
        """Whether a programmer can find this field in the application's source."""
        return self.owns(class_name) and not _SYNTHETIC_FIELD.match(field_name)
