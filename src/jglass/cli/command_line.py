"""The first pass, which `java`'s launcher makes: tells options from what to run and from the program's arguments."""

import sys
from collections import deque
from collections.abc import Iterator, Mapping, Sequence

from jglass.cli import own_options
from jglass.cli.argument_files import read_argument_file, split_quoted
from jglass.cli.refusals import Refusal
from jglass.errors import JglassError
from jglass.options import LaunchMode

HELP_OPTIONS = ("--help", "-help", "-h", "-?", "-X", "--help-extra")
VERSION_OPTIONS = ("-version", "--version", "-fullversion", "--full-version")

_CLASS_PATH_OPTIONS = ("-cp", "-classpath", "--class-path")
_MAIN_MODULE_OPTIONS = ("-m", "--module")
_MODULE_OPTIONS = (
    "--add-modules --add-opens --add-exports --add-reads --limit-modules --patch-module --enable-native-access"
)
# Options whose value may be the next word, and what java says they require.
_REQUIREMENTS = {
    **dict.fromkeys(_CLASS_PATH_OPTIONS, "class path specification"),
    **dict.fromkeys(("-p", "--module-path", "--upgrade-module-path"), "module path specification"),
    **dict.fromkeys(_MODULE_OPTIONS.split(), "modules to be specified"),
    **dict.fromkeys(_MAIN_MODULE_OPTIONS, "module name"),
    **dict.fromkeys(own_options.WITH_VALUE, "a value"),
    "--source": "source version",
}
_OLD_SPELLINGS = {
    "-verbosegc": "-verbose:gc",
    "-noverify": "-Xverify:none",
    "-verify": "-Xverify:all",
    "-verifyremote": "-Xverify:remote",
    "-noclassgc": "-Xnoclassgc",
}
_ENVIRONMENT_VARIABLE = "JDK_JAVA_OPTIONS"


class CommandLine:
    """A command line in its parts. Each of `vm_options` is one word, such as `--add-opens=VALUE`.

    `further` names the options, each with a value, that a command other than `run` takes among java's.
    """

    def __init__(self, argv: Sequence[str], environment: Mapping[str, str], further: Sequence[str] = ()) -> None:
        self.further: dict[str, list[str]] = {name: [] for name in further}
        self.vm_options: list[str] = []
        self.mode = LaunchMode.CLASS
        self.target: str | None = None
        self.arguments: list[str] = []
        self.source_version: str | None = None
        self.request: str | None = None  # one of HELP_OPTIONS or VERSION_OPTIONS, which stand in for a program
        self.show_version: str | None = None  # the one of VERSION_OPTIONS to print before the program runs
        self._expands_files = True

        if (preset := environment.get(_ENVIRONMENT_VARIABLE)) is not None:
            self._take_preset(preset)
        self._take(argv)
        if self.mode is LaunchMode.JAR and self.target is None and not self.request:
            raise Refusal("Error: -jar requires jar file specification")

    def _take_preset(self, text: str) -> None:
        print(f"NOTE: Picked up {_ENVIRONMENT_VARIABLE}: {text}", file=sys.stderr)
        place = f"in environment variable {_ENVIRONMENT_VARIABLE}"
        try:
            words = split_quoted(text)
        except ValueError as error:
            raise Refusal(f"Error: Unmatched quote {place}") from error
        for word in words:
            if word.partition("=")[0] in ("-jar", *_MAIN_MODULE_OPTIONS, *HELP_OPTIONS, *VERSION_OPTIONS):
                raise Refusal(f"Error: Option {word} is not allowed {place}")
        self._take(words)
        if self.target is not None:
            raise Refusal(f"Error: Cannot specify main class {place}")

    def _take(self, argv: Sequence[str]) -> None:
        unread, from_file = deque(argv), deque[str]()
        words = self._expanded(unread, from_file)
        for word in words:
            if not word.startswith("-"):
                self.target = word
            else:
                self._take_option(word, words)
            if self.target is not None or self.request:
                self.arguments = [*from_file, *unread]
                return

    def _expanded(self, unread: deque[str], from_file: deque[str]) -> Iterator[str]:
        """Reads an `@file` only on reaching it, because one among the program's arguments stays as it is."""
        while from_file or unread:
            if from_file:
                yield from_file.popleft()
                continue
            word = unread.popleft()
            if not self._expands_files or not word.startswith("@") or word == "@":
                yield word
            elif word.startswith("@@"):
                yield word[1:]
            else:
                from_file.extend(read_argument_file(word[1:]))

    def _take_option(self, word: str, following: Iterator[str]) -> None:
        name, equals, value = word.partition("=") if word.startswith("--") else (word, "", "")
        if word == "-jar":
            self.mode = LaunchMode.JAR  # only a switch: other options may stand between it and the file
        elif name in self.further:
            self.further[name].append(value if equals else next(following, ""))
        elif name in _REQUIREMENTS:
            self._take_value(name, value if equals else self._next_value(name, following))
        elif word in HELP_OPTIONS or word in VERSION_OPTIONS:
            self.request = word
        elif word in ("-showversion", "--show-version"):
            self.show_version = "--version" if word.startswith("--") else "-version"
        elif word == "--disable-@files":
            self._expands_files = False
        elif name in ("--list-modules", "--describe-module", "-d", "--validate-modules", "--dry-run"):
            raise JglassError(f"{name} is not supported, as it runs no program; use the JDK's own java for it")
        elif word[:3] in ("-mx", "-ms", "-ss") and word[3:4].isdigit():
            self.vm_options.append(f"-X{word[1:]}")
        else:
            self.vm_options.append(_OLD_SPELLINGS.get(word, word))

    @staticmethod
    def _next_value(name: str, following: Iterator[str]) -> str:
        value = next(following, None)
        may_have_dash = name in _CLASS_PATH_OPTIONS or name == "--seed"
        if value is None or (value.startswith("-") and not may_have_dash):
            raise Refusal(f"Error: {name} requires {_REQUIREMENTS[name]}")
        return value

    def _take_value(self, name: str, value: str) -> None:
        if name in _CLASS_PATH_OPTIONS:
            self.vm_options.append(f"--class-path={value}")
        elif not value:
            raise Refusal(f"Error: {name} requires {_REQUIREMENTS[name]}")
        elif name in _MAIN_MODULE_OPTIONS:
            self.mode, self.target = LaunchMode.MODULE, value
        elif name == "--source":
            self.source_version = value
        else:
            self.vm_options.append(f"{'--module-path' if name == '-p' else name}={value}")
