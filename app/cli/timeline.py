"""`ktw timeline`"""

from collections.abc import Iterator, Sequence

from ..core.features.timeline.commit_events import MIN_WORDS
from ..core.features.timeline.events import DECIDED, EVENTS, SOURCES, EventSubject, TimelineEvent
from ..core.features.timeline.record_events import DELETED
from ..core.features.timeline.selection import AuthorTotal, TimelineFilter, select, totals
from ..core.features.timeline.timeline import timeline
from ..core.model.entry import RECORD, REVERTED
from ..core.system.text import counted, printable
from . import formats, output
from .arguments import Parser, count

_DEFAULT_EVENTS, _DEFAULT_AUTHORS = 40, 10
_DETAILS = f"""\
A record's events are dated and credited from git. A commit counts as decided
if its message has a body of {MIN_WORDS} words, and its topic is the scope in its subject."""
_KIND_WIDTH, _DAY_WIDTH, _ID_WIDTH = max(map(len, EVENTS)), len("uncommitted"), 8

_Line = list[tuple[str, str]]


def run(arguments: list[str]) -> int:
    description = "List what was decided, superseded and reverted, newest first."
    parser = Parser("timeline", description, _DETAILS)
    parser.add_argument("--topic", action="append", metavar="T", help="only this topic")
    parser.add_argument("--author", action="append", metavar="A", help="a name, or a part of one")
    parser.add_argument("--since", metavar="DATE|REV", help="such as 2026-01-31, 30d or a tag")
    parser.add_argument("--type", action="append", choices=SOURCES, help="only this source")
    parser.add_argument("--event", action="append", choices=EVENTS, help="only this kind of event")
    parser.add_argument(
        "-n", type=count, help=f"at most N events (default: {_DEFAULT_EVENTS}; all for --json)"
    )
    options = parser.parse_args(arguments)
    if options.since == "":
        parser.error("--since needs a date or a revision")
    lists = (options.topic, options.author, options.type, options.event)
    wanted = TimelineFilter._make([*(tuple(one or ()) for one in lists), options.since or ""])

    workspace = formats.open_workspace(options.folder)
    whole = timeline(workspace)
    events, hints = select(workspace.project.root, whole.events, wanted)
    hints += whole.caveats
    if options.json:
        formats.answer_json(
            workspace,
            total=len(events),
            events=[_event_json(one) for one in events[: options.n]],
            authors=[_total_json(one) for one in totals(events)],
            hints=hints,
        )
    else:
        _print(events, options.n)
        if not whole.events:
            hints.insert(0, f"no record, revert or commit with a body of {MIN_WORDS} words is here")
    for hint in hints:
        output.note(hint)
    formats.warn(workspace)
    return 0


def _print(events: Sequence[TimelineEvent], limit: int | None) -> None:
    shown = events[: _DEFAULT_EVENTS if limit is None else limit]
    authors = totals(events)
    most = _DEFAULT_AUTHORS if limit is None else max(limit, _DEFAULT_AUTHORS)
    lines = [*map(_event_line, shown), *[[]] * bool(shown and authors), *_totals(authors, most)]
    if output.is_for_a_person():
        output.styled(lines)
    else:
        output.lines(printable("".join(text for text, _ in line)) for line in lines)
    if not events:
        output.note("no events")
    elif cut := events[len(shown) :]:
        records = sum(one.source == RECORD for one in cut)
        is_buried = records and any(one.source != RECORD for one in shown)
        more = f"; `--type record` lists {records:,} more of records" if is_buried else ""
        output.note(f"{len(shown):,} of {len(events):,} events; raise -n for more{more}")


def _event_line(event: TimelineEvent) -> _Line:
    credit, subject = event.credit, event.subject
    line = [
        (f"{credit.day:<{_DAY_WIDTH}} ", "muted"),
        (f"{event.kind:<{_KIND_WIDTH}} ", "good" if event.kind == DECIDED else "warn"),
        (f"{event.source} ", "muted"),
        (f"{subject.short_id or '-':<{_ID_WIDTH}} ", "id"),
        (subject.title, "title" * (event.source == RECORD)),
    ]
    if by := event.by:
        line += [(" → " + ("in " if event.kind == REVERTED else "by "), "muted")]
        line += [(f"{by.short_id} " * bool(by.id), "id"), (by.title, "")]
    remarks = [DELETED * (event.status == DELETED), event.topic * (event.source == RECORD)]
    return line + [(f" · {one}", "muted") for one in (*remarks, credit.author) if one]


def _totals(authors: Sequence[AuthorTotal], most: int) -> Iterator[_Line]:
    if authors:
        yield [("By author", "title")]
    width = max((len(one.author) for one in authors[:most]), default=0)
    for one in authors[:most]:
        yield [(f"{one.total:>7,}  ", ""), (f"{one.author:<{width}}  ", ""), (str(one), "muted")]
    if others := authors[most:]:
        events = sum(one.total for one in others)
        yield [(f"{events:>7,}  ", ""), (counted(len(others), "other author"), "muted")]


def _event_json(event: TimelineEvent) -> dict[str, object]:
    credit = event.credit
    return {
        "event": event.kind,
        "source": event.source,
        **_named_json(event.subject),
        "topic": event.topic,
        "path": event.path,
        "status": event.status,
        "by": _named_json(event.by) if event.by else None,
        "date": credit.date or None,
        "author": credit.author or None,
        "commit": credit.commit or None,
        "uncommitted": credit.is_uncommitted,
    }


def _named_json(named: EventSubject) -> dict[str, object]:
    return {"id": named.id or None, "title": named.title}


def _total_json(total: AuthorTotal) -> dict[str, object]:
    counts = {kind: total.kinds.get(kind, 0) for kind in EVENTS}
    return {"author": total.author, "total": total.total, **counts}
