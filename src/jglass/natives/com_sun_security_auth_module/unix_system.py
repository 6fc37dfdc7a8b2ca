"""`com.sun.security.auth.module.UnixSystem`: who runs the process."""

import os
import pwd
from contextlib import suppress
from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.loading.java import Java
from jglass.natives.registry import native


@dataclass(frozen=True)
class UnixSystemNatives:
    java: Java

    @native("com/sun/security/auth/module/UnixSystem", "getUnixInfo()V")
    def describe_user(self, this: Handle) -> None:
        this["groups"] = self.java.value(os.getgroups(), "[J")
        this["uid"], this["gid"] = os.getuid(), os.getgid()
        with suppress(KeyError):
            user = pwd.getpwuid(os.getuid())
            this["gid"], this["username"] = user.pw_gid, self.java.value(user.pw_name, "Ljava/lang/String;")
