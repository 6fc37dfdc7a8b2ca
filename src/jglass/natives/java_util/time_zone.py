"""`java.util.TimeZone`: which zone the machine is in."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from jglass.natives.registry import native

OWNER = "java/util/TimeZone"


def machine_zone(root: Path = Path("/")) -> str | None:
    local, zones = root / "etc/localtime", root / "usr/share/zoneinfo"
    with suppress(OSError):
        if name := os.readlink(local).partition("zoneinfo/")[2]:
            return os.path.normpath(name).lstrip("/")
    with suppress(OSError):
        if name := (root / "etc/timezone").read_text().partition("\n")[0]:
            return name
    with suppress(OSError):
        rules = local.read_bytes()
        for file in (zones / "UTC", *sorted(zones.rglob("[A-Z]*"))):
            if file.is_file() and file.read_bytes() == rules:
                return str(file.relative_to(zones))
    return None


@dataclass(frozen=True)
class TimeZoneNatives:
    @native(OWNER, "getSystemTimeZoneID(Ljava/lang/String;)Ljava/lang/String;")
    def zone(self) -> str | None:
        name = os.environ.get("TZ") or machine_zone()
        return name and name.removeprefix(":").removeprefix("posix/")

    @native(OWNER, "getSystemGMTOffsetID()Ljava/lang/String;")
    def offset(self) -> str:
        offset = time.strftime("%z")
        return f"GMT{offset[:3]}:{offset[3:]}" if int(offset) else "GMT"
