"""What the old eras' class libraries did, and the installed one does not."""

from jglass.areas.layout import ROOT_STRONG
from jglass.areas.roots import add_root
from jglass.areas.string_pool import StringPool
from jglass.loading.java import Java
from jglass.loading.loaders import ClassLoaders


def open_the_jdk(loaders: ClassLoaders, java: Java) -> None:
    """They had no modules. As `--add-opens` of every package to `ALL-UNNAMED`."""
    for loader in list(loaders.by_number.values()):
        for package, module in loader.packages.items():
            if (module.location or "").startswith("jrt:") and (java_object := module.object):
                java.call(java_object, "implAddOpensToAllUnnamed(Ljava/lang/String;)V", package.replace("/", "."))


def intern_the_launchers_name(pool: StringPool) -> None:
    """It was a constant of `sun.misc.Version`, which every VM initialised."""
    add_root(pool.literal("java").reference, ROOT_STRONG)
