"""Finding comments with regular expressions, in languages that have no grammar."""

import re
from collections.abc import Iterator

from .marks import MARKS
from .outline import Comment

_LOOK_BACK = 200
_LONGEST_LABEL = 80


def by_marks(text: str, language: str) -> list[Comment]:
    comments = []
    line, at = 1, 0
    for start, end in _spans(text, language, 0, len(text)):
        line, at = line + text.count("\n", at, start), start
        before = text[max(start - _LOOK_BACK, 0) : start].rpartition("\n")[2]
        written = text[start:end].strip()
        comments.append(Comment(written, line, line + written.count("\n"), not before.strip()))
    return comments


def label_of(line: str, language: str) -> str:
    """The key, table, target or instruction on the line, or nothing."""
    match = re.match(MARKS[language].label, line.lstrip()[:_LOOK_BACK])
    name = match[match.lastindex] if match and match.lastindex else ""
    return name.partition(" #")[0].replace('" "', ".").strip("\"' ")[:_LONGEST_LABEL]


def _spans(text: str, language: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    marks = MARKS[language]
    pattern = re.compile(f"(?:{marks.strings})|(?P<comment>{marks.comments})", re.MULTILINE)
    for match in pattern.finditer(text, start, end):
        if match["comment"]:
            yield match.span()
        elif language == "html":
            yield from _spans(text, "script", *match.span())
