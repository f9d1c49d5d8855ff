"""Changing a decision record's status where it stands, in the record's own words.

The result is read back as search would read it. A form that does not come out right is refused.
"""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote

from ...model.entry import ACTIVE, NEEDS_REVIEW, PENDING, SUPERSEDED, SUPERSEDED_BY, Hit, Record
from ...project.layout import record_number, record_place
from ...project.linter import unique_anchors
from ...sources.adr.reading import parse_adr
from ...sources.adr.status import SUPERSEDE
from ...system.errors import BadInput
from ...system.line_edits import as_read, lines_of, spliced, with_paragraphs
from ...system.markdown.blocks import CODE, HEADING, MarkdownDocument
from ...system.markdown.html_comments import without_comments

WORDS = {ACTIVE: "accepted", PENDING: "proposed", NEEDS_REVIEW: "on hold", SUPERSEDED: "superseded"}

_NAME = r"[*_]*(?:decision |current )?status[*_]*"
_KEY = re.compile(r"""(status\s*[:=]\s*(["']?))(?P<value>.*?)\2(?:\s+#.*|\s*)""", re.I)
_HEADING = re.compile(rf"(?:#+ +[\d. ]*)?{_NAME}:?[*_]*[ #]*", re.I)
_LABELLED = re.compile(
    rf"(?:^(?:#+ |[>*+-] )?|\s[|·•]\s)\s*{_NAME}\s*(?:[:：](?:[*_]+(?=\s))?|\s[—–-]\s)\s*"
    r"(?P<value>\S.*?)(?=\s[|·•]\s|\s*(?:\\|<br ?/?>)?$)",
    re.I,
)
_CELL = re.compile(r"^\|\s*[*_]*status[*_:]*\s*\|\s*(?P<value>[^|]*?)\s*\|\s*$", re.I)
_WHOLE_LINE = re.compile(r"\s*(?:[*+-] )?(?P<value>\S.*?)\s*$")
_ONLY_A_STATUS = re.compile(
    r"[*_`]*(?P<words>accepted|approved|proposed|pending|on[ _-]hold|draft|open|rejected|declined"
    rf"|deprecated|withdrawn|obsolete|active|(?:partly |partially )?{SUPERSEDE}d"
    r"(?: by (?:\[(?:\\.|[^\]\\])*\]\([^)]*\)|[\w./#-]+(?: \d+)?))?)[*_`.]*",
    re.I,
)
_MAX_LINE = 2_000


def record_in(text: str, path: str) -> Record | None:
    parsed = parse_adr(as_read(text), path)
    return parsed.records[0] if parsed and parsed.records else None


def with_status(text: str, path: str, status: str, successor: Hit | None = None) -> str:
    if status not in WORDS:
        raise BadInput(f"a decision record cannot be {status}; choose one of {', '.join(WORDS)}")
    document = MarkdownDocument(without_comments(as_read(text), keep_columns=True))
    before = record_in(text, path)
    if before and before.status == status and not successor:
        return text
    places = list(_places(document))
    changed = None
    if len(places) == 1:
        changed = _replaced(text, path, document, places[0], status, successor)
    elif not places and before and not before.status:
        changed = _added(text, path, document, status, successor)
    after = record_in(changed, path) if changed else None
    if changed and after and after.status == status and _successors(after) == bool(successor):
        return changed
    line = places[0][0] + 1 if places else 1
    wanted = _phrase(status, successor, path, as_key=line <= document.body_start)
    raise BadInput(
        f"{path}:{line}: ktw cannot change this status safely, as it is stated twice, "
        f"contradicted, has a remark or has an unusual form; edit it to say: {wanted}"
    )


def _successors(record: Record) -> int:
    return sum(link.kind == SUPERSEDED_BY and not link.backwards for link in record.references)


def _places(document: MarkdownDocument) -> Iterator[tuple[int, tuple[int, int]]]:
    """The line and the columns of each value that is labelled as the status."""
    lines = [line if len(line) <= _MAX_LINE else "…" for line in document.lines]
    for at in range(document.body_start):
        if key := _KEY.fullmatch(lines[at]):
            yield at, key.span("value")
    for block, following in zip(document.blocks, [*document.blocks[1:], None], strict=False):
        for at in range(block.start, block.end) if block.kind != CODE else ():
            if not _HEADING.fullmatch(lines[at]):
                if found := _CELL.match(lines[at]) or _LABELLED.search(lines[at]):
                    yield at, found.span("value")
            elif block.kind != HEADING and at + 1 < block.end:
                yield from _whole(lines, at + 1)
            elif following and following.kind not in (HEADING, CODE):
                yield from _whole(lines, following.start)


def _whole(lines: list[str], at: int) -> Iterator[tuple[int, tuple[int, int]]]:
    if not _LABELLED.search(lines[at]) and (found := _WHOLE_LINE.match(lines[at])):
        yield at, found.span("value")


def _replaced(
    text: str,
    path: str,
    document: MarkdownDocument,
    place: tuple[int, tuple[int, int]],
    status: str,
    successor: Hit | None,
) -> str | None:
    at, (start, end) = place
    line = lines_of(text)[at]
    phrase = _phrase(status, successor, path, as_key=at < document.body_start)
    if only := _ONLY_A_STATUS.fullmatch(line, start, end):
        start, end = only.span("words")
        phrase = _in_case_of(only["words"], phrase)
    elif status == SUPERSEDED and start < end:
        # The remark is about the old status, so the two stay together.
        start, phrase = end, f"; {phrase}"
    else:
        return None
    return spliced(text, at, at + 1, [line[:start] + phrase + line[end:]])


def _added(
    text: str, path: str, document: MarkdownDocument, status: str, successor: Hit | None
) -> str | None:
    if end := document.body_start:
        sign = " =" if document.lines[end - 1].startswith("+") else ":"
        phrase = _phrase(status, successor, path, as_key=True)
        return spliced(text, end - 1, end - 1, [f'status{sign} "{phrase}"'])
    sections = [block for block in document.blocks if block.kind == HEADING and block.level > 1]
    if not sections:
        return None
    phrase = _in_case_of("Accepted", _phrase(status, successor, path, as_key=False))
    heading = "#" * sections[0].level + " Status"
    return with_paragraphs(text, sections[0].start, [heading, "", phrase])


def _phrase(status: str, successor: Hit | None, path: str, *, as_key: bool) -> str:
    if successor is None:
        return WORDS[status]
    relative = quote(posixpath.relpath(f"/{successor.path}", f"/{posixpath.dirname(path)}"))
    if not as_key:
        label = re.sub(r"[\\\[\]|`<*]", r"\\\g<0>", successor.title)
        anchor = f"#{quote(unique_anchors([successor.title])[0])}" if successor.line > 1 else ""
        return f"superseded by [{label}]({relative}{anchor})"
    folders = {posixpath.dirname(record_place(one)) for one in (path, successor.path)}
    number = record_number(successor.path)
    is_numbered = len(folders) == 1 and number is not None and number < 10_000
    return f"superseded by {f'ADR-{number:04}' if is_numbered else relative}"


def _in_case_of(old: str, phrase: str) -> str:
    words, by, successor = phrase.partition(" by ")
    if old.partition(" ")[0].isupper():
        words = words.upper()
    elif old[0].isupper():
        words = words.capitalize()
    return words + by + successor
