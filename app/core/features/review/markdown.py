"""A review as a comment for a pull request.

All text from the repository stands in code spans and fences, the only places where neither
Markdown nor a forge acts on it: no link, image, HTML, `@mention` or `#123`.
"""

import re
import textwrap
from collections.abc import Callable

from ...system.text import counted, printable
from ..search import hit_lines
from . import wording
from .findings import ChangeReview, Finding
from .history import TRAILER

MAX_CHARACTERS = 60_000
"""GitHub refuses a comment of more than 65,536."""
_WIDTH = 100


def review_markdown(
    review: ChangeReview,
    from_top: Callable[[str], str] = str,
    most_behind: int | None = wording.MAX_BEHIND,
) -> str:
    """Empty for a clean change."""
    if review.is_clean:
        return ""
    records = [
        f"- {_span(one.hit.short_id)} {_span(hit_lines.title(one.hit))}: {one.change}"
        + (f", now {_span(one.new_status)}" if one.new_status else "")
        for one in review.records
    ]
    sections = {
        wording.LINKED: [_finding(one, from_top) for one in review.linked],
        wording.REPEATED: [_finding(one, from_top) for one in review.repeats],
        wording.RECORDS: records,
        wording.BEHIND: [_finding(one, from_top) for one in review.behind_removed[:most_behind]],
    }
    parts, room = ["## Reasons that this change touches"], MAX_CHARACTERS
    left_out = len(review.behind_removed) - len(sections[wording.BEHIND])
    for title, blocks in sections.items():
        fitting = [one for one in blocks if (room := room - len(one) - 2) > 0]
        left_out += len(blocks) - len(fitting)
        parts += [f"### {title}", *fitting] * bool(fitting)
    if left_out:
        parts.append(f"Not shown: {counted(left_out, 'entry', 'entries')}.")
    if review.others:
        parts.append(f"{wording.others(review)}.")
    if review.gap:
        parts.append(f"Reasons may be missing: {_span(review.gap)}")
    return "\n\n".join(parts)


def _finding(finding: Finding, from_top: Callable[[str], str]) -> str:
    hit = finding.hit
    kind = f"{', '.join(hit.types) or hit.kind} {hit.status}".strip()
    origin = hit_lines.origin(hit, from_top(hit.path))
    lines = [f"#### {_span(hit_lines.title(hit))}", ""]
    lines.append("- " + " · ".join(map(_span, [hit.short_id, kind, origin])))
    lines += [f"- Why it is linked: {_span(one)}" for one in wording.links(finding, from_top)]
    if state := wording.state(finding):
        lines.append(f"- {state[0].upper()}{state[1:]}.")
    if finding.blocks:
        trailer = _span(f"{TRAILER}: {hit.short_id}")
        lines.append(f"- If the change is meant, update the record or add the trailer {trailer}.")
    return "\n".join([*lines, *["", _fenced(wording.reason(finding))] * bool(finding.text)])


def _ticks(text: str, least: int) -> str:
    return "`" * max(least, max(map(len, re.findall("`+", text)), default=0) + 1)


def _span(text: str) -> str:
    ticks, space = _ticks(text, 1), " " * ("`" in text or not text)
    return f"{ticks}{space}{printable(text)}{space}{ticks}"


def _fenced(text: str) -> str:
    """A fence does not wrap its lines."""
    lines = printable(text, multiline=True).split("\n")
    rows = (
        textwrap.fill(line, _WIDTH, break_long_words=False, break_on_hyphens=False)
        for line in lines
    )
    return "\n".join([f"{_ticks(text, 3)}text", *rows, _ticks(text, 3)])
