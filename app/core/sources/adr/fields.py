"""The labelled values of a decision record, such as its status, wherever its house puts them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from ...system.markdown.blocks import HEADING, PARAGRAPH, ROW, MarkdownBlock
from . import vocabulary as words
from .dates import ANY_DATE, date_in
from .documents import IMAGE, RecordDocument, status_in
from .headings import RecordHeadings, status_heading
from .vocabulary import DATE, HISTORY, REPLACED_BY, REPLACES, STATUS

# The forms of a field. HISTORY is one too: a row or a line among others with dates.
KEY, LINE, CELL, SECTION, BADGE = "key", "line", "cell", "section", "badge"
REMARK = "remark"
"""What follows the status in its section."""

_OTHERS = r"authors?|owners?|deciders|decision.makers|consulted|informed|tags"
_LABELLED = re.compile(
    r"[*_:【]*+(?P<label>[^\W\d_][\w '-]{0,30}?)[*_]*+"
    r"(?:\s*(?:::?|：)[*_]*(?=\s|$)|\s*[:：】]|\s+[—–-]\s|$)(?P<value>.*)"
)
_BETWEEN_FIELDS = re.compile(r"\s[|·•]\s+(?=[*_]*[^\W\da-z][\w -]{0,30}[*_]*[:：])")
_ANY_LABEL = re.compile(r"[*_]*[^\W\da-z][\w -]{0,30}[*_]*(?:::?[*_]*(?:\s|$)|：)|:[\w -]+:(?!`)")
_OPENS_WITH_STATUS = re.compile(
    rf"\W*+(?:(?:{ANY_DATE})\W*+)?(?:{words.pattern(words.PARTLY)}.?)?"
    rf"{words.pattern(*words.STATUS_WORDS, REPLACED_BY)}(?P<rest>.*)",
    re.I | re.S,
)
_IS_A_NEW_SENTENCE = re.compile(
    rf"(?![a-z(]|\W*(?i:{words.pattern(*words.STATUS_WORDS, words.PARTLY, REPLACES)}))"
)
_MAX_WRAPPED_LINES = 5


class RecordField(NamedTuple):
    """A value with its label."""

    name: str
    """A meaning from `vocabulary`, or an English label in lower case."""
    label: str
    source: str
    form: str
    place: range
    """The lines in which the value stands."""
    lines: range = range(0)
    """Those that are therefore not prose."""


@lru_cache(maxsize=1024)
def field_name(label: str) -> str:
    """Empty for a label that is not read."""
    label = label.strip("*_:： ")
    if re.fullmatch(_OTHERS, label, re.I):
        return re.sub("[-_]", " ", label.lower())
    labels = (STATUS, DATE, words.TITLE, REPLACED_BY, REPLACES, words.SUCCESSOR)
    name = words.meaning_of(label, *labels) or REPLACES * (label.lower() == "ersetzt")
    return REPLACED_BY if name == words.SUCCESSOR else name


def key_fields(keys: Mapping[str, Sequence[str]], place: range) -> list[RecordField]:
    """Of front matter, or of a side file."""
    named = ((field_name(key), key, ", ".join(values)) for key, values in keys.items())
    return [RecordField(*one, KEY, place, place) for one in named if one[0]]


def fields_of(document: RecordDocument, headings: RecordHeadings) -> list[RecordField]:
    """The status comes from the first of three kinds of place that has one."""
    sure = key_fields(document.front_matter, range(document.body_start))
    unsure: list[RecordField] = []
    history: list[RecordField] = []
    for heading, blocks in _sections(document, headings):
        stated = status_heading(heading) if heading else None
        if heading and stated:
            found = _status_section(document, heading, stated, blocks)
            is_sure = heading.level <= headings.section_level or headings.is_opening(heading)
            is_sure = is_sure and not stated["current"]
        elif heading and words.meaning_of(heading.source.strip("*_: "), HISTORY):
            history += _latest(document, list(_statements(document, "", blocks)), alone=True)
            continue
        elif not heading or heading.start < headings.body_start:
            found = list(_labelled(document, blocks))
            history += [] if heading else _badges(document, [*headings.title, *blocks])
            is_sure = not heading or headings.is_opening(heading)
        else:
            continue
        (sure if is_sure else unsure).extend(found)
    known = [one for one in [*history, *unsure] if _is_status(document, one)]
    if not any(one.name == STATUS and one.source for one in sure):
        sure += known[:1]
    return sure + [one for one in unsure if one.name not in (STATUS, HISTORY)]


def _is_status(document: RecordDocument, field: RecordField) -> bool:
    is_stated = field.name == STATUS and field.form != REMARK
    return is_stated and _OPENS_WITH_STATUS.match(document.plain(field.source)) is not None


def _sections(
    document: RecordDocument, headings: RecordHeadings
) -> list[tuple[MarkdownBlock | None, list[MarkdownBlock]]]:
    sections: list[tuple[MarkdownBlock | None, list[MarkdownBlock]]] = [(None, [])]
    for block in document.prose_blocks:
        if block.kind != HEADING:
            sections[-1][1].append(block)
        elif block not in headings.title:
            sections.append((block, []))
    return sections


def _badges(document: RecordDocument, blocks: list[MarkdownBlock]) -> Iterator[RecordField]:
    label = re.compile(rf"{words.pattern(STATUS, words.DECISION)}|\badr\b", re.I)
    for block in blocks:
        for image in IMAGE.finditer(document.expanded(block.source)):
            description = document.described(image)
            is_badge = re.search("badge|shield", description, re.I)
            if is_badge and label.search(description) and status_in(description):
                yield RecordField(STATUS, "", image[0], BADGE, range(block.start, block.end))


def _labelled(document: RecordDocument, blocks: list[MarkdownBlock]) -> Iterator[RecordField]:
    """`Status: accepted` as a line, a list item, in bold or in a table."""
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind == PARAGRAPH:
            yield from _paragraph_fields(block, following)
    for width, rows in groupby(blocks, _width):
        found = list(_table_fields(document, list(rows))) if width else []
        if sum(one.name == STATUS and one.form == HISTORY for one in found) > 1:
            # Without dates, such a table lists other things that have a status.
            found = _latest(document, found, alone=True)
        yield from found


def _width(block: MarkdownBlock) -> int:
    return block.source.count("\t") + 1 if block.kind == ROW else 0


def _field_line(line: str) -> tuple[str, str, str] | None:
    match = _LABELLED.fullmatch(line)
    if match and (name := field_name(match["label"])):
        return name, match["label"], match["value"].strip()
    return None


def _paragraph_fields(
    block: MarkdownBlock, following: MarkdownBlock | None
) -> Iterator[RecordField]:
    lines = [line.strip() for line in block.source.split("\n")]
    for at, whole_line in enumerate(lines):
        start = block.start + at
        *earlier, line = _BETWEEN_FIELDS.split(whole_line)
        for field in filter(None, map(_field_line, earlier)):
            yield RecordField(*field, LINE, range(start, start + 1), range(start, start + 1))
        if last := _field_line(line):
            name, label, value = last
            rest = lines[at + 1 : at + 1 + _MAX_WRAPPED_LINES]
            wrapped = list(takewhile(lambda t: not (_ANY_LABEL.match(t) or _field_line(t)), rest))
            if wrapped and _is_whole_status(value) and _IS_A_NEW_SENTENCE.match(wrapped[0]):
                wrapped = []
            value, end = "\n".join([value, *wrapped]).strip(), start + len(wrapped) + 1
            is_open = not value and end == block.end and following and following.kind == PARAGRAPH
            if is_open and following and not _ANY_LABEL.match(following.source):
                value, end = following.source, following.end
            yield RecordField(name, label, value, LINE, range(start, end), range(start, end))


def _table_fields(document: RecordDocument, rows: list[MarkdownBlock]) -> Iterator[RecordField]:
    """The labels are in the first row, or else in the first column."""
    header, *body = (row.source.split("\t") for row in rows)
    names = [field_name(cell) for cell in header]
    below = document.plain(body[0][0]) if body else ""
    is_above_status = _OPENS_WITH_STATUS.match(below) and not field_name(below)
    if not body or not (any(names[1:]) or (names[0] and (len(names) > 2 or is_above_status))):
        for row in rows:
            label, _, value = row.source.partition("\t")
            if name := field_name(label):
                yield RecordField(name, label, value, CELL, range(row.start, row.end))
        return
    for row, cells in zip(rows[1:], body, strict=True):
        place = range(row.start, row.end)
        for name, label, value in zip(names, header, cells, strict=False):
            if name and len(body) == 1:
                yield RecordField(name, label, value, CELL, place)
            elif name == STATUS and value:
                yield RecordField(name, label, value, HISTORY, place)


def _status_section(
    document: RecordDocument,
    heading: MarkdownBlock,
    stated: re.Match[str],
    blocks: list[MarkdownBlock],
) -> list[RecordField]:
    """Its first statement is the status, or the latest of several that have dates."""
    label, own = stated["label"], range(heading.start, heading.end)
    found = [RecordField(STATUS, label, stated["value"], LINE, own)] * bool(stated["value"])
    found += _statements(document, label, blocks)
    found = _latest(document, found) or found
    statuses = [one for one in found if one.name == STATUS]
    # What comes before the status may be a hint from the template, or a line such as "Amends 2".
    first = next((one for one in statuses[:3] if _is_status(document, one)), None)
    if not statuses:
        return found
    first = first if first and not _is_short(statuses[0]) else statuses[0]
    lines = range(heading.start, first.place.stop)
    others = (one for one in found if one is not first)
    return [
        first._replace(lines=lines),
        *(one._replace(form=REMARK) if one.name == STATUS else one for one in others),
    ]


def _is_whole_status(line: str) -> bool:
    """A status word and at most a date, with no record still to come."""
    found = _OPENS_WITH_STATUS.match(line)
    is_open = re.search(words.pattern(REPLACED_BY), line, re.I)
    return bool(
        found and not is_open and not re.sub(rf"{ANY_DATE}|\bon\b|[\W_]", "", found["rest"])
    )


def _is_short(field: RecordField) -> bool:
    return len(field.source.split()) <= 2


def _statements(
    document: RecordDocument, label: str, blocks: list[MarkdownBlock]
) -> Iterator[RecordField]:
    lead = None  # A line such as "Supersedes:", whose records follow in a list.
    for width, group in groupby(blocks, _width):
        own = list(group)
        if width and (found := list(_table_fields(document, own))):
            yield from found
            continue
        for source, place in (one for block in own for one in _lines_that_state(block)):
            field = _field_line(source.replace("\n", " "))
            if lead and not field and document.is_list_item(place.start):
                yield RecordField(lead[0], lead[1], source, LINE, place)
                continue
            is_link = field and field[0] in (REPLACED_BY, REPLACES)
            lead = field if is_link and field and not field[2] and ":" in source else None
            is_badge = IMAGE.search(document.expanded(source))
            if field and (lead or field[0] != REPLACES):
                yield RecordField(*field, LINE, place)
            elif (not width or _OPENS_WITH_STATUS.match(source)) and document.plain(source):
                yield RecordField(STATUS, label, source, BADGE if is_badge else SECTION, place)


def _lines_that_state(block: MarkdownBlock) -> Iterator[tuple[str, range]]:
    """A paragraph is one statement, unless its lines were meant to stand alone."""
    lines = block.source.split("\n")
    starts = [0]
    for at, line in enumerate(lines[1:], 1):
        is_after_status = _is_whole_status(lines[at - 1])
        is_open = re.search(words.pattern(REPLACED_BY) + r"\W*$", lines[at - 1], re.I)
        opens = _OPENS_WITH_STATUS.match(line) or _field_line(line) or is_after_status
        if opens and not is_open and not line[:1].islower():
            starts.append(at)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        last = block.start + end if end < len(lines) else block.end
        yield "\n".join(lines[start:end]), range(block.start + start, last)


def _latest(
    document: RecordDocument, fields: list[RecordField], *, alone: bool = False
) -> list[RecordField]:
    """The fields with the latest status first, or none if they are no history."""
    steps = [one for one in fields if one.form == HISTORY or _is_status(document, one)]
    days = [date_in(" ".join(document.lines[at] for at in one.place)) for one in steps]
    is_table = all(one.form == HISTORY for one in steps) and not alone
    if len(steps) < 2 - alone or not (all(days) or is_table):
        return []
    order = list(range(len(steps)))[:: -1 if days[0] > days[-1] and all(days) else 1]
    last = steps[max(reversed(order), key=lambda at: days[at] * all(days))]
    earlier = {id(one) for one in steps}
    return [
        last._replace(form=HISTORY),
        *(f._replace(name=HISTORY) if id(f) in earlier else f for f in fields if f is not last),
    ]
