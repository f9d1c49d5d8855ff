"""Anchors for a document's sections, made as the linter makes them but without its import."""

import re

from .outline import Heading

_PUNCTUATION = re.compile(r"[^\w\- ]")
_WRITTEN = re.compile(r"[\w.:-]{1,200}")


def section_anchors(headings: list[Heading], title: str) -> list[str]:
    """One for each heading, then one for the text above the first."""
    wanted = [
        one.anchor if one.anchor and _WRITTEN.fullmatch(one.anchor) else _slug(one.title)
        for one in headings
    ]
    wanted.append(_slug(title))
    # HTML headings choose last, so that adding one never changes another section's id.
    is_html = [*(one.is_html for one in headings), False]
    taken: set[str] = set()
    repeats: dict[str, int] = {}
    for at in sorted(range(len(wanted)), key=is_html.__getitem__):
        base = wanted[at]
        while wanted[at] in taken:
            repeats[base] = repeats.get(base, 0) + 1
            wanted[at] = f"{base}-{repeats[base]}"
        taken.add(wanted[at])
    return wanted


def part_anchor(anchor: str, number: int) -> str:
    """No heading's anchor has a tilde."""
    return anchor if number == 1 else f"{anchor}~{number}"


def _slug(title: str) -> str:
    return _PUNCTUATION.sub("", title.strip().lower()).replace(" ", "-") or "untitled"
