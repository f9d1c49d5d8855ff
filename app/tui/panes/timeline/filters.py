"""The timeline's filters: as a place holds them, and as rows to choose from."""

from collections import Counter
from collections.abc import Sequence

from ....core.features.timeline.events import TimelineEvent
from ....core.features.timeline.selection import TimelineFilter
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.places import split_target, target
from ...common.spans import heading, span, tick_row

TOPIC, AUTHOR, SOURCE, KIND, SINCE = "topic", "author", "type", "event", "since"
CLEAR = target("clear")

_AGES = ("7d", "30d", "1y")
_MAX_LISTED = 8

Filters = tuple[str, ...]
"""Each is a target, such as `topic:orders`."""


def selection_of(filters: Filters) -> TimelineFilter:
    pairs = list(map(split_target, filters))

    def values(field: str) -> tuple[str, ...]:
        return tuple(value for name, value in pairs if name == field)

    since = "".join(values(SINCE)[-1:])
    return TimelineFilter(values(TOPIC), values(AUTHOR), values(SOURCE), values(KIND), since)


def toggled(filters: Filters, chosen: str) -> Filters:
    """There is only one `since`."""
    if chosen == CLEAR or chosen in filters:
        return tuple(one for one in filters if chosen not in (CLEAR, one))
    is_since = split_target(chosen)[0] == SINCE
    return (*(one for one in filters if not is_since or split_target(one)[0] != SINCE), chosen)


def filter_rows(events: Sequence[TimelineEvent], filters: Filters, typed: str) -> list[Row]:
    """The values that hold the typed text, which is also offered as a date or a revision."""
    typed = typed.strip()
    counts = {
        SOURCE: Counter(one.source for one in events),
        KIND: Counter(one.kind for one in events),
        AUTHOR: Counter(one.origin.author for one in events),
        TOPIC: Counter(one.topic for one in events),
    }
    rows = [Row([Line([Span(" Remove all filters")])], CLEAR)] if filters and not typed else []
    for field, totals in counts.items():
        values = [v for v, _ in totals.most_common() if v and typed.casefold() in v.casefold()]
        values.sort(key=lambda value: target(field, value) not in filters)
        cut = f"{_MAX_LISTED} of {len(values):,}; type to narrow" * (len(values) > _MAX_LISTED)
        rows += [heading(field.capitalize(), cut or "with the number of events")] * bool(values)
        for value in values[:_MAX_LISTED]:
            key = target(field, value)
            rows.append(tick_row(value, totals[value], key, is_on=key in filters))
    current = selection_of(filters).since
    rows.append(heading("Since", "type a date, an age (30d), a tag or a hash"))
    for value in [typed] if typed else filter(None, dict.fromkeys((current, *_AGES))):
        tick = Span(" [x] ", "good") if value == current else Span(" [ ] ", "muted")
        rows.append(Row([Line([tick, span(value)])], target(SINCE, value)))
    return rows
