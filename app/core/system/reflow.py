"""Joining hand-wrapped plain text into paragraphs that can be wrapped to any width."""

import re
from typing import NamedTuple

# A shorter line was ended on purpose.
_FULL_LINE = 50
_CODE_INDENT = 4
_BULLET = re.compile(r" *(?:(?:[-*+•]|\d{1,3}[.)]) +)?")
_OWN_LINE = re.compile(r"[\w-]+-[\w-]+: |(?:Fixes|Closes|Refs|See):? |[#>|$@]|\[\w+\]:? |[-=]{3}")
_ALIGNED = re.compile(r"\S {3,}\S|[{};]$")
_FENCES = ("```", "~~~")


class Paragraph(NamedTuple):
    """One paragraph or list item. Its wrapped lines are indented by the width of `lead`."""

    lead: str
    """Its indentation and bullet."""
    text: str


def reflowed(text: str) -> list[Paragraph]:
    """Lists, indented or fenced code, tables, quotes and trailers keep their lines."""
    found: list[tuple[str, list[str]]] = []
    may_go_on = is_fenced = False
    for line in text.expandtabs(4).split("\n"):
        line = line.rstrip()
        bullet = _BULLET.match(line)
        lead = bullet[0] if bullet else ""
        words, has_bullet = line[len(lead) :], bool(lead.strip())
        is_fence = words.startswith(_FENCES)
        is_fenced ^= is_fence
        is_laid_out = _OWN_LINE.match(words) or _ALIGNED.search(words)
        stands_alone = is_fenced or is_fence or bool(is_laid_out)
        goes_on = may_go_on and words and not (has_bullet or stands_alone)
        if goes_on and len(lead) in (len(found[-1][0]), 0):
            found[-1][1].append(words)
        else:
            found.append((lead, [words]))
            stands_alone = stands_alone or (len(lead) >= _CODE_INDENT and not has_bullet)
        may_go_on = len(line) >= _FULL_LINE and not stands_alone
    return [Paragraph(lead, " ".join(lines)) for lead, lines in found]
