"""The bean that runs `jcmd`'s commands."""

from dataclasses import dataclass

from jglass.areas.handles import Handle
from jglass.areas.objects import text_of
from jglass.loading.java import Java
from jglass.natives.monitoring.commands import COMMANDS, Commands
from jglass.natives.registry import native

_PREFIX, _TEXT = "com/sun/management/internal/DiagnosticCommand", "Ljava/lang/String;"
BEAN, INFO, ARGUMENT = f"{_PREFIX}Impl", f"{_PREFIX}Info", f"{_PREFIX}ArgumentInfo"
_NOT_OFFERED = ("GC.heap_dump",)
"""As on HotSpot: this bean does not check who may write a file."""


@dataclass(frozen=True)
class DiagnosticCommandNatives:
    java: Java
    commands: Commands

    @native(BEAN, "setNotificationEnabled(Z)V")
    def commands_never_change(self) -> None:
        pass

    @native(BEAN, f"getDiagnosticCommands()[{_TEXT}")
    def names(self) -> list[str]:
        return [name for name in COMMANDS if name not in _NOT_OFFERED]

    @native(BEAN, f"executeDiagnosticCommand({_TEXT}){_TEXT}")
    def execute(self, this: Handle, line: str) -> str:
        return self.commands.execute(line)

    @native(BEAN, f"getDiagnosticCommandInfo([{_TEXT})[L{INFO};")
    def infos(self, this: Handle, names: Handle) -> list[Handle]:
        return [self._info(text_of(name)) for name in names.to_list()]

    def _info(self, name: str) -> Handle:
        java, command = self.java, COMMANDS[name]
        arguments = java.new("java/util/ArrayList")
        rows = [(switch, "BOOLEAN", False, True, -1) for switch in command.switches]
        rows += [(word.strip("[]"), "STRING", word[0] != "[", False, at) for at, word in enumerate(command.arguments)]
        for word, kind, is_needed, is_switch, at in rows:
            argument = java.new(
                ARGUMENT, f"({_TEXT * 4}ZZZI)V", word, word, kind, None, is_needed, is_switch, False, at
            )
            java.call(arguments, "add(Ljava/lang/Object;)Z", argument)
        texts: list[str | None] = [name, command.description, command.impact]
        if java.klass(INFO).declared_field("permissionClass"):  # It went with the security manager.
            texts += ["java.lang.management.ManagementPermission", "control", None]
        return java.new(INFO, f"({_TEXT * len(texts)}ZLjava/util/List;)V", *texts, True, arguments)
