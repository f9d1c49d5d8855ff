"""The timeline's list: the totals, then the events month by month."""

import calendar
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from ....core.features.timeline.events import DECIDED, PROPOSED, REJECTED, RETIRED, TimelineEvent
from ....core.features.timeline.selection import AuthorTotal, totals
from ....core.model.entry import RECORD, REVERTED, SUPERSEDED
from ....core.system.text import counted, shorten
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.places import target
from ...common.spans import BLANK, KIND_MARKS, SPACE, dotted, heading, message, span

TOTALS = target("totals")
MARKS = {
    DECIDED: glyphs.ACTIVE,
    PROPOSED: glyphs.PROPOSED,
    SUPERSEDED: glyphs.SUPERSEDED._replace(style="warn"),
    RETIRED: glyphs.SUPERSEDED._replace(style="warn"),
    REJECTED: glyphs.FAILED,
    REVERTED: glyphs.REVERTED,
}

_AUTHORS_IN_ROW, _AUTHOR_WIDTH = 5, 14


class EventList(NamedTuple):
    """The timeline's rows, and the events and authors that they show."""

    rows: Sequence[Row] = ()
    events: Mapping[str, TimelineEvent] = {}
    """By their row's key."""
    authors: Sequence[AuthorTotal] = ()


def event_list(events: Sequence[TimelineEvent], notes: Sequence[str]) -> EventList:
    by_key: dict[str, TimelineEvent] = {}
    authors = totals(events)
    rows = [message(glyphs.warning(note), "warn") for note in notes]
    rows += [_totals_row(authors)] if authors else []
    for month, group in groupby(events, key=_month):
        own = list(group)
        rows.append(heading(month, counted(len(own), "event")))
        for one in own:
            key = target("event", f"{one.kind} {one.origin.commit} {one.subject.id}")
            key += f" {len(by_key)}" * (key in by_key)
            by_key[key] = one
            rows.append(_event_row(one, key))
    return EventList(rows if events else [*rows, BLANK, message("No events.")], by_key, authors)


def _month(event: TimelineEvent) -> str:
    """In UTC, so that commits from several time zones do not start a month twice."""
    origin = event.origin
    if not origin.moment:
        return origin.day.capitalize()
    utc = origin.moment.utctimetuple()
    return f"{calendar.month_name[utc.tm_mon]} {utc.tm_year}"


def _totals_row(authors: Sequence[AuthorTotal]) -> Row:
    first = [
        span(f"{one.author}: {counted(one.total, 'event')}") for one in authors[:_AUTHORS_IN_ROW]
    ]
    count = Span(counted(len(authors), "author"), "muted")
    return Row([Line([Span("By author  ", "strong accent"), *dotted(*first)], [count])], TOTALS)


def _event_row(event: TimelineEvent, key: str) -> Row:
    is_record, mark = event.source == RECORD, MARKS[event.kind]
    left = [
        Span(f"{event.origin.date[5:10]:<5} ", "muted"),
        mark if is_record or event.kind != DECIDED else KIND_MARKS[event.source],
        SPACE,
        Span(f"{event.kind} " * (event.kind != DECIDED), mark.style),
        span(event.subject.title, "strong" * is_record),
    ]
    author = span(shorten(event.origin.author, _AUTHOR_WIDTH), "muted")
    stale = Span(f"{event.stale} " * bool(event.stale), glyphs.STALE.style)
    lines = [Line(left, [stale, author])]
    if event.by and is_record:
        lines.append(Line([Span("        → ", "muted"), span(event.by.title)]))
    return Row(lines, key)
