"""Splits `@argfiles` and the option variables into words. The two have different quoting rules."""

import os
import re

from jglass.cli.refusals import Refusal

_LARGEST_FILE = 16 << 20
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "f": "\f"}
# A quotation ends at its closing quote or, left open, at the end of its line.
_QUOTATION = r"""(?P<quote>["'])(?P<text>(?:\\[\r\n]\s*|\\.|(?!(?P=quote))[^\r\n])*)(?P=quote)?"""


def read_options_text(path: str) -> str:
    with open(path, "rb") as file:
        data = file.read(_LARGEST_FILE + 1)
    if len(data) > _LARGEST_FILE:
        raise Refusal(f"Error: `{path}' is larger than {_LARGEST_FILE >> 20} MiB, the limit for a file of options")
    if b"\0" in data:
        raise Refusal(f"Error: `{path}' is not a text file of options; if it is UTF-16, save it as UTF-8")
    return os.fsdecode(data.removeprefix(b"\xef\xbb\xbf"))


def read_argument_file(path: str) -> list[str]:
    try:
        text = read_options_text(path)
    except OSError as error:
        raise Refusal(f"Error: could not open `{path}'") from error
    words: list[str] = []
    word: str | None = None
    for piece in re.finditer(rf"""{_QUOTATION}|(?P<plain>[^\s"'#]+)|(?P<comment>#[^\r\n]*)|\s+""", text + "\n", re.A):
        if piece["quote"]:
            word = (word or "") + re.sub(r"\\(?:[\r\n]\s*|(.))", _unescape, piece["text"])
        elif piece["plain"]:
            word = (word or "") + piece["plain"]
        else:
            # As in java, a comment swallows the word that it touches.
            if word is not None and not piece["comment"]:
                words.append(word)
            word = None
    return words


def _unescape(escape: re.Match[str]) -> str:
    return _ESCAPES.get(escape[1], escape[1] or "")


def split_quoted(text: str) -> list[str]:
    """The words of an option variable: quotes group, and nothing escapes. An unmatched quote is a ValueError."""
    import shlex

    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split = True
    lexer.escape = lexer.commenters = ""
    return list(lexer)
