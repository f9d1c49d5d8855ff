"""Architecture decision records (Nygard, MADR, log4brains), one entry a file."""

import posixpath
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from ...model.entry import NEEDS_REVIEW, SEE, SUPERSEDED, SUPERSEDED_BY, Parsed, Record, Reference
from ...project.layout import record_number
from ...project.linter import unique_anchors
from ...system.markdown.blocks import (
    CODE,
    HEADING,
    PARAGRAPH,
    ROW,
    InlineText,
    MarkdownBlock,
    MarkdownDocument,
)
from ...system.markdown.html_comments import shown_lines, without_comments
from . import links as adr_links
from .status import SUPERSEDE, is_notice, status_of

_FIELDS = (
    r"status|date|authors?|owners?|deciders|decision.makers|consulted|informed|tags"
    rf"|{SUPERSEDE}(?:s|d.by)"
)
_SUCCESSOR_FIELD = re.compile(rf"{SUPERSEDE}d.by")
_FIELD_NAME = re.compile(_FIELDS, re.I)
_FIELD_LINE = re.compile(
    rf"[*_]*({_FIELDS})[*_]*(?:\s*[:：][*_]*(?=\s|$)|\s*[:：]|\s+[—–-]\s|$)(.*)", re.I
)
_BETWEEN_FIELDS = re.compile(r"\s[|·•]\s+(?=[*_]*[A-Z][\w -]{0,30}[*_]*:)")
_ANY_LABEL = re.compile(r"[*_]*[A-Z][\w -]{0,30}[*_]*:[*_]*(?:\s|$)")
_STATUS_HEADING = re.compile(r"[\W\d]*(?:decision |current )?status\s*(?:$|[:：—–-](.*))", re.I)
_CONTEXT_HEADING = re.compile(r"[\W\d]*(?:context|problem|background|consequences)\b", re.I)
_DECISION_HEADING = re.compile(r"[\W\d]*decision(?! status)( outcome)?\b", re.I)


class _Field(NamedTuple):
    name: str
    source: str
    lines: range


def parse_adr(text: str, path: str, *, must_look_like_one: bool = False) -> Parsed | None:
    document = MarkdownDocument(without_comments(text))
    headings = [block for block in document.blocks if block.kind == HEADING]
    title_block = _title_heading(headings)
    sections = [heading for heading in headings if heading is not title_block]
    fields = [
        *_front_matter_fields(document),
        *_opening_fields(document, sections),
        *_status_sections(document),
    ]
    status = status_of(list(_statements(document, fields, sections, path)))
    if must_look_like_one and not _looks_like_a_record(sections, status):
        return None
    if not any(line.strip() for line in document.lines):
        cause = "is all inside <!-- -->" if text.strip() else "is empty"
        return Parsed("", [], [(0, f"skipped: the file {cause}")])

    metadata_lines = {*range(document.body_start), *(at for f in fields for at in f.lines)}
    if title_block:
        metadata_lines.update(range(title_block.start, title_block.end))
    name = posixpath.splitext(posixpath.basename(path))[0]
    title = document.plain(title_block.source) if title_block else ""
    title = title or document.front_matter.get("title", [name])[0]
    references = _references(document, fields, metadata_lines, status, path)
    number = record_number(path)
    record = Record(
        title=title,
        anchor=unique_anchors([title])[0],
        line=1,
        end_line=len(text.splitlines()),
        text="\n".join(shown_lines(text)).rstrip(),
        metadata_lines=sorted(metadata_lines),
        heading_trail="",
        alias="" if number is None else adr_links.alias(path, number),
        types=["decision"],
        status=status,
        facts=[
            (field.name.capitalize(), value)
            for field in fields
            if field.lines and (value := document.plain(field.source))
        ],
        references=references,
    )
    return Parsed("Decision records", [record], document.problems)


def _statements(
    document: MarkdownDocument, fields: list[_Field], sections: list[MarkdownBlock], path: str
) -> Iterator[list[InlineText]]:
    """What a record says of its own standing: authors often add a successor or a banner and
    leave the status as it was."""
    yield from (_runs(document, field.source) for field in fields if field.name == "status")
    for field in fields:
        if _SUCCESSOR_FIELD.fullmatch(field.name):
            yield _runs(document, f"Superseded by: {field.source}")
    stated = {at for field in fields for at in field.lines}
    for block in document.blocks:
        if block.kind != PARAGRAPH or block.start in stated:
            continue
        runs = _runs(document, block.source)
        if is_notice("".join(run.text for run in runs)):
            links = adr_links.references(runs, path, is_metadata=False, wants_successor=True)
            is_banner = not sections or block.start < sections[0].start
            if is_banner or any(_is_successor(link) and not link.url for link in links):
                yield runs


def _runs(document: MarkdownDocument, source: str) -> list[InlineText]:
    return adr_links.with_verbs_outside_links(document.runs(source))


def _is_successor(reference: Reference) -> bool:
    return reference.kind == SUPERSEDED_BY and not reference.backwards


