"""The events of a project's records, dated and credited from git."""

import os
from collections.abc import Iterator, Mapping, Sequence

from ...index.lookup.catalog import EntrySummary, IndexedFile
from ...model.entry import NO_SUCCESSOR, RECORD, SUPERSEDED, SUPERSEDED_BY, Link
from ...project.project import Project
from ...system import files, git
from ...system.git import clone
from ...system.text import counted
from .changes import State, key_of
from .events import DECIDED, REJECTED, RETIRED, Credit, EventSubject, TimelineEvent, outcome
from .lives import Life, RecordEvent, lives
from .record_log import RecordLog

DELETED = "deleted"


def record_events(
    project: Project,
    cache_folder: str,
    indexed: Sequence[IndexedFile],
    records: Sequence[EntrySummary],
    links: Sequence[Link],
) -> tuple[list[TimelineEvent], list[str]]:
    """Each record's oldest first, and sentences on what could not be read."""
    real = {one.path: _real_path(project, one.path) for one in indexed}
    tracked = [one._replace(path=real[one.path]) for one in indexed]
    found, deleted, caveats = _read_lives(project, cache_folder, tracked)
    reader_of = {one.path: one.reader for one in indexed}
    current: dict[Life, EntrySummary] = {}
    for one in records:
        ref = real[one.path] + one.ref.removeprefix(one.path)
        key = key_of(reader_of[one.path], one.uuid, real[one.path], ref)
        unseen = Life(State(key, one.title, one.path, one.status, None, 0))
        life = found.setdefault(key, unseen)
        current[unseen if life in current else life] = one
    names = {life: EventSubject(one.id, one.short_id, one.title) for life, one in current.items()}
    by_id = {one.id: life for life, one in current.items()}
    successors: dict[str, Link] = {}
    for link in sorted(links, key=lambda link: not link.target):
        if link.kind == SUPERSEDED_BY:
            successors.setdefault(link.source, link)

    def named(life: Life) -> EventSubject:
        return names.get(life) or EventSubject("", "", life.state.title)

    def event(life: Life, turn: RecordEvent, topic: str) -> TimelineEvent:
        kind, by, written = turn.kind, None, turn.state.successor
        link = successors.get(named(life).id) if life in names and turn is life.turns[-1] else None
        if kind == SUPERSEDED:
            if successor := by_id.get(link.target) if link else found.get(written or ""):
                by = named(successor)
            elif link.state == NO_SUCCESSOR if link else written == "":
                kind = RETIRED
            elif label := link.written if link else written:
                by = EventSubject("", "", label)
        status = turn.state.status
        return TimelineEvent(
            kind, RECORD, named(life), turn.credit, topic, life.state.path, status, by
        )

    events: list[TimelineEvent] = []
    for life, one in current.items():
        replaced = successors.get(one.id)
        _settle(life, one, by_id.get(replaced.target) if replaced else None)
        events += (event(life, turn, one.topic)._replace(path=one.path) for turn in life.turns)
    topics = {one.path: one.topic for one in indexed}
    for life in deleted:
        if life not in current:
            topic = _topic_of(life.state, topics)
            events += (event(life, turn, topic) for turn in _to_the_end(life))
    return events, caveats


def _real_path(project: Project, path: str) -> str:
    """Git has the history of a symlink's target."""
    return files.relative(os.path.realpath(project.absolute(path)), project.root)


def _read_lives(
    project: Project, cache_folder: str, indexed: Sequence[IndexedFile]
) -> tuple[dict[str, Life], list[Life], list[str]]:
    """All by their keys, those that were deleted, and caveats."""
    found: dict[str, Life] = {}
    deleted, caveats = [], []
    for top, own in _by_repository(project, indexed).items():
        log = RecordLog(project, top, own)
        try:
            changes, unread = log.read(cache_folder)
        except git.GitError as error:
            caveats.append(f"no record is dated: {clone.explained(top, error)}")
            continue
        if unread:
            cure = clone.partial_fix(top) or "run `git fsck`"
            lack = f"this clone lacks the records of {counted(unread, 'commit')}"
            caveats.append(f"{lack}, so some events are undated or missing; {cure}")
        found |= (seen := lives(changes))
        ended = (life for life in dict.fromkeys(seen.values()) if life.deleted)
        deleted += [life for life in ended if log.scope.is_beside_records(life.state.path)]
    return found, deleted, caveats


def _by_repository(
    project: Project, indexed: Sequence[IndexedFile]
) -> dict[str, list[IndexedFile]]:
    """A family's member may be a repository of its own."""
    tops: dict[str, str | None] = {}
    found: dict[str, list[IndexedFile]] = {}
    for one in indexed:
        if (folder := os.path.dirname(one.path)) not in tops:
            tops[folder] = git.toplevel(project.absolute(folder))
        if top := tops[folder]:
            found.setdefault(top, []).append(one)
    return found


def _settle(life: Life, now: EntrySummary, successor: Life | None) -> None:
    """Ends its turns at the status that it has, which another record's claim may have set."""
    if not life.turns:
        life.reach(life.state, Credit())
    credit = Credit()
    if outcome(now.status) == SUPERSEDED != life.state.status and successor and successor.claimed:
        adopted = [turn.credit for turn in successor.turns if turn.kind == DECIDED][:1]
        credit = max([successor.claimed, *adopted], key=lambda one: one.time)
    life.reach(life.state._replace(status=now.status), credit)


def _to_the_end(life: Life) -> Iterator[RecordEvent]:
    yield from life.turns
    if life.deleted and life.standing not in (SUPERSEDED, RETIRED, REJECTED):
        yield RecordEvent(RETIRED, life.deleted, life.state._replace(status=DELETED))


def _topic_of(state: State, topics: Mapping[str, str]) -> str:
    """A decision record's is its folder, and an entry's its file."""
    folder, name = os.path.split(state.path)
    own = folder if state.key == state.path else os.path.splitext(name)[0]
    return topics.get(state.path, own)
