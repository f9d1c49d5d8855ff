"""The home screen's list: recent entries, review queues, sources and topics."""

import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ....core.features.timeline.events import DECIDED
from ....core.index.index import Index
from ....core.index.workspace import Workspace
from ....core.model.entry import ACTIVE, COMMENT, COMMIT, HANDOFF, NOTE, RECORD, Hit
from ....core.system.text import counted
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.places import target
from ...common.spans import (
    BLANK,
    KIND_MARKS,
    SPACE,
    STATUS_MARKS,
    heading,
    message,
    span,
    status_mark,
)
from ...monitors.waiting import Queue
from .rows import SearchListing, topic_rows

if TYPE_CHECKING:
    from ....core.index.left_out import LeftOutGroup

NEW, SOURCE, LEFT_OUT = "new", "source", "left-out"
"""Kinds of rows. A new record is also under its topic, and two rows cannot share a key."""

_OPEN_ALL_TOPICS_UP_TO = 100
_TALL = 30
_CANDIDATES = 12
_NEW_WHEN_SHORT, _NEW_WHEN_TALL = 3, 6
_SOURCES = {
    RECORD: "written decisions, such as ADRs",
    HANDOFF: "what one agent left for the next",
    NOTE: "sections of documents",
    COMMENT: "comments in the code",
    COMMIT: "commit messages",
}


class RecentEntry(NamedTuple):
    """A recent entry, with its day and, for a record, what happened to it then."""

    day: str
    hit: Hit
    event: str = ""


class HomeExtras(NamedTuple):
    """The parts of the home screen that git is slow to find. They are shown later."""

    state: str = ""
    """Identifies the repository's state when they were found."""
    left_out: "Sequence[LeftOutGroup]" = ()
    decided: Sequence[RecentEntry] = ()


class HomeRequest(NamedTuple):
    """What the home screen needs to know from the pane."""

    toggled: frozenset[str]
    waiting: Sequence[Queue]
    height: int
    extras: HomeExtras


def extras(workspace: Workspace, state: str, stop: threading.Event) -> HomeExtras:
    from ....core.features.timeline.recent import last_events
    from ....core.index.left_out import grouped, left_out

    groups = grouped(left_out(workspace))
    events = last_events(workspace, stop) if RECORD in workspace.index.kinds else []
    hits = workspace.index.hits(one.entry for one in events)
    decided = [RecentEntry(day, hits[entry], kind) for entry, day, kind in events if entry in hits]
    return HomeExtras(state, groups, decided)


def listing(workspace: Workspace, query: str, request: HomeRequest) -> SearchListing:
    index = workspace.index
    return index.at_once(lambda: _listing(index, query, request))


def _listing(index: Index, query: str, request: HomeRequest) -> SearchListing:
    kinds, is_partial, is_tall = index.kinds, index.is_partial, request.height >= _TALL
    topic_count, topics = _topics(index, request.toggled)
    new = _new(index, request.extras.decided, _NEW_WHEN_TALL if is_tall else _NEW_WHEN_SHORT)
    sections = [
        (heading("Recent"), new),
        (heading("Needs your review"), [_queue_row(queue) for queue in request.waiting]),
        (
            heading("What you can search", "so far" * is_partial),
            _sources(kinds, request.extras.left_out),
        ),
        (heading(counted(topic_count, "topic" if RECORD in kinds else "document")), topics),
    ]
    gap = [BLANK] * is_tall
    rows = [row for head, body in sections if body for row in (*gap, head, *body)][len(gap) :]
    if not rows:
        rows = [
            BLANK,
            message("Reading…" if is_partial else "Nothing to search here yet.", "strong"),
        ]
    total = counted(sum(kinds.values()), "entry", "entries")
    title = f"{total} so far · still indexing" if is_partial else f"{total} in this repository"
    return SearchListing(query, rows, title, is_partial=is_partial)


def _new(index: Index, decided: Sequence[RecentEntry], room: int) -> list[Row]:
    """Records are rare and worth most, so commits do not crowd them out."""
    latest = index.commits(limit=_CANDIDATES)
    explained_first = sorted(latest, key=lambda hit: not hit.gist)
    commits = [RecentEntry(hit.date[:10], hit) for hit in explained_first[:room]]
    records = decided[: max(room // 2, room - len(commits))]
    chosen = [*records, *commits[: room - len(records)]]
    return [_recent_row(one) for one in sorted(chosen, key=lambda one: one.day, reverse=True)]


def _recent_row(recent: RecentEntry) -> Row:
    day, hit, event = recent
    event = event or hit.status
    remark = Span(f"{event} " * (event not in ("", DECIDED)), status_mark(hit).style)
    line = Line([SPACE, status_mark(hit), SPACE, span(hit.title)], [remark, span(day, "muted")])
    return Row([line], target(NEW, hit.id))


def _queue_row(queue: Queue) -> Row:
    label = Span(f" {queue.label}", "strong")
    return Row([Line([SPACE, glyphs.NEEDS_REVIEW, label, Span(f" {queue.task}")])], queue.link)


def _sources(kinds: Mapping[str, int], left_out: "Sequence[LeftOutGroup]") -> list[Row]:
    marks = KIND_MARKS | {RECORD: STATUS_MARKS[ACTIVE]}
    rows = [
        _counted_row(marks[kind], counted(kinds[kind], kind), remark, target(SOURCE, kind))
        for kind, remark in _SOURCES.items()
        if kind in kinds
    ]
    if left_out:
        count = f"{counted(sum(group.files for group in left_out), 'file')} skipped"
        reasons = ", ".join(dict.fromkeys(one.reason.partition(",")[0] for one in left_out))
        rows.append(_counted_row(Span("–", "muted"), count, reasons, target(LEFT_OUT)))
    if rows and RECORD not in kinds:
        start = "select to write down a decision"
        rows.append(_counted_row(KIND_MARKS[RECORD], "no records", start, target("action", "new")))
    return rows


def _counted_row(mark: Span, count: str, remark: str, key: str) -> Row:
    return Row([Line([SPACE, mark, Span(f" {count:<19} "), span(remark, "muted")])], key)


def _topics(index: Index, toggled: frozenset[str]) -> tuple[int, list[Row]]:
    found = index.topics()
    all_open = len(found) == 1 or sum(topic.entries for topic in found) <= _OPEN_ALL_TOPICS_UP_TO
    opened = {
        topic.name: index.topic_entries(topic.name)
        for topic in found
        if all_open != (topic.name in toggled)
    }
    return len(found), topic_rows(found, opened)
