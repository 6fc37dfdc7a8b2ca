"""What the library asks about the VM's abilities, and a thread as `jcmd`'s dumps show it."""

from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.loading.java import Java
from jglass.natives.java_lang.thread import ThreadNatives
from jglass.natives.reflected import Reflected
from jglass.natives.registry import native
from jglass.options import Options
from jglass.threads.lifecycle import Threads
from jglass.threads.thread import Status

_PACKAGE = "jdk/internal/vm"
_PUT = "put(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"
_PARKED_ON, _LOCKING, _WAITING_ON = range(3)


@dataclass(frozen=True)
class SupportNatives:
    java: Java
    reflected: Reflected
    threads: Threads
    thread_natives: ThreadNatives
    options: Options

    @native(f"{_PACKAGE}/ContinuationSupport", "isSupported0()Z")
    @native(f"{_PACKAGE}/ForeignLinkerSupport", "isSupported0()Z")
    def is_supported(self) -> bool:
        return False

    @native(f"{_PACKAGE}/VMSupport", "getVMTemporaryDirectory()Ljava/lang/String;")
    def temporary_directory(self) -> str:
        return "/tmp"

    @native(f"{_PACKAGE}/VMSupport", "initAgentProperties(Ljava/util/Properties;)Ljava/util/Properties;")
    def agent_properties(self, properties: Handle) -> Handle:
        values = {
            "sun.java.command": self.options.properties.get("sun.java.command", ""),
            "sun.jvm.flags": "",
            "sun.jvm.args": " ".join(self.options.input_arguments),
        }
        for name, value in values.items():
            self.reflected.java.call(
                properties, "put(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", name, value
            )
        return properties

    @native(f"{_PACKAGE}/ThreadSnapshot", f"create(Ljava/lang/Thread;)L{_PACKAGE}/ThreadSnapshot;")
    def snapshot(self, java_object: Handle) -> Handle | None:
        thread = self.threads.of(java_object)
        if thread is None:
            return None
        waits = _LOCKING if thread.status is Status.BLOCKED else _WAITING_ON
        return self.reflected.make(
            f"{_PACKAGE}/ThreadSnapshot",
            name=java_object["name"],
            threadStatus=thread.status,
            blockerTypeOrdinal=waits if thread.monitor else _PARKED_ON,
            blockerObject=thread.monitor or java_object["parkBlocker"],
            stackTrace=self.thread_natives.trace(java_object),
        )
