"""Changing a decision record's status where it stands, in the words that its own tool reads.

The result is read back as search would read it. A form that does not come out right is refused.
"""

import re
from functools import reduce

from ...model.entry import ACTIVE, NEEDS_REVIEW, PENDING, SUPERSEDED, SUPERSEDED_BY, Hit, Record
from ...project.project import Project
from ...sources.adr import side_files
from ...sources.adr import vocabulary as words
from ...sources.adr.dates import ANY_DATE
from ...sources.adr.documents import RecordDocument
from ...sources.adr.fields import BADGE, CELL, KEY, LINE, field_name
from ...sources.adr.headings import headings_of
from ...sources.adr.places import StatusPlace, status_places
from ...sources.adr.reading import parse_adr
from ...system.errors import BadInput
from ...system.line_edits import as_read, lines_of, spliced, with_paragraphs
from .adrs import markup, references, wording
from .adrs.opening import today_like
from .adrs.references import BULLET

WORDS = {
    ACTIVE: words.ACCEPTED,
    PENDING: words.PROPOSED,
    NEEDS_REVIEW: words.ON_HOLD,
    SUPERSEDED: words.REPLACED,
}

_OTHER = (
    r"(?:\[(?:\\.|[^\]\\])*\]\([^)]*\)|\[\[[^\]]*\]\]|(?::\w+:)?`[^`]*`_{0,2}|<<[^<>]*>>"
    r"|(?:xref|link):[^\s\[]*\[[^\]]*\]|[\w./#%-]*[\w](?: \d+)?)"
)
_AROUND = (one for one in words.phrases(words.REPLACED_BY) if words.SLOT in one)
_ONLY_A_STATUS = (
    rf"[*_`]*(?P<words>(?:{words.pattern(words.PARTLY)} )?(?:open"
    rf"|{words.pattern(*words.STATUS_WORDS)}|{words.pattern(words.REPLACED_BY)}:? {_OTHER}"
    rf"|{'|'.join(_AROUND).replace(words.SLOT, _OTHER)}))[*_`.。]*"
)
_UNEDITABLE = {
    BADGE: "it is shown by a badge",
    words.HISTORY: "it is the latest step of a history, which needs a new step",
}
_FEMININE = {"fr": (r"ée\b", r"é\b", "ée"), **dict.fromkeys(("es", "pt"), (r"a\b", r"o\b", "a"))}
_MAX_LINE = 2_000
_MAX_PLACES = 3


class _Unsafe(Exception):
    """Its text says why."""


def record_in(text: str, path: str) -> Record | None:
    parsed = parse_adr(as_read(text), path)
    return parsed.records[0] if parsed and parsed.records else None


def with_status(
    project: Project, text: str, path: str, status: str, successor: Hit | None = None
) -> str:
    if status not in WORDS:
        raise BadInput(f"a decision record cannot be {status}; choose one of {', '.join(WORDS)}")
    for side in side_files.paths_beside(path):
        if words.STATUS in map(field_name, side_files.read(project, side, 0).keys):
            raise BadInput(f"{side} has the status of this record; change it there by hand")
    before = record_in(text, path)
    if before and before.status == status and not successor:
        return text
    edit = _StatusEdit(project.root, text, path, status, successor)
    try:
        changed = edit.changed(has_status=bool(before and before.status))
        after = record_in(changed, path)
        if not after or _successors(after) != bool(successor) or not edit.is_read_as(after.status):
            raise _Unsafe("other text in the record would contradict it")
    except _Unsafe as cause:
        line = edit.places[0].line + 1 if edit.places else 1
        raise BadInput(
            f"{path}:{line}: ktw cannot change this status safely, as {cause}; "
            f"edit it to say: {edit.wanted}"
        ) from None
    return changed


def _successors(record: Record) -> int:
    return sum(link.kind == SUPERSEDED_BY and not link.backwards for link in record.references)


