"""A review as lines of text, for a terminal or a pipe."""

import textwrap
from collections.abc import Callable, Iterator

from ..search import hit_lines
from . import wording
from .findings import ChangeReview, Finding

Pieces = list[tuple[str, str]]
"""A line's pieces, each with a style of a command's reply."""
_INDENT = "    "
_MIN_WIDTH, _MAX_WIDTH = 40, 120


def review_lines(
    review: ChangeReview,
    local_path: Callable[[str], str] = str,
    width: int = 0,
    most_behind: int | None = wording.MAX_BEHIND,
) -> Iterator[Pieces]:
    """With a terminal's `width`, lines are wrapped. Without, an entry starts with one line."""
    width = width and max(_MIN_WIDTH, min(width, _MAX_WIDTH))

    def blocks(findings: list[Finding]) -> list[Pieces]:
        found: list[list[Pieces]] = [[[], *_finding(one, local_path, width)] for one in findings]
        return [line for block in found for line in block][1:]

    behind = blocks(review.behind_removed[:most_behind])
    if more := len(review.behind_removed[most_behind:]) * (most_behind is not None):
        behind += [[], [(f"and {more:,} more", "muted")]]
    records = [
        [
            (one.hit.short_id, "id"),
            (f" · {wording.record_change(one)} · {hit_lines.title(one.hit)}", ""),
            (f" · {hit_lines.place(one.hit, local_path(one.hit.path))}", "muted"),
        ]
        for one in review.records
    ]
    sections = {
        wording.LINKED: blocks(review.linked),
        wording.REPEATED: blocks(review.repeats),
        wording.RECORDS: records,
        wording.BEHIND: behind,
    }
    for at, title in enumerate(title for title, lines in sections.items() if lines):
        if at:
            yield []
        if width or title != wording.LINKED:
            yield [(f"{title}:", "title")]
        yield from sections[title]


def _finding(finding: Finding, local_path: Callable[[str], str], width: int) -> list[Pieces]:
    hit, state = finding.hit, wording.state(finding)
    path, links = local_path(hit.path), wording.links(finding, local_path)
    text = wording.reason(finding).split("\n") if finding.text else []
    stale = hit_lines.stale_remark(hit).strip()
    if not width:
        head = [hit_lines.head(hit, path), stale, state and f"({state})", f"← {'; '.join(links)}"]
        body = [[(f"{_INDENT}{line}".rstrip(), "")] for line in text]
        return [[(" · ".join(filter(None, head)), "")], *body]

    def wrapped(line: str, style: str) -> list[Pieces]:
        rows = textwrap.wrap(line, width - len(_INDENT), break_on_hyphens=False) or [""]
        return [[(f"{_INDENT}{row}".rstrip(), style)] for row in rows]

    kind = f"{', '.join(hit.types) or hit.kind} {hit.status}".strip()
    first, *rest = textwrap.wrap(hit_lines.title(hit), width - len(hit.short_id) - 1) or [""]
    return [
        [(f"{hit.short_id} ", "id"), (first, "title")],
        *wrapped(" ".join(rest), "title") * bool(rest),
        *wrapped(f"{kind} · {hit_lines.origin(hit, path)}", "muted"),
        *(row for remark in (stale, state) if remark for row in wrapped(remark, "warn")),
        *(row for link in links for row in wrapped(f"← {link}", "good")),
        *(row for line in text for row in wrapped(line, "")),
    ]
