"""The Search pane's list: hits, topics to browse, and the filters on offer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ....core.index.excerpt import Highlights
from ....core.index.lookup.catalog import IndexedTopic
from ....core.index.query import filter_text, has_part
from ....core.index.search.finder import SearchResults
from ....core.model.entry import HANDOFF, RECORD, Hit
from ....core.system.text import counted, shorten
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.places import target
from ...common.spans import (
    BLANK,
    DOT,
    SPACE,
    dotted,
    has_topic,
    heading,
    marked,
    message,
    span,
    status_label,
    status_mark,
    tick_row,
)

REFINED, REASONS = "refined", "reasons"
_TOPIC_WIDTH, _FOLDER_WIDTH = 18, 28
_MAX_VALUES = 30
_LEAD_IN = 14
_MAX_REASONS = 3


class SearchListing(NamedTuple):
    """What Search's list shows for one query."""

    query: str
    rows: Sequence[Row]
    title: str
    has_more: bool = False
    marks: Highlights = Highlights()
    notice: Sequence[str] = ()
    """What the reader says while there is no row to select."""
    stage: str = ""
    """Empty for what is quick to find. A slower stage replaces that, and is reloaded by itself."""
    may_be_code: bool = False
    may_be_refined: bool = False
    first_row: str = ""
    """The one to select, if not the top one."""
    is_partial: bool = False
    """The index was still filling."""


def result_rows(results: SearchResults) -> list[Row]:
    remarks = [
        message(glyphs.warning(text), "warn") for text in (results.caution, *results.hints) if text
    ]
    if results.hits:
        return [*remarks, *(hit_row(hit, results.marks) for hit in results.hits)]
    if results.is_partial:
        return [BLANK, message("No match so far. Indexing is still under way.", "strong")]
    rows = [BLANK, message("Nothing matches.", "strong"), BLANK]
    if results.suggestion:
        line = Line([Span(" Did you mean "), span(results.suggestion.strip(), "link"), Span("?")])
        rows.append(Row([line], target("query", results.suggestion)))
    return [*rows, *(message(hint) for hint in results.hints)]


def overview_row(topic: str) -> Row:
    line = Line([glyphs.TOPIC, SPACE, span(topic, "strong")], [Span("overview", "muted")])
    return Row([line], target("topic", topic))


def hit_row(hit: Hit, marks: Highlights) -> Row:
    source = _filter_link(_source(hit), "muted", filter_text("type", hit.kind))
    state, indent = status_label(hit), Span("  ")
    title = [status_mark(hit), SPACE, *marked(hit.title, marks, "strong")]
    remarks = [Span(f"+{counted(hit.copies, 'copy', 'copies')}" * bool(hit.copies), "muted")]
    if state.text in ("", source.text):
        state = source
    else:
        remarks.append(source)
    gist = marked(_from_its_match(hit.gist, marks), marks, "muted")
    lines = [Line(title, [state])]
    if has_topic(hit):
        lines.append(Line([indent, *_topic(hit), DOT, *gist], dotted(*remarks)))
    else:
        lines.append(Line([indent, *_origin(hit)], dotted(*remarks)))
        lines += [Line([indent, *gist])] * bool(hit.gist)
    for reason in hit.stale[:_MAX_REASONS]:
        lines.append(
            Line([Span("  ↳ ", glyphs.STALE.style), span(reason.text, glyphs.STALE.style)])
        )
    for approach, _ in hit.retracted[:_MAX_REASONS]:
        lines.append(Line([Span("  ↳ no longer ruled out: ", "warn"), span(approach)]))
    if hit.successor:
        relation = Span(f"  ↳ {hit.successor_relation} ", "bad" if hit.commit else "warn")
        lines.append(Line([relation, span(hit.successor.label)]))
    return Row(lines, target("entry", hit.id))


def folder_filter(hit: Hit) -> str:
    """A file at the top stands for itself."""
    return filter_text("path", f"/{hit.path.rpartition('/')[0] or hit.path}")


def _from_its_match(gist: str, marks: Highlights) -> str:
    """A gist is wider than the list, whose edge would hide a late match."""
    first = next((start for start, _ in marks.spans(gist)), 0)
    if first <= 2 * _LEAD_IN:
        return gist
    return "…" + gist[gist.find(" ", first - _LEAD_IN, first) + 1 or first - _LEAD_IN :]


def _source(hit: Hit) -> str:
    return hit.types[-1] if hit.kind == RECORD and hit.types else hit.kind


def _filter_link(text: str, style: str, part: str) -> Span:
    return span(text, style, target("filter", part))


def _folder(hit: Hit, width: int) -> Span:
    folder = hit.path[: hit.path.rfind("/") + 1]
    end = folder[1 - width :]
    whole_names = end[end.find("/") :] if "/" in end[:-1] else end
    shown = folder if len(folder) <= width else f"…{whole_names}"
    return _filter_link(shown, "code", folder_filter(hit))


def _topic(hit: Hit) -> list[Span]:
    """A folder of decision records is itself their topic."""
    name = hit.topic.rpartition("/")[2]
    topic = span(shorten(name, _TOPIC_WIDTH), "code", target("topic", hit.topic))
    if hit.kind == HANDOFF:
        return [topic]
    folder = _folder(hit, _TOPIC_WIDTH)
    return [folder] if f"/{hit.path}".rpartition("/")[0].endswith(f"/{name}") else [folder, topic]


def _origin(hit: Hit) -> list[Span]:
    if hit.commit:
        author = shorten(hit.author, _FOLDER_WIDTH)
        link = _filter_link(author, "code", filter_text("author", hit.author))
        return dotted(link, span(hit.date[:10], "muted"), span(hit.short_id, "muted"))
    name = _filter_link(hit.path.rpartition("/")[2], "code", filter_text("path", f"/{hit.path}"))
    return [_folder(hit, _FOLDER_WIDTH), name, Span(f":{hit.line}", "muted")]


def topic_rows(topics: Sequence[IndexedTopic], opened: Mapping[str, Sequence[Hit]]) -> list[Row]:
    rows = []
    for topic in topics:
        arrow = glyphs.EXPANDED if topic.name in opened else glyphs.COLLAPSED
        count = Span(counted(topic.entries, "entry", "entries"), "muted")
        line = Line([arrow, SPACE, span(topic.name, "strong")], [count])
        rows.append(Row([line], target("topic", topic.name)))
        for hit in opened.get(topic.name, ()):
            line = Line([Span("  "), status_mark(hit), SPACE, span(hit.title)], [status_label(hit)])
            rows.append(Row([line], target("entry", hit.id)))
    return rows


def filter_rows(query: str, values: Mapping[str, Counter[str]]) -> list[Row]:
    """A row's key is the text of its filter."""
    rows = []
    for field, counts in values.items():
        rows += [heading("member (sub-project)" if field == "member" else field)] if counts else []
        for value, count in counts.most_common(_MAX_VALUES):
            text = filter_text(field, value)
            rows.append(tick_row(value, count, text, is_on=has_part(query, text)))
        if (more := len(counts) - _MAX_VALUES) > 0:
            rows.append(message(f"and {more:,} more; type {field}: and a name", width=60))
    return rows or [BLANK, message("There are no entries to filter.")]
