"""The rows of the Handoffs pane's list and of its filter menu."""

from collections import Counter

from ....core.features.handoffs.chains import (
    UNREVIEWED,
    HandoffChains,
    HandoffFilter,
    HandoffSummary,
    is_same,
)
from ....core.model.labels import folded
from ....core.sources.handoffs.handoff import APPROVED, NEEDS_CHANGES
from ....core.system.text import shorten
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.places import split_target, target
from ...common.spans import SPACE, STATUS_MARKS, dotted, heading, span, tick_row, topic_link

_STATUS_MARKS = STATUS_MARKS | {
    "done": glyphs.PASSED,
    "partial": glyphs.PARTIAL,
    "blocked": glyphs.BLOCKED,
}
REVIEW_MARKS = {
    APPROVED: Span(f"{glyphs.PASSED.text} approved", "good"),
    NEEDS_CHANGES: Span(glyphs.failure("needs changes"), "bad"),
    UNREVIEWED: Span("unreviewed", "muted"),
}
_MAX_CHOICES = 300


def mark_of(status: str) -> Span:
    return _STATUS_MARKS.get(status.lower(), glyphs.OTHER_STATUS)


def when(created_at: str) -> str:
    return created_at[:16].replace("T", " ") + " UTC" * created_at.endswith("Z")


def handoff_row(summary: HandoffSummary, chains: HandoffChains) -> Row:
    mark, branches = mark_of(summary.status), len(chains.later.get(summary.id, ()))
    about = [
        span(shorten(summary.status, 20), mark.style),
        Span(f"{branches} follow-ups" * (branches > 1), "warn"),
        topic_link(summary.topic, "code"),
        span(when(summary.created_at), "muted"),
    ]
    lines = [
        Line([mark, SPACE, span(summary.title, "strong")]),
        Line([Span("  "), *dotted(*about)], [REVIEW_MARKS[chains.review_state(summary)]]),
    ]
    return Row(lines, target("handoff", summary.id))


def document_row(path: str) -> Row:
    lines = [Line([Span(f"{glyphs.NOTE.text} ", "muted"), span(path.rpartition("/")[2], "strong")])]
    return Row(
        [*lines, Line([Span("  a document that a handoff links to", "muted")])],
        target("handoff", path),
    )


def filters_of(selection: HandoffFilter) -> tuple[str, ...]:
    values = {"topic": selection.topic, "status": selection.status}
    chosen = [target(field, value) for field, value in values.items() if value is not None]
    return (*chosen, *[target(UNREVIEWED)] * selection.unreviewed)


def toggled(selection: HandoffFilter, chosen: str) -> HandoffFilter:
    field, value = split_target(chosen)
    if field == "topic":
        return selection._replace(topic=None if selection.topic == value else value)
    if field == "status":
        return selection._replace(status=None if selection.status == value else value)
    return selection._replace(unreviewed=not selection.unreviewed)


def described(selection: HandoffFilter) -> list[str]:
    topic, status, unreviewed = selection
    return [
        *([topic or "no topic"] if topic is not None else []),
        *([status or "no status"] if status is not None else []),
        *[UNREVIEWED] * unreviewed,
    ]


def filter_rows(chains: HandoffChains, selection: HandoffFilter) -> list[Row]:
    waiting = len(chains.select(HandoffFilter(unreviewed=True)))
    rows = [tick_row(UNREVIEWED, waiting, target(UNREVIEWED), is_on=selection.unreviewed)]
    for field in ("status", "topic"):
        chosen = getattr(selection, field)
        values = [getattr(one, field) for one in chains.handoffs.values()]
        spelling = {folded(value): value for value in [*values, chosen or ""]}
        counts = Counter(spelling[folded(value)] for value in values)
        listed = dict([(chosen, 0)] if chosen is not None else []) | dict(
            counts.most_common(_MAX_CHOICES)
        )
        rows.append(heading(field))
        for value, count in listed.items():
            is_on = chosen is not None and is_same(chosen, value)
            rows.append(tick_row(value or f"no {field}", count, target(field, value), is_on=is_on))
    return rows
