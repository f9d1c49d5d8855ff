"""Headings written as `<h1>` to `<h6>` in Markdown or MDX."""

import re
from collections.abc import Iterable

from .outline import MAX_TITLE, Heading

_MAX_LINES = 20
_OPENING = re.compile(r"\s*+(?:<(?!h[1-6]|code|pre|!)[^<>]*+>\s*+)*+<h([1-6])(?![^\s>])", re.I)
_UNSEEN = re.compile(r"<!--|<(pre|script|style|textarea)(?![^\s>])", re.I)
_REST = r"(?is)([^<>]*+)>((?:(?!<h[1-6]).)*?)</h[1-6]\s*>([^\n]*)"
_ANCHOR = r"""(?i)(?<!\S)(?:id|name)\s*=\s*["']?([^\s"'<>]+)"""
_ALT = r"""(?i)\salt\s*=\s*(?:"([^"]*)"|'([^']*)')"""
_TAG = r"(?s)<!--.*?(?:-->|\Z)|</?[a-zA-Z][^<>]*+>"


def with_html_headings(
    headings: list[Heading], lines: list[str], candidates: Iterable[int]
) -> list[Heading]:
    """`headings` and, in their places, those that open on a candidate line."""
    starts = {heading.start for heading in headings}
    taken = {at for heading in headings for at in range(heading.start, heading.end)}
    found = []
    free_from = 0
    for at in candidates:
        if at < free_from or at in taken or at in starts:
            continue
        if heading := _heading(lines, at, starts):
            found.append(heading)
            free_from = heading.end
        else:
            free_from = _after_unseen(lines, at)
    return sorted([*headings, *found], key=lambda heading: heading.start)


def _after_unseen(lines: list[str], at: int) -> int:
    """The line after this one, or after the comment or raw text that opens on it."""
    column = 0
    while opening := _UNSEEN.search(lines[at], column):
        closer = re.compile(f"</{opening[1].lower()}>" if opening[1] else "-->", re.I)
        column = opening.end()
        while not (closing := closer.search(lines[at], column)):
            at, column = at + 1, 0
            if at == len(lines):
                return at
        column = closing.end()
    return at + 1


def _heading(lines: list[str], start: int, other_starts: set[int]) -> Heading | None:
    if not (opening := _OPENING.match(lines[start])):
        return None
    from html import unescape

    limit = min(start + _MAX_LINES, len(lines))
    stop = next((at for at in range(start + 1, limit) if at in other_starts), limit)
    source = "\n".join([lines[start][opening.end() :], *lines[start + 1 : stop]])
    if not (match := re.match(_REST, source[:MAX_TITLE])):
        return None
    attributes, inner, after = match.groups()
    title = re.sub(_TAG, "", re.sub(r"(?i)<br\s*/?>", " ", inner)).strip()
    if not title and (alt := re.search(_ALT, inner)):
        title = alt[1] or alt[2] or ""
    links = re.findall(r"(?i)<a\s[^<>]*+>", inner + opening[0])
    anchor = re.search(_ANCHOR, " ".join([attributes, *links]))
    shares_line = bool(re.sub(_TAG, "", after).strip()) or match.end() == MAX_TITLE
    return Heading(
        title=" ".join(unescape(title).split()),
        level=int(opening[1]),
        start=start,
        end=start + match[0].count("\n") + (not shares_line),
        anchor=anchor[1] if anchor else "",
        is_html=True,
    )
