"""Naming one decision record in another, and listing it there, as the record's own tool does."""

import os
import posixpath
import re
from urllib.parse import quote

from ....model.entry import Hit
from ....project import layout
from ....project.linter import unique_anchors
from ....sources.adr import vocabulary as words
from ....sources.adr.documents import RecordDocument
from ....sources.adr.fields import SECTION
from ....sources.adr.headings import headings_of
from ....sources.adr.places import status_places
from ....system.line_edits import as_read, lines_of, spliced, with_paragraphs
from ....system.markdown.blocks import HEADING
from ....system.markdown.html_comments import without_comments
from . import log4brains, markup, wording

BULLET = re.compile(r"[-*+] +")
LINKS_HEADING = re.compile(
    r"\W*(?:links|liens|enlaces|リンク|链接|references|see also|more information"
    r"|related(?: decisions| adrs| records)?)\W*",
    re.I,
)

_MADR_HEADING = re.compile(r"context and problem statement|decision outcome", re.I)


def document_of(text: str, path: str) -> RecordDocument:
    return RecordDocument(without_comments(as_read(text), keep_columns=True), path)


def is_of_log4brains(root: str, path: str) -> bool:
    return posixpath.dirname(path) in log4brains.packages(root)


def is_madr(document: RecordDocument) -> bool:
    """Log4brains' records are, too."""
    headings = (one.source for one in document.blocks if one.kind == HEADING)
    return any(map(_MADR_HEADING.fullmatch, headings))


def address(path: str, other: Hit) -> str:
    relative = quote(posixpath.relpath(f"/{other.path}", f"/{posixpath.dirname(path)}"))
    return relative + (f"#{quote(unique_anchors([other.title])[0])}" if other.line > 1 else "")


def link_to(root: str, path: str, other: Hit, *, by_slug: bool) -> str:
    label = log4brains.slug(root, other.path) if by_slug and other.line <= 1 else other.title
    return markup.link(label, address(path, other), path)


def short_name(root: str, path: str, other: Hit) -> str:
    """Where a link has no place: `ADR-0002` if only one record has that number, else its path."""
    folder, own = posixpath.split(layout.record_place(other.path))
    found = layout.number_in_name(other.path)
    if found and folder == layout.record_folder(path):
        number, prefix = found.number, found.prefix if found.is_of_known_series else "adr"
        place = os.path.join(root, folder)
        names = {own, *(os.listdir(place) if os.path.isdir(place) else ())}
        if number < 10_000 and sum(layout.record_number(one) == number for one in names) == 1:
            return f"{prefix.upper()}-{number:04}"
    return address(path, other)


def with_link(root: str, text: str, path: str, other: Hit, *, supersedes: bool = False) -> str:
    """In its section of links, below its status as adr-tools has it, or else at its end."""
    document, places = document_of(text, path), status_places(as_read(text), path)
    language = places[0].language if places else wording.language_of(document)
    is_listed = is_of_log4brains(root, path) or is_madr(document)
    link = link_to(root, path, other, by_slug=is_listed)
    line = f"{wording.translated(wording.RELATED, language)} {link}"
    if supersedes:
        line = wording.capitalized(wording.phrase(words.REPLACES, language, link))
    if line in text:
        return text
    sections, lines = headings_of(document).sections, lines_of(text)
    own = next((one for one in sections if LINKS_HEADING.fullmatch(one.source)), None)
    if not own and places and places[0].form == SECTION:
        end = next((one.start for one in sections if one.start > places[0].line), len(lines))
        return with_paragraphs(text, _last_filled(document, end), [line])
    bullets = (found[0] for one in lines if (found := BULLET.match(one)))
    item = next(bullets, "- ") + line
    if own:
        end = next((one.start for one in sections if one.start > own.start), len(lines))
        end = _last_filled(document, end)
        if end > own.end and (bullet := BULLET.match(lines[end - 1])):
            return spliced(text, end, end, [bullet[0] + line])
        return with_paragraphs(text, end, [item])
    name = wording.translated(wording.LINKS, language)
    top = min(sections, key=lambda one: one.level, default=None)
    heading = markup.section_heading(name, path)
    heading = markup.heading_like(lines[top.start : top.end], name) if top else heading
    return with_paragraphs(text, len(lines), [*heading, "", item])


def _last_filled(document: RecordDocument, end: int) -> int:
    while not document.lines[end - 1].strip():
        end -= 1
    return end
