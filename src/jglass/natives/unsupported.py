"""The parts of the JDK whose natives jglass does not supply, so that a call of one can say what is missing."""

from jglass.areas.classes import Method

_FEATURES = {
    "AWT, Swing and Java 2D": ("java/awt/", "sun/awt/", "sun/java2d/", "sun/font/", "sun/print/", "com/sun/imageio/"),
    "Java Sound": ("com/sun/media/sound/",),
    "the GTK look and feel": ("com/sun/java/swing/",),
    "Java agents and instrumentation": ("sun/instrument/",),
    "the Attach API": ("sun/tools/attach/", "jdk/internal/perf/Perf.attach", "jdk/internal/perf/Perf.detach"),
    "Java Flight Recorder": ("jdk/jfr/",),
    "the debugger interface": ("com/sun/tools/jdi/", "sun/jvm/hotspot/"),
    "JVMCI": ("jdk/vm/ci/",),
    "HotSpot's foreign linker": (
        "jdk/internal/foreign/abi/",
        "jdk/internal/invoke/",
        "java/lang/invoke/MethodHandle.linkToN",
    ),
    "continuations": (
        "jdk/internal/vm/Continuation.",
        "java/lang/VirtualThread.",
        "java/lang/Thread.setCurrentThread",
        "java/lang/StackStreamFactory$AbstractStackWalker.setContinuation",
    ),
    "class data sharing": ("jdk/internal/misc/CDS.", "java/lang/invoke/LambdaProxyClassArchive."),
    "non-volatile memory": ("jdk/internal/misc/Unsafe.writeback",),
    "HotSpot's private interfaces": (
        "jdk/internal/misc/Unsafe.getUncompressedObject",
        "java/lang/invoke/MethodHandleNatives.getMembers",
        "java/lang/invoke/MethodHandleNatives.copyOutBootstrapArguments",
    ),
    "PKCS #11, smart cards and native Kerberos": (
        "sun/security/pkcs11/",
        "sun/security/smartcardio/",
        "sun/security/jgss/",
        "sun/security/krb5/",
    ),
    "SCTP": ("sun/nio/ch/sctp/",),
}
FEATURES = tuple(_FEATURES)


def feature_of(native: str) -> str | None:
    """`native` is `class.name(descriptor)`."""
    return next((feature for feature, prefixes in _FEATURES.items() if native.startswith(prefixes)), None)


def why_missing(method: Method) -> str:
    """What follows the method's name in its `UnsatisfiedLinkError`."""
    if feature := feature_of(repr(method)):
        return f": jglass does not support {feature}"
    return ": jglass does not supply this native of the JDK" if (method.klass.source or "").startswith("jrt:") else ""
