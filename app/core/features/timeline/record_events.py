"""The events of a project's records, with dates and authors from git."""

import functools
import os
from collections.abc import Iterator, Mapping, Sequence

from ...index.lookup.catalog import EntrySummary, IndexedFile
from ...model.entry import NO_SUCCESSOR, RECORD, SUPERSEDED, SUPERSEDED_BY, Link
from ...project.project import Project
from ...system import files, git
from ...system.git import clone
from ...system.text import counted
from .changes import RecordState, key_of
from .events import (
    DECIDED,
    DELETED,
    REJECTED,
    RETIRED,
    EventOrigin,
    EventSubject,
    TimelineEvent,
    event_kind,
)
from .record_log import RecordLog
from .record_tracks import RecordEvent, RecordTrack, track_records


def record_events(
    project: Project,
    cache_folder: str,
    indexed: Sequence[IndexedFile],
    records: Sequence[EntrySummary],
    links: Sequence[Link],
) -> tuple[list[TimelineEvent], list[str]]:
    """The events, oldest first for each record, and hints on what could not be read."""
    real = {one.path: _real_path(project, one.path) for one in indexed}
    tracked = [one._replace(path=real[one.path]) for one in indexed]
    found, deleted, hints = _read_tracks(project, cache_folder, tracked)
    reader_of = {one.path: one.reader for one in indexed}
    current: dict[RecordTrack, EntrySummary] = {}
    for one in (one for one in records if one.path in real):  # A clone has its own timeline.
        ref = real[one.path] + one.ref.removeprefix(one.path)
        key = key_of(reader_of[one.path], one.uuid, real[one.path], ref)
        unseen = RecordTrack(RecordState(key, one.title, one.path, one.status, None, 0))
        track = found.setdefault(key, unseen)
        current[unseen if track in current else track] = one
    names = {track: EventSubject(one.id, one.short_id, one.title) for track, one in current.items()}
    by_id = {one.id: track for track, one in current.items()}
    successors: dict[str, Link] = {}
    for link in sorted(links, key=lambda link: not link.target):
        if link.kind == SUPERSEDED_BY:
            successors.setdefault(link.source, link)

    def named(track: RecordTrack) -> EventSubject:
        return names.get(track) or EventSubject("", "", track.state.title)

    def event(track: RecordTrack, step: RecordEvent, topic: str) -> TimelineEvent:
        kind, by, written = step.kind, None, step.state.successor
        link = (
            successors.get(named(track).id) if track in names and step is track.events[-1] else None
        )
        if kind == SUPERSEDED:
            if successor := by_id.get(link.target) if link else found.get(written or ""):
                by = named(successor)
            elif link.state == NO_SUCCESSOR if link else written == "":
                kind = RETIRED
            elif label := link.written if link else written:
                by = EventSubject("", "", label)
        status = step.state.status
        return TimelineEvent(
            kind, RECORD, named(track), step.origin, topic, track.state.path, status, by
        )

    events: list[TimelineEvent] = []
    for track, one in current.items():
        replaced = successors.get(one.id)
        _end_at_status(track, one, by_id.get(replaced.target) if replaced else None)
        events += (event(track, step, one.topic)._replace(path=one.path) for step in track.events)
    topics = {one.path: one.topic for one in indexed}
    for track in deleted:
        if track not in current:
            topic = _topic_of(track.state, topics)
            events += (event(track, step, topic) for step in _with_deletion(track))
    return events, hints


def _real_path(project: Project, path: str) -> str:
    """Git has the history of a symlink's target."""
    return files.relative(os.path.realpath(project.absolute(path)), project.root)


def _read_tracks(
    project: Project, cache_folder: str, indexed: Sequence[IndexedFile]
) -> tuple[dict[str, RecordTrack], list[RecordTrack], list[str]]:
    """The records by their keys, those that were deleted, and hints."""
    found: dict[str, RecordTrack] = {}
    deleted, hints = [], []
    for top, own in _by_repository(project, indexed).items():
        log = RecordLog(project, top, own)
        try:
            changes, unread = log.read(cache_folder)
        except git.GitError as error:
            hints.append(f"no record is dated: {clone.explained(top, error)}")
            continue
        if unread:
            fix = clone.partial_fix(top) or "run `git fsck`"
            lack = f"this clone lacks the records of {counted(unread, 'commit')}"
            hints.append(f"{lack}, so some events are undated or missing; {fix}")
        found |= (seen := track_records(changes))
        ended = (track for track in dict.fromkeys(seen.values()) if track.deleted)
        deleted += [track for track in ended if log.scope.is_beside_records(track.state.path)]
    return found, deleted, hints


def _by_repository(
    project: Project, indexed: Sequence[IndexedFile]
) -> dict[str, list[IndexedFile]]:
    """A sub-project may be a repository of its own."""
    toplevel = functools.cache(git.toplevel)
    found: dict[str, list[IndexedFile]] = {}
    for one in indexed:
        if top := toplevel(project.absolute(os.path.dirname(one.path))):
            found.setdefault(top, []).append(one)
    return found


def _end_at_status(track: RecordTrack, now: EntrySummary, successor: RecordTrack | None) -> None:
    """Ends its events at today's status, which a record that replaces it may have set."""
    if not track.events:
        track.advance(track.state, EventOrigin())
    origin = EventOrigin()
    if (
        event_kind(now.status) == SUPERSEDED != track.state.status
        and successor
        and successor.claimed
    ):
        adopted = [step.origin for step in successor.events if step.kind == DECIDED][:1]
        origin = max([successor.claimed, *adopted], key=lambda one: one.time)
    track.advance(track.state._replace(status=now.status), origin)


def _with_deletion(track: RecordTrack) -> Iterator[RecordEvent]:
    yield from track.events
    if track.deleted and track.last_kind not in (SUPERSEDED, RETIRED, REJECTED):
        yield RecordEvent(RETIRED, track.deleted, track.state._replace(status=DELETED))


def _topic_of(state: RecordState, topics: Mapping[str, str]) -> str:
    """An ADR's topic is its folder, and a Keep the Why entry's is its file."""
    folder, name = os.path.split(state.path)
    own = folder if state.key == state.path else os.path.splitext(name)[0]
    return topics.get(state.path, own)
