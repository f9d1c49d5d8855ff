"""`ktw timeline`: what was decided, superseded and reverted, newest first."""

from collections.abc import Iterator, Sequence

from ..core.features.overview import completion
from ..core.features.timeline.events import (
    DECIDED,
    DELETED,
    EVENTS,
    SOURCES,
    Timeline,
    TimelineEvent,
)
from ..core.features.timeline.selection import AuthorTotal, TimelineFilter, select, totals
from ..core.features.timeline.timeline import MIN_WORDS, timeline
from ..core.model.entry import RECORD, REVERTED
from ..core.system.text import counted
from . import formats
from .arguments import option
from .command import Command, UsageError
from .reply import Pieces, Reply

_DEFAULT_EVENTS, _DEFAULT_AUTHORS = 40, 10
_KIND_WIDTH, _DAY_WIDTH, _ID_WIDTH = max(map(len, EVENTS)), len("uncommitted"), 8


class ShowTimeline(Command[Timeline]):
    """Lists the events that match the filters, and how many each author has."""

    DETAILS = f"""\
The date and author of a record's events come from git. A commit counts as a
decision if the body of its message has at least {MIN_WORDS} words. Its topic is the
prefix of its subject, such as `cache` in "cache: drop the lock"."""

    topic: list[str] = option("only this topic", metavar="T", complete=completion.topics)
    author: list[str] = option(
        "only this author: a name, or part of one",
        metavar="A",
        complete=completion.of_field("author"),
    )
    since: str | None = option(
        "only after this, such as 2026-01-31, 30d or a tag", metavar="DATE|REV"
    )
    type: list[str] = option("only records, or only commits", choices=SOURCES)
    event: list[str] = option("only this kind of event", choices=EVENTS)
    n: int | None = option(f"at most N events (default: {_DEFAULT_EVENTS}; all in JSON)")

    def run(self) -> Timeline:
        if self.since == "":
            raise UsageError("--since needs a date or a revision")
        whole = timeline(self.context.workspace)
        if not (whole.events or self.context.as_json):
            whole.hints.insert(
                0, f"found no record, revert, or commit with a body of {MIN_WORDS} words"
            )
        wanted = TimelineFilter(self.topic, self.author, self.type, self.event, self.since or "")
        return select(self.context.root, whole, wanted)

    def reply(self, result: Timeline) -> Reply:
        events, authors = result.events, totals(result.events)
        shown = events[: _DEFAULT_EVENTS if self.n is None else self.n]
        by_author = _totals(authors, max(self.n or 0, _DEFAULT_AUTHORS))
        return Reply(
            [*map(_event_line, shown), *[""] * bool(shown and authors), *by_author],
            lambda: formats.index_json(
                self.context,
                total=len(events),
                events=map(_event_json, events[: self.n]),
                authors=map(_total_json, authors),
                hints=result.hints,
            ),
            notes=[*result.hints, *formats.index_warnings(self.context)],
            text_notes=_more_note(shown, events) if events else ["no events"],
        )


def _more_note(shown: Sequence[TimelineEvent], events: Sequence[TimelineEvent]) -> list[str]:
    records = sum(one.source == RECORD for one in events[len(shown) :])
    are_buried = records and any(one.source != RECORD for one in shown)
    more = f"; `--type record` lists {counted(records, 'more record event')}" if are_buried else ""
    return [note + more for note in formats.more_note(len(shown), len(events), "events")]


def _event_line(event: TimelineEvent) -> Pieces:
    origin, subject = event.origin, event.subject
    line = [
        (f"{origin.day:<{_DAY_WIDTH}} ", "muted"),
        (f"{event.kind:<{_KIND_WIDTH}} ", "good" if event.kind == DECIDED else "warn"),
        (f"{event.source} ", "muted"),
        (f"{subject.short_id or '-':<{_ID_WIDTH}} ", "id"),
        (subject.title, "title" * (event.source == RECORD)),
    ]
    if by := event.by:
        line += [(" → " + ("in " if event.kind == REVERTED else "by "), "muted")]
        line += [(f"{by.short_id} " * bool(by.id), "id"), (by.title, "")]
    line += [(f" ({event.stale})", "warn")] * bool(event.stale)
    remarks = [DELETED * (event.status == DELETED), event.topic * (event.source == RECORD)]
    return line + [(f" · {one}", "muted") for one in (*remarks, origin.author) if one]


def _totals(authors: Sequence[AuthorTotal], most: int) -> Iterator[Pieces]:
    if authors:
        yield [("By author", "title")]
    width = max((len(one.author) for one in authors[:most]), default=0)
    for one in authors[:most]:
        yield [(f"{one.total:>7,}  ", ""), (f"{one.author:<{width}}  ", ""), (str(one), "muted")]
    if others := authors[most:]:
        events = sum(one.total for one in others)
        yield [(f"{events:>7,}  ", ""), (counted(len(others), "other author"), "muted")]


def _event_json(event: TimelineEvent) -> dict[str, object]:
    origin = event.origin
    return {
        "event": event.kind,
        "source": event.source,
        "id": event.subject.id or None,
        "title": event.subject.title,
        "topic": event.topic,
        "path": event.path,
        "status": event.status,
        "by": event.by and {"id": event.by.id or None, "title": event.by.title},
        "date": origin.date or None,
        "author": origin.author or None,
        "commit": origin.commit or None,
        "uncommitted": origin.is_uncommitted,
    } | ({"stale": True} if event.stale else {})


def _total_json(total: AuthorTotal) -> dict[str, object]:
    counts = {kind: total.kinds.get(kind, 0) for kind in EVENTS}
    return {"author": total.author, "total": total.total, **counts}
