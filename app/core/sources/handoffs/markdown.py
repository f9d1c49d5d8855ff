"""Markdown handoffs that a repository already has, read as they are."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ...system import files
from ...system.markdown.blocks import HEADING, PARAGRAPH, MarkdownBlock, MarkdownDocument
from ...system.markdown.html_comments import without_comments
from ...system.payloads import parse_yaml
from .handoff import SUPERSEDED_BY, SUPERSEDES, Handoff, dead_ends_in
from .markdown_dead_ends import dead_ends_of
from .stored import ORIGIN

_CHECKBOX = re.compile(r"\[([ xX])\]\s+(.*)", re.S)
_STATUS_LINE = re.compile(r"^[*_]*status[*_]*\s*:[*_]*\s*(.+)", re.I | re.M)
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?")


def parse_markdown_handoff(text: str, path: str) -> tuple[Handoff, list[tuple[int, str]]]:
    document = MarkdownDocument(without_comments(text))
    front = document.front_matter
    name = posixpath.splitext(posixpath.basename(path))[0]
    headings = [block for block in document.blocks if block.kind == HEADING]
    sections = list(_sections(document, headings))
    as_written = _front_matter(document)
    first_heading = [document.plain(h.source) for h in headings[:1] if h.level == 1]
    date = _DATE.search(" ".join([*front.get("date", ()), *front.get("created", ()), name]))
    handoff = Handoff(
        id=path,
        path=path,
        title=next(filter(None, [*front.get("title", ()), *first_heading]), name),
        topic=front.get("topic", [""])[0],
        status=", ".join(front.get("status", ())) or _stated_status(document, sections),
        created_at=date[0].replace(" ", "T") if date else "",
        digest=files.blob_id(text.encode()),
        payload={
            "front_matter": as_written,
            "sections": sections,
            "checkboxes": list(_checkboxes(document)),
        },
        dead_ends=[*dead_ends_in(as_written), *dead_ends_of(document)],
        origin=dict.fromkeys(ORIGIN),
        links=[
            (kind, written)
            for kind in (SUPERSEDES, SUPERSEDED_BY)
            for value in front.get(kind.replace("_", " "), ())
            for written in _links_in(value)
        ],
        markdown="\n".join(document.lines[document.body_start :]).strip("\n"),
    )
    return handoff, document.problems


def _front_matter(document: MarkdownDocument) -> dict[str, Any]:
    """With its own keys and nesting, where it is YAML that JSON can hold."""
    block = "\n".join(document.lines[: document.body_start]).strip().split("\n")[1:-1]
    try:
        loaded = parse_yaml("\n".join(block))
    except (ValueError, RecursionError):
        loaded = None
    flat = {name: ", ".join(values) for name, values in document.front_matter.items()}
    return loaded if isinstance(loaded, dict) else flat


def _sections(
    document: MarkdownDocument, headings: list[MarkdownBlock]
) -> Iterator[dict[str, Any]]:
    opening = MarkdownBlock(HEADING, "", document.body_start, document.body_start)
    ends = [*(heading.start for heading in headings), len(document.lines)]
    for heading, end in zip([opening, *headings], ends, strict=True):
        text = "\n".join(document.lines[heading.end : end]).strip("\n")
        if text.strip() or heading is not opening:
            title = document.plain(heading.source)
            yield {"title": title, "level": heading.level, "line": heading.start + 1, "text": text}


def _checkboxes(document: MarkdownDocument) -> Iterator[dict[str, Any]]:
    for block in document.blocks:
        if block.kind == PARAGRAPH and (box := _CHECKBOX.fullmatch(block.source)):
            yield {
                "text": document.plain(box[2]),
                "checked": box[1] != " ",
                "line": block.start + 1,
            }


def _stated_status(document: MarkdownDocument, sections: list[dict[str, Any]]) -> str:
    """Only the file's own: a Status line further down is more likely some item's."""
    for section in sections:
        if section["title"].lower() == "status":
            return document.plain(section["text"].strip().partition("\n")[0])
    body = next((b.start for b in document.blocks if b.level > 1), len(document.lines))
    opening = (b.source for b in document.blocks if b.kind == PARAGRAPH and b.start < body)
    stated = _STATUS_LINE.search("\n".join(opening))
    return document.plain(stated[1]) if stated else ""


def _links_in(value: str) -> list[str]:
    """Several may share a line; a remark in brackets stays with its link."""
    parts = (part.strip() for part in re.split(r",(?![^()]*\))", value))
    return [part for part in parts if part.lower() not in ("", "~", "-", "null", "none", "n/a")]
