"""The line that is said for a record, revert, dead end or next step, in several lengths."""

import re
from collections.abc import Sequence

from ....model.entry import Detail
from ....sources.adr import vocabulary
from ....sources.handoffs.handoff import Handoff
from ....system.masking import Masker
from ....system.text import printable, shorten
from ....system.token_count import count_tokens
from ...handoffs.dead_ends import RuledOut
from ...handoffs.rejected import REJECTED
from ..wording import SIZES, quoted
from .starts import next_step

Texts = list[tuple[int, str]]
_Part = tuple[str, str]
"""Our own label, and the repository's text."""

_MAX_CHARACTERS = 4_000
_CHARACTERS_PER_TOKEN = 4
_HEADING = re.compile(r"^(?:#{1,6}|={2,6}) +(.*)\n?", re.M)
_OPTIONS = re.compile(r"rejected|alternatives|considered options", re.I)
_REASON = re.compile(r"^[*_]*(?:reason|why)[*_]*:[*_]*\s*(.+?)(?=\n\s*\n|\Z)", re.I | re.M | re.S)
_MARKUP = re.compile(r"\*\*|<!--.*?-->|(?<=\])\([^()\s]*\)", re.S)
_PLAIN_ID = re.compile(r"[\w./#-]{1,80}")


def of_record(detail: Detail) -> Texts:
    """The reason and what was rejected come before the rest, which is cut first."""
    hit, prose = detail.hit, detail.prose
    rejected = [("rejected", " ".join(REJECTED.findall(prose)))]
    prose = REJECTED.sub("", prose)
    opening, *sections = _HEADING.split(prose)
    decided, rest = [], [opening]
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        if vocabulary.meaning_of(heading.strip(), vocabulary.DECISION):
            decided.append(body)
        elif found := _OPTIONS.search(heading):
            rejected.append(("rejected" if found[0].lower() == "rejected" else "weighed", body))
        else:
            rest.append(body)
    others = "\n\n".join(rest)
    reason = " ".join([*decided, *_REASON.findall(others), _REASON.sub("", others)])
    kind = hit.types[0] if hit.types and hit.types[0].isalpha() else "record"
    label = f"{kind}, may be out of date" if hit.stale else kind
    return _sized(hit.short_id, [(label, hit.title), ("reason", reason), *rejected[:3]])


def of_revert(commit: Detail, revert: Detail | None) -> Texts:
    parts = [("reverted commit", commit.hit.title)]
    if revert:
        is_stock = revert.hit.title.startswith('Revert "')
        reason = f"{revert.hit.title * (not is_stock)} {revert.prose}"
        parts.append((f"undone by {revert.hit.short_id}", reason))
    return _sized(commit.hit.short_id, parts)


def of_dead_end(one: RuledOut) -> Texts:
    label = f"dead end {one.number}{' (disputed)' * bool(one.disputed)}"
    return _sized(one.short_id, [(label, one.approach), ("reason", one.reason)])


def of_step(handoff: Handoff, short_id: str, is_disputed: bool) -> Texts:
    day = re.match(r"[\d-]{0,10}", handoff.created_at)
    label = f"handoff {day[0] if day else ''}".strip() + " (disputed)" * is_disputed
    return _sized(short_id, [(f"{label}, topic", handoff.topic), ("next step", next_step(handoff))])


def _sized(short_id: str, parts: Sequence[_Part]) -> Texts:
    """All parts are cut to the same greatest length."""
    name = short_id if _PLAIN_ID.fullmatch(short_id) else quoted(printable(short_id[:80]))
    cleaned = [(label, clean) for label, text in parts if (clean := _cleaned(text))]

    def line(width: int) -> tuple[int, str]:
        said = "; ".join(f"{label}: {quoted(shorten(text, width))}" for label, text in cleaned)
        text = f"- {name} {said}"
        # Vendors' tokenisers differ, so the larger of two estimates counts.
        return max(count_tokens(text), len(text) // _CHARACTERS_PER_TOKEN) + 1, text

    found, width = [], max((len(text) for _, text in cleaned), default=0)
    for size in reversed(SIZES):
        width = min(width, size * _CHARACTERS_PER_TOKEN)
        while (text := line(width))[0] > size and width > 10:
            width = min(width * size // text[0], width - 4)
        found.append(text)
    return found[::-1]


def _cleaned(text: str) -> str:
    """Secrets are masked before anything is cut."""
    masked = Masker().text(text[: 4 * _MAX_CHARACTERS])[:_MAX_CHARACTERS]
    return printable(" ".join(_MARKUP.sub("", masked).split()))
