"""Terminal escapes and invisible characters, which may stand before a secret or split it."""

import re
from bisect import bisect_right

_ESCAPE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]"
    r"|(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x80-\x9f\n]*+(?:\x07|\x1b\\|\x9c)"
    r"|\x1b(?:[()*+#%][0-9@-Z]|[78=>DEHMc\\])?"
    r"|[\x07\x0e\x0f\x7f-\x9f]"
)
_CONTROL = re.compile(r"[\x07\x08\x0e\x0f\x1b\x7f-\x9f]")
# These may be what a text is about, so they are only looked through.
_UNSEEN = re.compile(
    r"(?:\\{1,4}(?:u001[bB]|x1[bB]|033|e)|\^\[|[\u241b\ufffd])(?:\[[\d;:?]{0,40}[A-Za-z]|\(B)"
    r"|[\x00-\x06\x10-\x1a\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
_MAY_BE_UNSEEN = re.compile(r"[^\t\n\r -\[\]_-~]")


def without_escapes(text: str) -> str:
    """A backspace takes the character before it along, as on a screen."""
    if not _CONTROL.search(text):
        return text
    text = _ESCAPE.sub("", text)
    if "\b" not in text:
        return text
    kept: list[str] = []
    for character in text:
        if character != "\b":
            kept.append(character)
        elif kept and kept[-1] != "\n":
            kept.pop()
    return "".join(kept)


class Visible:
    """A text without its invisible characters and its spelled-out escapes, such as `\\033[1m`."""

    def __init__(self, text: str) -> None:
        self._starts, self._skipped = [0], [0]
        self.text = _UNSEEN.sub(self._skip, text) if _MAY_BE_UNSEEN.search(text) else text

    def _skip(self, unseen: re.Match[str]) -> str:
        self._starts.append(unseen.start() - self._skipped[-1])
        self._skipped.append(self._skipped[-1] + len(unseen[0]))
        return ""

    def offset(self, at: int) -> int:
        """Where that character is in the whole text."""
        return at + self._skipped[bisect_right(self._starts, at) - 1]
