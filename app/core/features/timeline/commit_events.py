"""The commits that decide something, and those that were reverted. Pure."""

from collections.abc import Collection, Iterator, Sequence

from ...index.lookup.catalog import EntrySummary
from ...model.entry import COMMIT, REVERTED, SEE, Link
from ...sources.commits.subjects import reverted_title, split_scope
from .events import DECIDED, Credit, EventSubject, TimelineEvent

MIN_WORDS = 10
"""A body of this length, without its trailers, gives a reason."""


def commit_events(
    commits: Sequence[EntrySummary], links: Sequence[Link], recorded: Collection[str]
) -> Iterator[TimelineEvent]:
    """A commit in `recorded` changed a record, whose event stands for it."""
    by_id = {one.id: one for one in commits}
    targets: dict[str, list[EventSubject]] = {}
    for link in links:
        # A revert that was itself reverted only refers to its target.
        ends = link.source, link.target
        revert, target = ends if link.kind == SEE else reversed(ends)
        if revert in by_id and target in by_id:
            targets.setdefault(revert, []).append(_named(by_id[target]))
    for one in commits:
        if not one.is_reason:
            continue
        credit = Credit(one.id, one.author, one.date)
        quoted = [EventSubject("", "", title) for title in [reverted_title(one.title)] if title]
        if undone := targets.get(one.id, quoted):
            for named in undone:
                topic = split_scope(named.title)[0]
                yield TimelineEvent(REVERTED, COMMIT, named, credit, topic, by=_named(one))
        elif one.words >= MIN_WORDS and one.id not in recorded:
            yield TimelineEvent(DECIDED, COMMIT, _named(one), credit, split_scope(one.title)[0])


def _named(commit: EntrySummary) -> EventSubject:
    return EventSubject(commit.id, commit.short_id, commit.title)
