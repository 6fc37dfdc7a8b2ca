"""The old eras had no modules, so a program could reach into any of the JDK's classes."""

from jglass.loading.java import Java
from jglass.loading.loaders import ClassLoaders


def open_the_jdk(loaders: ClassLoaders, java: Java) -> None:
    """As `--add-opens` of every package to `ALL-UNNAMED`."""
    for loader in list(loaders.by_number.values()):
        for package, module in loader.packages.items():
            if (module.location or "").startswith("jrt:") and (java_object := module.object):
                java.call(java_object, "implAddOpensToAllUnnamed(Ljava/lang/String;)V", package.replace("/", "."))
