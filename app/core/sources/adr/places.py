"""Where, and in which form, a decision record states its status. Edits build on this."""

import re
from typing import NamedTuple

from ...system.markdown.html_comments import without_comments
from . import vocabulary as words
from .documents import RecordDocument
from .fields import KEY, REMARK, RecordField, field_name, fields_of
from .headings import headings_of

_KEY = re.compile(r"""([\w -]+?)\s*[:=]\s*(["']?)(?P<value>.*?)\2(?:\s+#.*|\s*)""")
_LINE_END = re.compile(r"(?:\\|<br ?/?>)$")
_MAX_LINE = 2_000


class StatusPlace(NamedTuple):
    """One statement of the status. A remark below it is none."""

    form: str
    """From `fields`: KEY, LINE, CELL, SECTION, BADGE, or HISTORY for a history's latest step."""
    line: int
    """An offset into the lines."""
    columns: tuple[int, int]
    """Of the value, or of its first line."""
    label: str
    language: str
    """Of the status word, or else of the label."""


def status_places(text: str, path: str) -> list[StatusPlace]:
    """Of the text as it is read: with `\\n` and no BOM. A side file is not looked at."""
    document = RecordDocument(without_comments(text, keep_columns=True), path)
    fields = fields_of(document, headings_of(document))
    places = [
        _place(document, field)
        for field in fields
        if field.name == words.STATUS and field.form not in (KEY, REMARK)
    ]
    for at, line in enumerate(document.lines[: document.body_start]):
        key = _KEY.fullmatch(line) if len(line) <= _MAX_LINE else None
        if key and line[0] != " " and field_name(key[1]) == words.STATUS:
            language = _language(key[1], key["value"])
            places.append(StatusPlace(KEY, at, key.span("value"), key[1], language))
    return sorted(places, key=lambda place: place.line)


def _place(document: RecordDocument, field: RecordField) -> StatusPlace:
    value = _LINE_END.sub("", field.source.partition("\n")[0].strip()).rstrip()
    lines = (at for at in field.place if value in document.lines[at])
    at = next(lines, field.place.start)
    line = document.lines[at]
    start = line.rfind(value)
    columns = (start, start + len(value)) if start >= 0 else (len(line), len(line))
    return StatusPlace(field.form, at, columns, field.label, _language(field.label, value))


def _language(label: str, value: str) -> str:
    meanings = (*words.STATUS_WORDS, words.REPLACED_BY)
    word = re.search(words.pattern(*meanings), value, re.I)
    found = words.language_of(word[0], *meanings) if word else ""
    return found or words.language_of(label.strip("*_: "), words.STATUS) or words.ENGLISH
