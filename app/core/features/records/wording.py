"""A user's words on their way into a topic file, where they must stay prose."""

import re

from ...system.errors import BadInput
from ...system.text import printable
from .fields import FIELD_LINE

MAX_LINE = 200
MAX_PROSE = 20_000

# A heading or its underline, a code fence, an HTML block or a conflict marker.
_STRUCTURE = re.compile(r"#|```|~~~|<|>{7}|[=-]+\s*$")


def one_line(kind: str, text: str) -> str:
    text = text.strip()
    if not text or len(text) > MAX_LINE or printable(text) != text:
        raise BadInput(f"the {kind} must be one line of 1 to {MAX_LINE} printable characters")
    return text


def paragraphs(kind: str, text: str, label: str = "") -> list[str]:
    """The lines to write, and a blank one. A backslash defuses what would be read as structure."""
    if len(text) > MAX_PROSE:
        raise BadInput(f"the {kind} is over {MAX_PROSE:,} characters; shorten it")
    text = text.replace("\r\n", "\n").strip()
    if printable(text, multiline=True) != text:
        raise BadInput(f"the {kind} holds a control character; remove it")
    if not text:
        return []
    labelled = f"**{label}:** {text}" if label else text
    return [*map(_defused, labelled.split("\n")), ""]


def _defused(line: str) -> str:
    words = line.lstrip()
    if _STRUCTURE.match(words) or FIELD_LINE.match(words):
        return f"{line.removesuffix(words)}\\{words}"
    return line
