"""The outline of a Markdown document."""

import re

from ...system.markdown.front_matter import front_matter_lines, front_matter_title
from .blocks import Blocks, SourceHeading
from .outline import MAX_TITLE, DocumentOutline, Heading, first_title
from .titles import Titles, atx_source

# Lines that may be a heading, or hide one. The block rules run only in the blocks around them.
_CANDIDATE = re.compile(
    r"\n(?=[-#=<`~ \t])"
    r"(?:(#{1,6})[ \t]| {0,3}+(?:[#<]|(?:=++|-++)[ \t]*+$)|[ \t]*+(?:```|~~~))",
    re.M,
)


def outline(text: str, lines: list[str]) -> DocumentOutline:
    body_start = front_matter_lines(text)
    source = text
    if "\xa0" in text:
        # A Mac keyboard easily gives a no-break space after `#`, which would undo the heading.
        source = text.replace("\xa0", " ")
        lines = source.removesuffix("\n").split("\n")
    blocks = _read_blocks("\n" + source, lines, body_start)
    titles = Titles(source)
    headings = [
        Heading(titles.plain(written), level, start, end if len(written) <= MAX_TITLE else start)
        for written, level, start, end in blocks.headings
    ]
    title = first_title(headings) or front_matter_title(text)
    if blocks.html:
        from .html_headings import with_html_headings

        headings = with_html_headings(headings, lines, blocks.html)
    return DocumentOutline(title, headings, body_start, blocks.code)


def to_markdown(prose: str) -> str:
    return prose


def _read_blocks(text: str, lines: list[str], unread: int) -> Blocks:
    """`text` has a line end before its first line."""
    blocks = Blocks(lines)
    at = offset = 0
    for match in _CANDIDATE.finditer(text):
        at += text.count("\n", offset, match.start())
        offset = match.start()
        if at < unread:
            continue
        if hashes := match[1]:
            source = atx_source(lines[at][len(hashes) :])
            blocks.headings.append(SourceHeading(source, len(hashes), at, at + 1))
            blocks.close()
            unread = at + 1
            continue
        for start in range(at, unread, -1):
            # After a blank line, a line at the margin is in no earlier list, quote or paragraph.
            if lines[start][:1].strip(" \t") and not lines[start - 1].strip(" \t"):
                blocks.close()
                unread = start
                break
        while unread <= at or (blocks.is_verbatim and unread < len(lines)):
            blocks.read(unread)
            unread += 1
    return blocks
