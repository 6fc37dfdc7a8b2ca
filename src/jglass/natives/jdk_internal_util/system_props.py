"""`SystemProps`: the properties that the VM and the platform supply."""

import locale
import os
import pwd
from contextlib import suppress
from dataclasses import dataclass

from jglass.jdk import Jdk
from jglass.loading.java import Java
from jglass.natives.registry import native
from jglass.options import Options

RAW = "jdk/internal/util/SystemProps$Raw"
_SYSTEM_LIBRARIES = (
    "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:"
    "/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib"
)


@dataclass(frozen=True)
class SystemPropsNatives:
    java: Java
    options: Options
    jdk: Jdk

    def of_the_vm(self) -> dict[str, str]:
        properties = {
            "java.home": str(self.jdk.home),
            "java.library.path": ":".join(filter(None, (os.environ.get("LD_LIBRARY_PATH"), _SYSTEM_LIBRARIES))),
            "sun.boot.library.path": str(self.jdk.home / "lib"),
            "java.vm.specification.name": "Java Virtual Machine Specification",
            "java.vm.specification.vendor": "Oracle Corporation",
            "java.vm.specification.version": str(self.jdk.version),
            "java.vm.name": "jglass 64-Bit VM",
            "java.vm.vendor": "jglass",
            "java.vm.version": self.jdk.runtime_version,
            "java.vm.info": "interpreted mode" if self.options.interpret_only else "mixed mode",
            "java.vm.compressedOopsMode": "Zero based",
            "jdk.debug": "release",
            "sun.java.launcher": "SUN_STANDARD",
            **({} if self.options.interpret_only else {"sun.management.compiler": "jglass LLVM Compiler"}),
            **self.options.properties,
        }
        if self.options.boot_class_path:  # The library's side of the boot loader looks for resources there.
            properties["jdk.boot.class.path.append"] = os.pathsep.join(self.options.boot_class_path)
        return properties

    @native(RAW, "vmProperties()[Ljava/lang/String;")
    def vm_properties(self) -> list[str | None]:
        return [*(text for pair in self.of_the_vm().items() for text in pair), None, None]

    @native(RAW, "platformProperties()[Ljava/lang/String;")
    def platform_properties(self) -> list[str | None]:
        """The library says in constants where it expects each."""
        raw, values = self.java.klass(RAW), _platform_values()
        properties: list[str | None] = [None] * raw["FIXED_LENGTH"]
        for field in raw.fields:
            if field.name.endswith("_NDX"):
                properties[raw[field.name]] = values.get(field.name[1:-4])
        return properties


def _platform_values() -> dict[str, str | None]:
    values: dict[str, str | None] = {
        "file_separator": "/",
        "path_separator": ":",
        "line_separator": "\n",
        "java_io_tmpdir": "/tmp",
        "os_name": "Linux",
        "os_arch": "amd64",
        "os_version": os.uname().release,
        "sun_arch_data_model": "64",
        "sun_cpu_endian": "little",
        "sun_io_unicode_encoding": "UnicodeLittle",
        "user_dir": os.getcwd(),
        "user_name": "?",
        "user_home": os.environ.get("HOME", "?"),
    }
    with suppress(KeyError):
        user = pwd.getpwuid(os.getuid())
        values["user_name"], values["user_home"] = user.pw_name, user.pw_dir
    with suppress(locale.Error):
        locale.setlocale(locale.LC_ALL, "")
    for use, category in (("display", locale.LC_MESSAGES), ("format", locale.LC_CTYPE)):
        name = locale.setlocale(category)
        language, _, country = ("en_US" if name in ("C", "POSIX") else name).partition(".")[0].partition("_")
        values[f"{use}_language"], values[f"{use}_country"] = (
            language.replace("C", "en"),
            country.partition("@")[0] or None,
        )
    encoding = locale.nl_langinfo(locale.CODESET)
    values |= dict.fromkeys(("file_encoding", "native_encoding", "sun_jnu_encoding"), encoding)
    for fd, stream in enumerate(("stdin", "stdout", "stderr")):
        values |= dict.fromkeys((f"sun_{stream}_encoding", f"{stream}_encoding"), encoding if os.isatty(fd) else None)
    return values
