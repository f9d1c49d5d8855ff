"""What was decided, superseded and reverted in a project, when and by whom."""

from collections.abc import Collection, Iterator, Sequence

from ...index.lookup.catalog import EntrySummary
from ...index.workspace import Workspace
from ...model.entry import COMMIT, RECORD, REVERTED, SEE, Link
from ...project import layout
from ...sources.commits.subjects import reverted_title, split_scope
from ...system import git
from ...system.git import clone
from ...system.git.folders import shallow_edge
from .events import DECIDED, EventOrigin, EventSubject, Timeline, TimelineEvent
from .record_events import record_events

MIN_WORDS = 10
"""A body of this length, without its trailers, gives a reason."""


def timeline(workspace: Workspace, *, with_commits: bool = True) -> Timeline:
    """Every event. What each commit did to the records is read once, and then cached."""
    index, project = workspace.index, workspace.project
    indexed, records, commits, links = index.at_once(
        lambda: (
            index.files(*layout.RECORDS),
            index.summaries(RECORD),
            index.summaries(COMMIT) if with_commits else [],
            index.links(),
        )
    )
    events, hints = record_events(project, workspace.cache_folder, indexed, records, links)
    stale = {hit.id: hit.stale_label for hit in index.stale_hits()}
    events = [one._replace(stale=stale.get(one.subject.id, "")) for one in reversed(events)]
    events += _commit_events(commits, links, {one.origin.commit for one in events})
    order = _commit_order(project.root)
    events.sort(key=lambda one: (-one.origin.time, order.get(one.origin.commit, 0)))
    if (top := git.toplevel(project.root)) is None:
        hints.append("this is not a git repository, so events have no date or author")
    elif shallow_edge(top):
        hints.append(f"this is a shallow clone, so earlier history is missing; {clone.UNSHALLOW}")
    return Timeline(events, hints)


def _commit_order(root: str) -> dict[str, int]:
    """Children before their parents, which orders the commits of one second."""
    try:
        listed = git.run(root, "rev-list", "--date-order", "HEAD", "--") if git.head(root) else ""
    except git.GitError:  # The index has reported it.
        return {}
    return {commit: at for at, commit in enumerate(listed.split())}


def _commit_events(
    commits: Sequence[EntrySummary], links: Sequence[Link], recorded: Collection[str]
) -> Iterator[TimelineEvent]:
    """Decisions and reverts. A commit in `recorded` is left out: a record's event shows it."""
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
        origin = EventOrigin(one.id, one.author, one.date)
        quoted = [EventSubject("", "", title) for title in [reverted_title(one.title)] if title]
        if undone := targets.get(one.id, quoted):
            for named in undone:
                topic = split_scope(named.title)[0]
                yield TimelineEvent(REVERTED, COMMIT, named, origin, topic, by=_named(one))
        elif one.words >= MIN_WORDS and one.id not in recorded:
            yield TimelineEvent(DECIDED, COMMIT, _named(one), origin, split_scope(one.title)[0])


def _named(commit: EntrySummary) -> EventSubject:
    return EventSubject(commit.id, commit.short_id, commit.title)