class _StatusEdit:
    def __init__(self, root: str, text: str, path: str, status: str, successor: Hit | None) -> None:
        self._root, self._text, self._path = root, text, path
        self._status, self._successor = status, successor
        self._document = references.document_of(text, path)
        self._is_log4brains = references.is_of_log4brains(root, path)
        self.places = status_places(as_read(text), path)
        place = self.places[0] if self.places else None
        self._language = place.language if place else wording.language_of(self._document)
        is_item = place is None or self._is_item(place)
        self._is_strict = self._is_log4brains and is_item
        """Log4brains takes any status but its own few English ones for a draft."""
        self._language = words.ENGLISH if self._is_strict else self._language
        self.wanted = self._phrase(place.form if place else LINE, is_item=is_item)

    def is_read_as(self, status: str) -> bool:
        return status == self._status or (self.wanted == status.lower() == words.ENDED)

    def changed(self, *, has_status: bool) -> str:
        if self._is_strict and self._status == NEEDS_REVIEW:
            self.wanted = words.PROPOSED
            raise _Unsafe("log4brains has no status for a record that needs review")
        if len(self.places) > _MAX_PLACES:
            raise _Unsafe("it is stated too many times")
        if self.places:
            return reduce(self._replaced, reversed(self.places), self._text)
        if has_status:
            raise _Unsafe("it is stated in a banner, or in a form that ktw only reads")
        return self._added(self._document)

    def _is_item(self, place: StatusPlace) -> bool:
        is_markdown = markup.markup_of(self._path) == markup.MARKDOWN
        is_line = is_markdown and place.form == LINE
        return is_line and BULLET.match(self._document.lines[place.line]) is not None

    def _phrase(self, form: str, *, is_item: bool = False) -> str:
        if not (other := self._successor):
            is_ended = self._is_strict and self._status == SUPERSEDED
            return wording.phrase(words.ENDED if is_ended else WORDS[self._status], self._language)
        if form == KEY or (form == CELL and markup.markup_of(self._path) == markup.RST):
            name = references.short_name(self._root, self._path, other)
        else:
            name = references.link_to(self._root, self._path, other, by_slug=is_item)
        return wording.phrase(words.REPLACED_BY, self._language, name)

    def _replaced(self, text: str, place: StatusPlace) -> str:
        if place.form in _UNEDITABLE:
            raise _Unsafe(_UNEDITABLE[place.form])
        (start, end), line = place.columns, lines_of(text)[place.line]
        phrase = self._phrase(place.form, is_item=self._is_item(place))
        if (
            day := re.match(rf"({ANY_DATE})[ :–—-]+(?=\w)", line[start:end])
        ) and not self._is_strict:
            # Such a date says since when the status holds.
            today = today_like(day[1])
            line = line[:start] + today + line[start + day.end(1) :]
            start, end = (at + len(today) - day.end(1) for at in (start + day.end(), end))
        value, more = line[start:end], []
        only = len(value) <= _MAX_LINE and re.fullmatch(_ONLY_A_STATUS, value, re.I)
        if self._is_strict and self._is_item(place):
            # It reads the whole item as the status, even a comment.
            more = [] if only or not value else [f"{line[:2]}Earlier status: {value}"]
            end, phrase = len(line), _like(value, phrase, self._language)
        elif only:
            start, end = (start + at for at in only.span("words"))
            phrase = _like(only["words"], phrase, self._language)
        elif self._status == SUPERSEDED and value:
            # The remark is about the old status, so the two stay together.
            start, phrase = end, f"; {phrase}"
        elif value:
            raise _Unsafe("it has a remark that may no longer hold")
        phrase = " " * (not value and line[start - 1 : start] == ":") + phrase
        rest = line[end:]
        if place.form == CELL and markup.markup_of(self._path) == markup.RST:
            rest = _realigned(line, end - start - len(phrase), rest)
        return spliced(text, place.line, place.line + 1, [line[:start] + phrase + rest, *more])

    def _added(self, document: RecordDocument) -> str:
        headings, text = headings_of(document), self._text
        label = wording.phrase(words.STATUS, self._language)
        if (end := document.body_start) and not self._is_log4brains:
            sign = " =" if document.lines[end - 1].startswith("+") else ":"
            return spliced(text, end - 1, end - 1, [f'status{sign} "{self._phrase(KEY)}"'])
        top = headings.title[0].end if headings.title else document.body_start
        body = next((one for one in headings.sections if one.start >= top), None)
        is_listed = self._is_log4brains or references.is_madr(document)
        if is_listed and markup.markup_of(self._path) == markup.MARKDOWN:
            for at in range(top, body.start if body else len(document.lines)):
                if bullet := BULLET.match(document.lines[at]):
                    return spliced(text, at, at, [f"{bullet[0]}{label}: {self.wanted}"])
            return with_paragraphs(text, top, [f"- {label}: {self.wanted}"])
        phrase = _like("Accepted", self._phrase(LINE), self._language)
        if not body:
            raise _Unsafe("the record has no status and no sections")
        heading = markup.heading_like(document.lines[body.start : body.end], label)
        return with_paragraphs(text, body.start, [*heading, "", phrase])


def _realigned(line: str, spare: int, rest: str) -> str:
    """A drawn table's next column must stay where it is."""
    if not re.match(r" *\|| {2,}\S", rest):
        return rest
    padding = len(rest) - len(rest.lstrip()) + spare
    if padding < (1 if line.lstrip().startswith("|") else 2):
        raise _Unsafe("the table's column is too narrow for it")
    return " " * padding + rest.lstrip()


def _like(old: str, phrase: str, language: str) -> str:
    """In the letter case and the gender of the old word."""
    word, space, rest = phrase.partition(" ")
    first = old.partition(" ")[0]
    if (forms := _FEMININE.get(language)) and re.search(forms[0], first, re.I):
        word = re.sub(forms[1], forms[2], word)
    if not word.isalpha():
        return phrase
    if first.isupper():
        return phrase.upper() if phrase == words.ON_HOLD else word.upper() + space + rest
    return (word.capitalize() if first[:1].isupper() else word) + space + rest
