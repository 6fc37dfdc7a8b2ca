"""The JMX agent refuses a password file that others can read."""

import os
import stat
from dataclasses import dataclass

from jglass.areas.throwing import Throw
from jglass.natives.posix import to_os
from jglass.natives.registry import native

_OPEN_TO_OTHERS = stat.S_IRGRP | stat.S_IWGRP | stat.S_IROTH | stat.S_IWOTH


@dataclass(frozen=True)
class AgentFileNatives:
    @native("jdk/internal/agent/FileSystemImpl", "isAccessUserOnly0(Ljava/lang/String;)Z")
    def is_private(self, path: str) -> bool:
        try:
            return not os.stat(to_os(path)).st_mode & _OPEN_TO_OTHERS
        except OSError as error:
            raise Throw("java/io/IOException", error.strerror) from None
