"""The outline of a Markdown document."""

import re

from ...system.markdown.front_matter import front_matter_lines, front_matter_title
from ...system.markdown.structure import Structure, read_structure
from ...system.markdown.titles import Titles
from .html_headings import with_html_headings
from .outline import MAX_TITLE, DocumentOutline, Heading, first_title


def outline(text: str, lines: list[str]) -> DocumentOutline:
    return outline_of(text, lines, read_structure(text, front_matter_lines(text)))


def outline_of(
    text: str, lines: list[str], structure: Structure, anchor_pattern: str = ""
) -> DocumentOutline:
    """`anchor_pattern` finds an anchor that the author wrote at the end of a heading."""
    titles, headings = Titles(text), []
    for source, level, start, end in structure.headings:
        anchor = re.search(anchor_pattern, source) if anchor_pattern else None
        title = titles.plain(source[: min(anchor.start(), MAX_TITLE) if anchor else MAX_TITLE])
        end = end if len(source) <= MAX_TITLE else start
        headings.append(Heading(title, level, start, end, anchor[1] if anchor else ""))
    title = first_title(headings) or front_matter_title(text)
    if structure.tag_lines:
        headings = with_html_headings(headings, lines, structure.tag_lines)
    verbatim = [*(range(one.start, one.end) for one in structure.fences), *structure.raw_html]
    code = {at for span in verbatim for at in span[1:]}
    return DocumentOutline(title, headings, front_matter_lines(text), code)
