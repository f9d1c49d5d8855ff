"""Telling a decision record's title from the headings of its sections."""

import re
from typing import NamedTuple

from ...system.markdown.blocks import HEADING, PARAGRAPH, MarkdownBlock
from . import vocabulary as words
from .documents import RecordDocument

_BEFORE = r"[\W\d_]*+"
_STATUS = re.compile(
    rf"{_BEFORE}(?P<current>current )?(?P<label>{words.pattern(words.STATUS)})"
    r"(?: ?[(（/][\w ]{1,20}[)）]?)?[\s*_]*+(?:$|[:：—–-](?:[*_]++(?!\S))?\s*+(?P<value>.*))",
    re.I,
)
_BODY = (words.CONTEXT, words.DECISION, words.CONSEQUENCES)
_SECTIONS = (*_BODY, words.OTHER_SECTION, words.HISTORY, words.TITLE, words.DATE)


class RecordHeadings(NamedTuple):
    """The headings of one record."""

    title: list[MarkdownBlock]
    """The block that holds the title, if any."""
    sections: list[MarkdownBlock]
    section_level: int
    body_start: int
    """The line of the first section such as Context, below which a label is only prose."""

    def is_opening(self, heading: MarkdownBlock) -> bool:
        return heading is self.sections[0]

    def has(self, meaning: str) -> bool:
        """Whether a section has this name."""
        name = rf"{_BEFORE}{words.pattern(meaning)}" + r"\W*$" * (meaning == words.DECISION)
        return any(re.match(name, one.source, re.I) for one in self.sections)


def headings_of(document: RecordDocument) -> RecordHeadings:
    headings = [block for block in document.blocks if block.kind == HEADING]
    title = _title(document, headings)
    sections = [heading for heading in headings if heading is not title]
    body = (one.start for one in sections if _starts_the_body(one))
    level = min((one.level for one in sections if one.level > 1), default=1)
    return RecordHeadings(
        [title] if title else [], sections, level, next(body, len(document.lines))
    )


def status_heading(heading: MarkdownBlock) -> re.Match[str] | None:
    """With the groups `label`, `value` and `current`."""
    return _STATUS.fullmatch(heading.source)


def _starts_the_body(heading: MarkdownBlock) -> bool:
    opens = re.match(_BEFORE + words.pattern(*_BODY), heading.source, re.I)
    return bool(opens) and not status_heading(heading)


def _is_named(heading: MarkdownBlock, *meanings: str) -> bool:
    return bool(re.fullmatch(rf"{_BEFORE}{words.pattern(*meanings)}\W*", heading.source, re.I))


def _title(document: RecordDocument, headings: list[MarkdownBlock]) -> MarkdownBlock | None:
    if not headings:
        return None
    first = headings[0]
    if _is_named(first, words.TITLE):
        below = next((one for one in document.blocks if one.start > first.start), first)
        return below if below.kind == PARAGRAPH else None
    tops = [one for one in headings if one.level == 1]
    if first.level > 1 and len(tops) == 1 and tops[0] in headings[:2]:
        first = tops[0]
    stated = status_heading(first)
    is_status = stated and (first.level > 1 or not re.search(r"\w\W+\w", stated["value"] or ""))
    if is_status or _is_named(first, *_SECTIONS):
        return None
    if first.level == 1:
        return first
    has_peers = any(one.level <= first.level for one in headings[1:])
    is_section = "title" in document.front_matter or first is not document.blocks[0]
    return None if _starts_the_body(first) or (has_peers and is_section) else first
