"""A document as notes: one for each section, or for each part of a long one."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise

from ...model.entry import NOTE, Parsed, Record, prose_of
from .anchors import part_anchor, section_anchors
from .formats import format_of
from .outline import MAX_TITLE, DocumentOutline, Heading, first_title
from .splitting import part_starts

_PROSE, _NAVIGATION, _EMPTY = "prose", "only badges, images or a table of contents", "empty"
_TARGET = r"(?:\((?:[^()\n]|\([^()\n]*+\))*+\)|\[[^\[\]\n]*+\])"
_IMAGE = rf"!\[[^\[\]]*+\]{_TARGET}?"
# No alternative reads past the next opening of its own kind, which keeps the match linear.
_NOTHING_TO_READ = re.compile(
    rf"""(?: \s++
    | (?P<picture_or_link> \[{_IMAGE}\]{_TARGET} | {_IMAGE} | <img\s[^<>]*+>
        | (?:\d[\d.]{{0,9}}\)?\ +)? \[(?:[^\[\]]|\[[^\[\]]*+\])*+\]\(\#[^()\n]*+\)
        | <a\s+href=["']\#[^<>]*+>[^<>]*+</a> | \[\[_TOC_\]\] | \[TOC\] )
    | <!--.*?(?:-->|\Z)
    | </?(?:a|b|br|center|details|div|hr|li|ol|p|picture|source|strong|summary|ul)(?:\s[^<>]*+)?/?>
    | (?<![^\n])\[[^\[\]^\n]++\]:\ *+\S++(?:\ +"[^"\n]*+")?(?=\ *+(?:\n|\Z))
    | (?i:(?:table\ of\ )?contents) | &nbsp; | [-*+_=|:•·]
    )""",
    re.X | re.S,
)


def parse_notes(text: str, path: str) -> Parsed:
    """`text` has `\\n` for its line ends, and no byte order mark."""
    lines = text.removesuffix("\n").split("\n")
    outline = format_of(path).outline(text, lines)
    name = posixpath.splitext(posixpath.basename(path))[0]
    title = (outline.title or first_title(outline.headings, is_html=True) or name)[:MAX_TITLE]
    *anchors, opening_anchor = section_anchors(outline.headings, outline.title or name)
    sections = list(zip(outline.headings, anchors, strict=True))
    for at in range(outline.body_start, sections[0][0].start if sections else len(lines)):
        if lines[at].strip() and at not in outline.hidden:
            sections.insert(0, (Heading(title, 1, at, at), opening_anchor))
            break

    records: list[Record] = []
    above: list[Heading] = []
    for at, (heading, anchor) in enumerate(sections, start=1):
        following = sections[at][0] if at < len(sections) else None
        end = following.start if following else len(lines)
        while above and above[-1].level >= heading.level:
            above.pop()
        trail = " › ".join(dict.fromkeys([title, *(parent.title for parent in above)]))
        above.append(heading)
        parts = list(_parts(lines, outline, heading, end))
        proses = [prose_of(source, metadata) for _, _, source, metadata in parts]
        if following and following.level > heading.level and not any(map(str.strip, proses)):
            continue  # Its words are found through the trail of the sections under it.
        kinds = [_kind(prose) for prose in proses]
        if _PROSE not in kinds and _NAVIGATION in kinds:
            continue
        for number, (start, stop, source, metadata) in enumerate(parts):
            records.append(
                Record(
                    title=heading.title or title,
                    anchor=part_anchor(anchor, number + 1),
                    line=start + 1,
                    end_line=stop,
                    text=source,
                    metadata_lines=metadata,
                    heading_trail=trail,
                    types=[NOTE],
                )
            )
    return Parsed(title, records)


def _parts(
    lines: list[str], outline: DocumentOutline, heading: Heading, end: int
) -> Iterator[tuple[int, int, str, list[int]]]:
    """The start, end, text and metadata lines of each part of a section."""
    starts = part_starts(lines, heading.start, heading.end, end, outline.code)
    for start, stop in pairwise([*starts, end]):
        if source := "\n".join(lines[start:stop]).rstrip():
            metadata = list(range(min(heading.end, stop) - start))
            if outline.hidden:
                body = range(len(metadata), source.count("\n") + 1)
                metadata += (at for at in body if start + at in outline.hidden)
            yield start, stop, source, metadata


def _kind(prose: str) -> str:
    kind, at = _EMPTY, 0
    while match := _NOTHING_TO_READ.match(prose, at):
        kind, at = _NAVIGATION if match["picture_or_link"] else kind, match.end()
    return _PROSE if at < len(prose) else kind