def _title_heading(headings: list[MarkdownBlock]) -> MarkdownBlock | None:
    if not headings or _STATUS_HEADING.fullmatch(headings[0].source):
        return None
    first = headings[0]
    return first if first.level == 1 or not _starts_the_body(first) else None


def _starts_the_body(heading: MarkdownBlock) -> bool:
    return bool(_CONTEXT_HEADING.match(heading.source) or _DECISION_HEADING.match(heading.source))


def _looks_like_a_record(sections: list[MarkdownBlock], status: str) -> bool:
    decisions = [match for s in sections if (match := _DECISION_HEADING.fullmatch(s.source))]
    has_context = any(_CONTEXT_HEADING.match(section.source) for section in sections)
    return bool(decisions) and (has_context or bool(status) or any(d[1] for d in decisions))


def _front_matter_fields(document: MarkdownDocument) -> Iterator[_Field]:
    for name, values in document.front_matter.items():
        if _FIELD_NAME.fullmatch(name):
            yield _Field(name, ", ".join(values), range(1))


def _opening_fields(document: MarkdownDocument, sections: list[MarkdownBlock]) -> Iterator[_Field]:
    """`Status: accepted` as a line, a list item, in bold or in a table, above the body."""
    body = next((s.start for s in sections if _starts_the_body(s)), len(document.lines))
    opening = [block for block in document.blocks if block.start < body]
    column_values = None
    for block, following in zip(opening, [*opening[1:], None], strict=False):
        if block.kind == PARAGRAPH:
            yield from _paragraph_fields(block, following)
        elif block.kind == ROW and block is not column_values:
            names = [_FIELD_LINE.fullmatch(cell) for cell in block.source.split("\t")]
            is_header = following and following.kind == ROW and following.start > block.end
            if following and is_header and (any(names[1:]) or len(names) != 2):
                column_values = following
                for name, value in zip(names, following.source.split("\t"), strict=False):
                    if name:
                        yield _Field(_name(name), value, range(0))
            elif names[0]:
                yield _Field(_name(names[0]), block.source.partition("\t")[2], range(0))


def _paragraph_fields(block: MarkdownBlock, following: MarkdownBlock | None) -> Iterator[_Field]:
    lines = [line.strip() for line in block.source.split("\n")]
    for at, whole_line in enumerate(lines):
        *earlier, line = _BETWEEN_FIELDS.split(whole_line)
        for field in filter(None, map(_FIELD_LINE.fullmatch, earlier)):
            yield _Field(_name(field), field[2], range(block.start + at, block.start + at + 1))
        if match := _FIELD_LINE.fullmatch(line):
            rest = (lines[later] for later in range(at + 1, min(at + 6, len(lines))))
            wrapped = list(
                takewhile(
                    lambda text: not (_ANY_LABEL.match(text) or _FIELD_LINE.match(text)), rest
                )
            )
            value, end = " ".join([match[2], *wrapped]).strip(), block.start + at + len(wrapped) + 1
            is_open = not value and end == block.end
            if is_open and following and _is_unlabelled_paragraph(following):
                value, end = following.source, following.end
            yield _Field(_name(match), value, range(block.start + at, end))


def _name(field: re.Match[str]) -> str:
    return re.sub("[-_]", " ", field[1].lower())


def _is_unlabelled_paragraph(block: MarkdownBlock) -> bool:
    return block.kind == PARAGRAPH and not _ANY_LABEL.match(block.source)


def _status_sections(document: MarkdownDocument) -> Iterator[_Field]:
    """The first paragraph under a Status heading is metadata; later ones also stay prose."""
    for at, heading in enumerate(document.blocks):
        source = heading.source.replace("*", "")
        if heading.kind != HEADING or not (match := _STATUS_HEADING.fullmatch(source)):
            continue
        stated = (match[1] or "").strip()
        if stated:
            yield _Field("status", stated, range(heading.start, heading.end))
        for block in takewhile(lambda block: block.kind != HEADING, document.blocks[at + 1 :]):
            if not _FIELD_LINE.match(block.source) or block.source.lower().startswith("super"):
                lines = range(0) if stated else range(heading.start, block.end)
                stated = block.source
                yield _Field("status", block.source, lines)
        return


def _references(
    document: MarkdownDocument,
    fields: list[_Field],
    metadata_lines: set[int],
    status: str,
    path: str,
) -> list[Reference]:
    found = [
        reference
        for field in fields
        for reference in adr_links.references(
            _runs(document, f"{field.name}: {field.source}"),
            path,
            is_metadata=True,
            wants_successor=False,
        )
    ]
    has_successor = any(map(_is_successor, found))
    for block in document.blocks:
        if block.kind != CODE and not metadata_lines.issuperset(range(block.start, block.end)):
            found += adr_links.references(
                _runs(document, block.source),
                path,
                is_metadata=False,
                wants_successor=status in (SUPERSEDED, NEEDS_REVIEW) and not has_successor,
            )
    # A mention adds nothing to a supersede link, and a link to itself is only navigation.
    linked = {path, *(reference.target for reference in found if reference.kind != SEE)}
    return list(dict.fromkeys(r for r in found if r.kind != SEE or r.target not in linked))
