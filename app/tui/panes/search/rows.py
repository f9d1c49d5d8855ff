"""The Search pane's list: hits, topics to browse, and the filters on offer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ....core.index.catalog import Topic
from ....core.index.excerpt import Marks
from ....core.index.finder import Results
from ....core.index.query import filter_text, has_part
from ....core.model.entry import Hit
from ....widgets.ink import Line, Span
from ....widgets.row_list import Row
from ...places import target
from ...spans import (
    BLANK,
    DOT,
    SPACE,
    heading,
    marked,
    message,
    span,
    standing,
    status_mark,
    tick_row,
)

REFINED, REASONS = "refined", "reasons"
_TOPIC_WIDTH = 18


class Listing(NamedTuple):
    query: str
    rows: Sequence[Row]
    title: str
    has_more: bool = False
    marks: Marks = Marks()
    notice: Sequence[str] = ()
    """For the reader, while there is no row to select."""
    stage: str = ""
    """Empty for what is quick to find. A slower stage replaces that, and is reloaded by itself."""
    may_be_code: bool = False
    may_be_refined: bool = False


def result_rows(results: Results) -> list[Row]:
    rows = [hit_row(hit, results.marks) for hit in results.hits]
    if not rows:
        rows = [BLANK, message("Nothing matches.", "strong"), BLANK]
    if results.suggestion:
        line = Line([Span(" Did you mean "), span(results.suggestion.strip(), "link"), Span("?")])
        rows.append(Row([line], target("query", results.suggestion)))
    return [*rows, *(message(hint) for hint in results.hints)]


def overview_row(topic: str) -> Row:
    line = Line([Span("# ", "code"), span(topic, "strong")], [Span("overview", "muted")])
    return Row([line], target("topic", topic))


def hit_row(hit: Hit, marks: Marks) -> Row:
    topic = hit.topic.rpartition("/")[2]
    if len(topic) > _TOPIC_WIDTH:
        topic = topic[: _TOPIC_WIDTH - 1] + "…"
    lines = [
        Line([status_mark(hit), SPACE, *marked(hit.title, marks, "strong")], [standing(hit)]),
        Line(
            [
                Span("  "),
                span(topic, "code", target("topic", hit.topic)),
                DOT,
                *marked(hit.gist, marks, "muted"),
            ]
        ),
    ]
    if hit.successor:
        lines.append(
            Line([Span(f"  ↳ {hit.successor_relation} ", "warn"), span(hit.successor.label)])
        )
    return Row(lines, target("entry", hit.id))


def topic_rows(topics: Sequence[Topic], opened: Mapping[str, Sequence[Hit]]) -> list[Row]:
    rows = []
    for topic in topics:
        arrow = Span("▾ " if topic.name in opened else "▸ ", "accent")
        line = Line([arrow, span(topic.name, "strong")], [Span(f"{topic.entries:,}", "muted")])
        rows.append(Row([line], target("topic", topic.name)))
        for hit in opened.get(topic.name, ()):
            line = Line([Span("  "), status_mark(hit), SPACE, span(hit.title)], [standing(hit)])
            rows.append(Row([line], target("entry", hit.id)))
    return rows or [BLANK, message("No entries here yet.", "strong")]


def filter_rows(query: str, values: Mapping[str, Counter[str]]) -> list[Row]:
    """A row's key is the text of its filter."""
    rows = []
    for field, counts in values.items():
        rows += [heading(field)] if counts else []
        for value, count in counts.most_common():
            text = filter_text(field, value)
            rows.append(tick_row(value, count, text, is_on=has_part(query, text)))
    return rows or [BLANK, message("There are no entries to filter.")]
