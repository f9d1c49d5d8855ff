"""What the pickers offer: the ways to resolve an entry, and a handoff's dead ends."""

from collections.abc import Sequence

from ...core.features.records.dead_ends import DeadEndDraft
from ...core.features.records.editor import is_adr, statuses_for
from ...core.features.records.resolve import CONFIRMED, INFERRED
from ...core.model.entry import (
    ACTIVE,
    IN_QUESTION,
    NEEDS_REVIEW,
    OPEN,
    PENDING,
    SUPERSEDED,
    UNCONFIRMED,
    UNKNOWN,
    Detail,
)
from ...widgets import glyphs
from ...widgets.row_list import Row
from ...widgets.styled_text import Line, Span
from ..common.spans import SPACE, STATUS_MARKS, heading, span

SUPERSEDE, FIX, LINK = "supersede", "fix", "link"

_MEANINGS = {
    ACTIVE: "it applies today",
    SUPERSEDED: "it ended, and nothing replaces it",
    OPEN: "a question without an answer",
    NEEDS_REVIEW: "it may be out of date",
    PENDING: "nobody has agreed to it yet",
}


def resolution_rows(detail: Detail) -> list[Row]:
    """A row's key is a status, the evidence to confirm with, FIX, SUPERSEDE or LINK."""
    hit, statuses, rows = detail.hit, statuses_for(detail), []
    tick, arrow = glyphs.PASSED, Span("→", "accent")
    is_unproven = not is_adr(detail) and hit.evidence in ("", *UNCONFIRMED)
    if any(one.renamed_to for one in hit.stale):
        rows.append(_row(arrow, "Update the names", "write the new names into it", FIX))
    if hit.stale:
        rows.append(_row(tick, "Confirm", "it still holds after this change", CONFIRMED))
    elif hit.status in ("", *IN_QUESTION) or is_unproven:
        rows.append(_row(tick, "Confirm", "I know that this is right", CONFIRMED))
    if hit.evidence == UNKNOWN:
        rows.append(_row(tick, "Confirm as inferred", "right, but the reason is a guess", INFERRED))
    rows.append(_row(arrow, "Supersede by…", "another entry replaces it", SUPERSEDE))
    others = (status for status in statuses if status != hit.status)
    rows += [_row(STATUS_MARKS[one], f"Mark {one}", _MEANINGS[one], one) for one in others]
    return [*rows, _row(arrow, "Link to…", "another record is related to it", LINK)]


def _row(mark: Span, label: str, meaning: str, key: str) -> Row:
    return Row([Line([SPACE, mark, Span(f" {label:<27}"), Span(meaning, "muted")])], key)


def dead_end_rows(dead_ends: Sequence[DeadEndDraft]) -> list[Row]:
    """A row's key is its position."""
    rows = []
    for at, one in enumerate(dead_ends):
        if not one.is_own and (not at or dead_ends[at - 1].is_own):
            rows.append(heading(" From other handoffs of the topic"))
        state = Span("recorded ", "good") if one.entry else span(f"{one.handoff} ", "muted")
        approach = Line([Span(f" {glyphs.FAILED.text} ", "bad"), span(one.draft.rejected)], [state])
        rows.append(Row([approach, Line([span(f"   {one.draft.reason}", "muted")])], str(at)))
    return rows
